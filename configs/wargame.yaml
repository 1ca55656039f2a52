# To add a squad, copy one under `units` and name it in an encounter. Things to try:
#   oddsmith explain wargame                 the losses that each volley inflicts on each squad
#   oddsmith run wargame --by riflemen.doctrine
#   oddsmith sweep wargame --vary attackers=2..6
name: Saltmarsh Line
about: A dice-pool wargame. Each unit is a squad, and its hp is the number of soldiers left in it.

params: {attackers: 4} # mobs in the assault

stats: # every squad has these; the values here are the defaults
  hp: 10
  shots: 1 # dice for each soldier
  skill: 4 # each of these three is the roll needed on a d6
  toughness: 4
  armor: 5
  punch: 0 # makes wounding easier
  pierce: 0 # makes armor worse
  nerve: 8 # a morale roll plus its losses must not pass this
  losses: 0 # soldiers lost in this round

formulas:
  # The hits that one die scores. A trait may replace this.
  die_hits: d6 >= skill
  pool: ceil(hp * shots * if(self is pinned, 50%, 1)) # the dice that a squad throws
  # total(n, x) rolls x afresh n times, so it counts a pool's successes.
  wounds(n): total(n, d6 >= clamp(target.toughness - punch, 2, 6))
  unsaved(n): total(n, d6 < target.armor + pierce)
  morale_roll: if(count(allies where target is officer) > 0, 3d6kl2, 2d6) # with an officer, the lowest two of three

traits:
  doctrine: # a squad's special rule
    drilled: {die_hits: "reroll(d6, 1) >= skill"} # reroll ones, once
    furious: {die_hits: floor((d6! + 6 - skill) / 6)} # each six is a hit, and is rolled again
    dug in: {armor: -1}
    stubborn: {nerve: +2}

statuses:
  pinned: {turns: 1} # half its dice on its next turn

actions:
  volley: # roll to hit, roll to wound, and the target rolls its armor
    let: {hits: "total(pool, die_hits)"}
    damage: unsaved(wounds(hits))
  barrage: # an exploding die for the number of hits
    pick: highest target.hp
    cooldown: 1 # so it fires every other turn
    damage: unsaved(wounds(d6! + hp))
    apply: pinned

units:
  squad: # what all share; `like` copies it and replaces some keys
    actions: [volley]
    on_hurt: losses += amount
    on_round_end: | # morale: a near miss pins the squad, and a bad one routs it
      if losses > 0 {
        let test = morale_roll + losses - nerve
        if test > 4 { leave } else if test > 0 { apply(self, pinned) }
      }
      losses = 0
  riflemen: {like: squad, doctrine: drilled}
  gun team: {like: squad, hp: 3, shots: 3, punch: 1, pierce: 1, armor: 4, actions: [volley at highest target.hp]}
  mortar: {like: squad, hp: 3, punch: 1, actions: [barrage]}
  command: {like: squad, hp: 4, skill: 3, armor: 4, nerve: 10, tags: [officer]}

  mob: {like: squad, hp: 13, skill: 5, armor: 6, doctrine: furious}
  ironbacks: {like: squad, hp: 5, shots: 2, toughness: 5, armor: 3, punch: 1, nerve: 10}
  chieftain: {like: ironbacks, hp: 4, skill: 3, tags: [officer]}

fight: {order: shuffle, max_rounds: 12} # squads are drawn from a bag, one at a time

encounters:
  hold the line: # win by keeping two squads on the field for five rounds
    players: [2 riflemen, gun team, mortar, command]
    monsters: [attackers mob, ironbacks] # the param is the count
    fight: {max_rounds: 5, at_max_rounds: win, lose_if: count(players) < 2}
  behead: # break the chieftain before night falls
    players: [3 riflemen, gun team, command]
    monsters: [3 mob, chieftain]
    fight: {max_rounds: 8, at_max_rounds: loss, win_if: "count(monsters where target is chieftain) == 0"}

measures: # figures of your own, taken when a fight ends
  casualties: sum(all players, target.damage_taken)
  exchange_rate: sum(all monsters, target.damage_taken) / max(1, casualties)
  squads_routed: count(all players where target is not standing and target is not fallen)
  broken_in_round: {value: round, when: lost}

goals: # `check` tests these
  close_run: {encounter: all, win: 45%..70%}
  no_best_doctrine: {encounter: hold the line, by: riflemen.doctrine, spread: 0%..25%}
tune: # what `tune` may change to meet them
  mob.hp: 8..20
  riflemen.nerve: 6..10
