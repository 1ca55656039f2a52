package analysis

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/oddsmith/oddsmith/analysis/internal/lists"
	"github.com/oddsmith/oddsmith/analysis/internal/match"
	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/edit"
	"github.com/oddsmith/oddsmith/sim/inspect"
)

// MatchOptions are the options of [Match]. Fights and Precision give the least
// effort behind a reported figure: a party gets more if that cannot settle it.
//
// With From, Keep, Unique or a size, the search chooses the monsters. With Adjust it moves
// their stats, after choosing them if it does both. With neither, it evens out the
// numbers of the two sides, then moves the stats that have a min and a max, or else hp.
type MatchOptions struct {
	Options

	// Target is the goal on the players' wins. Beside Goals, the zero Target is none.
	Target Target

	// Goals are ranges for the means of figures, and a party must meet them all. One on the win rate takes
	// the place of Target.
	Goals []sim.Bound

	// From is the set of units to choose among: names, tags, trait options and "all", and after the last of
	// them any condition, as in {"undead", "beast where rating <= 5"}. "all" is every unit but templates,
	// the players, and those that the players are like. Empty is the units of the encounter's own monsters.
	From []string

	// Unique has no unit twice among those that are chosen, nor any that is kept.
	Unique bool

	// Parties is how many different parties to find, up to 50, where the monsters are chosen. 0 is up to 5,
	// and content with 3.
	Parties int

	// Keep is members, as Scenario.Monsters takes them, that are in every party, unchanged.
	Keep string

	// MinSize and MaxSize bound the number of monsters, those of Keep included.
	// 0 is 1, and the larger of 40 and twice the players.
	MinSize, MaxSize int

	// Adjust names the stats to move.
	Adjust []string

	// Wave, from 1, is the only wave to change. Choosing the monsters of an encounter with waves needs it.
	Wave int
}

// A Target is the odds that a party should give. A Tolerance of 0 is [UsualTolerance].
type Target = match.Target

// UsualTolerance is two points.
const UsualTolerance = 0.02

// A MatchResult holds the parties that meet every goal, or else the nearest ones.
type MatchResult struct {
	Origin
	Target  Target      `json:"target"` // 50% within 50% if no goal is on the wins
	Goals   []MatchGoal `json:"goals"`  // any on the wins comes first
	Reached bool        `json:"reached"`
	Partial bool        `json:"partial,omitempty"`

	// Matches are the parties that meet every goal, the best first. If none does, Why says what is wrong,
	// and they are the nearest on each side of a lone goal, or the nearest for each of several.
	Matches []Party   `json:"matches"`
	Why     Shortfall `json:"why,omitempty"`

	// Of several goals, Unmet are those that no party was found to meet even alone. Conflict are some
	// of the others that none was found to meet together, though one was if any of them is left out.
	Unmet    []sim.Figure `json:"unmet"`
	Conflict []sim.Figure `json:"conflict"`

	Wanted    int      `json:"wanted"`    // parties that the search looked for
	Tried     int      `json:"tried"`     // parties that the search fought
	Complete  bool     `json:"complete"`  // those are all that the options allow
	Size      *Span    `json:"size"`      // the bounds on the number of monsters; nil unless it chose them
	Adjusted  []string `json:"adjusted"`  // the stats that it could move
	Templates []string `json:"templates"` // the units that the set left out as such

	// Warnings tell of parties that were passed over because the rules failed in them.
	Warnings []sim.Problem `json:"-"`

	base sim.Scenario
}

// A MatchGoal is a range for a figure.
type MatchGoal struct {
	Figure sim.Figure `json:"figure"`
	Span
	Decided bool `json:"decided,omitempty"` // the wins count as a share of the fights that one side won
}

