package analysis

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/oddsmith/oddsmith/analysis/internal/lists"
	"github.com/oddsmith/oddsmith/analysis/internal/match"
	"github.com/oddsmith/oddsmith/analysis/internal/stats"
	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/edit"
	"github.com/oddsmith/oddsmith/sim/inspect"
	"github.com/oddsmith/oddsmith/sim/option"
)

// plan sets out the parties that the options allow, and notes in r what those are.
func (o MatchOptions) plan(p *parties, search *match.Options, r *MatchResult) error {
	choosing := len(o.From) > 0 || o.MinSize+o.MaxSize > 0 || o.Unique || o.Keep != "" && len(o.Adjust) == 0
	switch {
	case len(p.waves) == 0 || len(o.From) == 0 && len(slices.Concat(p.waves...)) == 0:
		return refuse("there is no encounter to match; add one to the file, or give both sides")
	case choosing && len(p.waves) > 1 && o.Wave == 0:
		const text = "%s has %d waves; say which one to choose the monsters of, and the others are kept"
		return option.Suggest(refuse(text, p.outline.Encounter, len(p.waves)), option.Wave)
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
		r.Wanted, search.Parties = cmp.Or(o.Parties, match.UsualParties), o.Parties
		search.Pool, err = o.pool(p, wave, keep, r)
		return err
	}
	if o.Parties > 1 {
		return option.Suggest(refuse("parties differ in their monsters, so name some to choose among"), option.From)
	}
	search.Parties = 1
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
	others := lists.Filter(units, func(unit string) bool {
		return !hasUnit(keep, unit) || namedIn(o.From, unit) && !o.Unique
	})
	if len(others) > 0 || o.Unique {
		units = others
	}
	if len(units) == 0 {
		const text = "there is no unit to choose from but the players and those that are kept; name some"
		return nil, option.Suggest(refuse(text), option.From)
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
	pool := &match.Pool{
		Kinds: len(units), Least: least - always, Most: most - always, Usual: players / 2, Unique: o.Unique,
	}
	if o.Unique {
		most = min(most, always+len(units))
	}
	if o.Unique && most < least {
		const text = "with no unit twice, a party can have only %d monsters, and it must have %d"
		return nil, option.Suggest(refuse(text, most, least), option.From, option.Size)
	}
	r.Size = &Span{Low: float64(least), High: float64(most)}
	return pool, nil
}

// namedIn reports whether a set, split at every comma, has the name of a unit.
func namedIn(written []string, unit string) bool {
	return slices.ContainsFunc(written, func(part string) bool {
		name, _, _ := strings.Cut(part, " where ")
		return sameName(name, unit)
	})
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

// A matchGame fights the parties of one search. It implements [match.Game].
type matchGame struct {
	*parties
	ctx     context.Context //nolint:containedctx // it lives for one call
	options Options
	figures []sim.Figure // of the search's Goals
	trials  map[*match.Trial]*trial
	faults  faults

	tooLarge []match.Mix // to be solved
}

// expect lets the engine compile once for a pool of a few kinds, from a party that has them all.
func (m *matchGame) expect(pool *match.Pool) {
	const fewKinds = 32
	if pool == nil || pool.Kinds > fewKinds || pool.Most == 0 || m.ctx.Err() != nil {
		return
	}
	all := match.Mix{}
	for kind := range pool.Kinds {
		all[kind] = 1
	}
	all[0] += max(pool.Most-pool.Kinds, 0)
	inspect.ExpectRosters(m.build(match.Party{Mix: all}).scenario)
}

// find returns no trial if it fails, or was stopped before any fight.
func (m *matchGame) find(search match.Options) (match.Result, error) {
	m.trials = map[*match.Trial]*trial{}
	found, err := match.Find(m, search)
	if len(found.Shown) == 0 || err != nil && !stopped(err) {
		return match.Result{}, cmp.Or(err, m.faults.first)
	}
	return found, err
}

func (m *matchGame) Fight(trials []*match.Trial, n int64) error {
	if m.base.Skill != sim.SkillBest {
		return m.score(trials, n, sample)
	}
	// The best play solves each party. One that is too large takes seconds to find so, and so is any with more.
	for _, t := range trials {
		if slices.ContainsFunc(m.tooLarge, t.Mix.Contains) {
			t.Failed = true
			continue
		}
		err := m.score([]*match.Trial{t}, n, sample)
		if errors.Is(err, sim.ErrTooLarge) {
			const wasted = 2
			t.Failed, t.Seconds, m.tooLarge = true, wasted, append(m.tooLarge, t.Mix)
			m.faults.note(m.trials[t], refuse("%v", err))
		} else if err != nil {
			return err
		}
	}
	return nil
}

func (m *matchGame) Solve(trials []*match.Trial, n int64) error {
	return m.score(trials, n, solveCheaper)
}

// score measures trials in one way or another, and tells the search how they stand.
func (m *matchGame) score(
	trials []*match.Trial, n int64, by func(context.Context, Options, []*trial, int64) error,
) error {
	o, seeds := m.options, trials[0].Seeds
	if seeds > 0 {
		o = o.fresh(seeds - 1)
	}
	if other := slices.IndexFunc(trials, func(t *match.Trial) bool { return t.Seeds != seeds }); other > 0 {
		if err := m.score(trials[:other], n, by); err != nil {
			return err
		}
		return m.score(trials[other:], n, by)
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
		trials[i].Score = m.scoreOf(t)
	}
	return err
}

// scoreOf works out no interval, which would take as long as the first fights of a party.
func (m *matchGame) scoreOf(t *trial) match.Score {
	of := func(f sim.Figure) stats.Sample {
		sample := t.sampleOf(f)
		if t.solved() {
			sample.N = min(sample.N, 1)
		}
		return sample
	}
	players, monsters := of(sim.FigureHPLeft), of(sim.FigureMonstersHPLeft)
	score := match.Score{
		Fights: t.tally.Fights, Exact: t.solved(), Failed: m.faults.has(t), Seconds: t.seconds(),
		Wins: float64(t.tally.Outcomes[sim.Win]), Losses: float64(t.tally.Outcomes[sim.Loss]),
		PlayersLeft: players.Mean, MonstersLeft: monsters.Mean, LeadVariance: players.Variance + monsters.Variance,
	}
	if score.Exact {
		score.Wins, score.Losses = of(sim.FigureWin).Mean, of(sim.FigureLoss).Mean
	}
	for _, f := range m.figures {
		score.Figures = append(score.Figures, of(f))
	}
	return score
}

// Bounds is that of a goal of the file, but takes no fight to last more than twice the longest of a
// thousand or more. A search has too few for each party to rule out a rare one of max_rounds.
func (m *matchGame) Bounds(of *match.Trial, goal int, risk float64) Span {
	const manyFights = 1000
	t, f := m.trials[of], m.figures[goal]
	if f == sim.FigureRounds && t.tally.Fights >= manyFights {
		return sampleOf(t.tally.Figures[f]).Bounds(min(t.most(f), float64(2*t.tally.Longest.Rounds)), risk)
	}
	return t.bounds(f, risk)
}

// seconds is the counted work of a trial so far, on one core.
func (t *trial) seconds() float64 {
	work := t.tally.Work
	if t.solved() {
		work += t.solution.Work
	}
	return float64(work) / sim.WorkPerSecond
}
