package match

import (
	"math"

	"github.com/oddsmith/oddsmith/analysis/internal/stats"
)

// A Target is the odds that a party should give.
type Target struct {
	Share     float64 `json:"share"`     // of fights that the players win
	Decided   bool    `json:"decided"`   // count only the fights that one side won
	Tolerance float64 `json:"tolerance"` // how far off the true share may be
}

// total is the number of fights that the target counts or, of an exact score, their chance.
func (t Target) total(s Score) float64 {
	switch {
	case t.Decided:
		return s.Wins + s.Losses
	case s.Exact:
		return 1
	}
	return float64(s.Fights)
}

func (t Target) counted(s Score) bool { return t.total(s) > 0 }

// gap is how far a score's share lies above the target.
// If none of its fights count it is 2 or -2, and only says who has the upper hand.
func (t Target) gap(s Score) float64 {
	if !t.counted(s) {
		return math.Copysign(2, s.lead())
	}
	return s.Wins/t.total(s) - t.Share
}

// standardError is that of the gap.
func (t Target) standardError(s Score) float64 {
	if s.Exact || !t.counted(s) {
		return 0
	}
	return stats.StandardError(int64(s.Wins), int64(t.total(s)))
}

// verdict says whether the true share lies within the tolerance. A pass or a fail is wrong with at most that risk.
func (t Target) verdict(s Score, risk float64) stats.Verdict {
	band := stats.Span{Low: t.Share - t.Tolerance, High: t.Share + t.Tolerance}
	switch {
	case s.Failed || !t.counted(s):
		return stats.Fail
	case s.Exact:
		share := s.Wins / t.total(s)
		return stats.Test(stats.Span{Low: share, High: share}, band)
	}
	return stats.Test(stats.RateBounds(int64(s.Wins), int64(t.total(s)), risk), band)
}

// variance is that of one fight, at the worst end of the tolerance.
func (t Target) variance() float64 {
	p := min(min(t.Share, 1-t.Share)+t.Tolerance, 0.5)
	return p * (1 - p)
}

// fightsFor is the number of fights at which the tolerance is so many standard errors.
func (t Target) fightsFor(errors float64) float64 {
	return t.variance() * (errors / t.Tolerance) * (errors / t.Tolerance)
}

// lead is the players' hp left less the monsters'. It still moves where the win rate is stuck at 0% or 100%.
func (s Score) lead() float64 { return s.PlayersLeft - s.MonstersLeft }

// undecided is the share of sampled fights that neither side won.
func (s Score) undecided() float64 { return 1 - (s.Wins+s.Losses)/float64(max(s.Fights, 1)) }

func (s Score) begun() bool { return s.Exact || s.Fights > 0 }