// A PartyFigure is how a party stands to a goal.
type PartyFigure struct {
	Figure sim.Figure `json:"figure"`
	Estimate
	Verdict Verdict `json:"verdict"`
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

	// Reached says that it meets every goal, with a risk of one in a thousand.
	Reached bool     `json:"reached"`
	Share   Estimate `json:"share"` // as the target counts it; NaN if it counts no fight

	Goals      []PartyFigure `json:"goals"`                 // in the order of the result's
	NearestFor []sim.Figure  `json:"nearest_for,omitempty"` // the goals for which it is shown, where not all were met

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

// A Shortfall says why a target was not reached. It speaks only of the parties that were tried.
type Shortfall = match.Shortfall

// The shortfalls.
const (
	TooWeak     = match.TooWeak     // the players win too often against each
	TooStrong   = match.TooStrong   // and too seldom
	StepsOver   = match.StepsOver   // some are too weak, and the rest too strong
	Borderline  = match.Borderline  // the fights allowed neither confirm nor rule out one of them
	NoneDecided = match.NoneDecided // neither side won any fight
	OutOfReach  = match.OutOfReach  // none meets some goal, even if the others are set aside
	Conflict    = match.Conflict    // each goal is met by some, but none meets them all
)

// Match finds monsters that give the players the odds of a target, and meet any other goals.
// It races candidates on shared seeds, then confirms the best on fresh ones.
func Match(ctx context.Context, s sim.Scenario, o MatchOptions) (*MatchResult, error) {
	m, err := o.prepare(s, false)
	if err != nil {
		return nil, err
	}
	return m.run(ctx)
}

// A MatchEachResult holds a match for each of some encounters, up to that in which the study was stopped.
type MatchEachResult struct {
	Origin
	Reached    bool           `json:"reached"` // in every encounter
	Partial    bool           `json:"partial,omitempty"`
	Encounters []*MatchResult `json:"encounters"`
}

// MatchEach is [Match] for each of the named encounters in turn, or with none for every encounter of the game.
// It finds any fault in the options before the first fight. Stats move in members, so no match changes another.
// Where only some have waves, Wave is for those.
func MatchEach(ctx context.Context, s sim.Scenario, encounters []string, o MatchOptions) (*MatchEachResult, error) {
	outline, err := s.Outline()
	if err != nil {
		return nil, err
	}
	if len(encounters) == 0 {
		encounters = outline.Encounters
	}
	if len(encounters) == 0 {
		return nil, refuse("there is no encounter to match; add one to the file")
	}
	prepared := make([]*matching, len(encounters))
	inWaves, err := haveWaves(s, encounters)
	if err != nil {
		return nil, err
	}
	for i, name := range encounters {
		own := o
		if !inWaves[i] && slices.Contains(inWaves, true) {
			own.Wave = 0
		}
		s.Encounter = name
		if prepared[i], err = own.prepare(s, true); err != nil {
			return nil, err
		}
	}
	r := &MatchEachResult{Origin: originOf(outline, o.Seed), Reached: true}
	r.Encounter = ""
	for _, m := range prepared {
		one, err := m.run(ctx)
		if one != nil {
			r.Encounters, r.Reached = append(r.Encounters, one), r.Reached && one.Reached
		}
		switch {
		case stopped(err) && len(r.Encounters) > 0:
			r.Reached, r.Partial = false, true
			return r, err
		case err != nil:
			return nil, err
		}
	}
	return r, nil
}

// haveWaves says of each encounter whether it has more than one wave.
func haveWaves(s sim.Scenario, encounters []string) (have []bool, err error) {
	for _, s.Encounter = range encounters {
		outline, err := s.Outline()
		if err != nil {
			return nil, err
		}
		have = append(have, len(outline.Waves) > 1)
	}
	return have, nil
}

// A matching is a search that is ready to run, and its result so far.
type matching struct {
	*matchGame
	search match.Options
	result *MatchResult
}

// prepare checks the options against a scenario. With apart, every change is made within its encounter.
func (o MatchOptions) prepare(s sim.Scenario, apart bool) (*matching, error) {
	if err := o.check(); err != nil {
		return nil, err
	}
	p, err := newParties(s)
	if err != nil {
		return nil, err
	}
	m := &matching{matchGame: &matchGame{parties: p, options: o.Options}}
	m.result = &MatchResult{Origin: originOf(p.outline, o.Seed), Wanted: 1, base: s}
	if err := m.setGoals(o); err != nil {
		return nil, err
	}
	err = o.plan(p, &m.search, m.result)
	p.inMembers = apart || m.result.Wanted > 1
	return m, err
}

const mostParties = 50

func (o MatchOptions) check() error {
	switch {
	case o.MinSize < 0 || o.MaxSize < 0 || o.MaxSize > 0 && o.MinSize > o.MaxSize:
		return refuse("a party cannot have from %d to %d monsters", o.MinSize, o.MaxSize)
	case o.Parties < 0 || o.Parties > mostParties:
		return refuse("the number of parties must be from 1 to %d, not %d", mostParties, o.Parties)
	}
	return o.Options.check()
}

// setGoals starts the search's options.
func (m *matching) setGoals(o MatchOptions) error {
	target, r := o.Target, m.result
	onWins := target != Target{} || len(o.Goals) == 0
	var others []match.Goal
	for _, written := range o.Goals {
		g, err := inspect.CheckBound(r.Figures, written)
		switch {
		case err != nil:
			return err
		case g.Figure == sim.FigureWin && onWins || slices.Contains(m.figures, g.Figure):
			return refuse("there are two goals on %s; give one range", g.Figure)
		case g.Figure == sim.FigureWin && g.Low == g.High:
			return refuse("no number of fights can show one exact win rate; give the range two different ends")
		case g.Figure == sim.FigureWin:
			target, onWins = Target{Share: (g.Low + g.High) / 2, Tolerance: (g.High - g.Low) / 2}, true
			continue
		}
		goal := match.Goal{Span: Span{Low: g.Low, High: g.High}}
		if d := r.Figures.Of(g.Figure); d.Kind == inspect.Condition {
			goal.Kind = match.Rate
		} else if d.IsShare() {
			goal.Kind = match.Share
		}
		m.figures, others = append(m.figures, g.Figure), append(others, goal)
		r.Goals = append(r.Goals, MatchGoal{Figure: g.Figure, Span: goal.Span})
	}
	var err error
	if m.search, err = searchFor(target, o.Options, m.base); err != nil {
		return err
	}
	m.search.Goals, r.Target = others, m.search.Target
	if t := r.Target; onWins {
		wins := Span{Low: max(t.Share-t.Tolerance, 0), High: min(t.Share+t.Tolerance, 1)}
		r.Goals = slices.Insert(r.Goals, 0, MatchGoal{sim.FigureWin, wins, t.Decided})
	} else {
		m.search.Target, r.Target = Target{}, Target{Share: 0.5, Tolerance: 0.5}
	}
	return nil
}

func (m *matching) run(ctx context.Context) (*MatchResult, error) {
	m.ctx = ctx
	r := m.result
	m.expect(m.search.Pool)
	found, err := m.find(m.search)
	if len(found.Shown) == 0 {
		return nil, err
	}
	figures := func(goals []int) (names []sim.Figure) {
		for _, i := range goals {
			names = append(names, r.Goals[i].Figure)
		}
		return names
	}
	for _, shown := range found.Shown {
		party := m.report(shown.Party, m.trials[shown.Trial].result(), r.Target)
		party.Reached, party.NearestFor = found.Reached, figures(shown.For)
		party.Partial = party.Partial || shown.Seeds == 0 && !shown.Exact
		for i, g := range r.Goals {
			party.Goals = append(party.Goals, PartyFigure{g.Figure, party.Of(g.Figure), shown.Verdicts[i]})
			if g.Decided {
				party.Goals[i].Estimate = party.Share
			}
		}
		r.Matches = append(r.Matches, party)
	}
	r.Reached, r.Why, r.Tried, r.Complete = found.Reached, found.Why, found.Tried, found.Complete
	r.Unmet, r.Conflict = figures(found.Unmet), figures(found.Conflict)
	r.Partial, r.Warnings = err != nil, m.faults.warnings("parties")
	if len(m.moves) > 0 { // only now is it known which stats could not move
		moves := slices.Concat(slices.Collect(maps.Values(m.moves))...)
		r.Adjusted = lists.Filter(r.Adjusted, func(stat string) bool {
			return slices.ContainsFunc(moves, func(m move) bool { return m.stat.Name == stat })
		})
	}
	m.trials = nil
	return r, err
}

// searchFor starts the options of a search for a target.
func searchFor(t Target, o Options, s sim.Scenario) (match.Options, error) {
	t.Tolerance = cmp.Or(t.Tolerance, UsualTolerance)
	search := match.Options{Target: t, Seed: o.Seed, Fights: max(o.Fights, o.fightsForPrecision())}
	searching := s.Skill == sim.SkillSearch || s.MonsterSkill == sim.SkillSearch // which cannot be solved
	search.Thinking = searching || s.Skill == sim.SkillBest
	if o.Fights > 0 || searching && !o.Exact {
		search.Solve = match.Never
	} else if o.Exact {
		search.Solve = match.Always
	}
	switch {
	case !(t.Share >= 0 && t.Share <= 1):
		return search, refuse("the target must be from 0%% to 100%%")
	case !(t.Tolerance >= 1e-4 && t.Tolerance <= 1):
		return search, refuse("the tolerance must be from 0.01%% to 100%%")
	}
	return search, nil
}

// Saved returns a rules file, to be stored at path, whose first encounters are the parties that were reached,
// the best first. It returns their names too: match, match_2 and so on. With no such party, both are nil.
func (r *MatchResult) Saved(path string) (file []byte, names []string, err error) {
	return savedMatches(path, []*MatchResult{r}, func(_ string, rank int) string { return ranked("match", rank) })
}

// Saved is [MatchResult.Saved] for every encounter that was reached. The best party takes the encounter's place,
// and the others follow as cave_match_2 and so on. Where the game's variants or tune speak of the
// monsters that it would replace, the encounters stay, and the best is cave_match.
func (r *MatchEachResult) Saved(path string) (file []byte, names []string, err error) {
	beside := func(encounter string, rank int) string { return ranked(encounter+"_match", rank) }
	file, names, err = savedMatches(path, r.Encounters, func(encounter string, rank int) string {
		if rank == 0 {
			return encounter
		}
		return beside(encounter, rank)
	})
	if err != nil {
		return savedMatches(path, r.Encounters, beside)
	}
	return file, names, nil
}

func ranked(name string, rank int) string {
	if rank == 0 {
		return name
	}
	return fmt.Sprint(name, "_", rank+1)
}

// roughShare is a whole percent, but never rounds to all or none.
func roughShare(share float64) string {
	switch {
	case share > 0.99 && share < 1:
		return "over 99%"
	case share > 0 && share < 0.01:
		return "under 1%"
	}
	return fmt.Sprintf("%.0f%%", 100*share)
}

func savedMatches(path string, all []*MatchResult, nameOf func(string, int) string) ([]byte, []string, error) {
	var entries []edit.Entry
	var names []string
	for rank := range mostParties {
		for _, r := range all {
			if r.Reached && rank < len(r.Matches) {
				p, name := r.Matches[rank], nameOf(r.Encounter, rank)
				about := "The players win " + roughShare(p.Outcomes.Win.Value) + " of fights"
				if skill := p.Scenario.Skill; skill != "" && skill != sim.SkillTactics {
					about += fmt.Sprintf(", at the skill %s", skill)
				}
				entries, names = append(entries, edit.Entry{Scenario: p.Scenario, Name: name, About: about + "."}),
					append(names, name)
			}
		}
	}
	if len(entries) == 0 {
		return nil, nil, nil
	}
	base := all[0].base
	if len(all) == 1 && len(entries) == 1 { // a lone party may change units
		base = entries[0].Scenario
	}
	file, err := edit.Saved(base, path, entries)
	return file, names, err
}
