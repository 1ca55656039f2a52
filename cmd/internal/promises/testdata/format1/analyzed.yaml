include: [scombat.yaml]

encounters:
  analyzed:
    players:
      -
        unit: player
        weapon: long sword
        hp: 2
        strength: 6
        agility: 6
        quickness: 4
        luck: 4
        critical_luck: 9
        resiliency: 55
        armor: 9
      -
        unit: player
        weapon: long sword
        hp: 5
        strength: 8
        agility: 17
        quickness: 2
        luck: 4
        critical_luck: 8
        resiliency: 21
        armor: 4
      -
        unit: player
        weapon: long sword
        hp: 26
        strength: 7
        agility: 17
        quickness: 2
        luck: 3
        critical_luck: 9
        resiliency: 35
        armor: 5
      -
        unit: player
        weapon: long sword
        hp: 63
        strength: 8
        agility: 8
        quickness: 4
        luck: 9
        critical_luck: 2
        resiliency: 67
        armor: 4
      -
        unit: player
        weapon: long sword
        hp: 82
        strength: 12
        agility: 10
        quickness: 2
        luck: 8
        critical_luck: 3
        resiliency: 69
        armor: 14
      -
        unit: player
        weapon: long sword
        hp: 68
        strength: 10
        agility: 15
        quickness: 4
        luck: 3
        critical_luck: 2
        resiliency: 51
        armor: 15
    monsters:
      -
        unit: monster
        weapon: long sword
        hp: 56
        strength: 1
        agility: 8
        quickness: 3
        luck: 1
        critical_luck: 2
        resiliency: 10
        armor: 12
      -
        unit: monster
        weapon: long sword
        hp: 51
        strength: 9
        agility: 19
        quickness: 1
        luck: 1
        critical_luck: 10
        resiliency: 29
        armor: 11
      -
        unit: monster
        weapon: long sword
        hp: 63
        strength: 3
        agility: 9
        quickness: 4
        luck: 1
        critical_luck: 10
        resiliency: 53
        armor: 5
      -
        unit: monster
        weapon: long sword
        hp: 17
        strength: 9
        agility: 9
        quickness: 3
        luck: 4
        critical_luck: 9
        resiliency: 8
        armor: 2
      -
        unit: monster
        weapon: long sword
        hp: 79
        strength: 3
        agility: 12
        quickness: 1
        luck: 1
        critical_luck: 3
        resiliency: 76
        armor: 18
      -
        unit: monster
        weapon: long sword
        hp: 95
        strength: 3
        agility: 1
        quickness: 4
        luck: 3
        critical_luck: 7
        resiliency: 66
        armor: 15
    about: "Drawn with seed 7. Classic odds: 2.3 to 1 for the monsters."
