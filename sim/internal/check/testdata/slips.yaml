# Each row of the manual's table of slips.
actions:
  a: {damage: 3-8}                          ## error `-8` write 3..8
  b: {damage: 3 – 8}                        ## error `– 8` write 3..8
  c: {do: "damage(target, 1-6)"}            ## error `-6` write 1..6
  d: {damage: 1-6 + attack}                 ## warning `-6` write (1..6)
  e: {damage: 3..8 + attack}                ## error `..8` write (3..8) + str
  less: {hit: 100% - 30%}                   ## error `- 30%` or 70% for the difference
  ends: {damage: 1..attack * 2}             ## warning `..attack` not the roll
  f: {damage: 2 * 1..6}                     ## error `..6` needs brackets
  g: {when: 1 < hp < 5}                     ## error `< 5` join them with "and"
units: {orc: {hp: 10-20}}                   ## error `-20` write 10..20
---
formulas: {accuracy: 75, swing: d20 + 5}
actions:
  a: {hit: 80}                              ## error `80` write 80%
  b: {hit: d20 + 5}                         ## error `d20` compare it
  c: {damage: chance(30)}                   ## error `30` write 30%
  d: {hit: accuracy}                        ## error `accuracy` write 75%
  e: {hit: swing}                           ## error `swing` compare it
  f: {hit: 120%}                            ## error `120%` write 100%
  g: {hit: 70..90}                          ## error `70` compare it
  h: {hit: d20 + attack}                    ## warning `d20` compare the roll
---
params: {aim: 80}                           ## warning `aim` write 80%
stats: {hp: 1, dodge: 0, crit: 0%}
actions:
  a: {hit: aim, damage: chance(target.dodge)}
  b: {hit: action.accuracy, accuracy: 95}   ## warning `95` write 95%
traits: {perk: {keen: {crit: +15}}}         ## warning `15` write 15%
units:
  elf: {dodge: 25}                          ## warning `25` write 25%
  orc: {crit: 10}                           ## warning `10` means 1000%
  ent: {hp: +10%}                           ## warning `10%` sets hp to 0.1
---
params: {low: 30%}
formulas: {brink: 25%}
actions:
  a: {when: hp < 30%}                       ## error `30%` write 30% * max_hp
  b: {when: 50% >= target.hp}               ## error `50%` write 50% * target.max_hp
  c: {when: hp < low}                       ## error `low` write low * max_hp
  d: {when: hp < brink}                     ## error `brink` write brink * max_hp
---
formulas: {frailty: hp / max_hp, wild: d6 + target.hp}
actions:
  a: {pick: lowest hp}                              ## error `hp` write target.hp
  b: {damage: count(enemies where hp < 10)}         ## error `hp <` a where never reads the target
  c: {damage: "sum(allies, attack)"}                ## error `attack` the value of sum never
  d: {pick: lowest frailty}                         ## error `frailty` write target.frailty
  e: {do: "for enemies where self is players {}"}   ## error `self` write target is players
  f: {pick: highest wild}                           ## error `wild` a pick cannot roll
  g: {cost: {mana: d4}}                             ## error `d4` a cost cannot roll
  h: {when: d20 > target.armor}                     ## error `d20` cannot both roll and read the target
  i: {damage: count(enemies where wild > 3)}        ## error `wild` a where cannot roll
  j: {pick: "lowest highest(enemies, target.hp)"}   ## error `highest` a pick never reads
units: {orc: {actions: [a if wild > 3]}}            ## error `wild` a tactic's if cannot both
---
statuses: {haste: {}}
actions:
  cure: {heal: 2d8}                         ## error `cure` add target: ally
  speed: {apply: haste}                     ## error `speed` must say to whom
  drain: {damage: 3, heal: 3}               ## error `drain` write do: "heal(self, x)"
  jab: {damage: 1}
  leech: {like: jab, heal: 1, target: enemy}  ## error `leech` damage and heal the same target
  pattern: {heal: 1}
  mend: {like: pattern}                     ## error `mend` add target
  raise: {target: fallen, heal: 5}          ## warning `5` revive(target, x)
