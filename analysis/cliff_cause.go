package analysis

import (
	"context"

	"github.com/oddsmith/oddsmith/sim"
)

// A CliffCause is a change in the hits that one unit usually needs to fell another: see [HitsToFell].
// A unit is named with the traits that tell it from others of its kind.
type CliffCause struct {
	Attacker string `json:"attacker"`
	Action   string `json:"action"`
	Target   string `json:"target"`
	From     int    `json:"from"` // 0 if no number of hits would do
	To       int    `json:"to"`
}

const mostExplainedCliffs = 30

// nameCauses finds the causes of the highest cliffs. trials are the sweep's points.
func nameCauses(ctx context.Context, cliffs []Cliff, trials []*trial, o Options) error {
	cliffs = cliffs[:min(len(cliffs), mostExplainedCliffs)]
	return inParallel(o.cores(), len(cliffs), func(i int) error {
		var sides [2][]felling
		for side, point := range []int{cliffs[i].Before, cliffs[i].After} {
			var err error
			// Probing tries pairs that no fight brings together, and a rule that fails there only costs the cause.
			if sides[side], err = hitsToFell(ctx, trials[point].scenario); err != nil {
				return ctx.Err()
			}
		}
		cliffs[i].Causes = causesOf(sides[0], sides[1], cliffs[i].Win.Value > 0)
		return nil
	})
}

// causesOf returns the changes that push the way that the win rate went. The likeliest is
// between builds that often meet, and in a close race, where one hit more or less decides.
func causesOf(before, after []felling, winsRise bool) []CliffCause {
	type blow struct {
		attacker, action, target string
		side                     sim.Side
	}
	earlier := map[blow]felling{}
	answers := map[blow]int{} // the fewest usual hits by any action that is used
	for _, f := range before {
		earlier[blow{f.attacker, f.action, f.target, f.side}] = f
		if pair := (blow{f.attacker, "", f.target, f.side}); f.share > 0 && f.hits.Usual > 0 && (answers[pair] == 0 || f.hits.Usual < answers[pair]) {
			answers[pair] = f.hits.Usual
		}
	}
	var causes []CliffCause
	weights := map[CliffCause]float64{}
	for _, f := range after {
		was, known := earlier[blow{f.attacker, f.action, f.target, f.side}]
		from, to, share := was.hits.Usual, f.hits.Usual, max(was.share, f.share)
		quicker := to != 0 && (from == 0 || to < from)
		if !known || from == to || share == 0 || quicker != (winsRise == (f.side == sim.Players)) {
			continue
		}
		own, answer := float64(from+to)/2, float64(answers[blow{f.target, "", f.attacker, 1 - f.side}])
		closeness := (1 + min(own, answer)) / (1 + max(own, answer))
		cause := CliffCause{f.attacker, f.action, f.target, from, to}
		causes, weights[cause] = append(causes, cause), ranked(f.chance*share*closeness*closeness*closeness*closeness)
	}
	sortBy(causes, func(c CliffCause) float64 { return -weights[c] })
	return causes
}
