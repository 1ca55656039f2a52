package engine

import (
	"math"
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/fold"
	"github.com/oddsmith/oddsmith/sim/internal/random"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// A plan is what is compiled once for all of an encounter's fights.
type plan struct {
	options Options
	world   *fold.World

	players     []*member
	waves       [][]*member
	kinds       []*kind
	builds      []*build // by id
	fixedRoster bool     // every fight has the same members in the same places
	paired      bool     // attacks are compiled for each pair of builds
	melee       *melee   // nil unless it fits
	meleeKnown  bool
	duels       *duels // nil unless the encounter is one against one

	ordering     rules.Order
	eachRound    bool
	fallenStrike bool
	fallenAreOut bool // of the order, since they can never act again
	maxRounds    int
	restless     bool   // a round in which nothing happens may be followed by one in which something does
	hooks        events // those that some compiled script waits for

	layout
	statuses   map[int]*status
	remembered map[int]int // the place of each formula in a unit's memory
	questions  map[question]int
	totals     random.Totals
}

// A layout says where each number lies in a unit's values: first the stats as
// they read, then their spawn values, then the slots below.
type layout struct {
	stats     []stat
	modified  []int       // the stats that a status can modify
	uses      map[int]int // by action: the uses left
	cooldown  map[int]int // by action; see cool
	cooldowns []int
	changing  []int // every slot that a fight can write
	slots     int
}

type stat struct {
	stored   int // the slot of its value without statuses; its own unless a status modifies it
	min, max float64
}

func (f *Fight) compile() {
	e := f.world.Encounter
	f.ordering, f.eachRound, f.fallenStrike = e.Fight.Order, e.Fight.EachRound, e.Fight.FallenStrike
	f.fallenAreOut = !f.world.Reached.Revives && !f.fallenStrike && f.ordering != rules.Timeline
	f.restless = f.world.Reached.ReadsRound || f.ordering == rules.Timeline
	f.maxRounds = f.wholeSetting(e.Fight.MaxRounds, rules.DefaultRounds, "max_rounds", 1, rules.MaxRounds)
	f.statuses, f.remembered, f.totals = map[int]*status{}, map[int]int{}, random.Totals{}
	f.questions = map[question]int{}
	f.layOut()
	f.compileBoard(e.Fight.Board)
	f.players = f.compileMembers(players, e.Players)
	for _, wave := range e.Waves {
		f.waves = append(f.waves, f.compileMembers(monsters, wave))
	}
	f.fixedRoster = len(f.waves) == 1 && !f.options.NoShortcuts &&
		!slices.ContainsFunc(slices.Concat(f.players, f.waves[0]), func(m *member) bool { return m.rolled != nil || len(m.quotas) > 0 })
	f.paired = f.fewBuilds()
	f.duels = f.compileDuels()
}

func (f *Fight) layOut() {
	game, reached := f.world.Game, f.world.Reached
	f.slots = 2 * len(game.Stats)
	newSlot := func() int {
		f.changing = append(f.changing, f.slots)
		f.slots++
		return f.slots - 1
	}
	for i, def := range game.Stats {
		s := stat{stored: i, min: f.setting(def.Min, math.Inf(-1)), max: f.setting(def.Max, math.Inf(1))}
		if s.min > s.max {
			f.fail(def.Min.Pos, nil, nil, "the min of %s, %v, is above its max, %v", def.Name, s.min, s.max)
		}
		if f.world.Changes(i) {
			f.changing = append(f.changing, i)
		}
		if reached.Modified[i] {
			s.stored, f.modified = newSlot(), append(f.modified, i)
		}
		f.stats = append(f.stats, s)
	}
	f.uses, f.cooldown = map[int]int{}, map[int]int{}
	for _, i := range sorted(reached.Actions) {
		if game.Actions[i].Uses != nil {
			f.uses[i] = newSlot()
		}
		if game.Actions[i].Cooldown != nil {
			f.cooldown[i] = newSlot()
			f.cooldowns = append(f.cooldowns, f.cooldown[i])
		}
	}
}

// setting evaluates a formula that reads only params.
func (f *Fight) setting(e *rules.Expr, absent float64) float64 {
	if e == nil {
		return absent
	}
	if e.Op == rules.Number {
		return e.Number
	}
	return f.scope(nil, nil, nil).formula(e)(nil, nil)
}

func (f *Fight) wholeSetting(e *rules.Expr, absent int, what string, low, high int) int {
	x := f.setting(e, float64(absent))
	n, whole := fold.Whole(x)
	if !whole || n < low || n > high {
		f.fail(e.Pos, nil, nil, "%s is %v, but must be a whole number from %d to %d", what, x, low, high)
		return low
	}
	return n
}

// shareSetting evaluates a share, which lies from 0% to 100%.
func (f *Fight) shareSetting(e *rules.Expr, what string) float64 {
	share := f.setting(e, 0)
	if share < -rules.Epsilon || share > 1+rules.Epsilon {
		f.fail(e.Pos, nil, nil, "%s is %v, but must be from 0%% to 100%%; write it with a %% sign", what, share)
	}
	return min(max(share, 0), 1)
}
