name: Benchmark duel
about: Attack the Monsters with a hit roll and a d4 on every blow, and like its baseline no measures.

stats: {hp: 1, attack: 0, defense: 0, crit: 0%}

formulas:
  # Each point of defense blocks half a point, up to half of the blow.
  blocked: clamp(target.defense, 0, attack) / 2

actions:
  strike:
    hit: 90%
    damage: (attack - blocked + d4) * if(chance(crit), 2, 1)

traits:
  weapon:
    sword: {attack: +2, defense: +2}
    axe: {attack: +4, defense: -1}
    knife: {attack: +1, crit: +30%}
  type:
    animal: {attack: +1}
    humanoid: {hp: +10%, attack: +1, defense: +1, weapon: sword | axe | knife | none}
    golem: {hp: +20%, defense: +2}

units:
  player: {hp: 20, attack: 5, defense: 1, weapon: any, actions: [strike]}
  monster:
    hp: 30
    attack: 3
    defense: 0
    type: any
    names: [Gnash, Morrow, Skarn, Vex, Ulgar]
    actions: [strike]

fight: {order: coin}

encounters:
  duel: {players: player, monsters: monster}
