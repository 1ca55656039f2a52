package engine

import (
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/board"
	"github.com/oddsmith/oddsmith/sim/internal/combat"
	"github.com/oddsmith/oddsmith/sim/internal/fold"
	"github.com/oddsmith/oddsmith/sim/internal/random"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// A lab is a second Fight of the same encounter, in which copies of units are
// tried against each other. Nothing done there can reach the fight they came from.
type lab struct {
	*Fight
	copies map[buildCopy]*build
	named  map[namedPair]value
	floor  *board.Board // empty; nil without a board
	span   int          // the greatest distance on the encounter's board
}

// A buildCopy is a build of the lab's own fight. An open one has no stat folded in.
type buildCopy struct {
	of   *build
	open bool
}

// A Specimen is a copy of a unit at one moment.
type Specimen struct {
	lab      *lab
	build    *build
	values   []float64
	statuses []borne
	round    int
	unborn   bool // its on_start has yet to run
}

// borne is a status on a specimen.
type borne struct {
	id, left int
	hostile  bool // an enemy applied it
}

func (f *Fight) laboratory() *lab {
	if f.lab == nil {
		twin, _ := New(f.world.Game, f.world.Encounter, f.options) // it compiled once already
		f.lab = &lab{Fight: twin, copies: map[buildCopy]*build{}, named: map[namedPair]value{}, span: 1}
		if f.board != nil {
			f.lab.span = max(f.board.Width-1, f.board.Height-1, 1)
			f.lab.floor, twin.board = board.New(f.lab.span+1, 1), board.New(f.lab.span+1, 1)
		}
	}
	return f.lab
}

func (f *Fight) labBuild(b *build, open bool) *build {
	l := f.laboratory()
	if known := l.copies[buildCopy{b, open}]; known != nil {
		return known
	}
	k := l.kinds[slices.Index(f.kinds, b.kind)]
	var twin *build
	if i := slices.Index(b.kind.listed, b); i >= 0 && !open {
		twin = k.listed[i]
	} else {
		twin = l.addBuild(k, b.Options)
	}
	if open {
		twin.Rolled = nil
		for stat := range twin.Spawns {
			twin.Spawns[stat] = &rules.Expr{Op: rules.SpawnValue, Index: stat}
		}
	}
	l.copies[buildCopy{b, open}] = twin
	return twin
}

// addBuild makes room for a new build in the actions that are already compiled.
func (l *lab) addBuild(k *kind, options []fold.Option) *build {
	for _, b := range l.builds {
		for _, a := range b.actions {
			if l.paired {
				a.blows = append(a.blows, nil)
			}
		}
	}
	return l.newBuild(k, options)
}

// Specimen copies the unit with that index, as it is now.
func (f *Fight) Specimen(index int) *Specimen {
	u := f.units[index]
	s := f.specimenOf(u, false)
	for _, h := range u.statuses {
		s.statuses = append(s.statuses, borne{h.id, h.left, h.source.allies != u.allies})
	}
	return s
}

func (f *Fight) specimenOf(u *unit, open bool) *Specimen {
	s := &Specimen{
		build: f.labBuild(u.build, open), lab: f.laboratory(), values: slices.Clone(u.values),
		round: max(f.round, 1), unborn: f.phase == spawned && u.wave == f.wave,
	}
	for _, slot := range f.cooldowns {
		if turns := s.values[slot]; turns < 0 { // as cool would leave it
			s.values[slot] = -1 - turns
		}
	}
	return s
}

// Average makes up a unit of a side, 0 or 1. Each stat is at the middle of its min
// and max, or else at the mean of the side's standing units. Its traits and tactics
// are those of the side's commonest build. It is nil if nobody stands. With
// rounded, a stat that is whole for all of them is whole for it.
func (f *Fight) Average(which int, rounded bool) *Specimen {
	standing := f.sides[which].standing
	if len(standing) == 0 {
		return nil
	}
	counts, model := map[*build]int{}, standing[0]
	for _, u := range standing {
		if counts[u.build]++; counts[u.build] > counts[model.build] {
			model = u
		}
	}
	s := f.specimenOf(model, true)
	for i, stat := range f.stats {
		for _, slot := range [2]int{i, len(f.stats) + i} {
			total, whole := 0.0, rounded
			for _, u := range standing {
				_, isWhole := fold.Whole(u.values[slot])
				total, whole = total+u.values[slot], whole && isWhole
			}
			s.values[slot] = total / float64(len(standing))
			if middle := stat.min/2 + stat.max/2; fold.Finite(middle) {
				s.values[slot] = middle
			}
			if whole {
				s.values[slot] = fold.Round(s.values[slot])
			}
		}
		s.values[stat.stored] = s.values[i]
	}
	return s
}

// Effort bounds a probe.
type Effort struct {
	Paths int          // the most ways to list; beyond them it draws half as many samples
	Halt  func() error // as Fight.Halt
}

const (
	workPerPath  = 500 // what a path may cost on average before there are to be fewer
	leastSamples = 30
)

// A bout is two specimens alone, face to face.
type bout struct {
	*lab
	effort   Effort
	u, t     *unit
	of       [2]*Specimen // u's and t's
	distance int
	lucky    bool // an on_start drew at random, so this is one way among several
}

func (s *Specimen) meet(target *Specimen, effort Effort) *bout {
	l := s.lab
	l.err, l.Halt, l.Watch, l.units = nil, effort.Halt, nil, l.units[:0]
	b := &bout{lab: l, effort: effort, of: [2]*Specimen{s, target}, distance: 1}
	pair := [2]*unit{l.enlist(players), l.enlist(monsters)}
	l.sides[players].units, l.sides[monsters].units = l.units[:1], l.units[1:]
	b.u, b.t = pair[s.build.side], pair[1-s.build.side]
	b.reseed()
	b.reset()
	if s.unborn || target.unborn {
		b.start()
	}
	return b
}

func (b *bout) reseed() {
	key := random.NewSeed(0).Fight(0)
	b.rng = key.Stream(fightStream)
	for _, u := range b.units {
		u.rng = key.Stream(streamLabel(actionStream, u.index, 0))
	}
}

// start runs the on_start triggers that are due, and goes on from what they leave.
func (b *bout) start() {
	before := [2]random.Stream{b.u.rng, b.t.rng}
	b.round = 0
	for _, u := range b.units {
		if s := b.of[bit(u == b.t)]; s.unborn && u.state == combat.Standing {
			b.fire(rules.OnStart, u, nil)
		}
	}
	b.lucky = before != [2]random.Stream{b.u.rng, b.t.rng}
	for i, u := range [2]*unit{b.u, b.t} {
		if u.state != combat.Standing {
			continue
		}
		s := &Specimen{lab: b.lab, build: u.build, values: slices.Clone(u.values), round: b.of[i].round}
		for _, h := range u.statuses {
			s.statuses = append(s.statuses, borne{h.id, h.left, h.source != u})
		}
		b.of[i] = s
	}
	b.reset()
}

// reset puts both units back as their specimens are.
func (b *bout) reset() {
	pair := [2]*unit{b.u, b.t}
	if b.floor != nil {
		b.board.Copy(b.floor)
		b.route.known = false
	}
	for i, u := range pair {
		s := b.of[i]
		b.become(u, s.build)
		copy(u.values, s.values)
		for _, h := range s.statuses {
			u.statuses = append(u.statuses, held{status: b.status(h.id), source: pair[i^bit(h.hostile)], left: h.left})
		}
		b.restate(u)
		u.state = combat.Standing
		u.allies.muster()
		if b.floor != nil {
			b.occupy(u, board.Square{X: i * b.distance})
		}
	}
	b.round, b.decided = b.of[0].round, b.err != nil
	b.newRoundOfWork()
}

// explore runs try down every path from a reset, and hands each one's weight to
// found. If the paths are too many, it calls forget and draws samples in their
// place, whose number it returns. Weights are in proportion to chances.
func (b *bout) explore(try func(), found func(weight float64), forget func()) (samples int) {
	return b.lab.explore(b.effort, func() { b.reset(); try() }, found, forget)
}

func (l *lab) explore(effort Effort, try func(), found func(weight float64), forget func()) (samples int) {
	if l.err != nil {
		return 0
	}
	limit := l.Work + int64(effort.Paths)*workPerPath
	if l.list(effort.Paths, func() {
		if try(); l.Work > limit && l.paths.Drew() {
			l.paths.TooWide = true
		}
	}, found) {
		return 0
	}
	forget()
	for ; l.err == nil && (samples < leastSamples || samples < effort.Paths/2 && l.Work < limit); samples++ {
		try()
		found(1)
	}
	return samples
}

// mean is that of a formula over the ways it can roll, and whether it had to be sampled.
func (b *bout) mean(x func() float64) (mean float64, samples int) {
	return b.average(b.effort, func() float64 { b.reset(); return x() })
}

func (l *lab) average(effort Effort, x func() float64) (mean float64, samples int) {
	var last, sum, total float64
	samples = l.explore(effort, func() { last = x() },
		func(weight float64) { sum, total = sum+float64(weight*last), total+weight },
		func() { sum, total = 0, 0 })
	return share(sum, total), samples
}

// Formula returns the mean of a named formula of s with that target, and the
// samples behind it if it rolls in too many ways to list.
func (s *Specimen) Formula(index int, target *Specimen, effort Effort) (mean float64, samples int, err error) {
	b := s.meet(target, effort)
	key := namedPair{index, s.build, target.build}
	if b.named[key] == nil {
		named := &rules.Expr{Op: rules.Named, Index: index, Pos: s.build.Formula(index).Pos}
		b.named[key] = b.scope(s.build, target.build, nil).formula(named)
	}
	mean, samples = b.mean(func() float64 { return b.named[key](b.u, b.t) })
	return mean, samples, b.err
}

type namedPair struct {
	formula      int
	self, target *build
}

// Meets reports whether two specimens are of one fight and of opposite sides.
func (s *Specimen) Meets(target *Specimen) bool {
	return s != nil && target != nil && s.lab == target.lab && s.build.side != target.build.side
}

// Game is the rules that the specimen lives by.
func (s *Specimen) Game() *rules.Game { return s.lab.world.Game }
