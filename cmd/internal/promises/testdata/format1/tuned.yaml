include: [attack-the-monsters.yaml]

encounters:
  duel: {players: player, monsters: monster}

traits:
  weapon: {sword: {attack: +1}}
  type: {animal: {attack: +3}, humanoid: {hp: -10%}, golem: {attack: +1}}
