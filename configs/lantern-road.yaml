# A game whose monsters live in a spreadsheet, lantern-road-bestiary.csv. To find
# a party for the odds you want:
#   oddsmith match lantern-road --win 65% --from "ditch rat,moor hound,toll wight,bog ox"
name: Lantern Road
about: Three wardens see a caravan through the night, against a bestiary kept in a sheet.

# A column of the sheet may be any stat. An empty cell leaves the default here.
stats:
  hp: {value: 10, min: 1, max: 200}
  guard: {value: 10, min: 5, max: 20} # what a d20 and the attacker's aim must reach
  aim: {value: 2, min: 0, max: 10}
  speed: 0
  dodge: 0%
  mending: 0 # hp regained each turn

# A stat is rolled once, at spawn, and a formula at each use. Dice that are rolled
# for every blow are therefore a formula, which each row of the sheet redefines.
formulas:
  blow: d4

actions:
  strike:
    hit: d20 + aim >= target.guard and not chance(target.dodge)
    damage: blow
  flare:
    like: strike
    pick: lowest target.hp
    damage: blow * if(target is shade, 2, 1) # "shade" is in the sheet's Tags column
  salve: {target: ally, uses: 2, pick: lowest target.hp, heal: 2d4 + 2}
  pounce: {like: strike, pick: lowest target.hp}
  sting: {like: strike, apply: venom}
  wail: {target: enemies, cooldown: 3, hit: 35%, apply: dread}
  trample: {like: strike, targets: 2, cooldown: 2}

statuses:
  venom: {turns: 2, on_turn_start: "damage(self, 1)"}
  dread: {turns: 1, skip: true}

sheets:
  - file: lantern-road-bestiary.csv # or .tsv, or .xlsx with sheet: NAME
    into: units # each row is a unit, and each column one of its keys
    like: creature # what a row starts from, unless its own "like" cell says otherwise
    columns: {Creature: name, Hit Points: hp, Damage: blow, Tactics: actions} # the others match as they are
    ignore: [Haunts] # without this, a column that matches no key gets a warning

units:
  shieldbearer: {hp: 30, guard: 15, aim: 4, blow: d8 + 2, actions: [strike]}
  lamplighter: {hp: 18, guard: 12, aim: 6, speed: 2, blow: 2d4 + 1, actions: [flare]}
  herbalist:
    hp: 20
    guard: 12
    aim: 3
    speed: 1
    blow: d6
    actions: [salve if target.hp < 40% * target.max_hp, strike]

  creature:
    actions: [strike]
    on_turn_start: if mending > 0 { heal(self, mending) }
  # A unit of the same name as a row adds to it. Scripts read better here than in a cell.
  Marsh Light:
    on_death: damage(attacker, d6)

fight:
  order: {initiative: d10 + speed}
  max_rounds: 60

encounters:
  crossroads:
    players: &wardens [shieldbearer, lamplighter, herbalist] # an anchor, for the others to share
    monsters: toll wight, 2 moor hound, ditch rat
  fen:
    players: *wardens
    monsters: 3 marsh light | reed adder, mire troll
  last mile:
    players: *wardens
    monsters: the unlit king

measures:
  a_warden_falls: sum(all players, target.falls) > 0
  healing: {value: "sum(all players, target.healing_done)", label: Healing, unit: hp}
  damage_per_round: sum(all players, target.damage_dealt) / round

variants:
  # A path reaches a cell of the sheet like any other value.
  hard_winter: {moor hound.hp: 3d6 + 4, moor hound.aim: 5}
