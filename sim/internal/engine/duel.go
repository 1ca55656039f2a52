package engine

import (
	"math"

	"github.com/oddsmith/oddsmith/sim/internal/random"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// One unit against one, trading tabled blows, is the commonest fight of all, and
// so short that a wrong guess at when it ends costs as much as its blows. So a
// batch of them advances together, a turn at a time, without a branch. The draws
// are those of the general loop, and so the fights are the very same.

type duels struct {
	members         [2]*member
	rolled          bool   // some stat is, so the units must really spawn
	pairs           []pair // by the player's build, then the monster's
	monsters, first int    // how many builds the monsters have, and the id of their first

	duelists [2 * Batch]duelist // each fight's player, then its monster
	turns    [Batch]int32       // taken in each fight
	next     [Batch]uint8       // who strikes next, in each fight that goes on
}

// A pair is two builds as they begin a duel. It is plain if they do nothing but trade blows.
type pair struct {
	known, plain bool
	duelists     [2]duelist
}

// A duelist is one side of a duel under way. Its opponent's index differs in the lowest bit.
type duelist struct {
	table       *table
	rng         random.Stream
	hp, spawnHP float64
}

func (f *Fight) compileDuels() *duels {
	if f.options.NoShortcuts || !f.paired || f.board != nil || f.fallenStrike || f.ordering > rules.Coin ||
		len(f.players) != 1 || len(f.waves) != 1 || len(f.waves[0]) != 1 {
		return nil
	}
	members := [2]*member{f.players[0], f.waves[0][0]}
	for _, m := range members {
		if m.count != 1 || m.rolled != nil {
			return nil
		}
	}
	d := &duels{members: members}
	for _, b := range f.builds {
		d.monsters += b.side
		d.rolled = d.rolled || len(b.Rolled) > 0 || f.world.Game.Stats[hp].Start != nil
	}
	d.first = len(f.builds) - d.monsters
	d.pairs = make([]pair, d.first*d.monsters)
	return d
}

// plainBlow returns the table of b's attack, if that is all that b ever does to its opponent.
func (f *Fight) plainBlow(b, opponent *build) *table {
	if !b.ready {
		f.prepare(b)
	}
	if b.hooks != 0 || !b.routine.bare || b.routine.strike == nil || len(b.routine.earlier) > 0 {
		return nil
	}
	if blow := f.blow(b.routine.strike.action, opponent); blow.plain && !blow.more {
		return blow.table
	}
	return nil
}

func (f *Fight) pairOf(builds [2]*build) pair {
	p := pair{known: true, plain: true}
	for side, b := range builds {
		t := f.plainBlow(b, builds[1-side])
		p.duelists[side] = duelist{table: t, hp: b.values[hp], spawnHP: b.values[len(f.stats)+hp]}
		p.plain = p.plain && t != nil
	}
	return p
}

// runDuels is RunBatch.
func (f *Fight) runDuels(seed random.Seed, first int64, results []Result) (done int, err error) {
	d, going := f.duels, 0
	var played uint64 // by the general loop
	for done = 0; done < len(results); done++ {
		index := first + int64(done)
		if f.beginDuel(seed, index, done) {
			striker := 2 * done
			if f.ordering == rules.Coin {
				striker += f.rng.Below(2)
			}
			d.next[going%Batch] = uint8(striker)
			going++
		} else if err = f.Run(seed, index); err != nil {
			break
		} else {
			results[done], played = f.Result, played|1<<done
		}
	}
	f.Work += 3 * int64(going)
	for turn := 1; going > 0 && turn <= 2*f.maxRounds; turn++ {
		f.Work += int64(going)
		going = d.strike(going, int32(turn))
	}
	for i := range results[:done] {
		if played>>(i%Batch)&1 == 0 {
			d.end(i, &results[i])
		}
	}
	return done, err
}

// beginDuel reports false if the general loop must play the fight.
func (f *Fight) beginDuel(seed random.Seed, index int64, place int) bool {
	d, key := f.duels, seed.Fight(index)
	var player, monster *build
	if d.rolled {
		if f.Begin(seed, index); f.err != nil {
			return false
		}
		player, monster = f.units[0].build, f.units[1].build
	} else {
		f.rng = key.Stream(fightStream)
		player = d.members[players].drawDuelist(key.Stream(streamLabel(spawnStream, players, 0)))
		monster = d.members[monsters].drawDuelist(key.Stream(streamLabel(spawnStream, monsters, 0)))
	}
	p := &d.pairs[player.id*d.monsters+monster.id-d.first]
	if !p.known {
		*p = f.pairOf([2]*build{player, monster})
	}
	a, b := &d.duelists[uint(place)%Batch*2], &d.duelists[uint(place)%Batch*2+1]
	*a, *b = p.duelists[players], p.duelists[monsters]
	a.rng, b.rng = key.Stream(streamLabel(actionStream, players, 0)), key.Stream(streamLabel(actionStream, monsters, 0))
	if d.rolled {
		a.hp, a.spawnHP = f.units[0].values[hp], f.units[0].values[len(f.stats)+hp]
		b.hp, b.spawnHP = f.units[1].values[hp], f.units[1].values[len(f.stats)+hp]
	}
	return p.plain && a.hp > rules.Epsilon && b.hp > rules.Epsilon
}

// drawDuelist is drawBuild where every kind's builds are listed.
func (m *member) drawDuelist(rng random.Stream) *build {
	k := m.kinds[0]
	if len(m.kinds) > 1 {
		k = m.kinds[rng.Below(len(m.kinds))]
	}
	return k.listed[k.table.Pick(uint32(rng.Next()))]
}

// stands is all ones while hp is above nothing, and else 0.
func stands(hp float64) uint64 { return uint64(int64(math.Float64bits(rules.Epsilon-hp)) >> 63) }

func masked(x float64, mask uint64) float64 { return math.Float64frombits(math.Float64bits(x) & mask) }

// strike plays one turn of each fight that goes on, and returns how many still do.
func (d *duels) strike(going int, turn int32) int {
	still := uint64(0)
	for _, i := range d.next[:going] {
		i %= 2 * Batch
		d.turns[i/2], d.next[still%Batch] = turn, i^1
		striker, struck := &d.duelists[i], &d.duelists[i^1]
		struck.hp -= striker.table.dealt(striker.rng.Next())
		still -= stands(struck.hp)
	}
	return int(still)
}

func (d *duels) end(place int, r *Result) {
	i := uint(place) % Batch
	player, monster := &d.duelists[2*i], &d.duelists[2*i+1]
	playerStands, monsterStands := stands(player.hp), stands(monster.hp)
	r.Outcome = [4]Outcome{Draw, Win, Loss, Timeout}[playerStands&1|monsterStands&2]
	r.Rounds, r.Beaten = int(d.turns[i]+1)>>1, int(^monsterStands&1)
	r.HPLeft[players], r.HPLeft[monsters] = masked(player.hp/player.spawnHP, playerStands), masked(monster.hp/monster.spawnHP, monsterStands)
	r.Survivors[players], r.Survivors[monsters] = int(playerStands&1), int(monsterStands&1)
}
