# A party game. It shows params, costs, tactics and triggers; attack-the-monsters
# has the basics. For a copy to edit:
#   oddsmith init my-game.yaml --from marco-and-luis
name: Marco and Luis
about: Two brothers spend fighting points on enemies that each resist something.

# Params are the game's knobs: --set level=3
params: {level: 1, growth: 15%, recoil: 5%}

# A stat is worked out once, as the unit spawns. It may read params and other stats.
stats:
  hp: 1
  fp: 0 # fighting points
  atk: 1
  def: 1
  lvl: level
  upgrade: (1 + growth) ^ (lvl - 1)

formulas:
  # action.k is the key k of the action in use. An action may carry any such key.
  blow: action.k * atk * lvl / target.def

actions:
  jump:
    k: 1
    cost: {fp: 1} # needed to use it, and paid whether or not it lands
    when: not (self is luis and target is boo) # a rule: who can be its target
    pick: lowest target.hp # which of them is; without this, any at random
    damage: blow
  # "like" starts from another definition, and replaces the keys given here.
  hammer: {like: jump, k: 1.5, cost: {fp: 2}, hit: 75%}
  bite: {k: 0.75, damage: blow}
  haunt: {like: bite, when: target is luis}
  syrup:
    target: self
    uses: 2 # for each brother, in each fight
    do: fp = min(max_fp, fp + 3) # a script; max_fp is the fp that he spawned with

units:
  brother:
    hp: 20 * upgrade
    fp: floor(8 * upgrade)
    atk: 12 * upgrade
    def: 3 * upgrade
    # Tactics, in order of preference: the first that can be used is. An "if" is
    # only how the brothers play; unlike a "when", it does not bind a human player.
    actions:
      - jump if target is boo
      - hammer if target is spiny
      - jump if target is goomba
      - syrup if fp < 2
  marco: {like: brother}
  luis: {like: brother}

  goomba: {hp: 12 * lvl, atk: 10, def: 3, actions: [bite]}
  spiny:
    like: goomba
    def: 4
    # A trigger is a script that runs at an event. This one runs before the hit
    # roll, and "cancel" ends the attack there.
    on_attacked: if action is jump { damage(attacker, recoil * attacker.hp); cancel }
  boo:
    like: goomba
    hp: 10 * lvl
    actions: [haunt]
    on_attacked: if action is hammer or attacker is luis { cancel }

# The players act in the order listed, then the monsters. A fight that nobody can
# end, such as Marco without fp against Boo, is a timeout.
fight: {order: listed, max_rounds: 50}

# Each of the three or four enemies is drawn on its own. The first encounter is the default.
encounters:
  patrol: {players: [marco, luis], monsters: 3 goomba | spiny | boo}
  mob: {players: [marco, luis], monsters: 4 goomba | spiny | boo}
  # The patrol again, as everyone gains levels.
  level_2: {players: [marco, luis], monsters: 3 goomba | spiny | boo, params: {level: 2}}
  level_3: {players: [marco, luis], monsters: 3 goomba | spiny | boo, params: {level: 3}}
  level_4: {players: [marco, luis], monsters: 3 goomba | spiny | boo, params: {level: 4}}
  level_5: {players: [marco, luis], monsters: 3 goomba | spiny | boo, params: {level: 5}}
  campaign:
    about: Five battles. After each the brothers gain a level, grow and recover.
    players:
      - &growing
        unit: marco
        # max_hp stays as it spawned, so a grown brother can end with over 100% of it.
        on_wave_end: |
          lvl += 1
          upgrade *= 1 + growth
          atk *= 1 + growth
          def *= 1 + growth
          hp = max_hp * upgrade / max_upgrade
          fp = floor(max_fp * upgrade / max_upgrade)
      - {<<: *growing, unit: luis}
    waves:
      - {unit: goomba | spiny | boo, count: 3, lvl: level}
      - {unit: goomba | spiny | boo, count: 3, lvl: level}
      - {unit: goomba | spiny | boo, count: 5, lvl: level}
      - {unit: goomba | spiny | boo, count: 5, lvl: level + 1}
      - {unit: goomba | spiny | boo, count: 6, lvl: level + 2}
    fight: {max_rounds: 250}

variants:
  # A player who has not learned what each enemy resists. "|" takes either, at random.
  masher:
    brother.actions: [jump | hammer, syrup]

# No level should be a wall or a walk. As it stands, the win rate dips at levels 2
# and 3, so "check" fails, and "tune" finds the least change that smooths it.
goals:
  level_1: {encounter: patrol, win: 85%..99%}
  level_2: {encounter: level_2, win: 85%..99%}
  level_3: {encounter: level_3, win: 85%..99%}
  level_4: {encounter: level_4, win: 85%..99%}
  level_5: {encounter: level_5, win: 85%..99%}

tune:
  growth: 10%..25%
  recoil: 0%..15%
  goomba.atk: 7..13
  boo.atk: 7..13
  spiny.def: 3..6
  bite.k: 0.5..1 step 0.05
  hammer.hit: 60%..95% step 5%
