package analysis

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"

	"github.com/oddsmith/oddsmith/analysis/internal/lists"
	"github.com/oddsmith/oddsmith/analysis/internal/match"
	"github.com/oddsmith/oddsmith/analysis/internal/stats"
	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/edit"
	"github.com/oddsmith/oddsmith/sim/inspect"
	"github.com/oddsmith/oddsmith/sim/option"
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

	// From names the units to choose among. "all" is every unit but templates, the players,
	// and those that the players are like. Empty is the units of the encounter's own monsters.
	From []string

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

// A Target is the odds that a party should give. A Tolerance of 0 is 0.02.
type Target = match.Target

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

	Tried     int      `json:"tried"`     // parties that the search fought
	Complete  bool     `json:"complete"`  // those are all that the options allow
	Size      *Span    `json:"size"`      // the bounds on the number of monsters; nil unless it chose them
	Adjusted  []string `json:"adjusted"`  // the stats that it could move
	Templates []string `json:"templates"` // the units that "all" left out as such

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

// A Shortfall says why a target was not reached. It speaks only of the parties that were tried.
type Shortfall = match.Shortfall

// The shortfalls.
const (
	TooWeak     = match.TooWeak     // the players win too often against each
	TooStrong   = match.TooStrong   // and too seldom
	StepsOver   = match.StepsOver   // some are too weak, and the rest too strong
	Borderline  = match.Borderline  // the fights allowed neither confirm nor rule out one of them
	NoneDecided = match.NoneDecided // neither side won any fight
)

// Match finds monsters that give the players the odds of a target. It races
// candidates on shared seeds, then confirms the best on fresh ones.
func Match(ctx context.Context, s sim.Scenario, o MatchOptions) (*MatchResult, error) {
	if err := o.check(); err != nil {
		return nil, err
	}
	p, err := newParties(s)
	if err != nil {
		return nil, err
	}
	search, err := searchFor(o.Target, o.Options)
	if err != nil {
		return nil, err
	}
	r := &MatchResult{Origin: originOf(p.outline, o.Seed), Target: search.Target}
	if err := o.plan(p, &search, r); err != nil {
		return nil, err
	}
	m := &matchGame{parties: p, ctx: ctx, options: o.Options}
	found, err := m.find(search)
	if len(found.Trials) == 0 {
		return nil, err
	}
	for _, t := range found.Trials {
		party := m.report(t.Party, m.trials[t].result(), r.Target)
		party.Reached, party.Partial = found.Reached, party.Partial || t.Seeds == 0
		r.Matches = append(r.Matches, party)
	}
	r.Reached, r.Why, r.Tried, r.Complete = found.Reached, found.Why, found.Tried, found.Complete
	r.Partial, r.Warnings = err != nil, m.faults.warnings("parties")
	if len(p.moves) > 0 { // only now is it known which stats could not move
		moves := slices.Concat(slices.Collect(maps.Values(p.moves))...)
		r.Adjusted = lists.Filter(r.Adjusted, func(stat string) bool {
			return slices.ContainsFunc(moves, func(m move) bool { return m.stat.Name == stat })
		})
	}
	return r, err
}

func (o MatchOptions) check() error {
	if o.MinSize < 0 || o.MaxSize < 0 || o.MaxSize > 0 && o.MinSize > o.MaxSize {
		return refuse("a party cannot have from %d to %d monsters", o.MinSize, o.MaxSize)
	}
	return o.Options.check()
}

