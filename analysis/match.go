package analysis

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/oddsmith/oddsmith/analysis/internal/stats"
	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/inspect"
)

// MatchOptions are the options of [Match]. Fights and Precision give the least
// effort behind a reported figure: a party gets more if that cannot settle it.
//
// With From, Keep or a size, the search chooses the monsters. With Adjust it moves
// their stats, after choosing them if it does both. With neither, it evens out the
// numbers of the two sides, then moves the stats that have a min and a max, or else hp.
type MatchOptions struct {
	Options

	Target Target

	// From names the units to choose among. The one name "all" is every unit that is
	// not a player. Empty is the units of the encounter's own monsters.
	From []string

	// Keep is members, as Scenario.Monsters takes them, that are in every party, unchanged.
	Keep string

	// MinSize and MaxSize bound the number of monsters, those of Keep included.
	// 0 is 1, and the larger of 40 and twice the players.
	MinSize, MaxSize int

	// Adjust names the stats to move.
	Adjust []string
}

// A Target is the odds that a party should give.
type Target struct {
	Share     float64 `json:"share"`     // of fights that the players win
	Decided   bool    `json:"decided"`   // count only the fights that one side won
	Tolerance float64 `json:"tolerance"` // how far off the true share may be; 0 is 0.02
}

// A MatchResult holds the parties that meet a target, or else the nearest ones.
type MatchResult struct {
	Origin
	Target  Target `json:"target"`
	Reached bool   `json:"reached"`
	Partial bool   `json:"partial,omitempty"`

	// Matches are up to five parties that meet the target, nearest first. If none
	// does, they are the nearest on each side of it, and Why says what is wrong.
	Matches []Party   `json:"matches"`
	Why     Shortfall `json:"why,omitempty"`

	Tried    int      `json:"tried"`    // parties that the search fought
	Size     *Span    `json:"size"`     // the bounds on the number of monsters; nil unless it chose them
	Adjusted []string `json:"adjusted"` // the stats that it could move

	// Warnings tell of parties that were passed over because the rules failed in them.
	Warnings []sim.Problem `json:"-"`
}

// A Party is monsters, with figures from fights that the search did not see.
type Party struct {
	// Monsters and Set make the party when they are added to the matched scenario,
	// as Scenario has them. Monsters is empty where the encounter keeps its waves.
	Monsters string            `json:"monsters"`
	Set      map[string]string `json:"set"`
	Scenario sim.Scenario      `json:"-"`

	Roster  string       `json:"roster"` // the members in short, for people
	Changes []StatChange `json:"changes"`

	// Reached says that Share lies within the tolerance, with a risk of one in a thousand.
	Reached bool     `json:"reached"`
	Share   Estimate `json:"share"` // as the target counts it; NaN if it counts no fight

	Result
	MonstersLeft SideResult `json:"monsters_left"` // Result.Monsters, whose name is taken here
}

// A StatChange is a change in the base value of one stat of some monsters.
type StatChange struct {
	Unit string `json:"unit"`
	Stat string `json:"stat"`
	From string `json:"from"`
	To   string `json:"to"`
}

// A Shortfall says why a target was not reached.
type Shortfall string

// The shortfalls.
const (
	TooWeak     Shortfall = "too_weak"     // the players win too often against every party
	TooStrong   Shortfall = "too_strong"   // and too seldom
	StepsOver   Shortfall = "steps_over"   // there are parties on both sides, and none between
	Borderline  Shortfall = "borderline"   // a party is too near the edge of the tolerance to tell
	NoneDecided Shortfall = "none_decided" // neither side won any fight
)

const (
	defaultTolerance = 0.02
	mostMatches      = 5
)

// Match finds monsters that give the players the odds of a target. It races
// candidates on shared seeds, then confirms the best on fresh ones.
func Match(ctx context.Context, s sim.Scenario, o MatchOptions) (*MatchResult, error) {
	o.Target.Tolerance = cmp.Or(o.Target.Tolerance, defaultTolerance)
	if err := o.check(); err != nil {
		return nil, err
	}
	outline, err := s.Outline()
	if err != nil {
		return nil, err
	}
	m := newMatcher(ctx, s, outline, o)
	r := &MatchResult{Origin: originOf(outline, o.Seed), Target: o.Target}
	if err = m.search(r); err == nil {
		err = m.conclude()
	}
	if err != nil && !stopped(err) {
		return nil, err
	}
	shown := m.reached()
	if r.Reached = len(shown) > 0; !r.Reached {
		shown = m.nearest()
	}
	if len(shown) == 0 {
		return nil, cmp.Or(err, m.faults.first)
	}
	for _, c := range shown {
		r.Matches = append(r.Matches, m.party(c))
	}
	r.Partial, r.Tried, r.Warnings = err != nil, len(m.all), m.faults.warnings("parties")
	if !r.Reached && !r.Partial {
		r.Why = m.shortfall(shown)
	}
	return r, err
}

