package engine

import (
	"math"

	"github.com/oddsmith/oddsmith/sim/internal/random"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// One unit against one, trading tabled blows, is the commonest fight of all, and
// its whole state fits in registers. This loop makes the same draws as the general
// one, and so gives the very same fights. A batch is set up, then fought, then
// summed up, because short loops of like work keep the processor busy.

type duels struct {
	members [2]*member
	rolled  bool   // some stat is, so the units must really spawn
	pairs   []pair // by the player's build, then the monster's
	columns int    // the monsters' builds
	batch   [Batch]duel
}

// A pair is two builds against each other, by side. It is plain if they do nothing but trade blows.
type pair struct {
	builds [2]*build
	plain  bool
	blows  [2]*table
	hp     [2]float64
}

// A duel is one fight of a batch.
type duel struct {
	pair        *pair
	key         random.Key
	first       int // the side that strikes first, or -1 if the general loop played it
	hp, spawnHP [2]float64
	rounds      int
}

func (f *Fight) compileDuels() *duels {
	if !f.fixedRoster || !f.paired || f.board != nil || f.fallenStrike || f.ordering > rules.Coin ||
		len(f.players) != 1 || len(f.waves[0]) != 1 || f.players[0].count != 1 || f.waves[0][0].count != 1 {
		return nil
	}
	d := &duels{members: [2]*member{f.players[0], f.waves[0][0]}}
	for _, b := range f.builds {
		d.columns += b.side
		d.rolled = d.rolled || len(b.Rolled) > 0 || f.world.Game.Stats[hp].Start != nil || len(d.members[b.side].kinds) > 1
	}
	split := len(f.builds) - d.columns
	for _, player := range f.builds[:split] {
		for _, monster := range f.builds[split:] {
			d.pairs = append(d.pairs, pair{builds: [2]*build{player, monster}})
		}
	}
	return d
}

// plainBlow returns the table of b's attack, if that is all that b ever does to its opponent.
func (f *Fight) plainBlow(b, opponent *build) *table {
	if !b.ready {
		f.prepare(b)
	}
	if b.hooks != 0 || b.actionsPerTurn != nil || len(b.tactics) == 0 || b.tactics[0].gate != nil || len(b.tactics[0].options) != 1 {
		return nil
	}
	o := &b.tactics[0].options[0]
	if o.aim != rules.AtEnemy || o.gate != nil || o.filter != nil || o.limited || o.times != nil || o.targets != nil {
		return nil
	}
	blow := f.blow(o.action, opponent)
	if blow.table == nil || blow.more || blow.miss != nil {
		return nil
	}
	return blow.table
}

func (f *Fight) meet(p *pair) {
	p.plain = true
	for side, b := range p.builds {
		p.blows[side] = f.plainBlow(b, p.builds[1-side])
		p.hp[side], p.plain = b.values[hp], p.plain && p.blows[side] != nil && b.values[hp] > rules.Epsilon
	}
}

// runDuels is RunBatch.
func (f *Fight) runDuels(seed random.Seed, first int64, results []Result) (done int, err error) {
	d := f.duels
	batch := d.batch[:len(results)]
	if !d.rolled {
		d.draw(batch, seed, first, f.ordering == rules.Coin)
	}
	for i := range batch {
		if b := &batch[i]; d.rolled || !b.pair.plain {
			if err = f.readyDuel(b, seed, first+int64(i), &results[i]); err != nil {
				batch = batch[:i]
				break
			}
		}
	}
	for i := range batch {
		if b := &batch[i]; b.first >= 0 {
			b.trade(f.maxRounds)
		}
	}
	for i := range batch {
		if b := &batch[i]; b.first >= 0 {
			b.end(&results[i])
			f.Work += int64(5 + b.rounds)
		}
	}
	return len(batch), err
}

// readyDuel does what draw could not, and plays a fight that is not plain by the general loop.
func (f *Fight) readyDuel(b *duel, seed random.Seed, index int64, result *Result) error {
	if f.duels.rolled && !f.spawnDuel(b, seed, index) {
		return f.err
	}
	if b.pair.blows == [2]*table{} {
		f.meet(b.pair)
	}
	if !f.duels.rolled {
		b.hp, b.spawnHP = b.pair.hp, b.pair.hp
	}
	if b.pair.blows[players] != nil && b.pair.blows[monsters] != nil && min(b.hp[players], b.hp[monsters]) > rules.Epsilon {
		return nil
	}
	err := f.Run(seed, index)
	*result, b.first = f.Result, -1
	return err
}

// draw is spawnDuel where there is nothing to draw but one build a side.
func (d *duels) draw(batch []duel, seed random.Seed, first int64, coin bool) {
	playerBuilds, monsterBuilds := &d.members[players].kinds[0].table, &d.members[monsters].kinds[0].table
	for i := range batch {
		b := &batch[i]
		b.key, b.first = seed.Fight(first+int64(i)), players
		if rng := b.key.Stream(fightStream); coin {
			b.first = int(rng.Next() >> 63)
		}
	}
	for i := range batch {
		b := &batch[i]
		playerRNG, monsterRNG := b.key.Stream(streamLabel(spawnStream, players, 0)), b.key.Stream(streamLabel(spawnStream, monsters, 0))
		p := &d.pairs[playerBuilds.Pick(uint32(playerRNG.Next()))*d.columns+monsterBuilds.Pick(uint32(monsterRNG.Next()))]
		b.pair, b.hp, b.spawnHP = p, p.hp, p.hp
	}
}

// spawnDuel reports false if a rule failed.
func (f *Fight) spawnDuel(b *duel, seed random.Seed, index int64) bool {
	if f.Begin(seed, index); f.err != nil {
		return false
	}
	b.key, b.first = f.key, players
	b.pair = &f.duels.pairs[f.units[players].build.id*f.duels.columns+f.units[monsters].build.id-(len(f.builds)-f.duels.columns)]
	for side, u := range f.units[:2] {
		b.hp[side], b.spawnHP[side] = u.values[hp], u.values[len(f.stats)+hp]
	}
	if f.ordering == rules.Coin {
		b.first = f.rng.Below(2)
	}
	return true
}

func (b *duel) trade(maxRounds int) {
	i := b.first & 1
	first, firstHP, firstRNG := b.pair.blows[i], b.hp[i], b.key.Stream(streamLabel(actionStream, i, 0))
	second, secondHP, secondRNG := b.pair.blows[i^1], b.hp[i^1], b.key.Stream(streamLabel(actionStream, i^1, 0))
	rounds := 1
	for ; ; rounds++ {
		if secondHP -= first.dealt(firstRNG.Next()); secondHP <= rules.Epsilon {
			break
		}
		if firstHP -= second.dealt(secondRNG.Next()); firstHP <= rules.Epsilon || rounds == maxRounds {
			break
		}
	}
	b.hp[b.first&1], b.hp[b.first&1^1], b.rounds = firstHP, secondHP, rounds
}

// end has no branch, since who won cannot be guessed.
func (b *duel) end(r *Result) {
	// A mask is all ones while hp is above nothing.
	player := uint64(int64(math.Float64bits(rules.Epsilon-b.hp[players])) >> 63)
	monster := uint64(int64(math.Float64bits(rules.Epsilon-b.hp[monsters])) >> 63)
	r.Outcome, r.Rounds, r.Beaten = outcomeByStanding[player&1|monster&2], b.rounds, int(^monster&1)
	r.HPLeft[players] = math.Float64frombits(math.Float64bits(b.hp[players]/b.spawnHP[players]) & player)
	r.HPLeft[monsters] = math.Float64frombits(math.Float64bits(b.hp[monsters]/b.spawnHP[monsters]) & monster)
	r.Survivors[players], r.Survivors[monsters] = int(player&1), int(monster&1)
}

// outcomeByStanding is indexed by 1 if players stand, plus 2 if monsters do.
var outcomeByStanding = [4]Outcome{Draw, Win, Loss, Timeout}
