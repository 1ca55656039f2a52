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
---
# Measures.
params: {depth: 2}
stats: {hp: 10, gold: {value: 3, shared: true}}
formulas: {swing: d6, calm: 2, lead: hp - target.hp, far: lead + 1}
measures:
  win: won                                                             ## error `win` built-in figure
  spread: round                                                        ## error `spread` built-in figure
  by: round                                                            ## error `by` a key of a goal
  a: hp                                                                ## error `hp` write sum(all players, target.hp)
  b: kills                                                             ## error `kills` write sum(all players, target.kills)
  c: gold                                                              ## error `gold` write players.gold or monsters.gold
  d: players.hp                                                        ## error `players` only a stat with shared: true
  e: sum(all players, target.gold)                                     ## error `all` once for each unit
  f: count(enemies)                                                    ## error `enemies` write players or monsters
  g: d6 > 3                                                            ## error `d6` has no dice
  h: sum(all players, target.swing)                                    ## error `target` has no dice
  led: sum(all players, target.lead)                                   ## error `target` no second unit
  farther: sum(all players, target.far + target.calm)                  ## error `target.far` no second unit
  i: target.hp                                                         ## error `target` through a group
  j: count(players where target is fallen)                             ## error `target` write all players
  k: later + 1                                                         ## error `later` only the measures below it
  later: {value: time, when: won}
  l: later                                                             ## error `later` has a when
  m: rounds                                                            ## error `rounds` write round
  n: {when: won}                                                       ## error `n` has no value
  o: {value: round, if: won}                                           ## error `if` unknown key
  p: calm                                                              ## error `calm` its formula here
  q: count(players where distance < 2)                                 ## error `distance` belongs to no unit
  r: count(fallen)                                                     ## error `fallen` with all before it
  s: sum(players, target.damage_dealt)                                 ## warning `players` write all players
  t: count(players where target is hidden)                             ## error `hidden` no status has hidden: true
  u: count(players where target is summoned)                           ## warning `summoned` no unit is summoned
  v: count(players where target is self)                               ## error `self` belongs to no unit
  depth: wave
  w: depth + 1                                                         ## error `depth` both a param and a measure
  z: lowest(players, target.hp) < 30% * highest(all players, target.kils) ## error `kils` did you mean "kills"?
---
formulas: {tally: kills, outcome: won}                   ## error `won` only a measure
stats:
  hp: 10 * wave                                          ## error `wave` evaluated at spawn
  pride: tally                                           ## error `tally` evaluated at spawn
  ghost: self is summoned                                ## error `summoned` evaluated at spawn
actions:
  raise: {target: ally, when: target is fallen, heal: 1} ## error `target is` write target: fallen
  a: {do: kills += 1}                                    ## error `kills` no script can change it
  b: {do: "for allies where target is not standing { }"} ## error `target` write all allies
units: {a: {actions: [raise]}}
---
# Objectives.
units: {hero: {}, grunt: {}, boss: {}}
encounters:
  a: {players: hero, monsters: boss, fight: {win_if: won}}             ## error `won` only a measure
  b: {players: hero, monsters: boss, fight: {win_if: boss.hp == 0}}    ## error `boss.` count(monsters where target is boss)
  c: {players: hero, monsters: boss, fight: {win_if: 5}}               ## error `5` compare it
  d: {players: hero, monsters: boss, fight: {win_if: count(monsters where target is boss)}} ## error `count` compare it
  e: {players: hero, monsters: boss, fight: {at_max_rounds: lose}}     ## error `lose` did you mean "loss"?
  f: {players: hero, monsters: boss, fight: {win_if: boss is fallen}}  ## error `boss is` count(monsters where target is boss)
---
units: {hero: {}, envoy: {}, grunt: {}, boss: {}}
fight: {lose_if: count(players where target is envoy) == 0}       ## error `count` that side of alone has no envoy
encounters:
  alone: {players: hero, monsters: grunt}
  keep:
    players: envoy
    waves: [grunt, boss]
    fight: {win_if: count(monsters where target is boss) < 1}     ## error `count` wave 1 of keep has no boss
  never:
    players: envoy
    monsters: boss
    fight: {win_if: not count(all monsters where target is boss)} ## error `count` leave out all
---
# Shared stats.
stats:
  hp: {value: 10, shared: true}                                        ## error `shared` never shared
  level: 1
  gold: {value: level, min: 0, max: 9, shared: true}                   ## error `level` only numbers, params and dice
