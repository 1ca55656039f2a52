# Games that come close to a mistake, and must draw neither an error nor a warning.
params: {spare: 0, low: 30%}
stats: {hp: 10, attack: 2, armor: 0, rage: 0, ward: spare, shield: {value: 0, min: 1}, mana: {value: 5, start: 0}, dodge: 0%}
formulas: {aim: 2, crowd: count(enemies where distance == 1), wounded: target.hp < low * target.max_hp}
statuses:
  braced: {armor: +2, turns: 1}
  frenzy: {rage: +100%}
traits:
  perk:
    none: {about: nothing}
    plated: {armor: +3, aim: 50%}
    tough: {armor: +20%, ward: +20%, shield: +20%, dodge: 10%}
actions:
  sure: {hit: 1, damage: attack - 1}
  also sure: {hit: 100%, damage: (3..8) + attack}
  versions: {hit: aim, damage: 1..attack}
  rolled: {hit: d20 + 5 >= 15, damage: -1..2}
  scaled: {hit: d100 / 100, when: chance(1/3) and crowd > 1}
  margin: {hit: d20 - 10, when: hp / max_hp < 30% and dodge < 30%}
  nearest: {pick: [lowest distance, highest (target.hp + 1)], when: wounded, cost: {mana: max_mana}}
  noisy: {damage: "sum(enemies, target.hp + d6)", apply: braced}
  pattern: {heal: 1}
  mend: {like: pattern, target: ally, targets: 2}
  mend all: {like: mend, target: allies}
  what if: {}
fight:
  on_hit: |
    rage += 1
    armor = 0   # a reset stores no modifier
    armor = if(armor > 2, 1, 0)
    armor = target.armor
    attack *= 2
units:
  orc: {perk: any, actions: [what if, sure | also sure IF(crowd > 1), mend, mend-all]}
---
# One unit's hp follows from its size, and another's size from its hp.
stats: {hp: 10, size: 1, attack: 1, armor: 1}
traits:
  style:
    juggernaut: {attack: armor / 2}
    dancer: {armor: attack / 2}
units:
  giant: {hp: size * 10, style: any}
  ooze: {size: hp / 10, style: juggernaut | dancer}
---
# A chart may have rows that no action uses yet, and options may be numbers.
tables:
  effect: {about: who beats whom, fire: {ice: 2, none: 1}, poison: {ice: 1}, default: 1}
  price: {1: 10, 2: 30, -1: 0, 1.5: 20}
  grid: [[1, 2], [3, 4]]
traits:
  element: {about: what it is made of, ice: , fire: }
  tier: {1: {}, 2: {}}
