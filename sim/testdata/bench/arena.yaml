name: Benchmark arena
about: Four against four on a timeline, where every unit has triggers.

stats: {hp: 1, atk: 0, armor: 0, delay: 1, mana: 0, shield: 0}

actions:
  strike: {hit: 90%, damage: "max(1, atk + d6 - target.armor)"}
  snipe: {like: strike, pick: lowest target.hp}
  nova: {target: enemies, cost: {mana: 4}, damage: atk, apply: burning}
  ward: {target: ally, pick: lowest target.hp, cost: {mana: 3}, do: target.shield += 15}

statuses:
  burning: {turns: 2, on_turn_start: "damage(self, 3)"}
  hasted: {turns: 2, delay: -0.25}

units:
  knight:
    {hp: 110, atk: 8, armor: 3, delay: 1.25, actions: [strike], on_hurt: "if action is strike { damage(attacker, 2) }"}
  vampire: {hp: 70, atk: 9, armor: 1, actions: [strike], on_hit: "heal(self, floor(amount / 3))"}
  ranger: {hp: 50, atk: 8, delay: 0.75, actions: [snipe], on_kill: "apply(self, hasted)"}
  acolyte: {hp: 55, atk: 4, actions: [ward, strike], on_turn_end: mana += 1}
  troll: {hp: 120, atk: 9, armor: 1, delay: 1.5, actions: [strike], on_turn_start: "heal(self, 4)"}
  berserker: {hp: 85, atk: 6, actions: [strike], on_hurt: "atk = min(atk + 1, 14)"}
  witch: {hp: 60, atk: 6, actions: [nova, strike], on_hit: "if action is strike { mana += 1 }"}
  bomber: {hp: 55, atk: 7, delay: 0.75, actions: [snipe], on_death: "damage(attacker, 15)"}

fight:
  order: {delay: delay}
  on_damage: let blocked = min(shield, amount); shield -= blocked; amount -= blocked

encounters:
  arena:
    players: [knight, vampire, ranger, acolyte]
    monsters: [troll, berserker, witch, bomber]
