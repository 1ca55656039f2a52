# Each encounter's about begins with the mean of the measure, which follows on paper.
params: {slots: 2}

stats:
  hp: 100
  power: 0
  level: 1
  grit: {value: 0, min: 0, max: 10}
  notes: {value: 0, shared: true}

formulas: {blow: power}

actions:
  hit: {damage: 1}
  slam: {damage: 7, uses: level}
  burn: {damage: {fire: 10}}
  walk: {move: toward, steps: d2}
  lunge: {move: toward, steps: 3, damage: 10 * distance}
  sprint: {move: toward, steps: grit, cost: {grit: grit}}
  flee: {move: away, steps: 4}
  shove: {move: toward, damage: 5}
  blast: {range: 9, area: 1, friendly_fire: true, pick: first, hit: 50%, damage: d4}
  rally: {target: self, area: 2, do: target.power += 1}
  raise: {target: fallen, range: 9, do: "revive(target, 1)"}

statuses:
  mired: {turns: 1, power: +3}
  scorched: {on_apply: "damage(self, 100)"}

traits:
  class: {knight: {}, mage: {power: +1}}
  perk:
    a: {power: +1, frequency: 3}
    b: {power: +2}
    c: {power: +4, requires: class is mage}
    d: {power: +8, requires: perk is not a}
  role: {veteran: {perk: slots any}}
  weapon:
    stick: {}
    wild: {power: d4}
    tome: {level: +1, grit: +4, actions: [slam]}
    edge: {blow: 50}
  cloak: {plain: {}, salamander: {takes: {fire: 0}}, charm: {power: d6}}
  mood:
    calm: {frequency: 2 - wave}
    wrath: {power: +5, frequency: wave - 1}

units:
  hero: {actions: [hit]}
  dummy: {}
  egg: {hp: 1}
  imp: {mood: any, hp: 1}
  one: {tags: [kin], power: 1}
  two: {tags: [kin], power: 2}
  four: {tags: [kin], power: 4}

fight:
  max_rounds: 1
  board: {map: PM, terrain: {W: {status: mired}, L: {status: scorched}}}

measures:
  it: players.notes + sum(players, target.power)

encounters:
  weighed_and_legal:
    about: 4.4 A knight's legal pairs are ab (1/2 x 1/3 + 1/6 x 3/5 = 4/15) and bd (1/15), so 4 in 5 have power 3, and the rest 10.
    players: {unit: dummy, class: knight, role: veteran}
    monsters: dummy
  by_wave:
    about: 5 The imps of wave 1 are calm, and that of wave 2 has wrath.
    players: {unit: hero, on_kill: notes += target.power}
    waves: [imp, imp]
    fight: {max_rounds: 2, board: none}
  summoned_by_wave:
    about: 5 The imp that is summoned in wave 1 is calm, and the second has wrath.
    players: {unit: hero, on_round_start: summon(imp)}
    waves: [egg, egg]
    fight: {max_rounds: 2, board: none}
  all_different:
    about: 7 Three different units of three.
    players: {from: kin, count: 3, unique: true}
    monsters: dummy
    fight: {board: none}
  best_of_two_rolls:
    about: 6.625 The base's d6 stays (3.5), and the higher of two d4 is 3.125.
    players: {unit: hero, power: d6, weapon: wild, on_wave_end: "equip(weapon, wild, power)"}
    waves: [egg, egg]
    fight: {max_rounds: 2, board: none}
  other_rolls_stay:
    about: 0 The d4 and the charm's d6 are the same after the swap, so the wild's roll is all the difference, and taking it off again undoes it.
    players:
      unit: hero
      power: d4
      cloak: charm
      on_wave_end: let was = power; equip(weapon, wild); equip(weapon, none); notes = 9 * abs(power - was) - power
    waves: [egg, egg]
    fight: {max_rounds: 2, board: none}
  uses_from_spawn:
    about: 108 The slam's uses were counted at level 1, so the blows are 7 and 1. Grit moves from 9 by 4, but only to 10.
    players: {unit: hero, on_wave_end: "grit = 9; equip(weapon, tome); notes = 10 * grit", on_hit: notes += amount * (wave - 1)}
    waves: [egg, dummy]
    fight: {max_rounds: 3, board: none}
  formulas_and_takes_follow:
    about: 150 The edge's blow of 50 is higher than 0, and the cloak stops the fire.
    players: {unit: hero, on_wave_end: "equip(weapon, edge, blow); equip(cloak, salamander)", on_round_end: notes = blow + hp}
    waves: [egg, {unit: dummy, actions: [burn]}]
    fight: {max_rounds: 2, board: none}
  rolled_steps:
    about: 2.5 One d2 serves the whole move.
    players: {unit: hero, actions: [walk], on_turn_end: notes = x}
    monsters: dummy
    fight: {board: {map: P.....M}}
  steps_before_the_cost:
    about: 4 The three steps are counted before the grit is paid.
    players: {unit: hero, grit: 3, actions: [sprint], on_turn_end: notes = x}
    monsters: dummy
    fight: {board: {map: P.....M}}
  damage_after_steps:
    about: 20 The distance is 2 once the steps are taken.
    players: {unit: hero, actions: [lunge]}
    monsters: {unit: dummy, on_hurt: "for enemies { target.notes = amount }"}
    fight: {board: {map: P....M}}
  fallen_on_the_way:
    about: 0 The lava fells the hero on its one step, so the shove does no damage.
    players: [{unit: hero, actions: [shove]}, dummy]
    monsters: {unit: dummy, on_hurt: "for enemies { target.notes = amount }"}
    fight: {board: {map: PL.MP}}
  terrain_outlasts_turns:
    about: 3 The status stays for as long as the unit does.
    players: dummy
    monsters: dummy
    fight: {max_rounds: 4, board: {map: WM}}
  terrain_on_rising:
    about: 6 Both players stand in the mire, the second after it is raised.
    players: [{unit: hero, actions: [raise]}, {unit: dummy, on_start: hp = 0}]
    monsters: dummy
    fight: {board: {map: WWM}}
  random_squares:
    about: 1 The hero stands in the mire in 1 of 3 placings.
    players: dummy
    monsters: dummy
    fight: {board: {map: W..}}
  no_diagonal_parting_blow:
    about: 1 With four neighbours only the first player is adjacent.
    players: [{unit: dummy, on_enemy_leave: notes += 1}, {unit: dummy, on_enemy_leave: notes += 10}]
    monsters: {unit: hero, actions: [flee at first]}
    fight: {board: {diagonals: false, map: ["PM...", "P####"]}}
  friends_provoke_nothing:
    about: 11.75 The enemy's on_attacked runs once (10), on_hit in 1 of 2, and the friend takes half a d4 (1.25).
    players:
      - {unit: hero, actions: [blast], on_hit: notes += 1}
      - {unit: dummy, on_attacked: notes += 100, on_hurt: notes += amount}
    monsters: {unit: dummy, on_attacked: attacker.notes += 10}
    fight: {board: {map: P.PM}}
  aura:
    about: 2 The hero and the friend in column 3 gain 1, and neither the enemy nor the far friend.
    players: [{unit: hero, actions: [rally]}, 2 dummy]
    monsters: dummy
    fight: {board: {map: PMPP}}
