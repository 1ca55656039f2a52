# To add a monster, copy a line of the bestiary under `units`, and name it in an encounter. Things to try:
#   oddsmith fight d20 lair                  one fight, blow by blow
#   oddsmith run d20 --monsters "2 moss troll"
#   oddsmith sweep d20 day --vary level=3..8
name: Barrowdeep
about: A d20 game. Four adventurers of any level face a dozen monsters, in one fight or over a whole day.

params: {level: 5} # of the whole party

stats: # every unit has these; the values here are the defaults
  hp: 1
  armor: 12 # armor class
  rating: 0 # a monster's rank. Unless it says otherwise, the next six follow from it
  aim: 4 + floor(rating / 2) # attack bonus
  power: 1 + ceil(rating / 2) # damage bonus
  dc: 11 + floor(rating / 2) # what a save against it must reach
  might: 1 + floor(rating / 2) # these three are its bonuses to saving throws
  reflex: 1 + floor(rating / 4)
  will: floor(rating / 2)
  swings: 1 # attacks an action
  slots: 0 # spell slots; a greater spell costs several
  legend: 0 # legendary actions a round
  passes: 0 # death saves
  fails: 0
  potions: {value: 3, shared: true} # one bag for the whole side

formulas: # rolled afresh at each use; 2d20kh1 keeps the higher die
  weapon_dice: d6 # each unit may have its own
  blessing: if(self is blessed, d4, 0)
  advantage: target is held or (self is pack and count(allies) > 1)
  disadvantage: self is poisoned or self is frightened
  attack_roll: if(advantage == disadvantage, d20, if(advantage, 2d20kh1, 2d20kl1))
  save(skill, against): d20 + skill + blessing >= against
  dodged(full): if(target.save(target.reflex, dc), floor(full / 2), full) # a save for half

statuses: # conditions. `turns` counts the bearer's turns, and `skip` costs it its actions
  blessed: {}
  concentrating: # a wound may break the spell
    turns: 10
    on_hurt: if hp == 0 or not save(might, max(10, amount / 2)) { remove(self, concentrating) }
    on_remove: for allies { remove(target, blessed) }
  shielded: {armor: +5, on_turn_start: "remove(self, shielded)"}
  # `source` is whoever applied the status, so each monster's own DC counts.
  held: {skip: true, turns: 3, on_turn_end: "if save(might, source.dc) { remove(self, held) }"}
  poisoned: {turns: 5, on_turn_end: "if save(might, source.dc) { remove(self, poisoned) }"}
  frightened: {turns: 5, on_turn_end: "if save(will, source.dc) { remove(self, frightened) }"}

actions:
  attack: # a 20 always hits and doubles the dice; a 1 always misses
    tags: [weapon]
    times: swings
    let: {roll: attack_roll, score: roll + aim + blessing, harm: "total(if(roll == 20, 2, 1), weapon_dice) + power"}
    hit: roll == 20 or (roll > 1 and score >= target.armor)
  # `like` copies an action and replaces some keys. A damage type is any word; see `takes` below.
  slash: {like: attack, damage: {slashing: harm}}
  pierce: {like: attack, damage: {piercing: harm}}
  bash: {like: attack, damage: {bludgeoning: harm}}
  ember: {like: attack, damage: {fire: harm}}
  smite: {like: attack, damage: {bludgeoning: harm, radiant: d8}}
  sting: {like: attack, damage: {piercing: harm, poison: d6},
    do: "if not target.save(target.might, dc) { apply(target, poisoned) }"}
  clutch: {like: slash, do: "if not target.save(target.might, dc) { apply(target, held) }"}
  tail: {like: bash, times: 1, cost: {legend: 1}}
  howl: {target: enemies, uses: 1, hit: "not target.save(target.will, dc)", apply: frightened}
  # `once` is rolled once for all the targets, and each saves for half.
  breath: {target: enemies, once: {blast: 5d6}, damage: {fire: dodged(blast)}}
  firestorm: {targets: 4, cost: {slots: 3}, once: {blast: "dice(2 + level, 6)"}, damage: {fire: dodged(blast)}}
  bless: {target: allies, cost: {slots: 1}, apply: blessed, do: "apply(self, concentrating)"}
  call hound: {target: self, uses: 1, cost: {slots: 2}, do: summon(spirit_hound)}
  rouse: {target: fallen, when: target is hero and target.fails < 3, cost: {slots: 1},
    do: "revive(target, 2d4 + level)"}
  drink: {target: self, cost: {potions: 1}, heal: 4d4 + 4}

