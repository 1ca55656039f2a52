package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/report/internal/doc"
	"github.com/oddsmith/oddsmith/sim/option"
)

func points(share float64) string {
	if size := doc.Number(100 * share).String(); size != "1" {
		return size + " points"
	}
	return "1 point"
}

func reachedWord(reached, partial bool) string {
	switch {
	case reached:
		return "Reached"
	case partial:
		return "Not reached yet"
	}
	return "Not reached"
}

const borderline = "The fights allowed can neither confirm nor rule out the nearest that the search found. " +
	"Widen the tolerance, or give more fights."

func addMatchVerdict(d *doc.Document, r *analysis.MatchResult) {
	t := r.Target
	target := fmt.Sprintf("a win rate of %s, within %s", doc.Percent(t.Share), points(t.Tolerance))
	if t.Decided {
		odds := doc.Odds(analysis.Estimate{Value: t.Share, Low: t.Share, High: t.Share})
		target = fmt.Sprintf("odds of %s (%s of decided fights, within %s)", odds, doc.Percent(t.Share),
			points(t.Tolerance))
	}
	head, gives, give := reachedWord(r.Reached, r.Partial)+": ", "gives the players", "give the players"
	if !onlyWins(r) {
		target, gives, give = goalsText(r, r.Goals...), "has", "have"
	}
	switch {
	case r.Reached && len(r.Matches) == 1:
		d.Say("%sthis party %s %s.", head, gives, target)
	case r.Reached:
		d.Say("%s%s %s %s.", head, parties(len(r.Matches)), give, target)
	case r.Partial:
		d.Say("%s%s. These were nearest when the search was stopped.", head, target)
	case r.Why == analysis.NoneDecided:
		d.Say("%s%s. Neither side won any fight, so there are no odds.", head, target)
	case r.Why == analysis.Borderline && !onlyWins(r):
		d.Advise(head+target+". "+strings.Replace(borderline, "the tolerance", "the ranges", 1),
			option.Goal, option.Fights)
	case r.Why == analysis.Borderline:
		d.Advise(head+target+". "+borderline, option.Tolerance, option.Fights)
	default:
		advice, options := remedies(r)
		d.Advise(head+target+". "+shortfall(r)+" "+advice, options...)
	}
}

// shortfall says what was tried, and how it fell. It claims nothing of a party that was not fought.
func shortfall(r *analysis.MatchResult) string {
	limits := ""
	if r.Size != nil {
		ends := slices.Compact([]string{doc.Number(r.Size.Low).String(), doc.Number(r.Size.High).String()})
		limits = "a size of " + strings.Join(ends, " to ")
	}
	if len(r.Adjusted) > 0 {
		limits = joined(", and ", limits, doc.And(r.Adjusted)+" free to move")
	}
	limits = cmp.Or(limits, "no stat that can move in these monsters alone")
	tried := fmt.Sprintf("With %s, the search tried %s", limits, parties(r.Tried))
	if r.Complete {
		tried = fmt.Sprintf("With %s, the search tried every party", limits)
	}
	if !onlyWins(r) {
		return tried + ". " + missedGoalsText(r)
	}
	return tried + map[analysis.Shortfall]string{
		analysis.TooWeak:   ", and found none strong enough.",
		analysis.TooStrong: ", and found none weak enough.",
		analysis.StepsOver: ". Some are too weak and the rest too strong: these are the nearest on each side.",
	}[r.Why]
}

// missedGoalsText says which goals no party met alone, and which none met together.
func missedGoalsText(r *analysis.MatchResult) string {
	if len(r.Goals) == 1 {
		return "None meets it."
	}
	var sentences []string
	for _, g := range r.Goals {
		if slices.Contains(r.Unmet, g.Figure) {
			sentences = append(sentences, fmt.Sprintf("It found none with %s, even alone.", goalsText(r, g)))
		}
	}
	if len(r.Conflict) > 0 {
		var names []string
		for _, f := range r.Conflict {
			names = append(names, string(f))
		}
		together := cmp.Or(only(len(names) == 2, "both"), "all of them")
		sentences = append(sentences,
			"The goals on "+doc.And(names)+" conflict: it found a party for each, but none for "+together+".")
	}
	return joined(" ", append(sentences, "These are the nearest for each goal.")...)
}

// remedies are the ways to widen the search in the direction in which it fell short.
func remedies(r *analysis.MatchResult) (advice string, options []option.Name) {
	stats := "moving their stats"
	if len(r.Adjusted) > 0 {
		stats = "moving other stats"
	}
	options = []option.Name{option.From, option.Adjust}
	switch {
	case !onlyWins(r):
		return "Try a wider range, other monsters, or " + stats + ".", append([]option.Name{option.Goal}, options...)
	case r.Size != nil && r.Why == analysis.TooWeak:
		return "Try other monsters, " + stats + ", or larger parties.", append(options, option.Size)
	case r.Size != nil && r.Why == analysis.TooStrong && r.Size.Low > 1:
		return "Try other monsters, " + stats + ", or smaller parties.", append(options, option.Size)
	}
	return "Try other monsters, or " + stats + ".", options
}
