package tune

import (
	"encoding/binary"
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/oddsmith/oddsmith/analysis/internal/lists"
	"github.com/oddsmith/oddsmith/analysis/internal/stats"
)

// A tuner is the state of one call of Find. Its Goals end with the limits on the unbounded rates.
type tuner struct {
	Problem
	game   Game
	knobs  []*knob
	random *rand.Rand

	wanted, preferred []int // the goals, without and with those limits

	all   []*setting // the first is the game as it is
	byKey map[string]*setting

	// Settings share the trial of a cell if they differ only in knobs that it does not read.
	byCell [][]*Trial
	trials map[string]*Trial

	descent               *descent // nil unless the problem is large
	seconds, checkSeconds float64  // that the search, and the first check, may take

	// Seconds of counted work on one core: so far, and by the end of the present step.
	spent, budget float64

	setup        float64 // the seconds to check and compile a cell, each time that it is fought
	first, most  int64   // fights for a cell of a setting
	solveFrom    int64   // the fights from which solving a cell is cheaper; 0 if it cannot be solved
	solveSeconds float64 // that solving a cell may take
}

// errSpent says that the work allowed has run out.
var errSpent = errors.New("the budget is spent")

func unlessSpent(err error) error {
	if errors.Is(err, errSpent) {
		return nil
	}
	return err
}

func (t *tuner) home() []int {
	at := make([]int, len(t.knobs))
	for i, k := range t.knobs {
		at[i] = k.home
	}
	return at
}

func (t *tuner) costOf(at []int) (cost float64) {
	for i, k := range t.knobs {
		cost += k.cost(at[i])
	}
	return cost
}

func (t *tuner) changes(at []int) (changes []Change) {
	for i, k := range t.knobs {
		if at[i] != k.home {
			changes = append(changes, Change{i, k.value(at[i])})
		}
	}
	return changes
}

func keyOf(at []int) string {
	key := make([]byte, 0, 2*len(at))
	for _, stop := range at {
		key = binary.AppendUvarint(key, uint64(stop))
	}
	return string(key)
}

func turned(at []int, knob, to int) []int {
	at = slices.Clone(at)
	at[knob] = to
	return at
}

// setting returns the setting with those stops, the same one each time.
func (t *tuner) setting(at []int) *setting {
	key := keyOf(at)
	if t.byKey[key] == nil {
		s := &setting{at: at, cost: t.costOf(at)}
		changes := t.changes(at)
		for cell, knobs := range t.Reads {
			read := []int{cell}
			for _, i := range knobs {
				read = append(read, at[i])
			}
			trial := t.trials[keyOf(read)]
			if trial == nil {
				trial = &Trial{Changes: changes, Cell: cell}
				t.trials[keyOf(read)], t.byCell[cell] = trial, append(t.byCell[cell], trial)
			}
			s.trials, trial.users = append(s.trials, trial), append(trial.users, s)
		}
		s.open = s.trials[:t.Cells]
		t.all, t.byKey[key] = append(t.all, s), s
	}
	return t.byKey[key]
}

func (t *tuner) fought() []*setting {
	return lists.Filter(t.all, func(s *setting) bool { return s.figures != nil })
}

// nearest returns the settings that were fought, by how far they are from some goals.
func (t *tuner) nearest(goals []int) []*setting {
	settings := t.fought()
	lists.SortBy(settings, func(s *setting) float64 { return s.miss(goals) + float64(0.002*s.cost) })
	return settings
}

// cheapest returns the least change that meets some goals, or nil.
func (t *tuner) cheapest(goals []int) (best *setting) {
	for _, s := range t.all {
		if s.verdict(goals) == stats.Pass && !s.refuted && (best == nil || s.cost < best.cost) {
			best = s
		}
	}
	return best
}

// begin fights the game as it is, which shows what a setting costs and whether it can be solved.
func (t *tuner) begin() error {
	home := t.setting(t.home())
	home.refuted = true // it has had its check
	const fewest, usual = 4, 100
	if err := t.game.Fight(home.open, fewest); err != nil {
		return err
	}
	sampled := lists.Filter(home.open, func(t *Trial) bool { return !t.Exact })
	cost := max(seconds(sampled), 1e-9) / fewest
	t.first = int64(max(min(max(0.003/cost, usual), 500, searchSeconds/80.0/cost), fewest))
	// A setting that needs more than this lies so near a bound that a check would leave it undecided.
	t.most = int64(min(max(0.5/cost, 16*float64(t.first)), 100_000, max(searchSeconds/10.0/cost, float64(t.first))))
	// Setting up is not counted work. Long fights come from large programs, which take many fights' time to compile.
	t.setup = min(max(150*cost/float64(t.Cells), setupSeconds), 0.15)
	t.planEffort(cost)
	t.budget = math.Inf(1)
	if err := t.measure(t.all, t.first, false); err != nil || t.Sample {
		return err
	}
	cells := home.trials[:t.Cells]
	before := seconds(cells)
	if err := t.game.Solve(cells, min(float64(t.most)*cost, 1)/float64(t.Cells)); err != nil {
		return err
	}
	if solving := seconds(cells) - before; fewestFights(cells) == math.MaxInt64 && solving > 0 {
		// A changed game is often the larger chain.
		t.solveFrom, t.solveSeconds = int64(2*solving/cost)+1, max(8*solving/float64(t.Cells), 1e-3)
	}
	t.read(home)
	return nil
}

