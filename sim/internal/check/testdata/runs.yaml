# Builds, loot, drawn members and the board.
params: {slots: 2}
statuses: {dazed: {}}
traits:
  class: {knight: {}, mage: {}, none: {frequency: 2}}
  perk:
    a: {requires: attack >= 15}             ## error `attack` requires may read only
    b: {requires: knight}                   ## error `knight` write requires: self is knight
    c: {requires: [knight, mage]}           ## error `[knight` join its parts
    d: {requires: self is dazed}            ## error `self` is a status
    e: {requires: class is knigt}           ## error `knigt` did you mean
    f: {frequency: level}                   ## error `level` params, tables and wave
    g: {frequency: d6}                      ## error `d6` params, tables and wave
    h: {frequency: -1}                      ## error `-1` cannot be below 0
    i: {requires: slots > 1 and class is not none, frequency: 2 * wave}
units:
  a: {class: 4 any}                         ## error `4` cannot be drawn from 3
  b: {class: 1.5 any}                       ## error `1.5` a whole count
  c: {class: "1 of knight, mage"}           ## error `1` have | between them
  d: {class: 2 of knight | knight | mage}   ## error `knight | mage` named twice
  e: {class: any 2}                         ## error `any 2` write 2 any
  f: {class: d2 any}                        ## error `d2` only numbers and params
  g: {class: slots any, perk: slots of a | b | none}
---
traits:
  element: {fire: {}}
  weapon: {sword: {attack: +1}, star iron: {}}
  wand: {torch: {element: fire}}
units:
  a: {on_kill: "equip(weapon, any)"}                        ## error `equip` only in on_wave_end
  b: {on_wave_end: "equip(self, sword)"}                    ## error `equip` takes a trait group
  c: {on_wave_end: "equip(weapon, swrod)"}                  ## error `swrod` did you mean
  d: {on_wave_end: "equip(weapon, any, attack + d6)"}       ## error `attack` cannot roll
  e: {on_wave_end: "equip(weapon, any, 5)"}                 ## error `5` the same before and after
  f: {on_wave_end: "equip(wand, any)"}                      ## error `equip` makes a choice in element
  g: {on_wave_end: "equip(weapon, sword | any)"}            ## error `any` stands alone
  h: {on_wave_end: "equip(weapon, sword | star_iron | none, attack)"}
---
units: {rat: {tags: [vermin]}, bat: {}}
encounters:
  a: {players: bat, monsters: {unit: rat, from: vermin}}            ## error `vermin` either unit or from
  b: {players: bat, monsters: {unit: rat | rat, unique: true}}      ## error `{unit` named twice
---
units: {rat: {tags: [vermin]}, bat: {}}
encounters:
  a: {players: bat, monsters: {from: vermin where level > 5}}       ## error `vermin` no unit to draw
---
actions:
  a: {steps: 2, damage: 1}                      ## error `2` add move: toward
  b: {within: 2, damage: 1}                     ## error `2` write range
  c: {move: away, within: 3}                    ## error `3` only with move: toward
  d: {move: toward, steps: 1.5}                 ## error `1.5` a whole count
  e: {area: 1, targets: 2, damage: 1}           ## error `1,` either area or targets
  f: {area: 1, target: enemies, damage: 3}      ## error `1,` around one target
  g: {area: 1, move: toward}                    ## error `1,` do: use(ACTION)
  h: {friendly_fire: true, damage: 1}           ## error `friendly_fire` add a key such as area
  i: {do: "damage(target, 1); x = 3"}           ## error `x = 3` only a move changes
fight:
  board:
    terrain:
      forest: {cost: 2}                         ## error `forest` its one letter
      m: {cost: 2}                              ## error `m:` a meaning of their own
      F: {armor: +1}                            ## error `armor` through its status
      G: {status: shelter}                      ## error `shelter` unknown status
    map: PFfWM                                  ## error `WM` under terrain
---
actions: {a: {move: toward, within: 0}}         ## error `0` at least 1
fight: {board: {map: P~M, terrain: {"~": {cost: 0}}}}   ## error `0}` at least 1 step
---
fight: {board: {width: 5, height: 5, terrain: {F: {cost: 2}}}}  ## error `{F` only where a map has its letters