---
formulas: {worn: armor - 1}
statuses: {braced: {armor: +2}}
fight:
  on_hit: |
    armor = armor - 1                       ## error `armor =` change it with += or -=
    target.armor *= 2                       ## error `target` the status braced modifies armor
    armor /= 2                              ## error `armor` for good
    armor = max(0, worn)                    ## error `armor` for good
    target.armor = target.worn              ## error `target.armor` for good
---
stats: {hp: 1, dodge: 0, rage: 0, guard: 0}
traits: {perk: {nimble: {dodge: +20%}}}     ## error `20%` write dodge: 0% under stats
statuses: {wall: {guard: +50%}}             ## error `50%` has no effect
units:
  orc: {on_hurt: "rage = min(max_rage, rage + 1)"}  ## error `max_rage` {value: 10, start: 0}
---
actions:
  a: {damage: max(1, attack), hit: 90%}     ## error `max(1` put the whole value in quotes
units:
  dragon: {hp: 1,200, attack: 9}            ## error `1,200` write the number without one
  imp: {actions: [a if max(hp, 1) > 2]}     ## error `a if` put the whole value in quotes
  orc:
    hp: 1,200                               ## error `,200` no comma
  rat: {hp:3}                               ## error `hp:3` write hp: 3
encounters:
  e: {players: imp, monsters: imp, orc}     ## error `imp, orc` in quotes
---
fight:
  on_start: >                               ## error `>` put | after the colon
    hp += 1
    attack += 1
---
params: {boost: 20%}
formulas: {bonus: 20%, scaled: 5% * level}
tables: {ranks: [10%, 20%]}
traits:
  perk:
    a: {attack: 50%}                        ## warning `50%` write +50% to say so, or -50%
    b: {attack: 10% * level}                ## error `10%` write percent(x)
    c: {attack: boost * 2}                  ## error `boost` flat(x)
    d: {attack: bonus}                      ## error `bonus` write percent(x)
    e: {attack: scaled}                     ## warning `scaled` write percent(x)
    f: {attack: "ranks[level]"}             ## warning `ranks` write percent(x)
    g: {attack: percent(20)}                ## warning `20` write +20%
    h: {attack: 1 + percent(20%)}           ## error `percent` around the whole
---
actions:
  spell: {damage: 1}
  bolt: {like: spell}
units:
  beast: {}
  wolf:
    like: beast
    actions: [bolt if target is beast]      ## warning `beast` give it tags: [beast]
    on_attacked: if action is spell { cancel }  ## warning `spell` never names
encounters: {e: {players: wolf, monsters: wolf}}
---
actions:
  guard: {do: armor += 1}                   ## warning `guard` add target: self
  mend: {do: "heal(target, 3)"}             ## warning `mend` add target: ally
  sap: {do: target.armor -= 1}
  learn: {do: armor += target.armor}
units: {orc: {actions: [guard, mend, sap, learn], on_hit: mana += 1}}
---
actions:
  quake: {target: all, damage: 1}           ## error `all` write target: enemies or target: allies
  storm: {target: all enemies, damage: 1}   ## error `all` write target: enemies or target: allies
  bolt: {cost: 4 mana, damage: 1}           ## error `4` write cost: {mana: 4}
  spark: {mana: 3, damage: 1}               ## error `mana` write cost: {mana: 3}
  spit: {chance: 50%, damage: 1}            ## error `chance` if chance(30%)
  flame: {element: fire, damage: 1}         ## error `element` so write action.element
traits: {element: {fire: {}}}
units: {orc: {skills: [quake]}}             ## error `skills` did you mean "actions"?
fight: {order: level}                       ## error `level` write order: {initiative: level}
---
formulas:
  blow: attack * 10 / (10 + armor)          ## warning `armor` write target.armor
actions:
  jab: {damage: attack + d4 - armor}        ## warning `armor` write target.armor
  cut: {hit: d20 >= armor, damage: 1}       ## warning `armor` write target.armor
  chop: {damage: blow}
  bash: {damage: armor * 2 - level}
  ram: {damage: attack - (target.armor - armor)}
  bleed: {target: self, damage: 5 - armor}
---
traits: {weapon: {axe: {}}}
units: {orc: {}, hero: {weapon: any}}
encounters: {e: {players: hero, monsters: orc}}
goals: {even: {by: weapon, win: 0%..50%}}   ## error `weapon` such as hero.weapon
