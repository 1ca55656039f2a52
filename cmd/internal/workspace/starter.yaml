name: My game
about: A knight is ambushed on the road.

# Every unit has these numbers. Each value here is the default.
stats: {hp: 10, attack: 0, armor: 0}

# What a unit can do. A formula reads the unit's own stats and its target's, and rolls dice.
actions:
  strike:
    hit: 80%
    damage: max(1, d6 + attack - target.armor)
  potion:
    target: self
    uses: 1
    heal: 2d4 + 2

# Groups of options that modify a unit. Compare them with: --by knight.weapon
traits:
  weapon:
    sword: {attack: +1, armor: +1}
    axe: {attack: +3}

units:
  knight:
    hp: 26
    attack: 1
    armor: 1
    weapon: any # drawn for each fight
    actions: # tactics: the first that can be used is
      - potion if hp < 30% * max_hp
      - strike
  goblin: {hp: 2d4 + 2, attack: 1, actions: [strike]}
  ogre: {hp: 24, attack: 4, armor: 1, actions: [strike]}

fight:
  order: coin # a flip picks the side that goes first

# Commands take the first, unless you name another.
encounters:
  ambush: {players: knight, monsters: 3 goblin}
  boss: {players: knight, monsters: ogre}

# Your own figures, worked out as each fight ends. A goal can bound them too.
measures:
  close_call: won and sum(players, target.hp) <= 5 # a condition is shown as a rate
  rounds_to_win: {value: round, when: won} # and a number as a mean

# What "oddsmith check" holds the game to, and what "oddsmith tune" may change to get there.
goals:
  fair_ambush: {encounter: ambush, win: 60%..90%}
tune:
  knight.hp: 15..40
