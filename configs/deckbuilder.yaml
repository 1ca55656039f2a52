# To add a card, write it under `actions`, put it in a `deck`, and list it in the climber's `actions`. Things to try:
#   oddsmith play deckbuilder                play the hands yourself
#   oddsmith run deckbuilder --by climber.reward
#   oddsmith sweep deckbuilder --vary stats.energy=2..5
name: Ninth Stair
about: A deck-building climb. Draw five cards, spend three energy, and read what the monsters intend.

stats: # every unit has these; the values here are the defaults
  hp: 1
  energy: 3 # a turn
  block: 0 # soaks damage until the unit's next turn; see on_damage under `fight`
  strength: 0 # added to each blow
  intent: 0 # the damage that a monster has announced for this round
  plays: 1 # actions a turn

formulas:
  plan: 0 # each monster's own way to choose its intent
  blow(base): floor((base + strength) * if(self is weak, 75%, 1) * if(target is exposed, 150%, 1))
  incoming: sum(enemies, target.intent) - block # what would get through, as things stand

statuses:
  weak: {turns: 2} # `blow`, above, says what these two do
  exposed: {turns: 2}
  poisoned: # hurts by its stacks, then loses one
    max_stacks: 99
    on_turn_start: damage(self, stacks(self, poisoned)); stack(self, poisoned, -1)

actions:
  # An action in a deck is a card: it can be played only from the hand.
  cut: {cost: {energy: 1}, pick: lowest target.hp, damage: blow(6)}
  guard: {cost: {energy: 1}, target: self, do: block += 5}
  crack: {like: cut, cost: {energy: 2}, damage: blow(8), apply: exposed}
  nettle: {cost: {energy: 1}, pick: highest target.hp, damage: blow(2), do: "stack(target, poisoned, 3)"}
  second look: {target: self, do: draw(2), exhaust: true} # free, but `exhaust` makes it once a fight
  whirl: {like: cut, target: enemies, damage: blow(8)}
  bulwark: {like: guard, do: block += 9}
  fester: {like: nettle, do: "stack(target, poisoned, 2 + stacks(target, poisoned))", exhaust: true}
  resolve: {cost: {energy: 1}, target: self, do: strength += 2, exhaust: true}
  dread: {} # a curse: no tactic plays it, so it clogs the hand

  # The monsters' moves are not cards.
  maul: {damage: blow(intent)}
  brace: {target: self, do: block += 6; strength += 1}
  spit: {target: enemy, apply: weak}
  hex: {target: enemy, do: "add_card(target, dread)"} # for the rest of the climb

traits:
  reward: # one card added to the deck
    none: {}
    take whirl: {deck: whirl}
    take bulwark: {deck: bulwark}
    take fester: {deck: fester}
    take resolve: {deck: resolve}

units:
  climber:
    hp: 60
    plays: 20 # in effect, until no card can be played
    reward: any # drawn anew for each climb
    deck: 4 cut, 4 guard, crack, nettle, second look
    actions: # the order in which a sensible player reaches for cards
      - second look
      - cut if target.hp + target.block <= blow(6)
      - resolve
      - bulwark if incoming >= 5
      - fester if target is poisoned
      - whirl
      - nettle
      - guard if incoming >= 5
      - crack if target is not exposed
      - cut
      - guard
    on_turn_start: block = 0; energy = max_energy; draw(5)
    on_turn_end: damage(self, 2 * in_hand(dread)); discard()
    on_wave_end: heal(self, 6); strength = 0; remove(self, weak) # wounds and curses stay

  monster: # what the three below share. A plan of 0 means their other move
    on_round_start: intent = plan # announced before the climber's turn
    on_turn_start: block = 0
  stair mite: {like: monster, hp: 12..16, plan: "one_of(0, 5, 7)", actions: [maul if intent > 0, spit]}
  candle witch: {like: monster, hp: 44..50, plan: "if(chance(35%), 0, 12)", actions: [maul if intent > 0, hex]}
  bell keeper: {like: monster, hp: 90, plan: "one_of(0, 12, 20)", actions: [maul if intent > 0, brace]}

fight:
  actions_per_turn: plays
  max_rounds: 60
  on_damage: | # block soaks attacks, but not poison or curses
    if action is not none {
      let soak = min(block, amount)
      block -= soak
      amount -= soak
    }

encounters: # `waves` are fought in a row, and the whole deck is shuffled between them
  climb: {players: climber, waves: [3 stair mite, candle witch, bell keeper]}
  cursed boss:
    players: {unit: climber, hp: 50, deck: "4 cut, 4 guard, crack, nettle, second look, dread"}
    monsters: bell keeper

measures: # figures of your own, taken when a fight ends
  fights_won: wave - 1 + won
  reaches_boss: count(all monsters where target is bell_keeper) > 0
  hp_lost: sum(all players, target.damage_taken)
  hp_after_win: {value: "sum(players, target.hp)", when: won}

goals: # `check` tests these
  tense_climb: {encounter: climb, win: 45%..70%, reaches_boss: 90%..100%}
  no_must_pick: {encounter: climb, by: climber.reward, spread: 0%..40%}
tune: # what `tune` may change to meet them
  climber.hp: 45..80
  bell keeper.hp: 60..120
