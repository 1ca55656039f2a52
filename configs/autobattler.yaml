# To add a unit, copy one under `units` and name it in an encounter. To add an item, add a line under `traits`. Try:
#   oddsmith fight autobattler               one fight, second by second
#   oddsmith run autobattler --by gunner.item
#   oddsmith sweep autobattler range --vary gunner.speed=0.8..1.4 --figure dps
name: Clockwork Arena
about: A real-time auto-battler. A round is one second, and each unit acts as often as its speed allows.

params: {crit_damage: 175%}

stats: # every unit has these; the values here are the defaults
  hp: 500
  attack: 50
  speed: {value: 0.7, min: 0.2} # attacks a second
  armor: 20
  power: 100 # the strength of abilities
  crit: 10%
  row: 2 # 1 is the front, which must fall first

formulas:
  armored(raw): raw * 100 / (100 + target.armor) # 100 armor halves a blow

fight:
  order: {delay: 1 / speed} # a timeline: the seconds between a unit's turns
  max_rounds: 60 # seconds
  at_max_rounds: draw # or win, or loss

statuses:
  # `lasts` and `every` are in seconds, however fast the bearer is.
  burning: {lasts: 4s, every: 1s, on_tick: "damage(self, 20% * source.power, magic)"}
  bleeding: {lasts: 3s, every: 0.5s, max_stacks: 5, on_tick: "damage(self, 2 * stacks(self, bleeding), physical)"}
  mending: {lasts: 5s, every: 1s, on_tick: "heal(self, 30% * source.power)"}
  stunned: {lasts: 1.5s, skip: true, tags: [control]} # a turn that falls in this time is lost
  frenzied: {lasts: 4s, max_stacks: 6, speed: +6%} # each stack counts, and a new one renews them all
  sundered: {lasts: 5s, armor: -40%}

actions:
  swing: # the basic attack, on the first enemy of the front row. A damage type is any word
    when: target.row == lowest(enemies, target.row)
    pick: first
    damage: {physical: "armored(attack * if(chance(crit), crit_damage, 1))"}
  # An ability takes the place of a swing whenever its cooldown is over.
  shield slam: {like: swing, cooldown: 7s, apply: [stunned, sundered]}
  ambush: {cooldown: 6s, pick: lowest target.hp, damage: {physical: armored(2 * attack)}}
  flame wave: {targets: 2, cooldown: 8s, damage: {magic: 80% * power}, apply: burning}
  renew: {target: ally, cooldown: 6s, pick: lowest target.hp / target.max_hp, apply: mending}

traits:
  item: # +15 adds to a stat, and +25% multiplies it. On a stat that is a percent, +35% adds points
    long blade: {attack: +15}
    spring coil: {speed: +25%}
    glass lens: {crit: +35%}
    saw teeth: {on_hit: "apply(target, bleeding)"}
    flywheel: {on_hit: "apply(self, frenzied)"}
    siphon: {on_hit: "heal(self, 25% * amount)"}
    plating: {armor: +12, hp: +30}
    ward stone: {power: +30, takes: {magic: 60%}, immune: [control]} # no status with that tag

units: # `item: any` draws an item in each fight, and `2 any` two. A unit takes the first action that it can use
  bastion: {hp: 900, armor: 50, speed: 0.6, row: 1, item: any, actions: [shield slam, swing]}
  gunner: {hp: 450, attack: 55, speed: 1.1, item: 2 any, actions: [swing]}
  kindler: {hp: 480, attack: 35, item: any, actions: [flame wave, swing]}
  tinker: {hp: 500, attack: 35, actions: [renew if target.hp < 70% * target.max_hp, swing]}
  stalker: {hp: 520, attack: 60, speed: 0.9, crit: 25%, item: any, actions: [ambush, swing]}
  hive walker:
    hp: 950
    armor: 30
    row: 1
    actions: [swing]
    on_death: summon(gear_mite, 2) # they keep the side in the fight
  gear mite: {hp: 140, attack: 28, speed: 1, armor: 0, row: 1, actions: [swing]}
  dummy: {hp: 1500, armor: 40, speed: 0.2} # never hits back

encounters:
  arena: {players: [bastion, gunner, kindler, tinker], monsters: [hive walker, stalker, kindler, tinker]}
  duel: {players: gunner, monsters: stalker}
  range: {players: gunner, monsters: dummy, fight: {max_rounds: 25}} # a damage race against the clock

measures: # figures of your own, taken when a fight ends
  time_to_kill: {value: time, when: won}
  dps: sum(all players, target.damage_dealt) / time
  gunner_dps: sum(all players where target is gunner, target.damage_dealt) / time
  gunner_survives: count(players where target is gunner) > 0

goals: # `check` tests these
  even_match: {encounter: arena, win: 45%..65%, time_to_kill: 15..30}
  no_best_item: {encounter: arena, by: bastion.item, spread: 0%..25%}
tune: # what `tune` may change to meet them
  gunner.speed: 0.8..1.4
  long blade.attack: 5..30
  hive walker.hp: 700..1300 step 25
