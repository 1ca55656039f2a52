// Package engine runs compiled encounters. It keeps the programs of a game, binds a plan to one
// that it fits, and is that program's host: it answers its calls, and words its failures.
//
// Which program runs a plan may depend on what was compiled before. That changes the speed, and
// never a fight. The package may depend on lower, wasm, vm and what they do.
package engine

import (
	"fmt"
	"slices"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/oddsmith/oddsmith/sim/internal/lower"
	"github.com/oddsmith/oddsmith/sim/internal/name"
	"github.com/oddsmith/oddsmith/sim/internal/plan"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// Options change how fights are compiled and run. Only NoTables changes the fights.
type Options struct {
	Passes   lower.Passes
	Runner   Runner
	NoTables bool
}

// A Runner is what runs a program.
type Runner uint8

// The runners.
const (
	Quickest   Runner = iota // the tree-walker, until compiling is repaid
	TreeWalker               // which then checks every range
	MachineCode
)

// Programs holds what has been compiled for a game and for changes of it. A study fights thousands of
// near-copies of an encounter, so each time that no program fits, the next one assumes less.
// It is safe for concurrent use.
type Programs struct {
	Options
	loaded *rules.Game
	tables *plan.Tables

	shelves [lower.Variants]shelf

	mutex  sync.Mutex
	wholes map[wholeKey]func() *lower.Shape
}

type wholeKey struct {
	encounter name.Key
	measured  bool
}

// A shelf holds the programs of one variant.
type shelf struct {
	sync.Mutex
	rosters  *lru.Cache[string, *family]
	general  []*program // for any roster, the latest first
	recent   []met      // plans that needed a program of their own
	spent    int        // on those since the last general one
	compiled int
}

type met struct {
	*plan.Plan
	code string
}

// A family is the plans of one code and roster.
type family struct {
	plans    []*plan.Plan // each of which fitted no program
	programs []*program   // the narrowest first
	work     int64        // that general programs have done for it
	varied   bool         // its numbers are known to differ widely
}

// NewPrograms returns an empty cache for a game as it was loaded.
func NewPrograms(loaded *rules.Game) *Programs {
	const families = 48
	ps := &Programs{
		Options: Options{Passes: lower.AllPasses}, loaded: loaded, tables: plan.NewTables(),
		wholes: map[wholeKey]func() *lower.Shape{},
	}
	for i := range ps.shelves {
		ps.shelves[i].rosters, _ = lru.New[string, *family](families)
	}
	return ps
}

// Compiled counts the programs that have been compiled.
func (ps *Programs) Compiled() int {
	count := 0
	for i := range ps.shelves {
		ps.shelves[i].Lock()
		count += ps.shelves[i].compiled
		ps.shelves[i].Unlock()
	}
	return count
}

// An Encounter is a plan, and the way to its programs. Each goroutine needs its own.
type Encounter struct {
	*plan.Plan
	Drawer *plan.Drawer

	// Halt, unless nil, is asked every few milliseconds whether to give up.
	Halt func() error

	// Choosers, unless nil, choose for a side that looks ahead, in place of a search.
	Choosers [2]Chooser

	programs *Programs
	fielded  bool
}

// Plan plans an encounter of the loaded game, or of a change of it. fielded says that some side is
// not the file's, as in a study of many. The error is a diag.List.
func (ps *Programs) Plan(game *rules.Game, encounter *rules.Encounter, fielded bool) (*Encounter, error) {
	tables := ps.tables
	if ps.NoTables {
		tables = nil
	}
	p, err := plan.New(ps.loaded, game, encounter, tables)
	if err != nil {
		return nil, err
	}
	return &Encounter{Plan: p, Drawer: p.NewDrawer(), programs: ps, fielded: fielded}, nil
}

func (e *Encounter) wholeKey() wholeKey { return wholeKey{e.Encounter.Key, len(e.Game.Measures) > 0} }

// whole is the shape of every unit of the loaded game, on this encounter's terms. It is nil if some unit cannot spawn.
func (e *Encounter) whole() *lower.Shape {
	ps, key := e.programs, e.wholeKey()
	ps.mutex.Lock()
	if ps.wholes[key] == nil {
		ps.wholes[key] = sync.OnceValue(func() *lower.Shape {
			game := ps.loaded
			if !key.measured {
				game = game.Unmeasured()
			}
			p, err := plan.Whole(game, key.encounter)
			if err != nil {
				return nil
			}
			return lower.NewShape([]*plan.Plan{p}, lower.Canonical, true)
		})
	}
	whole := ps.wholes[key]
	ps.mutex.Unlock()
	return whole()
}

func (s *shelf) family(key string) *family {
	f, known := s.rosters.Get(key)
	if !known {
		f = new(family)
		s.rosters.Add(key, f)
	}
	return f
}

// walked adds up the steps of some programs. One that assumes less takes their place, and their share of the compile.
func walked(programs []*program) (steps int64) {
	for _, p := range programs {
		steps = min(steps+p.steps.Load(), plenty)
	}
	return steps
}

func (s *shelf) programs() []*program {
	programs := s.general
	for _, f := range s.rosters.Values() {
		programs = slices.Concat(programs, f.programs)
	}
	return programs
}

// fitting returns the first program that a plan fits, but one of machine code before one that is walked.
func fitting(programs []*program, p *plan.Plan) *program {
	for _, compiled := range [2]bool{true, false} {
		for _, each := range programs {
			if each.repaysCompiling() == compiled && each.Fits(p) {
				return each
			}
		}
	}
	return nil
}

// The work, for each unit of a shape's cost, that repays compiling a program with a fixed roster, and one with
// every number folded in. Each gains a tenth or more.
const (
	fixedRosterWork = 20_000
	foldedWork      = 60_000
)

// sampling returns a program that the plan fits, and its family.
func (e *Encounter) sampling(variant lower.Variant) (*program, *family) {
	own := lower.NewShape([]*plan.Plan{e.Plan}, lower.Tight, false)
	s, code := &e.programs.shelves[variant], own.Code()
	s.Lock()
	defer s.Unlock()
	f := s.family(code + own.Room())
	repaid := f.work > fixedRosterWork*int64(own.Cost())
	if found := fitting(f.programs, e.Plan); found != nil {
		return found, f
	}
	if found := fitting(s.general, e.Plan); found != nil && !repaid {
		return found, f
	}
	if len(f.plans) == 0 && !repaid {
		s.recent, s.spent = append(latest(s.recent, 11), met{e.Plan, code}), s.spent+own.Cost()
		if shape := e.general(s, code); shape != nil {
			made := e.programs.compile(shape, variant)
			made.steps.Store(walked(s.programs()))
			s.addGeneral(made)
			return made, f
		}
	}
	f.plans = append(latest(f.plans, 15), e.Plan)
	breadth, sure := lower.Breadth(min((len(f.plans)-1)/3, int(lower.Looser))), repaid || f.varied
	if sure {
		breadth = max(breadth, lower.Loose)
	}
	made := e.programs.compile(lower.NewShape(f.plans, breadth, false), variant)
	made.steps.Store(walked(f.programs))
	if sure {
		made.wanted()
	}
	f.programs = append(latest(f.programs, 4), made)
	return made, f
}

// ExpectRosters says that a study will fight many rosters of this plan's units, none larger than its own.
// One program then serves them all, where finding that out would have cost several.
func (e *Encounter) ExpectRosters() {
	shape, s := lower.NewShape([]*plan.Plan{e.Plan}, lower.Loose, true), &e.programs.shelves[lower.Plain]
	s.Lock()
	defer s.Unlock()
	if shape.IsLight() && fitting(s.general, e.Plan) == nil {
		s.addGeneral(e.programs.compile(shape, lower.Plain).wanted())
	}
}

// ExpectRange says that a study will fight a range of plans, of which this is one end. The next program
// for its roster then reaches to it, where finding that out would have cost several.
func (e *Encounter) ExpectRange() {
	own, s := lower.NewShape([]*plan.Plan{e.Plan}, lower.Tight, false), &e.programs.shelves[lower.Plain]
	s.Lock()
	defer s.Unlock()
	if f := s.family(own.Code() + own.Room()); fitting(f.programs, e.Plan) == nil {
		f.plans, f.varied = append(latest(f.plans, 15), e.Plan), true
	}
}

func (s *shelf) addGeneral(p *program) {
	s.general, s.spent = append([]*program{p}, s.general[:min(len(s.general), 5)]...), 0
}

func latest[T any](all []T, n int) []T { return slices.Clone(all[max(len(all)-n, 0):]) }

// general returns a shape for any roster, once the programs for single rosters have cost as much as it will.
// That is never more than twice the least that could have been spent, as in the ski rental problem.
func (e *Encounter) general(s *shelf, code string) *lower.Shape {
	const fewRosters = 3
	var plans []*plan.Plan
	for _, other := range s.recent {
		if other.code == code {
			plans = append(plans, other.Plan)
		}
	}
	breadth := lower.Loose
	if len(s.general) > 2 {
		breadth = lower.Looser
	}
	if len(plans) >= fewRosters {
		return lower.NewShape(plans, breadth, true)
	}
	// Planning a unit costs about as much as compiling a node or two.
	if len(s.recent) < fewRosters || s.spent < 2*len(e.programs.loaded.Units) {
		return nil
	}
	whole := e.whole()
	if whole == nil || s.spent < whole.Cost() {
		return nil
	}
	plans = []*plan.Plan{e.Plan}
	for _, other := range append([]met{{Plan: whole.Plans[0]}}, s.recent...) {
		if !slices.ContainsFunc(plans,
			func(p *plan.Plan) bool { return p == other.Plan || !lower.Compatible(p, other.Plan) }) {
			plans = append(plans, other.Plan)
		}
	}
	return lower.NewShape(plans, breadth, true)
}

// folded returns a program for this plan alone.
func (e *Encounter) folded(variant lower.Variant, f *family) *program {
	s := &e.programs.shelves[variant]
	s.Lock()
	defer s.Unlock()
	if found := fitting(f.programs, e.Plan); found != nil && found.isFolded() {
		return found
	}
	made := e.programs.compile(lower.NewShape([]*plan.Plan{e.Plan}, lower.Tight, false), variant)
	f.programs = append([]*program{made}, latest(f.programs, 4)...)
	return made
}

// canonical returns a program that follows from the plan and the loaded game alone. How the states of a
// listed fight merge depends on its code, and with them the last digits of its figures.
func (e *Encounter) canonical(variant lower.Variant) *program {
	shape := lower.NewShape([]*plan.Plan{e.Plan}, lower.Canonical, true)
	key, build := shape.Code()+shape.Room(), func() *lower.Shape { return shape }
	if e.fielded && variant == lower.Listed {
		if whole := e.whole(); whole != nil && whole.IsLight() && whole.HasCode(e.Plan) {
			key = fmt.Sprint(e.wholeKey(), shape.Room())
			build = func() *lower.Shape {
				return lower.NewShape([]*plan.Plan{e.Plan, whole.Plans[0]}, lower.Canonical, true)
			}
		}
	}
	s := &e.programs.shelves[variant]
	s.Lock()
	defer s.Unlock()
	f := s.family(key)
	if f.programs == nil {
		f.programs = []*program{e.programs.compile(build(), variant)}
	}
	return f.programs[0]
}
