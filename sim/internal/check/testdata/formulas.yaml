formulas:
  a: atack + 1                    ## error `atack` unknown stat "atack"; did you mean "attack"?
  b: target.armour                ## error `armour` did you mean "armor"?
  c: zzz                          ## error `zzz` unknown name "zzz"
  d: (1 + 2                       ## error `(1` never closed
  e: 1 +                          ## error ` ` expected a value
  f: 10 % 3                       ## error `3` mod(a, b)
  g: hp % 3                       ## error `% 3` mod(a, b)
  h: hp > 1 && mana > 1           ## error `&&` write "and"
  i: hp = 3                       ## error `= 3` write ==
  j: 2 ** 3                       ## error `**` write ^
  k: 2attack                      ## error `2attack` write 2 * attack
  l: 2 attack                     ## error `attack` put an operator
  m: level d6                     ## error `d6` dice(n, 6)
  n: spell power                  ## error `power` write spell_power
  o: 1 if hp else 2               ## error `if` write if(condition, a, b)
  p: if hp then 1 else 2          ## error `hp` write if(condition, a, b)
  q: 3~8                          ## error `~` write 3..8
  r: 2 * not hp                   ## error `not` needs brackets
  s: attack x 2                   ## error `x 2` write * to multiply
  t: x2                           ## error `x2` write * to multiply
  u: 4d6k3                        ## error `4d6k3` 4d6kh3
  v: 1e999                        ## error `1e999` too large
  w: [1, 2]                       ## error `[` found a list
  y: "1 + 'a'"                    ## error `'a'` without quotes
  z: 1, 2                         ## error `, 2` expected an operator
---
formulas:
  a: 10001d6                      ## error `10001` from 0 to 10000
  b: d0                           ## error `d0` the sides of a die
  c: 2d6kh3                       ## error `2d6` the number of dice kept must be a whole number from 1 to 2
  d: 8..3                         ## error `..` write 3..8
  e: 85%..100%                    ## error `..` (85..100) / 100
  f: dice(1.5, 6)                 ## error `dice` not 1.5
  g: 0..1e12                      ## error `..` which is the limit
  h: clamp(1, 2)                  ## error `clamp` write clamp(x, low, high)
  i: flor(2)                      ## error `flor` did you mean "floor"?
  j: randbetween(1, 6)            ## error `rand` write a..b
  k: attack(2)                    ## error `attack` takes no brackets
  l: heal(self, 1)                ## error `heal` is a statement
  m: highest(1, 2)                ## error `1,` max(a, b)
  n: enemies                      ## error `enemies` write count(enemies)
  o: target                       ## error `target` is a unit
  p: enemy.hp                     ## error `enemy` expected self, target or attacker
  q: target.round                 ## error `target` belongs to no unit
  r: max(hp where 1, 2)           ## error `where` where belongs in a group
---
params: {spell power: 3}
tables: {growth: [1, 2], effect: {fire: {ice: 2}}}
traits: {weapon: {sword: {tags: [edged]}, half-pike: {}}, element: {ice: {}}}
statuses: {stunned: {}}
actions: {flame: {element: fire, damage: "effect[action.element, target.element]"}}
formulas:
  a: spell-power                  ## error `-power` write spell_power
  b: target.spell_power           ## error `target` is a param
  c: growth                       ## error `growth` give it a key
  d: growth(1)                    ## error `growth` square brackets
  e: growth[1, 2]                 ## error `growth` takes one key
  f: effect[1][2]                 ## error `[2]` both keys in one bracket
  g: grwth[1]                     ## error `grwth` did you mean "growth"?
  h: weapon + 1                   ## error `weapon` is a trait group
  i: weapon == sword              ## error `==` weapon is sword
  j: weapon is swrd               ## error `swrd` unknown weapon "swrd"; did you mean "sword"?
  k: weapon is ice                ## error `ice` unknown weapon
  l: target is edgd               ## error `edgd` did you mean "edged"?
  m: action is fier               ## error `fier` did you mean "fire"?
  n: action.element is fire       ## error `action` write action is fire
  o: action.element == fire       ## error `==` action is fire
  p: hp is 3                      ## error `hp` compare it with ==
  q: target.stunned               ## error `target` target is stunned
  r: weapon is half-pike          ## error `-pike` write _ for the hyphen
  s: action.elemnt                ## error `elemnt` did you mean "element"?
  t: action.range                 ## error `range` a key of the language
  u: target is none               ## error `none` unknown unit, trait, status or tag
---
# What each place can see.
params: {p: 1}
formulas:
  edge: attack - target.armor
  scaled: action.k
  soak: amount
  crowd: count(allies)
  plain: 1
  spiteful: attacker.hp           ## error `attacker` the other unit there is target
stats:
  hp: 1
  attack: target.hp               ## error `target` evaluated at spawn
  armor: edge                     ## error `edge` the formula edge cannot be used here
  mana: crowd                     ## error `crowd` before the sides stand
  level: {value: plain, max: hp}  ## error `plain` cannot be used here ## error `hp}` max may read only numbers and params
traits: {perk: {odd: {plain: distance}}}
statuses:
  slow: {turns: d4}               ## error `d4` turns may read only numbers and params
  weak: {attack: -level}          ## error `level` a status's modifier may read only
actions:
  jab:
    k: attack                     ## error `attack` reads action.k as a number
    times: target.hp              ## error `target` times has no target
    when: roll > 1                ## error `roll` not yet known here
    let: {roll: d6}
    damage: scaled + amount       ## error `amount` damage has no amount
fight:
  on_start: hp += edge            ## error `edge` on_start has no target
  on_turn_end: hp += scaled       ## error `scaled` has no action
  on_kill: hp += soak             ## error `soak` has no amount
  on_hurt: damage(target, edge)   ## error `target` the other unit there is attacker
  on_hit: heal(attacker, 1)       ## error `attacker` the other unit there is target
  on_round_end: hp += distance    ## error `distance` has no target
---
formulas:
  a: b + 1
  b: target.a                     ## error `target.a` a reads b, which reads a
---
formulas: {blow: 1}
traits: {weapon: {axe: {blow: blow + 2}}}   ## error `blow + 2` a redefinition replaces a formula
---
stats: {hp: 1, size: bulk}
formulas: {bulk: hp / 10}                   ## error `hp /` hp reads size, which reads bulk, which reads hp
units: {giant: {hp: size * 10}}
---
traits: {perk: {strong: {attack: attack / 2}}}  ## error `attack /` attack reads itself
units: {orc: {perk: strong}}
---
traits:
  style:
    juggernaut: {attack: armor / 2}
    dancer: {armor: attack / 2}             ## error `attack /` attack reads armor, which reads attack
  class: {hybrid: {style: [any, any]}}
units: {orc: {class: hybrid}}
---
params: {size: 2}
stats: {hp: {value: 1, min: size, max: 5}}  ## error `size` is above its max
statuses: {slow: {turns: 6 / (size - 6)}}   ## error `/` divides by zero
units: {orc: {}}
encounters: {e: {players: orc, monsters: orc, params: {size: 6}}}
---
formulas: {variance: (90..110)%}            ## error `%` write (...) / 100
units: {Jaw Worm: {}, grub: {like: jaw worms}}  ## error `jaw` did you mean "Jaw Worm"?
