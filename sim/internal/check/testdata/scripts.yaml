params: {rate: 1}
statuses: {burn: {}}
actions: {jab: {}}
fight:
  on_hit: |
    let hp = 1                    ## error `hp` already a stat
    let a = 1; let a = 2          ## error `a = 2` already a local
    let d6 = 1                    ## error `d6` reads as dice
    if a { let b = 1 }
    hp += b                       ## error `b` unknown name
    total = 3                     ## error `total` write let total =
    armr = 3                      ## error `armr` did you mean "armor"?
    rate += 1                     ## error `rate` cannot be changed
    max_hp += 1                   ## error `max_hp` fixed at spawn
    amount *= 2                   ## error `amount` change amount in on_damage
    cancel                        ## error `cancel` only in on_attacked
    damage(3)                     ## error `damage` write damage(target, 3)
    damage(enemies, 3)            ## error `enemies` write for enemies
    apply(target, brun)           ## error `brun` did you mean "burn"?
    use(jba)                      ## error `jba` did you mean "jab"?
    hael(self, 1)                 ## error `hael` did you mean "heal"?
    for everyone { }              ## error `everyone` expected enemies or allies
    remove(self, 1 + 1)           ## error `+` expected the status's name
  on_apply: hp += 1               ## error `on_apply` only a status
  on_turn_strat: hp += 1          ## error `on_turn` did you mean "on_turn_start"?
---
units:
  a: {on_start: "if hp > 1 { hp += 1"}      ## error `{ hp` never closed
  b: {on_start: "hp += 1 }"}                ## error `}"` closes nothing
  c: {on_start: if hp > 1 leave}            ## error `leave` in braces
  d: {on_start: leave if hp > 1}            ## error `if` the condition comes first
  e: {on_start: hp + 1}                     ## error `+` a statement must do something
  f: {on_start: hp += 1 mana += 1}          ## error `mana` or a new line
  g: {on_start: 3}                          ## error `3` expected a statement
  h: {on_start: "if hp = 1 { leave }"}      ## error `= 1` write ==
  i: {on_start: "if hp {} elif mana {}"}    ## error `elif` else if
  j: {on_start: }                           ## error `` a value is missing
  k:
    on_start:
      - hp += 1
      - hp += mnaa                          ## error `mnaa` did you mean "mana"?
      - hp += 1
  l:
    on_start:
      - if hp < 3: leave                    ## error `if` because of the colon
