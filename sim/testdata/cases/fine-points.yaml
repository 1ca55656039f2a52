name: Fine points
about: The corners of the rules. Each encounter's about ends with figures that were worked out on paper.

params: {fire: 7} # element: fire is the word all the same

stats: {hp: 10, power: 1, wait: 1, level: {value: 1, min: 1, max: 11}}

formulas: {bounty: 1}

tables:
  effect:
    fire: {ice: 4}
    default: {ice: 2, default: 1}
  charges: {chief: 2}

actions:
  hit: {pick: first, damage: power}
  jab: {like: hit, damage: 3, cooldown: 0}
  flurry: {like: hit, times: 3}
  burn: {like: hit, element: fire, damage: "effect[action.element, target.element]"}
  thump: {like: hit, damage: "effect[action.element, target.element]"}
  raise: {target: fallen, uses: 1, do: "revive(target, 5)"}
  weaken: {target: enemy, uses: 1, do: "apply(target, dazed, d2 - 1)"}
  cull: {pick: [lowest target.hp, highest target.power], damage: 99}
  tally: {damage: "count(allies) + sum(enemies where target is not self, target.bounty) + highest(allies where target.hp > 99, target.hp)", pick: first}
  rest: {target: self, heal: 4}
  approach: {move: toward}
  gamble: {damage: 10}
  cleave: {like: hit, targets: 2, do: power *= 2}
  smite: {like: hit, uses: "charges[rank]"}

statuses:
  dazed: {turns: 1, skip: true}
  echo: {turns: 1, on_apply: "power += 1; apply(self, echo)"}

traits:
  element: {ice: {}, stone: {}}
  rank:
    chief: {element: ice, bounty: 5}

units:
  dummy: {}
  brute: {actions: [hit]}

