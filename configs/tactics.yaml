# To change the battlefield, redraw the map under `fight`. To add a unit, copy one and name it in an encounter. Try:
#   oddsmith play tactics                    command the squad yourself
#   oddsmith fight tactics --out ford        one battle, with pictures of the board
#   oddsmith sweep tactics --vary warlord.hp=20..45
name: Fords of Harrow
about: Squad tactics on a grid. Each unit moves and then attacks; woods give cover, and water slows.

stats: # every unit has these; the values here are the defaults
  hp: 20
  attack: 7
  armor: 2 # taken off each blow
  evade: 5% # taken off the chance to hit it
  stride: 4 # steps a turn

formulas:
  # Read as target.crowd: how many of its side a blast on it would catch, less how many of ours.
  crowd: count(allies where distance <= 2) - count(enemies where distance <= 2)

fight:
  order: listed # the players' phase, then the monsters'
  max_rounds: 20
  lose_if: count(players where target is captain) == 0 # in every encounter
  board:
    diagonals: false # steps and ranges count along rows and columns
    terrain: # more letters for the map: the status of a unit that stands there, and the steps that entering takes
      F: {status: sheltered, cost: 2}
      W: {status: wading, cost: 3}
    map: | # P and M are start squares, filled in listed order; # is a wall
      ..F...W..F..
      .P..F.W...M.
      P.......F.MM
      .P.#..W...M.
      P..F....#.M.
      ......W.F..M

statuses:
  sheltered: {evade: +20%, armor: +1}
  wading: {evade: -15%}

actions: # `like` copies an action and replaces some keys
  strike: # without a `range`, on an adjacent unit
    pick: lowest target.hp
    hit: 90% - target.evade
    damage: max(1, attack + d3 - target.armor)
  counter: {like: strike, damage: "max(1, floor(attack / 2) + d3 - target.armor)"}
  parting blow: {like: strike, cooldown: 0} # at most one in any turn
  shoot: {like: strike, range: 3, when: distance > 1}
  fireburst: # hits all within two steps of its target, friends too
    range: 5
    area: 2
    friendly_fire: true
    uses: 2
    when: distance > 2 and target.crowd > 0
    pick: highest target.crowd
    damage: d6

  # Move, then attack: `do` runs after the steps. `within` is how near to go.
  charge: {move: toward, steps: stride, within: 1, pick: lowest distance, do: use(strike)}
  take aim: {like: charge, within: 3, do: use(shoot)}
  approach: {like: take aim, do: use(fireburst)}
  fall back: {move: away, steps: 2, pick: lowest distance, when: distance == 1, do: use(shoot)}

units: # each takes the first of its `actions` that it can use
  fighter: # what the melee units share
    actions: [strike, charge]
    on_hurt: if action is strike and hp > 0 { use(counter, attacker) } # a counter is never countered
    on_enemy_leave: use(parting_blow, target) # a free blow at a unit that steps away
  spearman: {like: fighter, hp: 24, armor: 3}
  captain: {like: fighter, hp: 34, attack: 8, armor: 3, actions: [strike, charge if hp > 40% * max_hp]}
  archer: {hp: 16, armor: 1, actions: [fall back, shoot, take aim, strike]}
  adept: {hp: 15, attack: 5, armor: 0, actions: [fireburst, fall back, shoot, approach, strike]}

  raider: {like: fighter, hp: 20, attack: 7, armor: 1}
  outrider: # rides past the front line to reach the frail
    like: raider
    stride: 6
    actions: [strike if target.max_hp < 20, charge at lowest target.max_hp, strike]
  slinger: {like: archer, hp: 12, attack: 5}
  warlord: {like: fighter, hp: 33, attack: 9, armor: 3, stride: 3}

encounters:
  ford: # fell the warlord, and keep the captain alive
    players: &squad [spearman, archer, captain, adept] # &squad names the list, and *squad uses it again
    monsters: [raider, raider, warlord, outrider, slinger]
    fight: {win_if: "count(monsters where target is warlord) == 0"}
  rearguard: # hold out for five rounds
    players: *squad
    monsters: [2 raider, outrider, raider, 2 slinger]
    fight: {max_rounds: 5, at_max_rounds: win}

measures: # figures of your own, taken when a fight ends
  units_lost: count(all players where target is fallen)
  flawless: won and units_lost == 0
  turns_to_win: {value: round, when: won}
  adept_damage: sum(all players where target is adept, target.damage_dealt)

goals: # `check` tests these
  winnable: {encounter: all, win: 45%..85%}
  costly: {encounter: ford, units_lost: 1..2, turns_to_win: 4..8}
tune: # what `tune` may change to meet them
  warlord.hp: 20..45
  raider.attack: 5..9
  sheltered.evade: 10%..40%