units:
  # A unit takes the first of its `actions` that it can use. `if` adds a condition, and `at` picks the target.
  hero: # what the four classes share
    tags: [hero]
    aim: 6 + floor(level / 4)
    power: 3 + floor(level / 4)
    dc: 13 + floor(level / 4)
    on_death: passes = 0; fails = 0
    on_fallen_turn: | # three passes are stable, three fails are dead, and a 20 gets up
      if passes < 3 and fails < 3 {
        let die = d20
        if die == 20 { revive(self, 1) } else if die >= 10 { passes += 1 } else { fails += if(die == 1, 2, 1) }
      }
    on_wave_end: | # the living get up; after the second fight, a short rest brings them to 70%
      for all allies where target is hero and target.fails < 3 {
        revive(target, 1)
        if wave == 2 { heal(target, ceil(70% * target.max_hp) - target.hp) }
      }
  warrior: {like: hero, hp: 4 + 9 * level, armor: 18, might: 6, weapon_dice: 2d6, swings: 1 + floor(level / 5),
    actions: [drink if hp < 25% * max_hp, slash at lowest target.hp]}
  scout: {like: hero, hp: 3 + 7 * level, armor: 15, reflex: 7, weapon_dice: "d8 + dice(ceil(level / 2), 6)",
    actions: [drink if hp < 25% * max_hp, pierce at lowest target.hp]}
  priest: {like: hero, hp: 3 + 7 * level, armor: 17, might: 3, will: 6, slots: 1 + level,
    actions: [rouse, bless if self is not concentrating and slots > 2, smite at lowest target.hp]}
  mage:
    like: hero
    hp: 2 + 6 * level
    armor: 13
    will: 4
    slots: 2 * level
    weapon_dice: dice(1 + floor(level / 5), 8)
    actions: [firestorm if count(enemies) >= 3, call hound, ember at lowest target.hp]
    # The shield is a reaction: it sees the roll, and is cast only when it turns the hit into a miss.
    on_would_hit: |
      if action is weapon and action.score < max_armor + 5 and slots > 0 { slots -= 1; apply(self, shielded); cancel }
  spirit hound: {rating: floor(level / 2), hp: 4 * level, weapon_dice: d8, actions: [pierce], on_wave_end: leave}

  # The bestiary. `takes` multiplies a type of damage, and `immune` shuts a status out.
  mire rat: {rating: 0.25, hp: 2d6, tags: [beast, pack], weapon_dice: d4, actions: [pierce]}
  cutthroat: {rating: 0.5, hp: 3d8 + 3, armor: 13, tags: [humanoid], actions: [slash]}
  rattlebones: {rating: 0.5, hp: 3d8, tags: [undead], takes: {bludgeoning: 200%}, immune: [poisoned],
    actions: [slash]}
  ridge wolf: {rating: 1, hp: 4d8 + 4, armor: 13, tags: [beast, pack], weapon_dice: 2d4, actions: [pierce]}
  fen spider: {rating: 1, hp: 5d8, armor: 14, tags: [beast], actions: [sting]}
  grave creeper: {rating: 2, hp: 7d8, tags: [undead], takes: {radiant: 200%}, swings: 2, actions: [clutch]}
  hedge hexer: {rating: 2, hp: 7d8, tags: [humanoid], weapon_dice: 3d6, actions: [howl, ember]}
  hill brute: {rating: 3, hp: 8d10 + 20, armor: 11, tags: [giant], weapon_dice: 3d10, actions: [bash]}
  barrow shade: {rating: 4, hp: 9d8 + 9, tags: [undead], takes: {slashing: 50%}, weapon_dice: 4d6,
    actions: [howl, slash]}
  clay sentry: {rating: 4, hp: 9d10 + 18, armor: 16, tags: [construct], takes: {piercing: 50%}, swings: 3,
    actions: [bash]}
  moss troll: {rating: 5, hp: 9d10 + 36, tags: [giant], swings: 3, weapon_dice: d10, actions: [slash],
    on_turn_start: "heal(self, 6)"}
  # A legendary monster also strikes after its enemies' turns.
  cinder wyrm: {rating: 8, hp: 120, armor: 16, tags: [dragon], takes: {fire: 50%}, swings: 2, legend: 2,
    weapon_dice: d8, actions: [breath if chance(1/3), slash], on_turn_start: legend = max_legend,
    on_enemy_turn_end: "use(tail, target)"}

fight: {order: {initiative: d20 + reflex}, max_rounds: 60} # initiative is rolled once

encounters: # &party names a list, and *party uses it again
  lair: {players: &party [warrior, scout, priest, mage], monsters: [cinder wyrm, 2 cutthroat]}
  crypt: {players: *party, monsters: [3 barrow shade, 3 grave creeper, 3 rattlebones]}
  day: # wounds, slots and potions carry over
    players: *party
    waves:
      - [3 ridge wolf, 2 fen spider, d4 mire rat]
      - [2 hill brute, hedge hexer]
      - [moss troll, clay sentry, 2 cutthroat]

measures: # figures of your own, taken when a fight ends
  someone_drops: sum(all players where target is hero, target.falls) > 0
  someone_dies: lost or count(all players where target.fails >= 3) > 0
  slots_left: sum(all players, target.slots)
  potions_left: players.potions
  rating_beaten: sum(all monsters where target is fallen, target.rating)

goals: # `check` tests these
  hard_but_fair: {encounter: all, win: 60%..90%, someone_drops: 50%..95%}
tune: # what `tune` may change to meet them
  cinder wyrm.hp: 80..180 step 5
  cinder wyrm.legend: 1..3
  stats.potions: 0..6
