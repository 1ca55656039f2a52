include: [lantern-road.yaml]

encounters:
  match:
    players: [shieldbearer, lamplighter, herbalist]
    monsters: 2 Moor Hound, 6 Ditch Rat
    about: The players win 67% of fights.
