package match

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/oddsmith/oddsmith/analysis/internal/stats"
)

// A Target is the odds that a party should give.
type Target struct {
	Share     float64 `json:"share"`     // of fights that the players win
	Decided   bool    `json:"decided"`   // count only the fights that one side won
	Tolerance float64 `json:"tolerance"` // how far off the true share may be
}

// A Goal is a range for the mean of another figure.
type Goal struct {
	stats.Span
	Kind Kind
}

// A Kind says what values a figure has in one fight.
type Kind int

// The kinds.
const (
	Number Kind = iota
	Share       // from 0 to 1
	Rate        // 0 or 1
)

// A goal is a Goal or the Target, as the search reads it. Distances from it are counted
// in half its width, so that those of different figures compare, and 1 is its edge.
type goal struct {
	Goal
	place   int // among all the goals, of which the Target is the first
	figure  int // in Score.Figures, or onWins
	decided bool

	middle, half float64
	variance     float64 // of one fight
	guessed      bool    // it is a mean's, and no fights have shown it yet
}

const onWins = -1

func goalsOf(o Options) (goals goals) {
	add := func(g Goal, figure int) {
		middle := (g.Low + g.High) / 2
		half := max((g.High-g.Low)/2, 1e-4*max(math.Abs(middle), 1)) // a single value can be met, if it is solved
		variance := float64(0.1 * middle * middle)
		if g.Kind == Rate { // at the worst end of the range
			p := min(min(middle, 1-middle)+half, 0.5)
			variance = p * (1 - p)
		}
		goals = append(goals, &goal{
			Goal: g, place: len(goals), figure: figure, decided: figure == onWins && o.Target.Decided,
			middle: middle, half: half, variance: variance, guessed: g.Kind != Rate,
		})
	}
	if t := o.Target; t.Tolerance > 0 {
		add(Goal{stats.Span{Low: t.Share - t.Tolerance, High: t.Share + t.Tolerance}, Rate}, onWins)
	}
	for i, g := range o.Goals {
		add(g, i)
	}
	return goals
}

// sample is the fights of a score that count for the goal. An exact score that has a value counts as one.
func (g *goal) sample(s *Score) stats.Sample {
	if g.figure != onWins {
		if g.figure >= len(s.Figures) {
			return stats.Sample{}
		}
		return s.Figures[g.figure]
	}
	total := float64(s.Fights)
	if g.decided {
		total = s.Wins + s.Losses
	} else if s.Exact {
		total = 1
	}
	if total == 0 {
		return stats.Sample{}
	}
	return stats.Sample{N: max(int64(total), 1), Mean: s.Wins / total}
}

func (g *goal) counted(s *Score) bool { return g.sample(s).N > 0 }

func successes(s stats.Sample) int64 { return int64(math.Round(s.Mean * float64(s.N))) }

// gap is how far a score lies above the middle, and the standard error of that. If none of
// its fights count it is far, and for odds only says who has the upper hand.
func (g *goal) gap(s *Score) (gap, standardError float64) {
	sample := g.sample(s)
	n := float64(sample.N)
	switch {
	case sample.N == 0:
		return math.Copysign(max(2/g.half, 100), s.lead()), 0
	case s.Exact:
	case g.Kind == Rate:
		standardError = stats.StandardError(successes(sample), sample.N)
	default: // a value that these fights have missed is taken to differ by the mean itself
		unseen := max(math.Abs(sample.Mean), g.half)
		standardError = math.Sqrt((max(sample.Variance, 0) + unseen*unseen/n) / n)
	}
	return (sample.Mean - g.middle) / g.half, standardError / g.half
}

// endsAt reports whether the range runs to the figure's own end on the side of a gap, as 0%..5% does below.
func (g *goal) endsAt(gap float64) bool {
	return -1-1e-6 <= gap && gap < 0 && (g.Low == 0 || g.Low < 0 && g.Kind != Number) ||
		0 < gap && gap <= 1+1e-6 && g.High >= 1 && g.Kind != Number
}

// distance is the size of the gap, with so many standard errors added. Towards the figure's own end it shrinks.
func (g *goal) distance(s *Score, errors float64) float64 {
	gap, standardError := g.gap(s)
	size := math.Abs(gap)
	if g.endsAt(gap) {
		size = -size
	}
	return max(size+float64(errors*standardError), 0)
}

