package engine

import (
	"github.com/oddsmith/oddsmith/sim/internal/combat"
	"github.com/oddsmith/oddsmith/sim/internal/random"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// One unit against one, trading tabled blows, is the commonest fight of all, and
// its whole state fits in registers. This loop makes the same draws as the general
// one, and so gives the very same fights. A whole batch is set up first, so that
// the processor has the next fight at hand when it guesses the end of one wrong.

type duels struct {
	members [2]*member
	rolled  bool   // some stat is, so the units must really spawn
	pairs   []pair // by the player's build, then the monster's
	columns int    // the monsters' builds
	batch   [Batch]duel
}

// A pair is two builds against each other, by side. It is plain if they do nothing but trade blows.
type pair struct {
	builds     [2]*build
	met, plain bool
	duelists   [2]duelist
}

// A duel is one fight of a batch.
type duel struct {
	first    int        // the side that strikes first, or -1 if the general loop played it
	duelists [2]duelist // in the order they strike
}

type duelist struct {
	blows       *table
	rng         random.Stream
	hp, spawnHP float64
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
	p.met, p.plain = true, true
	for side, b := range p.builds {
		blows := f.plainBlow(b, p.builds[1-side])
		p.duelists[side] = duelist{blows: blows, hp: b.values[hp], spawnHP: b.values[hp]}
		p.plain = p.plain && blows != nil && b.values[hp] > rules.Epsilon
	}
}

// runDuels is RunBatch.
func (f *Fight) runDuels(seed random.Seed, first int64, results []Result) (done int, err error) {
	d := f.duels
	batch := d.batch[:len(results)]
	if d.rolled || !d.draw(batch, seed, first, f.ordering == rules.Coin) {
		for i := range batch {
			if err = f.spawnDuel(&batch[i], seed, first+int64(i), &results[i]); err != nil {
				batch = batch[:i]
				break
			}
		}
	}
	f.Work += trade(batch, results, f.maxRounds)
	return len(batch), err
}

// draw is spawnDuel for a batch in which there is nothing to draw but one build a side. It reports whether all are plain.
func (d *duels) draw(batch []duel, seed random.Seed, index int64, coin bool) bool {
	playerBuilds, monsterBuilds := &d.members[players].kinds[0].table, &d.members[monsters].kinds[0].table
	for i := range batch {
		key, first := seed.Fight(index+int64(i)), players
		if rng := key.Stream(fightStream); coin {
			first = int(rng.Next() >> 63)
		}
		playerRNG, monsterRNG := key.Stream(streamLabel(spawnStream, players, 0)), key.Stream(streamLabel(spawnStream, monsters, 0))
		p := &d.pairs[playerBuilds.Pick(uint32(playerRNG.Next()))*d.columns+monsterBuilds.Pick(uint32(monsterRNG.Next()))]
		if !p.plain {
			return false
		}
		player, monster := &batch[i].duelists[first&1], &batch[i].duelists[first&1^1]
		batch[i].first, *player, *monster = first, p.duelists[players], p.duelists[monsters]
		player.rng, monster.rng = key.Stream(streamLabel(actionStream, players, 0)), key.Stream(streamLabel(actionStream, monsters, 0))
	}
	return true
}

// spawnDuel readies a duel, or plays it by the general loop if it is not plain.
func (f *Fight) spawnDuel(b *duel, seed random.Seed, index int64, result *Result) error {
	work := f.Work
	if f.Begin(seed, index); f.err != nil {
		return f.err
	}
	d := f.duels
	p := &d.pairs[f.units[players].build.id*d.columns+f.units[monsters].build.id-(len(f.builds)-d.columns)]
	if !p.met {
		f.meet(p)
	}
	if p.duelists[players].blows == nil || p.duelists[monsters].blows == nil || f.oneSided() {
		err := f.play()
		*result, b.first = f.Result, -1
		return err
	}
	if b.first = players; f.ordering == rules.Coin {
		b.first = f.rng.Below(2)
	}
	for side, u := range f.units[:2] {
		b.duelists[side^b.first] = duelist{p.duelists[side].blows, u.rng, u.values[hp], u.values[len(f.stats)+hp]}
	}
	if !d.rolled {
		f.Work = work // as if draw had done it, which depends on the rest of the batch
	}
	return nil
}

// trade plays a batch, and returns the work.
func trade(batch []duel, results []Result, maxRounds int) (work int64) {
	for i := range batch {
		if b := &batch[i]; b.first >= 0 {
			b.trade(&results[i], maxRounds)
			work += int64(5 + results[i].Rounds)
		}
	}
	return work
}

func (b *duel) trade(r *Result, maxRounds int) {
	first, second := &b.duelists[0], &b.duelists[1]
	firstHP, secondHP := first.hp, second.hp
	firstStands, secondStands := 1, 1
	rounds := 1
	for ; ; rounds++ {
		if secondHP -= first.blows.dealt(first.rng.Next()); secondHP <= rules.Epsilon {
			secondHP, secondStands = 0, 0
			break
		}
		if firstHP -= second.blows.dealt(second.rng.Next()); firstHP <= rules.Epsilon {
			firstHP, firstStands = 0, 0
			break
		}
		if rounds == maxRounds {
			break
		}
	}
	side := b.first & 1
	r.Rounds = rounds
	r.HPLeft[side], r.HPLeft[side^1] = firstHP/first.spawnHP, secondHP/second.spawnHP
	r.Survivors[side], r.Survivors[side^1] = firstStands, secondStands
	r.Outcome, r.Beaten = outcomeByStanding[(firstStands<<side|secondStands<<(side^1))&3], 1-r.Survivors[monsters]
}

// outcomeByStanding is indexed by 1 if players stand, plus 2 if monsters do.
var outcomeByStanding = [4]combat.Outcome{combat.Draw, combat.Win, combat.Loss, combat.Timeout}
