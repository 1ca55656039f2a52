# Each row of the manual's table of refused forms.
actions:
  a: {damage: 3-8}                          ## error `-8` write 3..8
  b: {damage: 3 – 8}                        ## error `– 8` write 3..8
  c: {do: "damage(target, 1-6)"}            ## error `-6` write 1..6
  d: {damage: 1-6 + attack}                 ## error `-6` write (1..6)
  e: {damage: 3..8 + attack}                ## error `..8` write (3..8) + str
  less: {hit: 100% - 30%}                   ## error `- 30%` or 70% for the difference
  ends: {damage: 1..attack * 2}             ## error `..attack` (1..level) * 2
  f: {damage: 2 * 1..6}                     ## error `..6` needs brackets
  g: {when: 1 < hp < 5}                     ## error `< 5` join them with "and"
units: {orc: {hp: 10-20}}                   ## error `-20` write 10..20
---
formulas: {accuracy: 75, swing: d20 + 5}
actions:
  a: {hit: 80}                              ## error `80` write 80%
  b: {hit: d20 + 5}                         ## error `d20` compare the roll
  c: {damage: chance(30)}                   ## error `30` write 30%
  d: {hit: accuracy}                        ## error `accuracy` write 75%
  e: {hit: swing}                           ## error `swing` compare the roll
  f: {hit: 120%}                            ## error `120%` write 100%
  g: {hit: 70..90}                          ## error `70` compare the roll
  h: {hit: d20 + attack}                    ## error `d20` compare the roll
---
params: {aim: 80}                           ## error `80` write 80%
stats: {hp: 1, dodge: 0, crit: 0%}
actions:
  a: {hit: aim, damage: chance(target.dodge)}
  b: {hit: action.accuracy, accuracy: 95}   ## error `95` write 95%
traits: {perk: {keen: {crit: +15}}}         ## error `15` write 15%
units:
  elf: {dodge: 25}                          ## error `25` write 25%
  orc: {crit: 10}                           ## error `10` means 1000%
  ent: {hp: +10%}                           ## error `+10%` the whole of hp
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
  raise: {target: fallen, heal: 5}          ## error `5` revive(target, x)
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
    a: {attack: 50%}                        ## error `50%` write +50% to add it, or -50%
    b: {attack: 10% * level}                ## error `10%` write percent(x)
    c: {attack: boost * 2}                  ## error `boost` flat(x)
    d: {attack: bonus}                      ## error `bonus` write percent(x)
    e: {attack: scaled}                     ## error `scaled` write percent(x)
    f: {attack: "ranks[level]"}             ## error `ranks` write percent(x)
    g: {attack: percent(20)}                ## error `20` write 20% or 2000%
    h: {attack: 1 + percent(20%)}           ## error `percent` around the whole
---
actions:
  spell: {damage: 1}
  bolt: {like: spell}
units:
  beast: {}
  wolf:
    like: beast
    actions: [bolt if target is beast]      ## error `beast` give it tags: [beast]
    on_attacked: if action is spell { cancel }  ## error `spell` never names
encounters: {e: {players: wolf, monsters: wolf}}
---
actions:
  guard: {do: armor += 1}                   ## error `guard` add target: self
  mend: {do: "heal(target, 3)"}             ## error `mend` add target: ally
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
  blow: attack * 10 / (10 + armor)          ## error `armor` write target.armor
actions:
  jab: {damage: attack + d4 - armor}        ## error `armor` write target.armor
  cut: {hit: d20 >= armor, damage: 1}       ## error `armor` write target.armor
  chop: {damage: blow}
  bash: {damage: armor * 2 - level}
  ram: {damage: attack - (target.armor - armor)}
  bleed: {target: self, damage: 5 - armor}
---
traits: {weapon: {axe: {}}}
units: {orc: {}, hero: {weapon: any}}
encounters: {e: {players: hero, monsters: orc}}
goals: {even: {by: weapon, win: 0%..50%}}   ## error `weapon` such as hero.weapon

---
# Points where a share belongs, by every way that a value can come.
params: {edge: 12, boost: 20%}
stats:
  hp: 10
  aim: 0
  luck: 3
  level: 1
  crit: {value: 5%, max: 75}                ## error `75` write 75% or 7500%
  surge: 150%
