package tune

import (
	"cmp"
	"math"
	"slices"

	"github.com/oddsmith/oddsmith/analysis/internal/claims"
	"github.com/oddsmith/oddsmith/analysis/internal/stats"
)

// A Claim is one on a column of the cells' scores.
type Claim struct {
	claims.Claim
	Column int

	Share       bool    // the figure is one, and not a count
	Least, Most float64 // that it can be in one cell

	// Guide is the column that shows the way when the figure is stuck, and Sign that of its effect, or 0 for none.
	Guide int
	Sign  float64
}

// limitsOn is the goal that keeps unbounded rates from extremes.
func limitsOn(rates []Rate) (limits []Claim) {
	for _, r := range rates {
		limit := claims.Claim{Cells: r.Cells, Band: r.Allowed()}
		limits = append(limits, Claim{Claim: limit, Column: Win, Share: true, Most: 1})
	}
	return limits
}

// open is the band without the ends that the figure cannot pass anyway.
func (c Claim) open() stats.Span {
	band := c.Band
	if c.Before == nil && band.Low <= c.Least {
		band.Low = math.Inf(-1)
	}
	if c.Before == nil && c.Share && band.High >= 1 {
		band.High = math.Inf(1)
	}
	return band
}

// test judges the claim by the fights so far, to so many standard errors. A figure with no value fails.
func (c Claim) test(trials []*Trial, errors float64) stats.Verdict {
	return stats.Test(c.Span(func(cell int) stats.Span {
		if trials[cell].Figures == nil {
			return stats.Span{Low: c.Least, High: c.Most}
		}
		e := stats.Stretch(trials[cell].Figures[c.Column], errors)
		return stats.Span{Low: max(e.Low, c.Least), High: min(e.High, max(c.Most, e.Value))}
	}), c.Band)
}

// miss is 0 for figures that meet the claim with a little to spare, and grows as they are farther off.
// The figures are those of each cell in turn, so many columns each.
func (c Claim) miss(figures []float64, columns int) float64 {
	if slices.Max(c.Cells)*columns >= len(figures) {
		return 0 // the cell is fought only to check a setting that meets the goals
	}
	value := func(column int) float64 {
		return c.Value(func(cell int) float64 { return figures[cell*columns+column] })
	}
	scale, aim := 1.0, c.open()
	switch {
	case c.Share:
	case c.Before != nil:
		scale = max(math.Abs(figures[c.Before[0]*columns+c.Column]), math.Abs(value(c.Column)), stats.Negligible)
	case c.Least < 0:
		scale = cmp.Or(max(math.Abs(c.Band.Low), math.Abs(c.Band.High)), 1)
	default:
		scale = max(c.Band.High, 1)
	}
	spare := min((c.Band.High-c.Band.Low)/10, scale/200)
	if c.Before != nil {
		spare = scale / 50 // a step that is only just up takes very many fights to show
	}
	aim = stats.Span{Low: aim.Low + spare, High: aim.High - spare}
	beyond := stats.Beyond(value(c.Column), aim) / scale
	if beyond == 0 {
		return 0
	}
	// pull is from 0 to about 1, and more the more the fights lean the way in which the claim is missed.
	// It counts in full from a few points off, so that the miss still falls smoothly to 0.
	const weight, near = 0.25, 0.1
	pull := max(1+float64(math.Copysign(1, beyond)*c.Sign*value(c.Guide)), 0) / 2
	return math.Abs(beyond) + float64(weight*min(math.Abs(beyond)/near, 1)*pull)
}

// A setting is a stop of each knob, and what is known of it.
type setting struct {
	at     []int
	cost   float64
	trials []*Trial // by cell
	open   []*Trial // those whose fights so far leave something undecided

	// These are nil until it has been fought, and if its rules fail.
	figures []float64 // of the goals' cells, as Claim.miss takes them
	goals   []standing

	refuted bool // fresh fights did not bear it out
}

// A standing is how a setting does on one goal, as far as the search can tell.
type standing struct {
	verdict stats.Verdict // to three standard errors
	hopeful bool          // it does not fail by more than one
	miss    float64
}

// fewestFights is that of any of the trials, and very many if all are solved.
func fewestFights(trials []*Trial) int64 {
	fights := int64(math.MaxInt64)
	for _, t := range trials {
		if !t.Exact {
			fights = min(fights, t.Fights)
		}
	}
	return fights
}

func (s *setting) failed() bool {
	return slices.ContainsFunc(s.trials, func(t *Trial) bool { return t.Failed })
}

func (s *setting) verdict(goals []int) stats.Verdict {
	if s.figures == nil {
		return stats.Fail
	}
	verdict := stats.Pass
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

// miss is that of a goal's claims together.
func (t *tuner) miss(goal int, figures []float64) (miss float64) {
	for _, c := range t.Goals[goal] {
		miss += c.miss(figures, len(figures)/t.Cells)
	}
	return miss
}

// read judges a setting by its fights so far.
func (t *tuner) read(s *setting) {
	s.figures, s.goals, s.open = nil, nil, nil
	if s.failed() || slices.ContainsFunc(s.trials[:t.Cells], func(t *Trial) bool { return t.Figures == nil }) {
		s.open = s.trials[:t.Cells]
		return
	}
	for _, trial := range s.trials[:t.Cells] {
		for _, e := range trial.Figures {
			if math.IsNaN(e.Value) {
				e.Value = 0 // for the model; the miss is counted below
			}
			s.figures = append(s.figures, e.Value)
		}
	}
	isOpen := make([]bool, len(s.trials))
	for goal := range t.Goals {
		g := standing{stats.Pass, true, t.miss(goal, s.figures)}
		for _, c := range t.Goals[goal] {
			own := c.test(s.trials, 3)
			// The limits on an unbounded rate are only a preference, and not worth many fights.
			if goal == len(t.wanted) && s.trials[c.Cells[0]].Fights >= min(t.most, 1500) {
				own = c.test(s.trials, 0)
			}
			g.verdict, g.hopeful = stats.Both(g.verdict, own), g.hopeful && c.test(s.trials, 1) != stats.Fail
			if first := s.trials[c.Cells[0]].Figures; first != nil && math.IsNaN(first[c.Column].Value) {
				g.miss++
			}
			for _, cell := range c.All() {
				if own == stats.Undecided && !isOpen[cell] {
					s.open, isOpen[cell] = append(s.open, s.trials[cell]), true
				}
			}
		}
		s.goals = append(s.goals, g)
	}
}