statuses: {rich: {gold: +1}}                                           ## error `gold` shared by a whole side
traits: {perk: {thrifty: {gold: +1}}}                                  ## error `gold` shared by a whole side
units: {a: {}, b: {gold: 5}}                                           ## error `gold` shared by a whole side
encounters:
  e: {players: {unit: a, gold: 1}, monsters: a}                        ## error `gold` shared by a whole side
  f: {players: {unit: a, quota: {gold: {value: 1, share: 50%}}}, monsters: a} ## error `gold` shared by a whole side
---
# Summons, stacks and seconds.
units: {wolf: {}}
statuses:
  a: {turns: 0.75}                          ## error `0.75` lasts: 0.75s
  b: {turns: 2s}                            ## error `2s` write lasts: 2s
  c: {turns: 2, lasts: 2s}                  ## error `c` both turns and lasts
  d: {on_tick: leave}                       ## error `leave` add every: 1s
  e: {every: 1s, on_turn_start: leave}      ## error `1s` under on_tick
  f: {lasts: 2s + 1}                        ## error `2s` seconds(...)
  g: {lasts: 500ms}                         ## error `500ms` as 1.5s
  h: {lasts: 4 seconds}                     ## error `seconds` as 1.5s
  i: {max_stacks: 2.5}                      ## error `2.5` write 2 or 3
  j: {stacks: 5}                            ## error `stacks` write max_stacks: 5
  k: {duration: 5}                          ## error `duration` write turns: 3
  l: {on_fallen_turn: leave}                ## error `on_fallen` would never run
  m: {on_turn_end: "damage(self, stacks)"}  ## error `stacks` write stacks(self, STATUS)
  n: {lasts: level}                         ## error `level` only numbers and params
  plain: {}
  timed: {lasts: 1}
actions:
  a: {cooldown: 2.9}                        ## error `2.9` cooldown: 2.9s
  b: {do: "stack(target, plain, 2)"}        ## error `plain` has no max_stacks
  c: {damage: "stacks(target, plain)"}      ## error `plain` has no max_stacks
  d: {do: "apply(target, timed, 2s)"}       ## error `2s` write 2
  e: {do: "apply(target, plain, 1.5)"}      ## error `1.5` write 1 or 2
  f: {damage: source.attack}                ## error `source` only a status's triggers
  g: {do: "summon(2, wolf)"}                ## error `2` write summon(UNIT)
  h: {do: summon(wolves)}                   ## error `wolves` unknown unit
  i: {do: "summon(wolf, 1.5)"}              ## error `1.5` write 1 or 2
  j: {damage: seconds(2)}                   ## error `seconds` nowhere else
fight: {order: {initiative: d20, first: 0}} ## error `{init` first goes only with delay
---
params: {none_left: 0}
statuses:
  a: {max_stacks: none_left}               ## error `none_left` 1 or more, not 0
  b: {every: 0s, on_tick: leave}           ## error `0s` above 0
  c: {lasts: -1s}                          ## error `-1s` 0 seconds or more
units: {a: {takes: {fire: none_left - 1}}} ## error `none_left` 0 or more, not -1
actions: {a: {damage: {fire: 1}}}
fight: {order: {delay: 1, first: -1}}      ## error `-1` 0 or more
---
# Damage types and immunity.
statuses: {poisoned: {tags: [ailment]}}
traits: {element: {hot: {}}}
actions:
  a: {damage: {fire: d6, piercing: 3-8}} ## error `-8` write 3..8
  b: {damage: {firre: d6}}               ## error `firre` differ by one letter
  c: {damage: 2d6 + 1 fire}              ## error `2d6` write damage: {fire: 2d6 + 1}
  d: {damage: {min: 3, max: 8}}          ## error `{min` write a range as 3..8
  e: {damage: {type: fire, amount: 3}}   ## error `{type` write {fire: 2d6}
  f: {damage: {fire: 30%}}               ## error `30%` only a fraction
  g: {damage: {fire: attack - armor}}    ## error `armor` attacker's own
  h: {do: "damage(target, 3, 2)"}        ## error `2)` one word
  i: {do: "damage(target, 3, element)"}  ## error `element` one fixed word