// planEffort finds out whether the problem is large, and if so how many fights its settings get. One fight of
// each cell takes cost seconds.
func (t *tuner) planEffort(cost float64) {
	const manyKnobs, turns = 12, 6
	each, pairs := cost/float64(t.Cells), 0
	for _, knobs := range t.Reads[:t.Cells] {
		pairs += len(knobs)
	}
	scan := float64(turns*pairs) * (t.setup + float64(each*float64(t.first)))
	t.seconds, t.checkSeconds = searchSeconds, checkSeconds
	if len(t.knobs) <= manyKnobs && (scan < searchSeconds/3.0 || t.Settings() <= mostListed) {
		return
	}
	t.seconds, t.checkSeconds = largeSearchSeconds, largeCheckSeconds
	t.setup = max(t.setup, largeSetupSeconds)
	affordable := t.seconds / 5 / float64(t.probesNeeded()*len(t.Reads)) / each
	t.first = int64(max(min(max(t.setup/each, 200), 500, affordable), 4))
	// A check needs about 20 times the fights to be sure of what the search was, and only a dozen cells are in doubt.
	t.most = int64(min(max(t.checkSeconds/20/float64(min(t.Cells, 12))/each, float64(4*t.first)), 20_000))
}

func (t *tuner) isLarge() bool { return t.seconds == largeSearchSeconds }

func seconds(trials []*Trial) (sum float64) {
	for _, t := range trials {
		sum += t.Seconds
	}
	return sum
}

// measure brings the open cells of some settings, or all their cells, up to n fights, or solves them if that
// is cheaper. It takes them in order for as long as the budget lasts, and then returns errSpent.
func (t *tuner) measure(settings []*setting, n int64, all bool) error {
	for size := 1; len(settings) > 0; {
		if t.spent >= t.budget {
			return errSpent
		}
		batch := settings[:min(size, len(settings))]
		var trials []*Trial
		for _, s := range batch {
			if all {
				trials = append(trials, s.trials...)
			} else {
				trials = append(trials, s.open...)
			}
		}
		wanting := func(t *Trial) bool { return !t.Exact && !t.Failed && t.Fights < n }
		trials = lists.Filter(lists.Unique(trials), wanting)
		before := seconds(trials)
		if t.solveFrom > 0 && n >= t.solveFrom {
			if err := t.game.Solve(trials, t.solveSeconds); err != nil {
				return err
			}
		}
		if err := t.game.Fight(trials, n); err != nil {
			return err
		}
		t.reread(batch, trials)
		// The first setting shows what the others cost. A batch takes only a part of what is left.
		used := seconds(trials) - before + float64(t.setup*float64(len(trials))) + setupSeconds
		t.spent += used
		part := min((t.budget-t.spent)/4, 1) // and is short, so that an interruption loses little
		settings, size = settings[len(batch):], int(min(max(part/used*float64(len(batch)), 1), float64(8*len(batch))))
		t.tell()
	}
	return nil
}

// reread judges some settings anew, and all others that have been fought and share one of some trials.
func (t *tuner) reread(settings []*setting, trials []*Trial) {
	settings = slices.Clone(settings)
	for _, trial := range trials {
		if trial.opening == nil {
			trial.opening = trial.Figures
		}
		settings = append(settings, lists.Filter(trial.users, func(s *setting) bool { return s.figures != nil })...)
	}
	for _, s := range lists.Unique(settings) {
		t.read(s)
	}
}

// try fights the settings that are new, then races those that may be the best for some goals.
func (t *tuner) try(points [][]int, goals []int) error {
	var added []*setting
	for _, at := range points {
		added = append(added, t.setting(at))
	}
	added = lists.Filter(lists.Unique(added), func(s *setting) bool { return s.figures == nil && !s.failed() })
	if err := t.measure(added, t.first, false); err != nil {
		return err
	}
	return t.race(goals, func(s *setting) bool { return s.hopeful(goals) })
}

