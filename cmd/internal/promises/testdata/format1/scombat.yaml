# A game on a board. It shows moves, rolled stats, quotas and wear. For a copy to edit:
#   oddsmith init my-game.yaml --from scombat
#
# Every value of the original's set-up screen is a path:
#   --set skirmish.monsters.count=10 --set monster.weapon=halberd
#   --set "skirmish.players.quota.strength={value: 8, share: 50%}"
#   --set board.width=30 --set board.height=15 --set obstacles=25%
#   --set weapon_rate=9 --set armor_rate=2 --set strength_rate=3 --set bravery=5
name: SCombat
about: Up to 40 players against up to 40 monsters on a board with obstacles.

params:
  weapon_rate: 5 # hits given for each point of greatest damage that an edged weapon loses
  armor_rate: 4 # hits taken for each point of armor lost
  strength_rate: 6 # and for each point of strength
  bravery: 4 # the odds against it that a monster will face

# Each unit rolls its own. min and max also bound wear, and what match may do.
stats:
  hp: {value: 1..99, min: 1, max: 99}
  strength: {value: 1..15, min: 1, max: 15}
  agility: {value: 1..20, min: 1, max: 20}
  quickness: {value: 1..4, min: 1, max: 4} # moves or attacks in a turn
  luck: {value: 1..10, min: 1, max: 10} # in percent, as are the next two
  critical_luck: {value: 1..10, min: 1, max: 10}
  resiliency: {value: 1..100, min: 1, max: 100}
  armor: {value: 1..20, min: 1, max: 20}
  weapon_low: 0 # the weapon sets these two
  weapon_high: 0
  hits_given: 0 # and these two time the wear
  hits_taken: 0

formulas:
  # Agility helps whoever has it; armor slows whoever wears it.
  aim: clamp(50% + 1.25% * (agility - armor + target.armor - target.agility), 5%, 95%)
  best_blow: max(0, weapon_high + strength - target.armor)
  might: hp * aim * max(best_blow, 0.5) * quickness
  # The tactics use this, and so do analyze and the tide of battle, which know it by name.
  attack_ratio: might / target.might
  threat: sum(enemies where distance == 1, target.attack_ratio)
  rest_point: 30% * max_hp

actions:
  strike:
    pick: highest attack_ratio
    # The target's luck can turn a hit into a miss, and the attacker's a miss into a hit.
    hit: if(chance(aim), not chance(target.luck / 100), chance(luck / 100))
    damage: ((weapon_low..weapon_high) + strength - target.armor) * if(chance(critical_luck / 100), 2, 1)
  rest:
    target: self
    when: hp < rest_point and count(enemies where distance == 1) == 0
    heal: resiliency / 100 * max_hp
  advance: {move: toward, pick: highest attack_ratio / distance}
  flee: {move: away, range: 1, pick: lowest attack_ratio}

# Only edged weapons wear.
traits:
  weapon:
    dagger: {weapon_low: 1, weapon_high: 6, tags: [edged]}
    club: {weapon_low: 2, weapon_high: 6}
    short sword: {weapon_low: 3, weapon_high: 9, tags: [edged]}
    hammer: {weapon_low: 4, weapon_high: 9}
    spear: {weapon_low: 4, weapon_high: 12, tags: [edged]}
    hand axe: {weapon_low: 5, weapon_high: 12, tags: [edged]}
    long sword: {weapon_low: 6, weapon_high: 15, tags: [edged]}
    spiked maul: {weapon_low: 8, weapon_high: 14}
    battle axe: {weapon_low: 8, weapon_high: 18, tags: [edged]}
    great sword: {weapon_low: 10, weapon_high: 20, tags: [edged]}
    halberd: {weapon_low: 12, weapon_high: 22, tags: [edged]}

units:
  player:
    weapon: long sword
    actions: [strike, rest, advance]
  monster:
    weapon: long sword
    actions:
      # The first usable entry is taken, once for each point of quickness.
      - flee if threat > bravery
      - strike
      - rest
      - advance if attack_ratio >= 1 / bravery

fight:
  order: shuffle
  actions_per_turn: quickness
  max_rounds: 200
  board: {width: 20, height: 10, obstacles: 10%}
  # A trigger here runs for every unit.
  on_hit: |
    hits_given += 1
    if self is edged and mod(hits_given, weapon_rate) == 0 { weapon_high = max(weapon_low, weapon_high - 1) }
    target.hits_taken += 1
    if mod(target.hits_taken, armor_rate) == 0 { target.armor -= 1 }
    if mod(target.hits_taken, strength_rate) == 0 { target.strength -= 1 }

encounters:
  skirmish: {players: 6 player, monsters: 6 monster}
  veterans:
    # Exactly half have strength 12. The rest roll, but not near 12.
    players: {unit: player, count: 8, quota: {strength: {value: 12, share: 50%}}}
    monsters: {unit: monster, count: 10, weapon: club}
  melee:
    about: Every unit draws its own weapon.
    players: {unit: player, count: 10, weapon: any}
    monsters: {unit: monster, count: 10, weapon: any}
  war:
    players: 40 player
    monsters: 40 monster
    fight: {board: {width: 40, height: 20, obstacles: 10%}}