formulas: {sure: aim - 10%}
tables: {odds: [50%, 70]}                   ## error `70` or divide odds by 100
traits: {perk: {keen: {aim: +10}}}          ## error `10` write 10%
statuses: {lucky: {crit: +2}}               ## error `2` write 2% or 200%
actions:
  a: {hit: "clamp(sure, 5%, 95%)", do: crit += 10}       ## error `10` crit is a percent
  b: {let: {p: "odds[level]"}, hit: p}
  c: {hit: 50% + 5}                                      ## error `50%` would always succeed
  d: {hit: crit + 5}                                     ## error `5}` write 5%
  e: {hit: 5 * luck}                                     ## error `5 *` this comes to 1500%
  f: {hit: d100 <= crit}                                 ## error `crit` write chance(crit)
units: {orc: {surge: 200}}                               ## error `200` write 200%
encounters:
  e:
    params: {boost: 30}                                  ## error `30` boost is a percent
    players: {unit: orc, aim: 80}                        ## error `80` write 80%
    monsters: orc
---
# A share where points belong.
params: {rest: 15%}
stats: {hp: 10, attack: 8, vigor: 10%, level: 1}
tables: {growth: [20%, 50%]}
formulas: {grown: "growth[level]"}
traits:
  perk:
    a: {hp: +vigor}                         ## error `vigor` write percent(x)
    b: {hp: 2 * grown}                      ## error `2 *` write percent(x)
actions:
  mend: {target: self, heal: 30%}           ## error `30%` 30% * max_hp
  smash: {damage: d6 + 20% + 1}             ## error `20%` multiply by (1 + 20%)
  nap: {target: self, heal: rest}           ## error `rest` rest * max_hp
  toll: {cost: {hp: 10%}, damage: 1}        ## error `10%` 10% * max_hp
  rage: {target: self, do: attack += 20%}   ## error `20%` 20% * max_attack
  last: {when: attack < 50%}                ## error `50%` 50% * max_attack
units:
  a: {hp: +5}                               ## error `+5` put the modifier in a trait
  b: {hp: -10%}                             ## error `-10%` the whole of hp
  c: {attack: -rest}                        ## error `-rest` the whole of attack
  d: {hp: 150%}                             ## error `150%` only a fraction
---
# Rolls and probabilities that are not asked what they seem to be.
params: {proc: 30%}
formulas: {roll: "if(level > 1, 2d20kh1, d20)", die: d6}
actions:
  a: {damage: 10d6 >= 4}                    ## error `10d6` write total(10, d6 >= 4)
  b: {damage: 4 < 10d6}                     ## error `4 <` write total(10, d6 > 4)
  c: {hit: d20 + 5 >= 6}                    ## error `d20` from 6 to 25, so the comparison is always true
  d: {hit: d6 == 7}                         ## error `d6` always false
  e: {hit: die > 6}                         ## error `die` always false
  f: {hit: d100 <= 30%}                     ## error `30%` write chance(30%)
  g: {hit: roll + attack - 1}               ## error `roll` compare the roll
  h: {let: {r: d20}, hit: attack + r}       ## error `attack` compare the roll
  i: {damage: "if(d20 + attack, 2, 1)"}     ## error `d20` would always pass
  j: {when: 30%}                            ## error `30%` write chance(30%)
  k: {damage: "if(proc, 2, 1)"}             ## error `proc` write chance(proc)
  l: {damage: attack + 1-6}                 ## error `-6` write (1..6)
  m: {damage: "max(1, 3-8)"}                ## error `-8` write (3..8)
  n: {damage: 1-6 * level}                  ## error `-6` write (1..6)
  o: {damage: 1 - 6 + attack}               ## error `- 6` or -5 for the difference
---
# Fractions of what is counted.
params: {daze: 1.5}                         ## error `1.5` write 1 or 2
stats: {hp: 10, reload: 2}
statuses:
  stun: {turns: 0.75}                       ## error `0.75` write 0 or 1
  dazed: {turns: daze}
  slow: {turns: 1/2}                        ## error `1/2` write 0 or 1
