format: 2                         ## error `2` reads format 1
unit: {}                          ## error `unit` did you mean "units"?
params:
  a: 1 + 2                        ## error `1 + 2` a param is one number
  b: 0,5                          ## error `,5` no comma
  round: 1                        ## error `round` a word of the language
  D20: 1                          ## error `D20` reads as dice
  max_hp: 1                       ## error `max_hp` the value of hp at spawn
  on_fire: 1                      ## error `on_fire` kept for triggers
  attack: 1                       ## error `attack` already a stat
statuses: [burn]                  ## error `[burn` is a map, not a list
---
stats: {health: 10}               ## error `{health` hp must be among the stats
---
# no stats
units: {orc: {}}                  ## error `{orc` units need stats
---
stats:
  hp: {min: 1}                    ## error `hp` has no default
  mana: {value: 1, mxa: 3}        ## error `mxa` did you mean "max"?
---
params: {rate: 1}
formulas: {blow: 1}
traits:
  class:
    knight: {weapon: sword}       ## error `weapon` move weapon above class
    any: {}                       ## error `any` another name
    none: {hp: +1}                ## error `none` another name
  weapon:
    sword: {atack: +1}            ## error `atack` unknown stat "atack"; did you mean "attack"?
    axe: {like: sword}            ## error `like` a trait has no key "like"
statuses:
  sick: {hp: -1}                  ## error `hp` write a trigger
  numb: {blow: 0}                 ## error `blow` is a formula, which a status cannot change
  dazed: {skip: yes}              ## error `yes` skip is true or false
  slow: {turn: 2}                 ## error `turn` did you mean "turns"?
actions: {jab: {}}
units:
  a: {speed: 3}                   ## error `speed` add it under stats first
  b: {rate: 3}                    ## error `rate` is a param
  c: {max_hp: 3}                  ## error `max_hp` write hp
  d: {weapon: swrod}              ## error `swrod` did you mean "sword"?
  e: {weapon: any | none}         ## error `any` any stands alone
  f: {weapon: sword |}            ## error `}` a value is missing
  g: {weapon: {sword: level}}     ## error `level` a weight may read only
  h: {actions: [jba]}             ## error `jba` did you mean "jab"?
  i: {actions: [jab when hp > 1]} ## error `jab` write ACTION if CONDITION
  j: {actions: none}              ## error `none` write actions: []
  k: {like: zzz}                  ## error `zzz` unknown unit
  l: {like: m}                    ## error `m}` l is like m, which is like l
  m: {like: l}
  n: {name: Bob}                  ## error `name` write names:
  o: {action: jab}                ## error `action` did you mean "actions"?
  p: 3                            ## error `3` a unit is a map
---
actions:
  a: {dammage: d6 + attack}       ## error `dammage` did you mean "damage"?
  b: {flavour: sweet}             ## error `flavour` nothing reads action.flavour
  c: {on_hit: hp += 1}            ## error `on_hit` write do
  d: {target: enemey}             ## error `enemey` did you mean "enemy"?
  e: {target: enemies, targets: 2}  ## error `2}` targets cannot go with target: enemies
  f: {pick: weakest}              ## error `weakest` lowest target.hp
  g: {pick: [lowest target.hp, random]}  ## error `random` only lowest X and highest X
  h: {cost: 2}                    ## error `2` write cost: {mana: 2}
  i: {cost: {mnaa: 2}}            ## error `mnaa` did you mean "mana"?
  j: {move: towards}              ## error `towards` did you mean "toward"?
  k: {move: away, target: self}   ## error `k` cannot be self
  l: {like: l}                    ## error `l}` like goes in a circle
  m: {apply: burn, target: enemy} ## error `burn` unknown status
  n: {power: 2d6, damage: action.power}  ## error `2d6` may read only numbers and params
  o: {damage: power}              ## error `power` action.power
---
tables:
  a: 3                            ## error `3` a table is a list
  b: [[[1]]]                      ## error `[1]` one key or two
  c: {1: 5, 1.0: 6}               ## error `1.0` duplicate key
  d: {1-5: 2}                     ## error `1-5` looked up by number
  e: {swrd: 2, default: 1}        ## error `swrd` did you mean "sword"?
  f: {frie: 2, default: 1}        ## error `frie` the table has no key "fire"
  g: [hp]                         ## error `hp` may read only numbers and params