units:
  a: {takes: {fire: 50}}                 ## error `50` write 50%
  b: {takes: {fire: -50%}}               ## error `-50%` write 50% for -50%
  c: {takes: {fire: +50%}}               ## error `+50%` write 150% for +50%
  d: {takes: [fire]}                     ## error `[fire` write takes: {fire: 200%
  e: {takes: {frie: 2}}                  ## error `frie` differ by one letter
  f: {takes: {holy: 2}}                  ## warning `holy` nothing deals
  g: {takes: {poisoned: 0}}              ## warning `poisoned` write immune: [poisoned]
  h: {immune: [fire]}                    ## error `fire` write takes: {fire: 0}
  i: {immune: [poison]}                  ## error `poison` did you mean "poisoned"?
  j: {resist: {fire: 50%}}               ## error `resist` write takes: {fire: 50%}
---
# Tactics, once and reactions.
actions:
  bite: {let: {roll: d20}, damage: 1}
  claw: {damage: 1}
  a: {once: true}                                   ## error `true` write uses: 1
  b: {once: {blast: target.hp}}                     ## error `target` belongs in let
  c: {once: {blast: d6}, do: blast -= 1}            ## error `blast -` copy it into a let
  d: {once: {blast: d6}, when: blast > 2}           ## error `blast >` only let, hit, damage
units:
  a: {actions: [bite: 3, claw: 1]}                  ## error `bite` would always be taken
  b: {actions: [{bite: d6, claw: 1}]}               ## error `d6` cannot roll
  c: {actions: [{bite if hp > 1: 3, claw: 1}]}      ## error `bite` weights take no at, if or |
  d: {actions: [{bite: target.hp, claw: 1}]}        ## error `target` has no target
  e: {actions: [bite at lowest hp]}                 ## error `hp` write target.hp
  f: {actions: [bite at weakest]}                   ## error `weakest` pick is random, first
  g: {actions: [bite if hp > 1 at first]}           ## error `at` comes before its condition
  h: {actions: [bite lowest target.hp]}             ## error `bite` ACTION at lowest target.hp
  i: {actions: [btie at first]}                     ## error `btie` did you mean "bite"?
  j: {on_attacked: "if action.roll > 5 { cancel }"} ## error `roll` only on_would_hit
  k: {on_would_hit: "if roll > 5 { cancel }"}       ## error `roll` action.roll
  l: {on_fallen_turn: hp = 1}                       ## error `hp` write revive(self, x) first
  m: {on_fallen_turn: use(bite)}                    ## error `use` a fallen unit uses no action
  n: {on_ally_death: "heal(target, 5)"}             ## error `heal` write revive(target, x) first
  o: {on_use: "damage(target, 1)"}                  ## error `target` has no target
  p: {on_ally_death: cancel}                        ## error `cancel` only in on_attacked, on_would_hit and on_use
---
units: {troll: {on_fallen_turn: "revive(self, 1)"}, hero: {}}
fight: {fallen_strike: true}
encounters:
  camp: {players: hero, monsters: hero}
  cave: {players: hero, monsters: troll} ## error `cave` cannot be combined with on_fallen_turn
---
# Formulas with arguments, and rolling again.
formulas:
  save(bonus, dc): d20 + bonus >= dc
  sometimes(p): chance(p)
  less(blow, guard): blow - guard
  plus(n): n + 5
  pool(n, die): total(n, die >= 4)                ## error `die >=` an argument is rolled once
  twice(a, a): a                                  ## error `twice` two arguments
  aim(target): 1                                  ## error `aim` leave it out
  odd(2): 1                                       ## error `odd` cannot name an argument
actions:
  a: {hit: save}                                  ## error `save` write save(bonus, dc)
  b: {hit: save(3)}                               ## error `save` write save(bonus, dc)
  c: {hit: sometimes(30)}                         ## error `30` write 30%
  d: {damage: "less(attack, armor)"}              ## error `armor` attacker's own
  e: {hit: plus(d20)}                             ## error `plus` compare the roll
  f: {damage: "pool(5, d6)"}
  g: {let: {roll: d6}, damage: "reroll(roll, 1)"} ## error `roll, 1` nothing is rolled here
  h: {damage: "reroll(2d6, 1)"}                   ## error `1)` total(2, reroll(d6, 1))
  i: {damage: "reroll(d6, 6)"}                    ## error `6)` changes nothing
  j: {damage: 4d6kh3!}                            ## error `!` cannot explode
  k: {damage: "dice(level, 6)!"}                  ## error `!` total(n, d6!)
  l: {hit: d6! + 2}                               ## error `d6!` compare the roll
  m: {damage: "target.max(1, 2)"}                 ## error `target` belongs to no unit
