# To add a class, weapon or perk, add a line under `traits`: the hero draws from all of them. Things to try:
#   oddsmith run jrpg throne --by hero.class
#   oddsmith weights jrpg                    what each stat, weapon and perk is worth
#   oddsmith fight jrpg throne               the boss fight, blow by blow
name: Tidebell Saga
about: A turn-based party game. Which class, weapon and pair of perks is too strong, and which is a waste?

params: {level: 1} # each zone below sets its own

formulas:
  growth: 1 + 10% * (level - 1)
  edge: 1 # a multiplier that a perk may replace
  # The damage formula. 90..110 is a random whole number, so a blow varies by a tenth.
  blow(force, boost): round(force * force / (force + target.defense) * boost * edge * (90..110) / 100)

stats: # every unit has these; the values here are the defaults
  hp: 1
  mp: 0
  attack: 10
  magic: 10
  defense: 5
  speed: 8
  crit: 5%
  tonics: {value: 2, shared: true} # the party's bag
  feathers: {value: 1, shared: true}

tables:
  chart: # the attack's element, then the target's
    flame: {frost: 1.5, flame: 0.5}
    frost: {storm: 1.5, frost: 0.5}
    storm: {flame: 1.5, storm: 0.5}
    default: 1

traits: # +4 adds to a stat, and +25% multiplies it. On a stat that is a percent, +10% adds points
  element: {flame: {}, frost: {}, storm: {}}
  class: # a trait's actions are tried before the unit's own
    knight: {hp: +25%, defense: +50%, actions: [war cry if round == 1, cleave if count(enemies) > 1]}
    ranger: {speed: +4, crit: +10%, actions: [volley if count(enemies) > 2]}
    monk: {attack: +10%, speed: +2, actions: [flurry]}
    mage: {hp: -10%, mp: +12, # casts only at a weakness
      actions: ["flare | chill | spark if chart[action.element, target.element] > 1"]}
  weapon: # `requires` keeps a weapon to the classes that can wield it
    short sword: {attack: +10%, magic: +5%}
    walking staff: {magic: +10%, defense: +15%}
    quick knife: {speed: +4, crit: +10%}
    ember brand: {attack: +10%, element: flame}
    tower lance: {requires: class is knight, attack: +20%, speed: -2}
    yew bow: {requires: class is ranger, attack: +15%, crit: +10%}
    iron claws: {requires: class is monk or class is ranger, attack: +15%}
    star rod: {requires: class is mage, magic: +20%}
  perk:
    hardy: {hp: +15%}
    keen eye: {crit: +12%}
    bloodrush: {attack: +20%, magic: +20%, on_turn_end: hp -= round(10% * max_hp)}
    cinder touch: {on_hit: "apply(target, singed)"}
    momentum: {on_hit: "apply(self, roused)"}
    leech: {on_hit: "heal(self, round(8% * amount))"}
    opportunist: {edge: "if(target is ailment, 3, 1)"}
    deep well: {mp: +35%}

statuses: # `turns` counts the bearer's turns
  roused: {turns: 3, max_stacks: 6, attack: +3%, magic: +3%} # each stack counts
  singed: {turns: 3, tags: [ailment], on_turn_end: "damage(self, 1)"}
  poisoned: {turns: 3, tags: [ailment], on_turn_end: "damage(self, ceil(4% * max_hp))"}
  benched: {hidden: true, skip: true} # cannot be picked as a target, and takes no actions
  unbound: {attack: +25%, magic: +25%, speed: +6} # the boss's second phase