// searchFor starts the options of a search for a target.
func searchFor(t Target, o Options) (match.Options, error) {
	t.Tolerance = cmp.Or(t.Tolerance, 0.02)
	search := match.Options{Target: t, Seed: o.Seed, Fights: max(o.Fights, o.fightsForPrecision())}
	if o.Fights > 0 {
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

// plan sets out the parties that the options allow, and notes in r what those are.
func (o MatchOptions) plan(p *parties, search *match.Options, r *MatchResult) error {
	choosing := len(o.From) > 0 || o.MinSize+o.MaxSize > 0 || o.Keep != "" && len(o.Adjust) == 0
	switch {
	case len(p.waves) == 0 || len(o.From) == 0 && len(slices.Concat(p.waves...)) == 0:
		return refuse("there is no encounter to match; add one to the file, or give both sides")
	case choosing && len(p.waves) > 1 && o.Wave == 0:
		const text = "the encounter has %d waves; say which one to choose the monsters of, and the others are kept"
		return option.Suggest(refuse(text, len(p.waves)), option.Wave)
	}
	wave, err := p.only(o.Wave)
	if err != nil {
		return err
	}
	keep, err := o.kept(p.base)
	if err != nil {
		return err
	}
	if len(o.Adjust) > 0 || !choosing {
		if err := p.mayMove(o.Adjust); err != nil {
			return err
		}
		search.Adjust = true
		for _, stat := range p.stats {
			r.Adjusted = append(r.Adjusted, stat.Name)
		}
	}
	if choosing {
		search.Pool, err = o.pool(p, wave, keep, r)
		return err
	}
	p.keep(keep, wave)
	search.Ladder = []match.Mix{p.written().Mix}
	if len(o.Adjust) == 0 && (len(p.waves) == 1 || o.Wave > 0) {
		search.Ladder = p.evenedOut(wave)
	}
	return nil
}

// kept reads the members of Keep.
func (o MatchOptions) kept(s sim.Scenario) ([]slot, error) {
	if o.Keep == "" {
		return nil, nil
	}
	s.Monsters = o.Keep
	outline, err := s.Outline()
	if err != nil {
		return nil, err
	}
	var slots []slot
	for _, m := range edit.SideOf(outline.Waves[0]) {
		slots = append(slots, slot{m, kept})
	}
	return slots, nil
}

func hasUnit(slots []slot, unit string) bool {
	return slices.ContainsFunc(slots, func(s slot) bool { return slices.Contains(s.Units, unit) })
}

// keep marks the encounter's own members of the kept units, and adds to a wave those that it lacks.
func (p *parties) keep(keep []slot, wave int) {
	for _, own := range p.waves {
		for i, s := range own {
			if slices.ContainsFunc(s.Units, func(unit string) bool { return hasUnit(keep, unit) }) {
				own[i].kind = kept
			}
		}
	}
	all := slices.Concat(p.waves...)
	p.waves[wave] = append(p.waves[wave], lists.Filter(keep, func(s slot) bool { return !hasUnit(all, s.Units[0]) })...)
}

// pool puts the kept and the units to choose among in the place of a wave.
func (o MatchOptions) pool(p *parties, wave int, keep []slot, r *MatchResult) (*match.Pool, error) {
	var units []string
	for _, s := range p.waves[wave] {
		units = append(units, s.Units...)
	}
	if len(o.From) > 0 {
		var err error
		if units, r.Templates, err = unitSet(p.base, o.From, true); err != nil {
			return nil, err
		}
	}
	units = lists.Unique(units)
	// More of a kept unit are added only if it is asked for by name, or there is no other.
	others := lists.Filter(units, func(unit string) bool { return !hasUnit(keep, unit) || namedIn(o.From, unit) })
	if len(others) > 0 {
		units = others
	}
	if len(units) == 0 {
		return nil, option.Suggest(refuse("there is no unit to choose from but the players; name some"), option.From)
	}
	p.waves[wave] = slices.Clone(keep)
	for kind, unit := range units {
		p.waves[wave] = append(p.waves[wave], slot{edit.One(unit), kind})
	}

	players, _ := edit.SideOf(p.outline.Players).Count()
	always, _ := sideOf(keep).Count()
	most := cmp.Or(o.MaxSize, max(40, 2*players, 2*always, 2*o.MinSize))
	if squares := p.outline.Width * p.outline.Height; squares > 0 {
		most = min(most, max(squares-players, o.MinSize, 1))
	}
	if most < always {
		return nil, refuse("%d monsters are kept, and a party may have only %d", always, most)
	}
	least := max(o.MinSize, always, 1)
	r.Size = &Span{Low: float64(least), High: float64(most)}
	return &match.Pool{Kinds: len(units), Least: least - always, Most: most - always, Usual: players / 2}, nil
}

// namedIn reports whether a list of names, split at every comma, has that of a unit.
func namedIn(written []string, unit string) bool {
	_, err := inspect.FindName("unit", unit, written)
	return err == nil
}

// evenedOut returns the mixes from a wave as it is written to one that has as many monsters as there are players.
// The smallest member grows and the largest shrinks, which keeps their proportions.
func (p *parties) evenedOut(wave int) []match.Mix {
	ladder := []match.Mix{p.written().Mix}
	players, playersFixed := edit.SideOf(p.outline.Players).Count()
	monsters, monstersFixed := sideOf(p.waves[wave]).Count()
	slots := lists.Filter(p.waves[wave], func(s slot) bool { return s.kind != kept })
	for playersFixed && monstersFixed && players > 0 && monsters != players && len(slots) > 0 {
		mix, by := maps.Clone(ladder[len(ladder)-1]), cmp.Compare(players, monsters)
		kind := slices.MinFunc(slots, func(a, b slot) int { return by * (mix[a.kind] - mix[b.kind]) }).kind
		mix[kind] += by
		if mix[kind] == 0 {
			delete(mix, kind)
		}
		ladder, monsters = append(ladder, mix), monsters+by
	}
	return ladder
}

// report gives a party with its figures.
func (p *parties) report(party match.Party, result Result, t Target) Party {
	b := p.build(party)
	r := Party{
		Monsters: b.scenario.Monsters, Set: map[string]string{}, Scenario: b.scenario, Roster: b.roster(),
		Changes: p.changes(party, b.scenario),
		Share:   result.Outcomes.Win.Estimate, Result: result, MonstersLeft: result.Monsters,
	}
	for _, setting := range b.scenario.Set[len(p.base.Set):] {
		r.Set[setting.Path] = setting.Value
	}
	if share, decided := result.Decided(); t.Decided && decided {
		r.Share = share
	} else if t.Decided {
		r.Share = stats.Exactly(math.NaN())
	}
	return r
}

// A matchGame fights the parties of one search. It implements [match.Game].
type matchGame struct {
	*parties
	ctx     context.Context //nolint:containedctx // it lives for one call
	options Options
	trials  map[*match.Trial]*trial
	faults  faults
}

// find returns no trial if it fails, or was stopped before any fight.
func (m *matchGame) find(search match.Options) (match.Result, error) {
	m.trials = map[*match.Trial]*trial{}
	found, err := match.Find(m, search)
	if len(found.Trials) == 0 || err != nil && !stopped(err) {
		return match.Result{}, cmp.Or(err, m.faults.first)
	}
	return found, err
}

func (m *matchGame) Fight(trials []*match.Trial, n int64) error { return m.score(trials, n, sample) }
func (m *matchGame) Solve(trials []*match.Trial, n int64) error {
	return m.score(trials, n, solveCheaper)
}

// score measures trials in one way or another, and tells the search how they stand.
func (m *matchGame) score(
	trials []*match.Trial, n int64, by func(context.Context, Options, []*trial, int64) error,
) error {
	o := m.options
	if seeds := trials[0].Seeds; seeds > 0 {
		o = o.fresh(seeds - 1)
	}
	own := make([]*trial, len(trials))
	for i, t := range trials {
		if m.trials[t] == nil {
			m.trials[t] = &trial{scenario: m.build(t.Party).scenario}
		}
		own[i] = m.trials[t]
	}
	err := m.faults.spare(own, func(some []*trial) error { return by(m.ctx, o, some, n) })
	for i, t := range own {
		r, left := t.result(), t.tally.Figures
		trials[i].Score = match.Score{
			Fights: t.tally.Fights, Exact: r.Exact, Failed: m.faults.has(t), Seconds: t.seconds(),
			Wins: float64(r.Outcomes.Win.Count), Losses: float64(r.Outcomes.Loss.Count),
			PlayersLeft: r.Players.HPLeft.Value, MonstersLeft: r.Monsters.HPLeft.Value,
			LeadVariance: left[sim.FigureHPLeft].Variance() + left[sim.FigureMonstersHPLeft].Variance(),
		}
		if r.Exact {
			trials[i].Wins, trials[i].Losses = r.Outcomes.Win.Value, r.Outcomes.Loss.Value
		}
	}
	return err
}

// seconds is the counted work of a trial so far, on one core.
func (t *trial) seconds() float64 {
	work := t.tally.Work
	if t.solved() {
		work += t.solution.Work
	}
	return float64(work) / sim.WorkPerSecond
}