encounters:
  once_a_turn:
    about: A cooldown of 0 covers the rest of the turn, so each turn deals 3 + 1 + 1. rounds=2
    players: {unit: brute, actions: [jab, hit]}
    monsters: dummy
    fight: {actions_per_turn: 3}
  felled_midway:
    about: The second thorn fells the attacker, and the third blow never comes. loss=1 monsters.hp_left=0.8
    players: {unit: brute, hp: 2, actions: [flurry]}
    monsters: {unit: dummy, on_hurt: "damage(attacker, 1)"}
  table_defaults:
    about: Fire on ice is 4, and no element on ice is 2, for a unit whose rank chose ice. monsters.hp_left=0.4
    players: [{unit: dummy, actions: [burn]}, {unit: dummy, actions: [thump]}]
    monsters: {unit: dummy, rank: chief}
    fight: {max_rounds: 1}
  own_choice:
    about: The unit's stone beats its rank's ice, and falls to the outer default. monsters.hp_left=0.9
    players: {unit: dummy, actions: [burn]}
    monsters: {unit: dummy, rank: chief, element: stone}
    fight: {max_rounds: 1}
  risen_late:
    about: The second player missed its turn at 1, rises at 1.5, and strikes at 2.5 and 3.5. monsters.hp_left=0.8
    players: [{unit: dummy, wait: 1.5, actions: [raise]}, {unit: brute, on_start: hp = 0}]
    monsters: dummy
    fight: {order: {delay: wait}, max_rounds: 4}
  no_turns:
    about: A status applied for 0 turns is not applied, so half the time one blow lands. players.hp_left=0.95
    players: {unit: dummy, actions: [weaken]}
    monsters: brute
    fight: {max_rounds: 1}
  tie_break:
    about: Of the two weakest the stronger falls, leaving blows of 1 and 2. players.hp_left=0.7
    players: {unit: dummy, actions: [cull]}
    monsters: [{unit: brute, hp: 5}, {unit: brute, hp: 5, power: 4}, {unit: brute, power: 2}]
    fight: {max_rounds: 1}
  groups:
    about: Two allies, bounties of 1 and 5, and an empty group. monsters.hp_left=0.6
    players: [{unit: dummy, actions: [tally]}, dummy]
    monsters: [dummy, {unit: dummy, rank: chief}]
    fight: {max_rounds: 1}
  overfull:
    about: A write may pass max_hp, and healing never lowers it. players.hp_left=1.5
    players: {unit: dummy, on_start: hp = 15, actions: [rest]}
    monsters: dummy
    fight: {max_rounds: 2}
  no_echo:
    about: on_apply does not fire within itself, so power is 2. rounds=5
    players: {unit: brute, on_start: "apply(self, echo)"}
    monsters: dummy
  stillborn:
    about: A unit that spawns with no hp is fallen. win=1 rounds=0
    players: dummy
    monsters: {unit: dummy, hp: 0}
  rolled_count:
    about: One, two or three monsters take a round each. rounds=2
    players: {unit: brute, power: 10}
    monsters: {unit: dummy, count: d3}
  lucky_break:
    about: Rounds in which nothing happens are not skipped while luck can end them. win=0.875 rounds=1.75
    players: {unit: dummy, actions: [gamble if chance(50%)]}
    monsters: dummy
    fight: {max_rounds: 3}
  late_start:
    about: Nor are they while a rule reads the round. rounds=7
    players: {unit: dummy, actions: [gamble if round == 7]}
    monsters: dummy
  out_of_rounds:
    about: The first wave takes the only round, and the second spawns whole. timeout=1 monsters.hp_left=0.5
    players: {unit: brute, power: 10}
    waves: [dummy, dummy]
    fight: {max_rounds: 1}
  quota:
    about: One of two gets level 4, and the other rolls 2 or 6, so the blows add up to 8. monsters.hp_left=0.92
    players: {unit: brute, count: 2, level: 2..6, power: level, quota: {level: {value: 4, share: 50%}}}
    monsters: {unit: dummy, hp: 100}
    fight: {max_rounds: 1}
  walled_off:
    about: No route leads through the wall. timeout=1 rounds=1000
    players: {unit: brute, actions: [hit, approach]}
    monsters: {unit: brute, actions: [hit, approach]}
    fight: {board: {map: "P.#.M"}}
  second_wave_square:
    about: Each wave enters on M; two steps and a blow, then one blow. rounds=4
    players: {unit: brute, power: 10, actions: [hit, approach]}
    waves: [dummy, dummy]
    fight: {board: {map: "P..M"}}
  wounded_are_slow:
    about: The delay of one that falls in its own turn divides by zero, and is never needed. win=1 rounds=1
    players: {unit: brute, power: 10, on_start: hp = 20}
    monsters: [{unit: dummy, hp: 20}, {unit: dummy, on_start: hp = 15, on_turn_start: "damage(self, 15)"}]
    fight: {order: {delay: max_hp / hp}}
  uses_of_another:
    about: The monster has no rank to look its charges up by, and never needs to. monsters.hp_left=0.8
    players: {unit: dummy, rank: chief, on_turn_start: use(smite)}
    monsters: dummy
    fight: {max_rounds: 3}
  one_roll_an_entry:
    about: An entry's if rolls once, however many actions it covers and whatever else it reads. win=0.5
    players: {unit: brute, power: 10, actions: ["hit | gamble if chance(50%) and sum(enemies, target.bounty) > 0"]}
    monsters: {unit: dummy, rank: chief}
    fight: {max_rounds: 1}
  one_counter_a_turn:
    about: A cooldown of 0 covers the rest of another's turn too, so six blows draw two jabs. players.hp_left=0.4
    players: {unit: brute, actions: [flurry]}
    monsters: {unit: dummy, on_hurt: "use(jab, attacker)"}
    fight: {max_rounds: 2}
  named_target_first:
    about: The third takes 1 and then the first takes 2, which fells both. monsters.survivors=1
    players: {unit: dummy, on_start: "for enemies where target.hp == 1 { use(cleave, target) }"}
    monsters: [{unit: dummy, hp: 2}, dummy, {unit: dummy, hp: 1}]
    fight: {max_rounds: 1}