actions:
  strike:
    when: target is not benched # `hidden` alone does not stop an attack on all enemies
    hit: 95%
    damage: blow(attack, if(chance(crit), 2, 1) * chart[element, target.element])
  cleave: {like: strike, targets: 2, cost: {mp: 6}, pick: lowest target.hp}
  volley: {like: strike, targets: 3, cost: {mp: 10}, pick: lowest target.hp}
  flurry: {like: strike, times: 2, cost: {mp: 8}, pick: lowest target.hp}
  venom jab: {like: strike, do: "if chance(50%) { apply(target, poisoned) }"}
  spell: {when: target is not benched, pick: lowest target.hp,
    damage: "blow(1.3 * magic, chart[action.element, target.element])"}
  # `like` copies an action and replaces some keys. `element` is a key of our own, which the chart reads.
  flare: {like: spell, element: flame, cost: {mp: 4}}
  chill: {like: spell, element: frost, cost: {mp: 4}}
  spark: {like: spell, element: storm, cost: {mp: 4}}
  blizzard: {like: spell, element: frost, target: enemies, cooldown: 1}
  war cry: {target: allies, cost: {mp: 4}, do: "stack(target, roused, 5)"}
  mend: {target: ally, pick: lowest target.hp / target.max_hp, cost: {mp: 8}, heal: 2 * magic}
  tonic: {target: ally, pick: lowest target.hp / target.max_hp, cost: {tonics: 1}, heal: 40% * target.max_hp}
  feather: {target: fallen, cost: {feathers: 1}, do: "revive(target, 30% * target.max_hp)"}
  swap: {target: ally, when: target is benched, do: "remove(target, benched); apply(self, benched)"}
  call shards: {target: self, cooldown: 4, do: "summon(ice_shard, 2)"}

units:
  # A unit takes the first of its `actions` that it can use. `if` adds a condition, and `at` picks the target.
  member: # what the party shares
    hp: round(50 * growth)
    mp: 15 + level
    attack: 14 * growth
    magic: 14 * growth
    defense: 5 * growth
    on_ally_death: remove(self, benched) # the reserve steps in
  hero: {like: member, hp: round(70 * growth), attack: 20 * growth, magic: 20 * growth,
    class: any, weapon: any, perk: 2 any, actions: [strike at lowest target.hp]} # drawn anew in each fight
  healer: {like: member, attack: 8 * growth,
    actions: [feather, mend if target.hp < 45% * target.max_hp, tonic if target.hp < 30% * target.max_hp, strike]}
  squire: {like: member, attack: 10 * growth,
    actions: [swap if hp < 30% * max_hp and target.hp > hp, {strike: 5, venom jab: 1}]}
  reserve: {like: squire, on_start: "apply(self, benched)"}

  # A map of weights is a habit: the unit takes one of the usable actions, by these odds.
  puddle: {hp: 76, attack: 16, element: frost, actions: [strike]}
  thorn wasp: {hp: 55, attack: 14, speed: 12, element: storm, actions: [{venom jab: 1, strike: 2}]}
  ash hound: {hp: 140, attack: 27, magic: 24, defense: 8, mp: 8, element: flame,
    actions: [{flare: 1, strike: 3}]}
  gale wisp: {hp: 155, attack: 25, magic: 30, defense: 10, mp: 20, speed: 13, element: storm,
    actions: [{spark: 3, strike: 1}]}
  ice shard: {hp: 70, attack: 28, element: frost, actions: [strike]}
  drowned queen: {hp: 900, attack: 60, magic: 32, defense: 14, element: frost, immune: [poisoned],
    actions: [call shards if count(allies) == 1, blizzard if self is unbound and chance(50%),
      {strike: 3, venom jab: 1}],
    on_hurt: "if hp < 50% * max_hp and self is not unbound { apply(self, unbound) }"}

fight: {order: {initiative: speed + d6, each_round: true}, max_rounds: 60}

encounters: # one for each zone. &party names a list, and *party uses it again
  meadow: {params: {level: 2}, players: &party [hero, healer, squire, reserve], monsters: [3 puddle, 2 thorn wasp]}
  kiln: {params: {level: 7}, players: *party, monsters: [3 ash hound, thorn wasp]}
  peaks: {params: {level: 12}, players: *party, monsters: [3 gale wisp, ash hound]}
  throne: {params: {level: 18}, players: *party, monsters: drowned queen}

measures: # figures of your own, taken when a fight ends
  hero_falls: sum(all players where target is hero, target.falls) > 0
  hero_share: sum(all players where target is hero, target.damage_dealt) / max(1, sum(all players, target.damage_dealt))
  tonics_left: players.tonics
  rounds_to_win: {value: round, when: won}

goals: # `check` tests these
  steady_climb: {encounter: all, win: 50%..85%}
  no_best_class: {encounter: [meadow, throne], by: hero.class, spread: 0%..30%}
tune: # what `tune` may change to meet them
  weapon.*.attack: 0%..30% # every weapon that has an attack bonus
  drowned queen.hp: 600..1200 step 20
