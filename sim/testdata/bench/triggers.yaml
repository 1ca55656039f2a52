name: Benchmark triggers
about: Three against four, where nearly every blow sets off a trigger or meets a status.

stats: {hp: 30, power: 4, armor: 1, speed: 0, shield: 0, rage: {value: 0, min: 0, max: 5}, mana: 0}

actions:
  strike:
    hit: 85%
    damage: max(1, power + rage + d4 - target.armor)
  riposte: {like: strike, damage: power / 2}
  ignite: {like: strike, cost: {mana: 3}, apply: burning}
  rend: {like: strike, cooldown: 2, apply: sundered}
  bash: {like: strike, cooldown: 3, do: "if chance(40%) { apply(target, stunned) }"}
  ward: {target: ally, pick: lowest target.hp, cooldown: 2, apply: mending, do: target.shield += 4}

statuses:
  burning: {turns: 3, on_turn_start: "damage(self, d3)"}
  mending: {turns: 2, on_turn_end: "heal(self, 2)"}
  sundered: {turns: 2, armor: -2}
  stunned: {turns: 1, skip: true}

traits:
  perk:
    thorns: {on_hurt: "if action is not none { damage(attacker, 1) }"}
    leech: {on_hit: "heal(self, amount / 4)"}
    fury: {on_hurt: rage += 1, on_kill: rage = 0}
    parry: {on_attacked: "if chance(20%) { use(riposte, attacker); cancel }"}

units:
  duelist: {hp: 40, speed: 3, perk: [parry, leech], actions: [rend, strike]}
  guardian: {hp: 55, armor: 3, perk: thorns, actions: [ward if target.hp < 60% * target.max_hp, bash, strike]}
  pyromancer: {hp: 32, power: 6, mana: 6, on_turn_end: mana += 1, actions: [ignite if target is not burning, strike]}
  reaver: {hp: 27, power: 3, perk: any, actions: [rend | bash, strike]}

fight:
  order: {initiative: d10 + speed, each_round: true}
  on_damage: |
    let soaked = min(shield, amount)
    shield -= soaked
    amount -= soaked

encounters:
  brawl: {players: [duelist, guardian, pyromancer], monsters: 4 reaver}
