name: Benchmark duel
about: Attack the Monsters with a hit roll and a d4 on every blow.
include: [../../../configs/attack-the-monsters.yaml]

actions:
  strike:
    hit: 90%
    damage: (attack - blocked + d4) * if(chance(crit), 2, 1)
