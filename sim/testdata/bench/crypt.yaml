name: Benchmark crypt
about: A d20 game with initiative rolled each round, saving throws, spell slots and other resources.

stats: {hp: 1, ac: 10, bonus: 0, plus: 0, dex: 0, con: 0, slots: 0, mana: 0}
formulas: {weapon_dice: d6}

actions:
  attack:
    let: {roll: d20}
    hit: roll == 20 or roll + bonus >= target.ac
    damage: weapon_dice + if(roll == 20, weapon_dice, 0) + plus
  cleave: {like: attack, times: 2, pick: lowest target.hp}
  smite:
    like: attack
    pick: highest target.hp
    cost: {slots: 1}
    damage: weapon_dice + 3d8 + plus
  fireball:
    target: enemies
    cost: {slots: 1}
    once: {blast: 4d6}
    damage: if(d20 + target.dex >= 14, floor(blast / 2), blast)
  cure: {target: ally, pick: lowest target.hp, cost: {mana: 3}, heal: 2d8 + 3}
  rage: {target: self, uses: 2, apply: raging}
  claw: {like: attack, do: "if d20 + target.con < 10 { apply(target, paralysed) }"}
  drain: {cooldown: 2, hit: d20 + bonus >= target.ac, damage: 3d6, do: "heal(self, 5)"}

statuses:
  raging: {turns: 3, plus: +4, on_damage: amount = floor(amount / 2)}
  paralysed: {turns: 1, skip: true, ac: -4}

units:
  paladin: {hp: 44, ac: 18, bonus: 6, plus: 3, con: 2, slots: 2, weapon_dice: d8, actions: [smite, cleave]}
  barbarian:
    {hp: 50, ac: 14, bonus: 6, plus: 3, dex: 2, con: 3, weapon_dice: d12, actions: [rage if self is not raging, cleave]}
  evoker: {hp: 26, ac: 12, bonus: 6, dex: 2, slots: 2, weapon_dice: 2d10, actions: [fireball, attack]}
  curate:
    hp: 36
    ac: 16
    bonus: 5
    plus: 2
    con: 1
    mana: 7
    on_turn_start: mana = min(max_mana, mana + 1)
    actions: [cure if target.hp < 50% * target.max_hp, attack]
  wight: {hp: 75, ac: 15, bonus: 7, plus: 4, dex: 2, weapon_dice: d10, actions: [drain, cleave]}
  ghoul: {hp: 38, ac: 12, bonus: 5, plus: 3, dex: 2, weapon_dice: 2d4, actions: [claw]}
  archer: {hp: 26, ac: 13, bonus: 5, plus: 2, dex: 3, actions: [attack]}

fight:
  order: {initiative: d20 + dex, each_round: true}

encounters:
  crypt:
    players: [paladin, barbarian, evoker, curate]
    monsters: wight, 3 ghoul, 2 archer