func (o MatchOptions) check() error {
	switch t := o.Target; {
	case !(t.Share >= 0 && t.Share <= 1):
		return refuse("the target must be from 0%% to 100%%")
	case !(t.Tolerance >= 1e-4 && t.Tolerance <= 1):
		return refuse("the tolerance must be from 0.01%% to 100%%")
	case o.MinSize < 0 || o.MaxSize < 0 || o.MaxSize > 0 && o.MinSize > o.MaxSize:
		return refuse("a party cannot have from %d to %d monsters", o.MinSize, o.MaxSize)
	}
	return o.Options.check()
}

// search tries what the options allow, and notes in r what that was.
func (m *matcher) search(r *MatchResult) error {
	o := m.options
	choosing := len(o.From) > 0 || o.MinSize+o.MaxSize > 0 || o.Keep != "" && len(o.Adjust) == 0
	if m.outline.Encounter == "" || len(o.From) == 0 && len(slices.Concat(m.outline.Waves...)) == 0 {
		return refuse("there is no encounter to match; add one to the file, or give both sides")
	}
	stats, err := m.statsToMove()
	if err != nil {
		return err
	}
	if err := m.readKept(); err != nil {
		return err
	}
	if len(o.Adjust) > 0 || !choosing {
		for _, stat := range stats {
			r.Adjusted = append(r.Adjusted, stat.Name)
		}
	}

	var starts []*candidate
	wanted := 1
	switch {
	case choosing:
		pool, err := m.newPool()
		if err != nil {
			return err
		}
		r.Size = &Span{Low: float64(pool.least + pool.kept), High: float64(pool.most + pool.kept)}
		if err := pool.search(); err != nil || len(o.Adjust) == 0 {
			return err
		}
		starts, wanted = m.distinct(m.ranked(m.all), mostMatches), mostMatches
	case len(o.Adjust) > 0:
		starts = []*candidate{m.add(m.written())}
	default:
		if starts, err = m.evenOut(); err != nil {
			return err
		}
	}
	return m.adjustEach(starts, stats, wanted)
}

// statsToMove returns the stats of Adjust, or else those that have a range, or else hp.
func (m *matcher) statsToMove() ([]sim.Stat, error) {
	var names []string
	var chosen, ranged []sim.Stat
	for _, stat := range m.outline.Stats {
		names = append(names, stat.Name)
		if !math.IsInf(stat.Min, 0) && !math.IsInf(stat.Max, 0) {
			ranged = append(ranged, stat)
		}
	}
	for _, written := range m.options.Adjust {
		name, err := inspect.FindName("stat", written, names)
		if err != nil {
			return nil, err
		}
		if stat := m.outline.Stats[slices.Index(names, name)]; !slices.Contains(chosen, stat) {
			chosen = append(chosen, stat)
		}
	}
	switch {
	case len(chosen) > 0:
		return chosen, nil
	case len(ranged) > 0:
		return ranged, nil
	}
	return m.outline.Stats[:1], nil
}

// party reports a candidate: by its fresh fights, or by the search's if it was stopped before those.
func (m *matcher) party(c *candidate) Party {
	p := Party{
		Monsters: c.scenario.Monsters, Set: map[string]string{}, Scenario: c.scenario,
		Roster: c.roster.short(), Changes: c.moves, Reached: c.verdict == Pass,
	}
	for _, setting := range c.scenario.Set[len(m.scenario.Set):] {
		p.Set[setting.Path] = setting.Value
	}
	p.Result = c.best().result()
	p.MonstersLeft = p.Result.Monsters
	p.Partial = p.Partial || c.best() != c.fresh
	p.Share = p.Outcomes.Win.Estimate
	if m.target.Decided {
		var counted bool
		if p.Share, counted = p.Decided(); !counted {
			p.Share = stats.Exactly(math.NaN())
		}
	}
	return p
}

func (m *matcher) shortfall(nearest []*candidate) Shortfall {
	var above, below bool
	for _, c := range nearest {
		switch gap, _, counted := m.target.gap(c.best()); {
		case !counted:
			return NoneDecided
		case c.verdict == Undecided:
			return Borderline
		case gap > 0:
			above = true
		default:
			below = true
		}
	}
	switch {
	case above && below:
		return StepsOver
	case above:
		return TooWeak
	}
	return TooStrong
}