traits: {weapon: {sword: {}}}
actions: {flame: {element: fire, damage: "d[level] + e[weapon] + f[action.element]"}}
---
fight:
  order: random                   ## error `random` order is listed, coin or shuffle
  max_round: 5                    ## error `max_round` did you mean "max_rounds"?
units: {orc: {}, wolf: {}}
encounters:
  a: {players: orc}                                   ## error `a` has no monsters
  b: {monsters: orc}                                  ## error `b` has no players
  c: {players: orc, monsters: orc, waves: [orc]}      ## error `c` both monsters and waves
  d: {players: orc, monsters: 3 orcs}                 ## error `orcs` did you mean "orc"?
  e: {players: orc, monsters: 3 orc | 2 wolf}         ## error `2 wolf` one count covers
  f: {players: orc, monsters: []}                     ## error `[]` this side is empty
  g: {players: orc, monsters: {orc: 3}}               ## error `{orc` write {unit: goblin, count: 3}
  h: {players: orc, monsters: {unit: orc, cuont: 3}}  ## error `cuont` did you mean "count"?
  i: {players: orc, monsters: {unit: orc, count: hp}} ## error `hp` numbers, params, tables and dice
  j: {players: orc, waves: orc}                       ## error `orc}` waves is a list
  k: {players: orc, monsters: orc, params: {hp: 3}}   ## error `hp` only a param belongs here
  l: {players: big orc, monsters: orc}                ## error `big` unknown unit "big orc"
  m: {players: orc, monsters: {unit: orc, quota: {hp: {value: 3, share: 50%}}}}  ## error `hp` a min and a max
  n: {players: orc, monsters: {unit: orc, quota: {hp: {value: 3}}}}              ## error `hp` a value and a share
  o: {players: orc, monster: orc}                     ## error `monster` did you mean "monsters"?
---
fight: {fallen_strike: true}
units: {u: {}}
encounters:
  a: {players: u, monsters: u, fight: {order: {delay: 1}}}                 ## error `order` with a timeline
  b: {players: u, monsters: u, fight: {board: {width: 3, height: 3}}}      ## error `board` with a board
  c: {players: u, monsters: u, fight: {order: initiative}}                 ## error `initiative` needs a formula
  d: {players: u, monsters: u, fight: {order: {each_round: true}}}         ## error `{each` either initiative or delay
---
units: {u: {}}
encounters:
  a: {players: u, monsters: u, fight: {board: {width: 3}}}                 ## error `board` both width and height
  b: {players: u, monsters: u, fight: {board: {width: 3, map: PM}}}        ## error `board` leave out either map
  c: {players: u, monsters: u, fight: {board: {map: [P.M, P.]}}}           ## error `P.]` has 2 squares, but the first has 3
  d: {players: u, monsters: u, fight: {board: {map: P.xM}}}                ## error `xM` a square of a map
  e: {players: u, monsters: u, fight: {board: 5x5}}                        ## error `5x5` width: 20
---
traits: {weapon: {sword: {}}}
units: {orc: {}, elf: {}}
encounters: {duel: {players: orc, monsters: orc}}
goals:
  a: {by: elf.weapon, win: 0%..9%}          ## error `elf` no elf takes part in duel
  b: {encounter: dual, win: 50%..60%}       ## error `dual` did you mean "duel"?
  c: {win: 55..65}                          ## error `55` is a share
  d: {win: 55%-65%}                         ## error `-65%` write a range as
  e: {win: 55..65%}                         ## error `55` only one end
  f: {rounds: 8..4}                         ## error `8` runs backwards
  g: {spread: 0..5%}                        ## error `g` by: player.weapon
  h: {encounter: duel}                      ## error `h` bounds nothing
  i: {by: weapon, win: 0%..9%}              ## error `weapon` write UNIT.GROUP
  j: {by: orc.wepon, win: 0%..9%}           ## error `orc` did you mean "weapon"?
  k: {survivors: 50%..100%}                 ## error `50%` not a share
  l: {wins: 50%..60%}                       ## error `wins` did you mean "win"?
tune:
  orc.hp: 0%..50% step 5                    ## error `5 ` write 5%
  elf.hp: 1..5 step 0                       ## error `0` above 0
