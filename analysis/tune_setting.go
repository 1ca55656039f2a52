package analysis

import (
	"slices"

	"github.com/oddsmith/oddsmith/analysis/internal/stats"
	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/inspect"
)

// A setting is a stop of each dial, and what is known of it.
type setting struct {
	at     []int
	cost   float64
	trials []*trial // by cell
	open   []*trial // those whose fights so far leave something undecided

	// These are nil until it has been fought, and if its rules fail.
	figures []float64 // as the gauge reads them
	goals   []showing

	refuted bool // fresh fights did not bear it out
}

// A showing is how a setting does on one goal, as far as the search can tell.
type showing struct {
	verdict Verdict // to three standard errors
	hopeful bool    // it does not fail by more than one
	miss    float64
}

func (t *tuner) newSetting(at []int) *setting {
	trials := t.plan.trials(t.changes(at))
	return &setting{at: at, cost: t.costOf(at), trials: trials, open: trials}
}

// fewestFights is that of any of the trials, and very many if all are solved.
func fewestFights(trials []*trial) int64 {
	fights := int64(mostFights)
	for _, t := range unsolved(trials) {
		fights = min(fights, t.tally.Fights)
	}
	return fights
}

// noise is the variance of the setting's figures, where that of a dial's whole effect is 1.
func (s *setting) noise() float64 { return 2e-4 + 2/float64(fewestFights(s.trials)) }

func (s *setting) verdict(goals []int) Verdict {
	if s.figures == nil {
		return Fail
	}
	verdict := Pass
	for _, goal := range goals {
		verdict = stats.Both(verdict, s.goals[goal].verdict)
	}
	return verdict
}

func (s *setting) hopeful(goals []int) bool {
	return !slices.ContainsFunc(goals, func(goal int) bool { return !s.goals[goal].hopeful })
}

func (s *setting) miss(goals []int) (miss float64) {
	for _, goal := range goals {
		miss += s.goals[goal].miss
	}
	return miss
}

// read judges a setting by its fights so far.
func (t *tuner) read(s *setting) {
	s.figures, s.goals, s.open = nil, nil, nil
	if slices.ContainsFunc(s.trials, t.faults.has) {
		return
	}
	results := make([]Result, len(s.trials))
	for i, trial := range s.trials {
		results[i] = trial.result()
	}
	within := func(sigmas float64) func(int, sim.Figure) Span {
		return func(cell int, f sim.Figure) Span {
			return t.plan.cells[cell].likely(results[cell].Of(f), f, sigmas)
		}
	}
	s.figures = t.gauge.read(results)
	for goal, claims := range t.gauge.claims {
		g := showing{Pass, true, t.gauge.miss(goal, s.figures)}
		for _, c := range claims {
			own := stats.Test(c.span(within(3)), c.band)
			g.verdict, g.hopeful = stats.Both(g.verdict, own), g.hopeful && !(stats.Test(c.span(within(1)), c.band) == Fail)
			if own == Undecided {
				for _, cell := range c.cells {
					s.open = append(s.open, s.trials[cell])
				}
			}
		}
		s.goals = append(s.goals, g)
	}
	s.open = unique(s.open)
}

// likely stretches an estimate's interval to so many standard errors, within what its figure can be.
func (cell goalCell) likely(e Estimate, f sim.Figure, sigmas float64) Span {
	stretch := sigmas / stats.Z95
	span := Span{Low: max(e.Value-float64(stretch*(e.Value-e.Low)), 0), High: e.Value + float64(stretch*(e.High-e.Value))}
	if inspect.Figure(f).Kind == inspect.Condition || f == sim.FigureHPLeft && e.High <= 1 {
		span.High = min(span.High, 1)
	} else if players, fixed := headCount(cell.outline.Players); fixed && f == sim.FigureSurvivors {
		span.High = min(span.High, max(float64(players), e.Value))
	}
	return span
}
