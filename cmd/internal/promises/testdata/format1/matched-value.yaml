include: [scombat.yaml]

encounters:
  match:
    players:
      -
        unit: player
        weapon: long sword
        hp: 55
        strength: 11
        agility: 2
        quickness: 4
        luck: 4
        critical_luck: 7
        resiliency: 23
        armor: 2
      -
        unit: player
        weapon: long sword
        hp: 16
        strength: 8
        agility: 14
        quickness: 3
        luck: 3
        critical_luck: 4
        resiliency: 58
        armor: 10
      -
        unit: player
        weapon: long sword
        hp: 99
        strength: 13
        agility: 12
        quickness: 1
        luck: 10
        critical_luck: 9
        resiliency: 33
        armor: 13
      -
        unit: player
        weapon: long sword
        hp: 36
        strength: 14
        agility: 7
        quickness: 3
        luck: 7
        critical_luck: 5
        resiliency: 96
        armor: 19
      -
        unit: player
        weapon: long sword
        hp: 47
        strength: 14
        agility: 7
        quickness: 3
        luck: 9
        critical_luck: 10
        resiliency: 81
        armor: 9
      -
        unit: player
        weapon: long sword
        hp: 23
        strength: 5
        agility: 18
        quickness: 2
        luck: 8
        critical_luck: 4
        resiliency: 32
        armor: 5
    monsters:
      -
        unit: monster
        weapon: long sword
        hp: 9
        strength: 9
        agility: 3
        quickness: 2
        luck: 9
        critical_luck: 6
        resiliency: 26
        armor: 16
      -
        unit: monster
        weapon: long sword
        hp: 96
        strength: 14
        agility: 20
        quickness: 4
        luck: 5
        critical_luck: 1
        resiliency: 44
        armor: 17
      -
        unit: monster
        weapon: long sword
        hp: 11
        strength: 7
        agility: 3
        quickness: 2
        luck: 2
        critical_luck: 7
        resiliency: 32
        armor: 8
      -
        unit: monster
        weapon: long sword
        hp: 99
        strength: 15
        agility: 20
        quickness: 4
        luck: 8
        critical_luck: 2
        resiliency: 78
        armor: 20
      -
        unit: monster
        weapon: long sword
        hp: 32
        strength: 5
        agility: 10
        quickness: 3
        luck: 3
        critical_luck: 2
        resiliency: 64
        armor: 5
      -
        unit: monster
        weapon: long sword
        hp: 52
        strength: 10
        agility: 14
        quickness: 2
        luck: 10
        critical_luck: 1
        resiliency: 97
        armor: 9
    about: "Drawn with seed 1. Classic odds: 2 to 1 for the monsters."
