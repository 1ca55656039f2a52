name: Attack the Monsters
about: One player with a random weapon against one random monster.

stats:
  hp: 1
  attack: 0
  defense: 0
  crit: 0%

formulas:
  blocked: clamp(target.defense, 0, attack) / 2

actions:
  strike: {damage: "(attack - blocked) * if(chance(crit), 2, 1)"}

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
    hp: 41
    attack: 3
    defense: 0
    type: any
    names: [Gnash, Morrow, Skarn, Vex, Ulgar]
    actions: [strike]

fight:
  order: coin

encounters:
  match: {players: player, monsters: monster, about: The players win 50% of fights.}
  duel: {players: player, monsters: monster}

variants:
  full_block: {blocked: "if(target.defense >= attack, attack / 2, max(target.defense, 0))"}

goals:
  no_best_weapon: {encounter: duel, by: player.weapon, spread: 0%..5%}
  no_free_wins: {encounter: duel, by: monster.type, win: 45%..90%}

tune:
  sword.attack: 1..3
  animal.attack: 0..5
  animal.hp: 0%..60% step 5%
  humanoid.attack: -1..2
  humanoid.hp: -20%..20% step 5%
  golem.attack: 0..4
  golem.hp: 0%..60% step 5%
