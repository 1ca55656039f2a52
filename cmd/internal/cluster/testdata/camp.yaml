name: Camp
include: [tactics.yaml]

params: {luck: 1000000000}

stats: {hp: 10, attack: 3, defense: 0}

traits:
  weapon:
    sword: {attack: +2}
    club: {attack: +1, defense: +1}

units:
  knight: {hp: 30, defense: 1, weapon: any, actions: [flee if hp > 99, strike]}
  goblin: {hp: 2d4 + 2, attack: 2, actions: [strike]}
  wolf: {hp: 12, attack: 2, actions: [strike]}
  ogre: {hp: 25, attack: 4, actions: [strike]}

encounters:
  ambush: {players: knight, monsters: 3 goblin}
  siege: {players: 2 knight, waves: [2 goblin, ogre]}

measures:
  someone_drops: sum(all players, target.falls) > 0
  pace: sum(all players, target.damage_dealt + target.hp / 7 + target.damage_taken / 97) / round
  rounds_to_win: {value: round, when: won}
