# To add a gun, add a line under `traits`. Things to try:
#   oddsmith run shooter lane --by shooter.gun       each gun's time to kill
#   oddsmith sweep shooter lane --vary range=5..50 --figure ttk
#   oddsmith report shooter                          a page with the studies at the foot of this file
name: Cinder Yard
about: Gunfights in a shooter. A round is one second, and each turn is one pull of the trigger.

params:
  range: 20 # metres between the two
  head_share: 15% # of the hits

stats: # every unit has these; its gun and its armor add to them
  hp: 100
  bullet: 0 # damage up close
  pellets: 1
  rpm: {value: 0, min: 1} # rounds a minute
  magazine: 0 # runs down as it fires; max_magazine is a full one
  reload: 0 # seconds
  reach: {value: 0, min: 1} # metres of full damage
  steady: {value: 0, min: 1} # metres at which half of the shots miss
  raise: 0.2 # seconds to bring the gun up
  head: 1.5 # what a headshot multiplies
  plating: 0% # what it stops of a body shot

formulas:
  falloff: clamp(1.5 - range / reach / 2, 50%, 1) # down to half, at twice the reach
  aim: 1 / (1 + (range / steady) ^ 2) # the chance that a pellet hits

fight:
  # `delay` is the seconds from one shot to the next.
  # Without `first`, a slow gun would wait one whole delay before its first shot.
  order: {delay: "if(magazine > 0, 60 / rpm, reload)", first: 0}
  on_turn_start: if magazine == 0 { magazine = max_magazine } # the reload has just ended
  max_rounds: 30 # seconds

actions:
  fire:
    cost: {magazine: 1}
    times: pellets # each pellet hits or misses on its own
    hit: aim
    damage: bullet * falloff * if(chance(head_share), head, 1 - target.plating)

traits:
  gun: # a trait adds to the stats above
    sidearm: {bullet: 27, rpm: 400, magazine: 12, reload: 1.3, reach: 16, steady: 34, raise: -0.08}
    hand cannon: {bullet: 54, rpm: 160, magazine: 6, reload: 2.4, reach: 22, steady: 42, head: +0.5}
    scattergun: {bullet: 17, pellets: +8, rpm: 85, magazine: 5, reload: 3, reach: 9, steady: 17, head: -0.3}
    burp gun: {bullet: 18, rpm: 1000, magazine: 24, reload: 1.8, reach: 13, steady: 27, raise: -0.04}
    carbine: {bullet: 21, rpm: 600, magazine: 28, reload: 2.1, reach: 24, steady: 38}
    belt gun: {bullet: 23, rpm: 560, magazine: 80, reload: 5, reach: 34, steady: 38, raise: +0.15}
    scout rifle: {bullet: 38, rpm: 230, magazine: 10, reload: 2.3, reach: 45, steady: 75, raise: +0.05, head: +0.3}
    long rifle: {bullet: 88, rpm: 66, magazine: 4, reload: 3.2, reach: 80, steady: 130, raise: +0.25, head: +0.5}
  armor: # more of it is slower to aim
    jacket: {}
    vest: {plating: +15%, raise: +0.06}
    plates: {plating: +30%, raise: +0.15}

units:
  shooter: {gun: carbine, armor: vest, actions: [fire]}
  rival: {gun: any, armor: any, actions: [fire]} # drawn anew in each fight
  dummy: {armor: vest, reload: 30} # has no gun, so it only waits

encounters:
  duel: # here the first shot waits for a reaction, and for the gun to come up
    players: shooter
    monsters: rival
    fight: {order: {first: raise + (15..35) / 100}}
  lane: {players: shooter, monsters: dummy} # the clock starts with the first shot

measures: # figures of your own, taken when a fight ends
  ttk: {value: time, when: won, label: Time to kill, unit: s}
  unhurt: won and sum(all players, target.damage_taken) == 0

goals: # `check` tests these
  no_best_gun: {encounter: duel, by: shooter.gun, win: 5%..75%}
  # With `over`, a bound must hold at each of those ranges.
  brisk: {encounter: lane, over: {range: "10, 20, 30"}, ttk: 0.3..1.2}
  distance_tells: {encounter: lane, over: {range: 10..50 step 10}, ttk: rising}
tune: # what `tune` may change to meet them
  gun.*.bullet: 10..100 # every gun
  vest.plating: 5%..25%

studies: # `report` draws these
  kill times:
    about: Does any gun win at every range?
    sweep: {encounter: lane, vary: {shooter.gun: all, range: 5..50 step 5}, figure: ttk}
  tier list:
    about: Every gun against every other, at 20 metres.
    matrix: {encounter: duel, units: shooter.gun}
