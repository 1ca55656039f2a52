# A game that is small enough to study in a moment.
name: Crossing
params: {level: 1}
stats: {hp: 10, attack: 3, defense: 0}
traits:
  weapon:
    sword: {attack: +2}
    spear: {attack: +1, defense: +1}
    club: {attack: +1}
statuses:
  bleeding: {turns: 2, on_turn_end: "damage(self, 1)"}
actions:
  strike:
    hit: 80%
    damage: max(1, attack + d4 - target.defense)
  bite: {like: strike, do: "apply(target, bleeding)"}
  walk: {move: toward, steps: 2, within: 1, pick: lowest distance}
units:
  knight: {hp: 24 + 2 * level, defense: 1, weapon: any, actions: [strike, walk]}
  goblin: {hp: 9, attack: 2, actions: [strike, walk]} # the weakest
  wolf:   {hp: 12, attack: 3, actions: [bite, walk]}
  ogre:   {hp: 30, attack: 5, actions: [strike, walk]}
encounters:
  ambush: {params: {level: 2}, players: knight, monsters: [goblin, wolf]}
  bridge:
    players: 2 knight
    monsters: [ogre, wolf]
    fight:
      board:
        map: |
          P.#.M
          P...M
goals:
  fair: {encounter: ambush, win: 40%..60%}
