package engine

import (
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/combat"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// judge notes whether the wave is decided. With fallen_strike that waits for the round's end.
func (f *Fight) judge() {
	if f.oneSided() && !f.fallenStrike {
		f.decided = true
	}
}

func (f *Fight) oneSided() bool {
	return len(f.sides[players].standing) == 0 || len(f.sides[monsters].standing) == 0
}

// fireAll runs an event for each standing unit of a side, in listed order.
func (f *Fight) fireAll(event rules.Event, s *side) {
	if !f.hooks.has(event) {
		return
	}
	for _, u := range s.units {
		if u.state == combat.Standing && u.hooks.has(event) {
			f.fire(event, u, nil)
		}
	}
}

func (f *Fight) beginWave() {
	f.phase = betweenRounds
	if f.Watch != nil && len(f.waves) > 1 {
		f.tell(Event{Kind: combat.WaveBegan, Value: float64(f.wave + 1)}, nil, nil)
	}
	if f.wave == 0 {
		f.fireAll(rules.OnStart, &f.sides[players])
	}
	f.fireAll(rules.OnStart, &f.sides[monsters])
	f.decided = f.decided || f.oneSided()
}

func (f *Fight) beginRound() {
	if f.round >= f.maxRounds {
		f.end(combat.Timeout)
		return
	}
	f.round++
	f.phase, f.stirred, f.now = betweenTurns, f.restless, 0
	f.newRoundOfWork()
	f.spend(6, &f.world.Encounter.Pos, nil)
	if f.Watch != nil {
		f.tell(Event{Kind: combat.RoundBegan, Value: float64(f.round)}, nil, nil)
	}
	if f.fallenStrike {
		for _, u := range f.units {
			u.stood = u.state == combat.Standing
		}
	}
	if f.hooks.has(rules.OnRoundStart) {
		f.fireAll(rules.OnRoundStart, &f.sides[players])
		f.fireAll(rules.OnRoundStart, &f.sides[monsters])
		if f.judge(); f.decided {
			return
		}
	}
	f.lineUp()
}

func (f *Fight) endRound() {
	f.phase, f.now = betweenRounds, 1
	if f.hooks.has(rules.OnRoundEnd) {
		f.fireAll(rules.OnRoundEnd, &f.sides[players])
		f.fireAll(rules.OnRoundEnd, &f.sides[monsters])
	}
	f.dismiss()
	if f.decided = f.decided || f.oneSided(); f.decided {
		return
	}
	if f.Watch != nil {
		f.tell(Event{Kind: combat.RoundEnded, Value: float64(f.round)}, nil, nil)
	}
	if !f.stirred && f.paths == nil && !slices.ContainsFunc(f.units, func(u *unit) bool { return u.build.restless }) {
		f.round = f.maxRounds // nothing happened, so nothing ever will
	}
}

// endWave ends the fight, or spawns the next wave.
func (f *Fight) endWave() {
	if f.phase == inTurn {
		f.cool(f.actor, false)
	}
	playersStand, monstersStand := len(f.sides[players].standing) > 0, len(f.sides[monsters].standing) > 0
	switch {
	case f.err != nil:
		f.phase = ended
	case !playersStand && monstersStand:
		f.end(combat.Loss)
	case !playersStand:
		f.end(combat.Draw)
	case f.wave == len(f.waves)-1:
		f.end(combat.Win)
	default:
		f.decided, f.actor, f.order = false, nil, f.order[:0]
		f.fireAll(rules.OnWaveEnd, &f.sides[players])
		f.wave++
		f.newRoundOfWork()
		f.spawnWave()
	}
}

func (f *Fight) end(outcome combat.Outcome) {
	f.phase = ended
	f.Result = f.Standing()
	if f.Result.Outcome = outcome; outcome == combat.Win {
		f.Result.Beaten++
	}
}

// Standing returns the result that the fight would have if it timed out now.
func (f *Fight) Standing() Result {
	r := Result{Outcome: combat.Timeout, Rounds: f.round, Beaten: f.wave}
	split := len(f.sides[players].units)
	for which, units := range [2][]*unit{f.units[:split], f.units[split:]} {
		left, spawn := 0.0, 0.0
		for _, u := range units {
			left, spawn = left+u.values[hp], spawn+u.values[len(f.stats)+hp]
			if u.state != combat.Fallen {
				r.Survivors[which]++
			}
		}
		r.HPLeft[which] = share(left, spawn)
	}
	return r
}

func share(part, whole float64) float64 {
	if whole <= 0 {
		return 0
	}
	return part / whole
}