units:
  a: {save(bonus): 1}                             ## error `save` write save(bonus, dc)
  b: {svae(bonus): 1}                             ## error `svae` did you mean "save"?
  c: {save(bonus, dc): 1}                         ## error `save` put the key in quotes
---
# Decks.
actions: {strike: {damage: 1}, bash: {damage: 2}}
units:
  a: {deck: 5 strik}                ## error `strik` did you mean "strike"?
  b: {deck: strike x5}              ## error `strike` write 5 strike
  c: {deck: strike | bash}          ## error `strike` not drawn
  d: {deck: d4 strike}              ## error `d4` only numbers and params
  e: {deck: {strike: 1.5}}          ## error `1.5` write 1 or 2
  f: {deck: 20000 strike}           ## error `20000` the limit
  g: {on_turn_end: discard(strike)} ## error `strike` a number of cards
  h: {on_turn_end: hand = 0}        ## error `hand` no script can change it
---
actions:
  strike: {damage: 1 + in_hand(jab)}                                   ## error `in_hand` jab is in no deck
  bash: {damage: 2}
  jab: {damage: 1, exhaust: true}                                      ## error `jab` write uses: 1
units:
  hero: {deck: "strike, bash", actions: [jab, strike], on_turn_start: draw(1)} ## error `bash` would never be played
  rat: {actions: [strike]}                                             ## error `strike` rat has no deck
encounters: {e: {players: hero, monsters: rat}}
---
actions: {strike: {damage: 1}}
units: {hero: {deck: strike, actions: [strike]}} ## error `strike,` nothing draws one
---
units: {hero: {on_turn_start: draw(5)}} ## error `draw` no unit has cards
---
# A file's own names, where they hide what the language has gained.
params: {kills: 1}
stats: {hp: 10, deck: 0, lasts: 0, every: 0, immune: 0, time: 0}
formulas: {"exp(a, b)": a * b}
statuses:
  a: {lasts: 4s}                                                 ## error `4s` own stat lasts hides the language's key
  b: {every: 1, on_tick: leave}                                  ## error `leave` own stat every hides the language's key
actions:
  strike: {once: {blast: d6}, damage: action.once}               ## error `{blast` own field once, which it reads as action.once
  b: {damage: target.kills}                                      ## error `target` own param kills hides the language's kills
  c: {damage: exp(2)}                                            ## error `exp` own formula hides the language's function
units:
  a: {deck: 5 strike}                                            ## error `strike` own stat deck hides the language's key
  b:
    immune:
      - a  ## error `- a` own stat immune hides
encounters: {e: {players: {unit: a, deck: strike}, monsters: a}} ## error `strike` own stat deck hides
measures: {ttk: time}                                            ## error `time` own stat time hides the language's time
---
formulas: {"loop(n)": loop(n - 1)}  ## error `loop(n -` reads itself
---
params: {recharge: 8s}                                     ## error `8s` seconds(NAME)
stats: {hp: 10, cast: 1, cast_time: 2}
actions:
  a: {damage: cast-time}                                   ## error `-time` write cast_time
  b: {summon: wolf}                                        ## error `summon` under do, write summon(UNIT)
  c: {damage: 2, type: fire}                               ## error `type` write damage: {fire: 2d6}
  d: {hit: 10d6! >= 4}                                     ## error `10d6` total(10, d6! >= 4)
units: {a: {takes: {all: 50%}}}                            ## warning `all` on_damage: amount *= 50%
encounters: {e: {players: a, monsters: a, win_if: 1}}      ## error `win_if` a key of fight
measures:
  a: count(players where target.hp <= 0)                   ## error `target` write all players
  b: count(players where target.falls > 0)                 ## error `target` write all players
  c: highest(players, target.falls)                        ## error `target` write all players
  d: lowest(players, target.hp) < 30%                      ## error `30%` write 30% * target.max_hp
---
actions: {strike: {damage: 1}}
units:
  hero: {deck: strike, actions: [strike], on_turn_start: draw(1)}
  heir: {like: hero, on_turn_start: mana = 3}              ## error `heir` never draws one
encounters: {e: {players: hero, monsters: heir}}
