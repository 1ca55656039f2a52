actions:
  strike:
    hit: 80%
    # One blow in luck divides by zero.
    damage: max(1, attack + d4 - target.defense) / min(1, dice(1, luck) - 1)
  flee: {target: self, do: leave}