// race gives more and more fights to fewer and fewer of the settings
// that could be the best for some goals, as successive halving does.
func (t *tuner) race(goals []int, worthIt func(*setting) bool) error {
	for n, width := t.first/4, 16; n < t.most; width = max(width/2, 1) {
		n = min(max(4*n, t.first), t.most)
		best := t.cheapest(goals)
		open := lists.Filter(t.nearest(goals), func(s *setting) bool {
			cheaper := best == nil || s.cost < best.cost
			return cheaper && s.verdict(goals) == stats.Undecided && fewestFights(s.open) < n && worthIt(s)
		})
		if err := t.measure(open[:min(len(open), width)], n, false); err != nil {
			return err
		}
	}
	return nil
}

// settle races until a setting meets some goals, or each is ruled out or has had the most fights.
func (t *tuner) settle(goals []int) error {
	for before := -1.0; t.spent > before && t.cheapest(goals) == nil; {
		before = t.spent
		if err := t.race(goals, func(*setting) bool { return true }); err != nil {
			return err
		}
	}
	return nil
}

// scan turns each knob alone: all the way, half the way and a step, in both directions.
func (t *tuner) scan() [][]int {
	var points [][]int
	for reach := range 3 {
		for i, k := range t.knobs {
			last := k.stops - 1
			for _, to := range [][2]int{{0, last}, {k.home / 2, (k.home + last + 1) / 2},
				{k.home - 1, k.home + 1}}[reach] {
				if to >= 0 && to <= last {
					points = append(points, turned(t.home(), i, to))
				}
			}
		}
	}
	return points
}

// search looks for a setting that meets some goals and, if thrifty, for the
// least such change. It gives up after so many settings without headway.
func (t *tuner) search(goals []int, thrifty bool, patience int) error {
	const mostSettings = 4000
	if err := t.race(goals, func(s *setting) bool { return s.hopeful(goals) }); err != nil {
		return err
	}
	record, recordAt := math.Inf(1), len(t.all)
	for {
		best := t.cheapest(goals)
		score, wait, bound := 1000+t.nearest(goals)[0].miss(goals), patience, math.Inf(1)
		if best != nil {
			score, wait, bound = best.cost, patience/3, best.cost
		}
		if score < record-0.002 {
			record, recordAt = score, len(t.all)
		}
		if best != nil && !thrifty || len(t.all)-recordAt >= wait || len(t.all) >= mostSettings {
			break
		}
		points := slices.Concat(t.bisections(goals, bound), t.trims(best), t.propose(goals, bound))
		before := len(t.all)
		if err := t.try(points, goals); err != nil {
			return err
		}
		if len(t.all) == before {
			break
		}
	}
	// Before giving up, those that were unlucky in their first fights get their turn.
	return t.settle(goals)
}

// trims are the settings that take back some or all of one change, or make its number rounder.
func (t *tuner) trims(s *setting) (points [][]int) {
	for i := 0; s != nil && i < len(t.knobs); i++ {
		k, away := t.knobs[i], s.at[i]-t.knobs[i].home
		if away == 0 {
			continue
		}
		for _, to := range append(k.rounder(s.at[i]), k.home, k.home+away/2, s.at[i]-away/max(away, -away)) {
			if to >= 0 && to < k.stops && k.cost(to) < k.cost(s.at[i]) {
				points = append(points, turned(s.at, i, to))
			}
		}
	}
	return points
}

// bisections are the settings halfway between two neighbours that differ in one knob, where a claim is too high in
// one and too low in the other. They find a narrow window in a wide range, which a model of the whole would not.
func (t *tuner) bisections(goals []int, bound float64) (points [][]int) {
	nearest := t.nearest(goals)
	for _, through := range lists.Unique(append(slices.Clip(nearest[:min(len(nearest), 3)]), t.all[0])) {
		for i := range t.knobs {
			line := lists.Filter(nearest, func(s *setting) bool {
				return slices.Equal(s.at[:i], through.at[:i]) && slices.Equal(s.at[i+1:], through.at[i+1:])
			})
			lists.SortBy(line, func(s *setting) float64 { return float64(s.at[i]) })
			for j := 1; j < len(line); j++ {
				halfway := turned(through.at, i, (line[j-1].at[i]+line[j].at[i])/2)
				if t.straddle(line[j-1], line[j], goals) && t.costOf(halfway) < bound {
					points = append(points, halfway)
				}
			}
		}
	}
	return points
}

// straddle reports whether the band of some claim lies between the figures of two settings.
func (t *tuner) straddle(a, b *setting, goals []int) bool {
	for _, goal := range goals {
		for _, c := range t.Goals[goal] {
			if goal < len(t.wanted) && !c.Spread && c.Before == nil {
				x, y := a.trials[c.Cells[0]].Figures[c.Column], b.trials[c.Cells[0]].Figures[c.Column]
				if stats.Beyond(x.Value, c.Band)*stats.Beyond(y.Value, c.Band) < 0 {
					return true
				}
			}
		}
	}
	return false
}
