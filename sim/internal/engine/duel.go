package engine

import (
	"math"

	"github.com/oddsmith/oddsmith/sim/internal/random"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// One unit against one, trading tabled blows, is the commonest fight of all, and
// its whole state fits in registers. This loop makes the same draws as the
// general one, and so gives the very same fights.

type duels struct {
	members [2]*member
	rolled  bool     // some stat is, so the units must really spawn
	pairs   [][]pair // by the ids of the player's build and the monster's
}

// A pair is the tables of two builds against each other, which are nil if they do more than trade blows.
type pair struct {
	known  bool
	tables [2]*table // by side
}

func (f *Fight) compileDuels() *duels {
	if f.options.NoShortcuts || !f.paired || f.board != nil || f.fallenStrike || f.ordering > rules.Coin ||
		len(f.players) != 1 || len(f.waves) != 1 || len(f.waves[0]) != 1 {
		return nil
	}
	d := &duels{members: [2]*member{f.players[0], f.waves[0][0]}, pairs: make([][]pair, len(f.builds))}
	for _, m := range d.members {
		if m.count != 1 || m.rolled != nil {
			return nil
		}
	}
	for _, b := range f.builds {
		d.rolled = d.rolled || len(b.Rolled) > 0 || f.world.Game.Stats[hp].Start != nil
	}
	return d
}

// plainBlow returns the table of b's attack, if that is all that b ever does to its opponent.
func (f *Fight) plainBlow(b, opponent *build) *table {
	if !b.ready {
		f.prepare(b)
	}
	if b.hooks != 0 || b.routine == nil {
		return nil
	}
	if blow := f.blow(b.routine.action, opponent); blow.plain && !blow.more {
		return blow.table
	}
	return nil
}

func (f *Fight) pair(player, monster *build) *pair {
	row := f.duels.pairs[player.id]
	if row == nil {
		row = make([]pair, len(f.builds))
		f.duels.pairs[player.id] = row
	}
	p := &row[monster.id]
	if !p.known {
		*p = pair{true, [2]*table{f.plainBlow(player, monster), f.plainBlow(monster, player)}}
	}
	return p
}

// duel plays a fight, or reports false if the general loop must.
func (f *Fight) duel(seed random.Seed, index int64) bool {
	key := seed.Fight(index)
	var builds [2]*build
	var values [2][]float64
	if f.duels.rolled {
		if f.Begin(seed, index); f.err != nil {
			return true
		}
		for side, u := range f.units[:2] {
			builds[side], values[side] = u.build, u.values
		}
	} else {
		f.index, f.rng = index, key.Stream(fightStream)
		for side, m := range f.duels.members {
			rng := key.Stream(streamLabel(spawnStream, side, 0))
			builds[side] = f.drawBuild(m, &rng)
		}
	}
	p := f.pair(builds[players], builds[monsters])
	if !f.duels.rolled {
		values = [2][]float64{builds[players].values, builds[monsters].values}
	}
	health := [2]float64{values[players][hp], values[monsters][hp]}
	if p.tables[players] == nil || p.tables[monsters] == nil || min(health[0], health[1]) <= rules.Epsilon {
		return false
	}
	first := 0
	if f.ordering == rules.Coin {
		first = f.rng.Below(2) & 1
	}
	second := 1 - first
	var rounds int
	health[first], health[second], rounds = trade(p.tables[first], p.tables[second], health[first], health[second],
		key.Stream(streamLabel(actionStream, first, 0)), key.Stream(streamLabel(actionStream, second, 0)), f.maxRounds)

	r, spawn := &f.Result, len(f.stats)+hp
	*r = Result{Outcome: Timeout, Rounds: rounds, Survivors: [2]int{1, 1}}
	if health[monsters] <= rules.Epsilon {
		r.Outcome, r.Beaten, r.Survivors[monsters], health[monsters] = Win, 1, 0, 0
	} else if health[players] <= rules.Epsilon {
		r.Outcome, r.Survivors[players], health[players] = Loss, 0, 0
	}
	r.HPLeft = [2]float64{share(health[players], values[players][spawn]), share(health[monsters], values[monsters][spawn])}
	f.Work += int64(6 + rounds)
	return true
}

func trade(first, second *table, firstHP, secondHP float64, firstRNG, secondRNG random.Stream, maxRounds int) (_, _ float64, rounds int) {
	for rounds < maxRounds {
		rounds++
		if secondHP -= first.dealt(firstRNG.Next()); secondHP <= rules.Epsilon {
			break
		}
		if firstHP -= second.dealt(secondRNG.Next()); firstHP <= rules.Epsilon {
			break
		}
	}
	return firstHP, secondHP, rounds
}

// dealt masks a miss to 0, where a branch would often be guessed wrong.
func (t *table) dealt(bits uint64) float64 {
	hit := uint64(int64(bits>>32-t.hits) >> 63)
	return math.Float64frombits(math.Float64bits(t.amounts[t.Index(uint32(bits))]) & hit)
}