actions:
  a: {cooldown: 2.9}                        ## error `2.9` write 2 or 3
  b: {do: "apply(target, stun, 2.5)"}       ## error `2.5` turns is a whole count
  c: {cooldown: reload, times: 1.5}         ## error `1.5` times is a whole count
units: {orc: {reload: 1.3}}                 ## error `1.3` cooldown is a whole count
---
# Changes that come too late.
stats: {hp: 10, level: 1, might: 2, power: 2 * level + might}
statuses: {mighty: {might: +4}}             ## error `4` from stats to formulas
actions: {blow: {damage: power}}
units:
  hero:
    on_wave_end: if level < 9 { level = level + 1 }  ## error `level =` formulas: {power: 2 * level}
---
# Help that misses, and a defense on the wrong side.
stats: {hp: 10, evade: 5%, armor: 1}
formulas: {toughness: armor + 1}
statuses: {blessed: {}}
actions:
  a: {target: fallen, do: "heal(target, 5)"}             ## error `heal` does nothing to the fallen
  b: {target: ally, do: "revive(target, 5)"}             ## error `revive` write target: fallen
  c: {do: "revive(target, 5)"}                           ## error `c` add target: fallen
  d: {do: "heal(target, 5); remove(target, blessed)"}    ## error `d` add target: ally
  e: {target: fallen, apply: blessed, do: "revive(target, 1)"}  ## error `e` apply comes before do
  f: {hit: 90% - evade}                                  ## error `evade` or self.evade
  g: {do: "damage(target, 5 - toughness)"}               ## error `toughness` write target.toughness
  h: {hit: armor <= d20}                                 ## error `armor` write target.armor
  i: {do: armor += 1}                                    ## error `i` only next to one
  j: {do: "while d6 == 6 { leave }"}                     ## error `while` has no while
  k: {damage: d6 !}                                       ## error `!` write exploding dice as 3d6!
fight: {board: {width: 3, height: 3}}
units:
  orc:
    actions: [i]
    on_death: revive(self, 1)                            ## error `revive` write hp = x
    on_kill: for allies { revive(target, 1) }            ## error `revive` only units that stand
    on_move: leave                                       ## error `on_move` it takes on_start

---
actions:
  a: {hit: "floor(d6 / 2) >= 4"}                     ## error `floor` from 0 to 3
  b: {hit: d6 == 2.5}                                ## error `d6` always false
  c: {hit: "min(d6 + 3, d6) >= 7"}                   ## error `min` from 1 to 6
  d: {hit: d20 + 5 >= 10 + 20}                       ## error `d20` always false
  e: {hit: "total(3, d6) > 18"}                      ## error `total` from 3 to 18
  f: {do: target.hp += 5}                            ## error `f` add target: ally
  g: {target: fallen, do: target.hp = 5}             ## error `target.hp` revive(target, x)
units: {orc: {attack: +10% * level}}                 ## error `+10%` the whole of attack

---
statuses:
  blessed: {attack: +2, armor: +10%}
  poisoned: {on_turn_start: "damage(self, 1)"}
  exposed: {armor: -1}
  tired: {level: +1}
  marked: {}
actions:
  blow: {hit: d20 > level, damage: attack - target.armor}
  bless: {do: "apply(target, blessed, 3)"}           ## error `bless` only helps its target
  cure: {do: "remove(target, poisoned)"}             ## error `cure` only helps its target
  rally: {do: target.attack += 2}                    ## error `rally` only helps its target
  dispel: {do: "remove(target, blessed)"}
  sting: {do: "apply(target, poisoned); apply(target, blessed)"}
  expose: {do: "apply(target, exposed)"}
  tire: {do: "apply(target, tired)"}
  mark: {do: "apply(target, marked)"}
  soak: {do: target.mana += 1}
units: {orc: {actions: [bless, cure, rally, dispel, sting, expose, tire, mark, soak]}}

---
actions:
  a: {damage: 1d4/1d4/1d8}                  ## error `/1d8` divides one roll by another
  b: {damage: (d100/d4)}
  c: {damage: d6/2}
units:
  a: {hp: 25/30}                            ## error `25` write 30 for the greatest hp
  b: {hp: (30/30)}
  c: {hp: 1/2}
  d: {hp: 100/2}