actions:
  flame:
    element: fire
    school: dark arts
    let: {bonus: "price[tier] + grid[1, level]"}
    damage: effect[action.element, target.element] * bonus
    do:
      - if tier is 2 and action is dark_arts {
      - "  let x = 1 }"
      - else { let x = 2; bonus += x }
units: {imp: {tier: 2, element: {fire: 3, none: 1}}}
---
formulas: {bite: target.armor + amount}
fight:
  on_hurt: |
    if distance == 1 and attacker.weapon is not none
    {
      damage(attacker, bite +
        max(1,
          2))
    }
    else if action is none { leave }
traits: {weapon: {club: {}}}
---
format: 1
stats: {HP: 1, Spell Power: 2, damage: 1, 力: 3}
units: {Fire Giant: {spell-power: DAMAGE + 力, on_kill: "if target is FIRE_GIANT { damage += max_spell_power; heal(self, damage) }"}}

---
# Each reading of a refused form keeps a spelling, and the forms next to them are ordinary.
params: {steal: 10%, stun: 2}
stats: {hp: 10, aim: 80, skill: 0.8, crit: 5%, surge: 150%, armor: 1, level: 1, power: 2 * level, bonus: 0, mult: 1}
tables: {growth: [20%, 50%]}
traits:
  perk:
    a: {power: "percent(growth[level])", crit: +1500%, hp: "power * growth[level]"}
    b: {power: percent(1.5), armor: flat(crit), hp: percent(level / 10)}
statuses: {stun: {turns: stun / 4}, sapped: {bonus: -1}}
actions:
  a: {hit: aim / 100, damage: d6 - self.armor + level}
  b: {hit: aim * 1% - target.crit, damage: power..2 * power}
  c: {hit: skill, damage: "total(10, d6 >= 4)", cooldown: level / 2}
  d: {hit: d20 + bonus - target.armor, damage: 1..(power * 2)}
  e: {hit: d100 <= aim, damage: 1-2*mult + power*2-3 + 1d6-8 + abs(3 - 8)}
  f: {hit: 2d6 >= 3 and d20 == 20 and d6 != 1, damage: "if(armor < 3, 8, 5)"}
  g: {damage: 1, do: "if steal { heal(self, steal * power) }; let p = aim; p /= 100; if chance(p) { leave }"}
  h: {target: enemy, do: "heal(target, 3)"}
  mend: {target: ally, heal: 30% * target.max_hp}
  crush: {damage: d6 * (1 + 20%) + 10% * target.max_hp + 0.2}
  raise: {like: mend, target: fallen, do: "revive(target, 1); heal(target, 2)"}
units:
  hero: {bonus: +7, skill: 1.2, surge: 2, crit: -5%, mult: 150%, hp: -5 + 10 * level, on_wave_end: level += 1}
---
# Measures, objectives and shared stats.
params: {lasts: 2}
stats: {hp: 10 + players.level, level: {value: d3, shared: true}, morale: {value: 5, start: 1, shared: true}, steps: 0}
tables: {worth: [1, 2, 4]}
formulas: {frailty: hp / max_hp, streak: kills - falls}
statuses: {hidden: {hidden: true, lasts: lasts}}
units:
  hero: {on_kill: "monsters.morale -= 1; steps += streak", on_wave_end: "for all allies { revive(target, 1) }"}
  boss: {tags: [leader]}
  wolf: {}
  howler: {like: wolf, on_start: "if count(allies where target is wolf) == 0 { summon(wolf) }"}
fight: {win_if: count(monsters where target is leader) == 0 or monsters.morale <= 0, at_max_rounds: Draw}
encounters:
  a: {players: hero, monsters: [boss, {unit: howler, count: "worth[lasts]"}]}
  b: {players: hero, monsters: howler, fight: {win_if: none}}
  c: {players: hero, waves: [howler, boss], fight: {win_if: wave == 2 and not count(monsters where target is boss)}}
measures:
  turns: sum(all players, target.steps)
  morale: players.morale / players.max_morale
  time: time
  frail: count(players where target.frailty < morale and target is not hidden) > 0
  prize: {value: "worth[wave] / max(time, turns)", when: frail and won, label: Prize, unit: gold, about: a note}
  kept: sum(players where target is standing, target.kills)
---
# Types that only look alike, tactics whose names hold their words, and arguments that hide names.
formulas:
  soak(amount, armor): amount - armor
  either(a, b): if(chance(50%), a, b)
  total(a, b, c): a + b + c
statuses:
  stunned: {turns: 1, immune: [stunned], on_remove: "heal(source, 1)"}
  warded: {lasts: seconds(3 / 2), takes: {type1: 2, type2: 0.5, 斬撃: 0}, immune: none}
actions:
  fire: {damage: {type1: 1, type2: 2, 斬撃: 3, 打撃: 4}, hit: "either(50%, 70%)"}
  fire at will: {damage: "either(10, 20) + soak(attack, target.armor) + total(1, 2, 3)", cooldown: 1.5 s}
  volley: {once: {arrows: d4}, times: arrows, let: {damage: "reroll(d6!, 1)"}, do: "apply(target, warded, 0.5)"}
units:
  a:
    actions:
      - fire at will at lowest if(target is stunned, 0, target.hp) if (hp > 1)
      - fire | fire at will at first if hp > 1
      - {volley: 0}
      - {fire: hp < 5, volley: 30%}
    soak: amount
    on_would_hit: if action.damage > action.arrows and action is not type1 { cancel }
    on_fallen_turn: if d6 == 6 { revive(self, 1); apply(self, stunned) }
  b: {"soak(x, y)": x - 2 * y}
---
# Cards that nobody plays, that only a script plays, and that only an enemy deals.
params: {copies: 2}
actions:
  strike: {damage: 1 + hand + target.in_hand(wound), exhaust: true}
  jab: {like: strike}
  wound: {}
  trick: {damage: 2}
  gift: {damage: 3}
  hex: {target: enemy, do: "add_card(target, wound); add_card(self, gift)"}
traits: {relic: {sleeve: {deck: [2x trick]}}}
units:
  hero: {deck: {strike: copies}, relic: any, actions: [strike], on_turn_start: draw(2); use(trick), on_turn_end: discard}
  witch: {actions: [gift, hex, jab], on_turn_start: draw(1)}
encounters: {e: {players: [hero, {unit: hero, deck: copies + 1 strike}], monsters: witch}}
---
# Own names that are words of the language too.
stats: {hp: 10, source: 1, all: 2, 2s: 3, stacks: 0}
traits: {wave: {tall: {}}}
statuses: {burn: {max_stacks: 3, on_turn_end: "if source == all { damage(self, stacks * stacks(self, burn)) }"}}
actions:
  a: {cooldown: 2s, exhaust: often, when: wave is tall and action is often, once: 2, damage: action.once}
---
# A side's stat that later waves spawn from, and an objective on monsters that are drawn.
stats: {hp: 10 * players.depth, depth: {value: 1, shared: true}}
units:
  hero: {on_wave_end: depth += 1}
  ogre: {tags: [boss]}
encounters:
  e: {players: hero, waves: [ogre, {from: boss}], fight: {win_if: count(monsters where target is boss) == 0}}
