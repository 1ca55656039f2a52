package probe

import (
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/board"
	"github.com/oddsmith/oddsmith/sim/internal/combat"
	"github.com/oddsmith/oddsmith/sim/internal/engine"
	"github.com/oddsmith/oddsmith/sim/internal/fold"
	"github.com/oddsmith/oddsmith/sim/internal/lower"
	"github.com/oddsmith/oddsmith/sim/internal/plan"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// A Specimen is a copy of a unit at one moment.
type Specimen struct {
	lab *Lab
	engine.Unit
	round  int
	unborn bool // its on_start has yet to run
	madeUp bool // its stats are not its build's
}

// Specimen copies a unit of a fight, as it is now.
func (l *Lab) Specimen(f *engine.Fight, u engine.Unit) *Specimen {
	return &Specimen{lab: l, Unit: u, round: max(f.Round(), 1), unborn: f.Unborn(u)}
}

func (s *Specimen) side() combat.Side { return s.Build.Kind.Class.Side }

// folded is the specimen's build as far as formulas may be folded by it.
func (s *Specimen) folded() *fold.Build {
	if !s.madeUp {
		return s.Build.Build
	}
	open := new(*s.Build.Build)
	open.Spawns = make([]*rules.Expr, len(open.Spawns))
	for stat := range open.Spawns {
		open.Spawns[stat] = &rules.Expr{Op: rules.SpawnValue, Index: stat}
	}
	return open
}

// Average makes up a unit of a side. Each stat is at the middle of its min and max, or else at the
// mean of the side's standing units. Its traits and tactics are those of the side's commonest build.
// It is nil if nobody stands. With rounded, a stat that is whole for all of them is whole for it.
func (l *Lab) Average(f *engine.Fight, side combat.Side, rounded bool) *Specimen {
	standing := slices.DeleteFunc(f.Units(), func(u engine.Unit) bool {
		return u.State != combat.Standing || u.Build.Kind.Class.Side != side
	})
	if len(standing) == 0 {
		return nil
	}
	counts, model := map[*plan.Build]int{}, standing[0]
	for _, u := range standing {
		counts[u.Build]++
		if counts[u.Build] > counts[model.Build] {
			model = u
		}
	}
	average := func(of func(engine.Unit) []float64) []float64 {
		means := make([]float64, len(l.Game.Stats))
		for stat, def := range l.Game.Stats {
			total, whole := 0.0, rounded
			for _, u := range standing {
				_, isWhole := fold.Whole(of(u)[stat])
				total, whole = total+of(u)[stat], whole && isWhole
			}
			means[stat] = total / float64(len(standing))
			if def.Min != nil && def.Max != nil {
				means[stat] = l.Bounds[stat][0]/2 + l.Bounds[stat][1]/2
			}
			if whole {
				means[stat] = fold.Round(means[stat])
			}
		}
		return means
	}
	s := l.Specimen(f, model)
	s.Stored = average(func(u engine.Unit) []float64 { return u.Now })
	s.Spawned = average(func(u engine.Unit) []float64 { return u.Spawned })
	s.Statuses, s.madeUp = nil, true
	return s
}

// A bout is two specimens alone, face to face.
type bout struct {
	trial
	u, t     *Specimen // the attacker and the target
	distance int
	delay    float64 // the attacker's mean, on a timeline
	lucky    bool    // an on_start drew at random, so this is one way among several
	hidden   bool    // the target was, and has lost the statuses that hid it
	primed   bool    // the attacker's on_round_start and on_turn_start run before each try
}

func (s *Specimen) meet(target *Specimen, effort Effort) *bout {
	b := &bout{u: s, t: target, distance: 1}
	b.trial = s.lab.trial(effort, b.arrange)
	if s.unborn || target.unborn {
		b.start()
	}
	hides := func(s engine.Status) bool { return s.Hidden }
	if b.hidden = slices.ContainsFunc(b.t.Statuses, hides); b.hidden {
		b.t = new(*b.t)
		b.t.Statuses = slices.DeleteFunc(slices.Clone(b.t.Statuses), hides)
	}
	return b
}

func (b *bout) arrange() {
	m := b.m
	if b.Ground != nil {
		copy(m.Ground.Bytes, board.New(m.Floor.Width, m.Floor.Height).Bytes)
	}
	for i, s := range [2]*Specimen{b.u, b.t} {
		at := m.PutUnit(s.Unit)
		if s.madeUp {
			m.Untabled(m.Memory, at)
		}
		if b.Ground != nil {
			m.Occupy(at, board.Square{X: i * b.distance})
		}
	}
	m.Round.SetBits(m.Memory, 0, uint64(b.u.round))
	m.Begun.SetBits(m.Memory, 0, 1)
	m.Wave.SetBits(m.Memory, 0, uint64(max(b.u.Wave, b.t.Wave)))
	b.run(lower.EntryArrange, combat.Players, 0, 0)
}

func (b *bout) setDistance(distance int) {
	if b.distance != distance {
		b.distance = distance
		b.rearrange()
	}
}

func (b *bout) at(s *Specimen) int { return b.m.Records[s.side()] }

func (b *bout) stands(s *Specimen) bool { return b.m.StateAt(b.at(s)) == combat.Standing }

// start runs the on_start triggers that are due, and goes on from what they leave.
func (b *bout) start() {
	pair := [2]**Specimen{&b.u, &b.t}
	if b.u.side() == combat.Monsters {
		pair = [2]**Specimen{&b.t, &b.u}
	}
	b.lucky = b.once(func() {
		b.m.Round.SetBits(b.m.Memory, 0, 0)
		for side, s := range pair {
			if (*s).unborn && b.stands(*s) {
				b.run(lower.EntryFire, combat.Side(side), int(rules.OnStart), 0)
			}
		}
	})
	for _, s := range pair {
		if b.err == nil && b.stands(*s) {
			born := b.m.UnitAt(b.at(*s))
			*s, born.Wave = new(**s), (*s).Wave
			(*s).Unit, (*s).unborn = born, false
		}
	}
	b.rearrange()
}

// Formula returns the mean of a named formula of s with that target, and the
// samples behind it if it rolls in too many ways to list.
func (s *Specimen) Formula(index int, target *Specimen, effort Effort) (mean float64, samples int, err error) {
	b := s.meet(target, effort)
	mean, samples = b.mean(func() float64 { return b.run(lower.EntryFormula, s.side(), index, 0) })
	return mean, samples, b.err
}

// Meets reports whether two specimens are of one fight and of opposite sides.
func (s *Specimen) Meets(target *Specimen) bool {
	return s != nil && target != nil && s.lab == target.lab && s.side() != target.side()
}

// Game is the rules that the specimen lives by.
func (s *Specimen) Game() *rules.Game { return s.lab.Game }