// rulesOut reports whether a few fights show that the goal is missed. It can only cost a match, so for a
// mean it makes do with the normal approximation.
func (g *goal) rulesOut(s *Score) bool {
	const errors, fightsToCount = 4, 200
	sample := g.sample(s)
	switch gap, standardError := g.gap(s); {
	case sample.N == 0: // a figure's condition may be rare
		return s.Exact || g.figure == onWins || s.Fights >= fightsToCount
	case s.Exact:
		return stats.Beyond(sample.Mean, g.Span) != 0
	case math.Abs(gap) <= 1:
		return false
	case g.Kind == Rate:
		return stats.Test(rateBounds(successes(sample), sample.N, risk), g.Span) == stats.Fail
	default:
		return math.Abs(gap)-float64(errors*standardError) > 1
	}
}

// verdict says whether a trial meets the goal. A pass is wrong with at most that risk.
func (g *goal) verdict(game Game, t *Trial, risk float64) stats.Verdict {
	sample := g.sample(&t.Score)
	switch {
	case t.Failed, (t.Exact || sample.N == 0 || g.Kind != Rate) && g.rulesOut(&t.Score):
		return stats.Fail
	case t.Exact:
		return stats.Pass
	case sample.N == 0:
		return stats.Undecided
	case g.Kind == Rate:
		return stats.Test(rateBounds(successes(sample), sample.N, risk), g.Span)
	}
	return stats.Test(game.Bounds(t, g.figure, risk), g.Span)
}

// rateBounds is [stats.RateBounds], with a quarter fewer fights for the same width. A binomial tail is at most the
// normal tail beyond the root of twice n times the divergence of the next count (Zubkov and Serov, 2013).
// Both bound the same tail, so the tighter of the two takes no more risk.
func rateBounds(count, n int64, risk float64) stats.Span {
	z := math.Ceil(-distuv.UnitNormal.Quantile(risk)*1000) / 1000
	normal, bounds := math.Exp(-z*z/2), stats.RateBounds(count, n, risk)
	if count > 0 {
		bounds.Low = max(bounds.Low, stats.RateBounds(count-1, n, normal).Low)
	}
	if count < n {
		bounds.High = min(bounds.High, stats.RateBounds(count+1, n, normal).High)
	}
	return bounds
}

// goals are those that a search must meet together.
type goals []*goal

// distance is that of the farthest.
func (gs goals) distance(s *Score, errors float64) (farthest float64) {
	for _, g := range gs {
		farthest = max(farthest, g.distance(s, errors))
	}
	return farthest
}

// fightsFor is the number of fights at which half of each range is so many standard errors.
func (gs goals) fightsFor(errors float64) (fights float64) {
	for _, g := range gs {
		fights = max(fights, g.variance*(errors/g.half)*(errors/g.half))
	}
	return fights
}

// wins is the goal on the players' wins, or nil.
func (gs goals) wins() *goal {
	if gs[0].figure == onWins {
		return gs[0]
	}
	return nil
}

// onlyWins reports whether a party is right once it is of the right strength.
func (gs goals) onlyWins() bool { return len(gs) == 1 && gs.wins() != nil }

// lead is the players' hp left less the monsters'. It still moves where the win rate is stuck at 0% or 100%.
func (s *Score) lead() float64 { return s.PlayersLeft - s.MonstersLeft }

// undecided is the share of fights that neither side won.
func (s *Score) undecided() float64 {
	if s.Exact {
		return 1 - s.Wins - s.Losses
	}
	return 1 - (s.Wins+s.Losses)/float64(max(s.Fights, 1))
}

func (s *Score) begun() bool { return s.Exact || s.Fights > 0 }

// has reports whether a score is as good as n fights.
func (s *Score) has(n int64) bool { return s.Exact || s.Fights >= n }

// paidFor is the number of fights that its Seconds count as. A game may solve a party that it is asked to fight.
func (s *Score) paidFor() int64 {
	if s.Exact && s.Fights == 0 {
		return usualFights
	}
	return s.Fights
}
