# The smallest of the built-in games, and the one to read first. It shows stats,
# formulas, traits, and goals. For a copy to edit:
#   oddsmith init my-game.yaml --from attack-the-monsters
name: Attack the Monsters
about: One player with a random weapon against one random monster.

# The numbers that every unit stores, with their defaults. One must be hp.
stats: {hp: 1, attack: 0, defense: 0, crit: 0%}

# A formula is worked out each time it is used. A bare name is the unit's own
# stat, and target.defense is that of the unit it attacks.
formulas:
  # Each point of defense blocks half a point, up to half of the blow.
  blocked: clamp(target.defense, 0, attack) / 2

# With no "hit" key, an action always hits. Nothing is rounded unless the file
# says so, and chance(p) is 1 with probability p.
actions:
  strike:
    damage: (attack - blocked) * if(chance(crit), 2, 1)

# Traits are groups of options, which modify stats as a unit spawns:
# (base + flat modifiers) x (1 + percent modifiers). To compare a group's options:
#   oddsmith run attack-the-monsters --by player.weapon
traits:
  weapon:
    sword: {attack: +2, defense: +2}
    axe: {attack: +4, defense: -1}
    # The default of crit is a percent, so +30% adds 30 points and does not multiply.
    knife: {attack: +1, crit: +30%}
  type:
    animal: {attack: +1}
    # A trait can choose in a group above its own. Each of these four is equally likely.
    humanoid: {hp: +10%, attack: +1, defense: +1, weapon: sword | axe | knife | none}
    golem: {hp: +20%, defense: +2}

# A unit has base stats, a choice in any trait group, and actions. "any" draws one
# option of the group, anew for each fight.
units:
  player: {hp: 20, attack: 5, defense: 1, weapon: any, actions: [strike]}
  monster:
    hp: 30
    attack: 3
    defense: 0
    type: any
    names: [Gnash, Morrow, Skarn, Vex, Ulgar] # one is drawn, for the log of a fight
    actions: [strike]

# One flip per fight picks the side that goes first.
fight: {order: coin}

# Who fights whom. Wins and losses are always the players'.
encounters:
  duel: {players: player, monsters: monster}

# A variant is a named set of changes, each a path and a value: --variant full_block
variants:
  # Defense below the attack blocks its full value.
  full_block:
    blocked: if(target.defense >= attack, attack / 2, max(target.defense, 0))

# What "oddsmith check" holds the game to. As it stands, the game misses the second.
goals:
  # The best weapon wins at most 5 points more often than the worst.
  no_best_weapon: {encounter: duel, by: player.weapon, spread: 0%..5%}
  # Against each type of monster, the player wins from 45% to 90% of fights.
  no_free_wins: {encounter: duel, by: monster.type, win: 45%..90%}

# What "oddsmith tune" may change to meet them. A path can be any ending that names
# one place, even one that is not written yet: sword.attack is traits.weapon.sword.attack.
tune:
  sword.attack: 1..3
  animal.attack: 0..5
  animal.hp: 0%..60% step 5%
  humanoid.attack: -1..2
  humanoid.hp: -20%..20% step 5%
  golem.attack: 0..4
  golem.hp: 0%..60% step 5%
