# To add a monster, copy one under `units`: its rating puts it on its floors. To add loot, add a line under `traits`.
#   oddsmith run roguelike                   how far runs get
#   oddsmith fight roguelike --find loss     the story of a run that failed
#   oddsmith sweep roguelike --vary "rest=5%..30% step 5%"
name: The Sunken Stair
about: A roguelike run of ten floors. Each floor is a wave, and wounds, levels and loot carry on to the next.

params:
  rest: 15% # of full hp, regained between floors
  potion_drop: 35% # the chance on each floor

stats: # every unit has these; the values here are the defaults
  hp: 10
  level: 1
  might: 0 # added to each blow
  guard: 0 # taken off each blow
  aim: 70% # the chance to hit
  rating: 0 # the first floor on which a monster is met
  potions: 0

formulas:
  # A stat is worked out once, at spawn. What must follow a level that rises is a formula.
  power: might + floor(level / 2)
  toughness: guard + floor(level / 4)

tables: # the weight of each tier of loot, on floors 1 to 9
  common: [8, 7, 6, 5, 4, 3, 2, 1, 1]
  fine: [2, 3, 3, 4, 4, 4, 4, 4, 3]
  rare: [0, 0, 1, 1, 2, 2, 3, 3, 4]

statuses:
  poisoned: {turns: 3, max_stacks: 3, on_turn_start: "damage(self, stacks(self, poisoned))"} # 1 a stack

actions: # `like` copies an action and replaces some keys
  strike: {hit: aim, pick: lowest target.hp, damage: "max(1, d6 + power - target.toughness)"}
  sting: {like: strike, apply: poisoned}
  drain: {like: strike, do: "heal(self, 3)"}
  quaff: {target: self, cost: {potions: 1}, heal: 50% * max_hp, do: "remove(self, poisoned)"}

traits:
  weapon: # `frequency` weighs what `any` draws, and `wave` is the floor just cleared
    shiv: {might: +1, frequency: 0} # the hero starts with it, and it never drops
    cudgel: {might: +2, frequency: "common[wave]"}
    falchion: {might: +4, frequency: "fine[wave]"}
    star iron: {might: +7, frequency: "rare[wave]"}
  armor:
    hide: {guard: +1, frequency: "common[wave]"}
    ring mail: {guard: +2, hp: +5, frequency: "fine[wave]"}
    drake scale: {guard: +3, hp: +10, immune: [poisoned], frequency: "rare[wave]"}

units:
  hero:
    hp: 50
    aim: 85%
    potions: 2
    weapon: shiv
    actions: [quaff if hp < 35% * max_hp, strike] # the first that it can use
    on_wave_end: | # on the stairs
      level += 1
      # One find a floor, kept only if it raises the third argument.
      if chance(50%) { equip(weapon, any, might) } else { equip(armor, any, guard) }
      if chance(potion_drop) { potions += 1 }
      heal(self, rest * max_hp)
  lurker: {tags: [wandering], actions: [strike]} # a template: the others are like it, and it is never drawn
  mire rat: {like: lurker, rating: 1, hp: 2d4}
  cave newt: {like: lurker, rating: 1, hp: 8, might: 1, aim: 60%}
  reed spider: {like: lurker, rating: 3, hp: 9, actions: [sting]}
  drowned guard: {like: lurker, rating: 4, hp: 2d6 + 7, might: 2, guard: 1}
  lamp leech: {like: lurker, rating: 5, hp: 16, might: 3, actions: [drain]}
  silt troll: {like: lurker, rating: 7, hp: 28, might: 6, aim: 60%, on_turn_end: "heal(self, 1)"}
  bell wraith: {like: lurker, rating: 8, hp: 20, might: 5, aim: 80%, actions: [drain]}
  tide king: {hp: 85, might: 9, guard: 2, actions: [strike | sting]} # either, at random

fight: {order: coin} # a coin picks the side that strikes first

encounters:
  descent:
    players: hero
    waves: # a floor each. `from` draws among the units with that tag, anew in every run
      - {from: wandering where rating <= 1, count: 2}
      - {from: wandering where rating <= 2, count: 2..3}
      - {from: wandering where rating <= 3, count: 3}
      - {from: wandering where rating <= 4, count: 3}
      - {from: wandering where rating >= 3 and rating <= 5, count: 2}
      - {from: wandering where rating >= 3 and rating <= 6, count: 2..3}
      - {from: wandering where rating >= 4 and rating <= 7, count: 2}
      - {from: wandering where rating >= 5, count: 2, unique: true}
      - {from: wandering where rating >= 7, count: 2}
      - tide king

measures: # figures of your own, taken when a fight ends
  floor_reached: {value: wave, label: Floor reached}
  meets_king: count(all monsters where target is tide_king) > 0
  potions_left: {value: "sum(players, target.potions)", when: won}

goals: # `check` tests these
  hard_but_fair: {encounter: descent, win: 40%..70%, floor_reached: 8..10}
  # As starting gear, each weapon must win more than the one before.
  tiers_pay: {encounter: descent, over: {hero.weapon: "shiv, cudgel, falchion, star iron"}, win: rising}
tune: # what `tune` may change to meet them
  rest: 5%..30%
  weapon.*.might: 0..9 # every weapon
  tide king.hp: 50..120 step 5
