// Package classic is ANALYZE and MATCH as the manual of SCombat (1991) describes them: odds from the attack ratios
// of pairs of units, with no fight. The steps are the manual's. It gives no arithmetic, so that is ours.
package classic

import (
	"math"
	"slices"

	"github.com/oddsmith/oddsmith/analysis/internal/lists"
	"github.com/oddsmith/oddsmith/analysis/internal/stats"
)

const (
	anomalous = 10  // a ratio beyond this, either way, is an anomaly
	evenBelow = 1.1 // odds under this to 1 are even
)

// An Edge is signed odds: 3 is 3 to 1 for the players, and -3 is 3 to 1 for the
// monsters. It is infinite if a side cannot be hurt, and NaN if that is true of a unit on each side.
type Edge float64

// Even reports whether the odds are under 1.1 to 1.
func (e Edge) Even() bool { return math.Abs(float64(e)) < evenBelow-stats.Negligible }

// Odds is the players' odds to 1, which are below 1 if the monsters have the edge.
func (e Edge) Odds() float64 {
	if e < 0 {
		return float64(-1 / e)
	}
	return float64(e)
}

// Share is the players' share of the decided fights, if the odds were true ones.
func (e Edge) Share() float64 { return 1 / (1 + 1/e.Odds()) }

// Odds are the quick figure of SCombat's ANALYZE: the sides are ranked, paired
// strong with strong, and the pairings' attack ratios averaged. They know nothing of
// positions, healing or who helps whom, so they are no chance of winning.
type Odds struct {
	Conservative Edge `json:"conservative"` // without the anomalies
	Raw          Edge `json:"raw"`
	Sampled      bool `json:"sampled"` // some attack ratio rests on samples

	// Pairings has one for each unit of the larger side, strongest first.
	Pairings []Pairing `json:"-"`
}

// A Pairing is a player and a monster, by their indexes among a fight's units.
type Pairing struct {
	Player, Monster int
	Ratio           float64 // the player's attack ratio
	Extra           bool    // one of the two was left over, and joins its side's first pairing
}

// Anomaly reports whether the ratio is beyond 10 to 1, either way.
func (p Pairing) Anomaly() bool {
	return p.Ratio > anomalous+stats.Negligible || p.Ratio*anomalous < 1-stats.Negligible
}

// Average stands for a made-up unit with average stats, in place of a player or a monster.
const Average = -1

// Analyze ranks each side against the average opponent, pairs strong with strong, and has each unit that is left
// over join the first pairing. ratio gives a player's attack ratio against a monster. Neither side may be empty.
func Analyze(players, monsters []int, ratio func(player, monster int) float64) Odds {
	players = ranked(players, func(player int) float64 { return ratio(player, Average) })
	monsters = ranked(monsters, func(monster int) float64 { return 1 / ratio(Average, monster) })
	var o Odds
	for i := range max(len(players), len(monsters)) {
		p := Pairing{Player: players[0], Monster: monsters[0], Extra: i >= min(len(players), len(monsters))}
		if i < len(players) {
			p.Player = players[i]
		}
		if i < len(monsters) {
			p.Monster = monsters[i]
		}
		p.Ratio = ratio(p.Player, p.Monster)
		o.Pairings = append(o.Pairings, p)
	}
	o.Conservative = conservativeEdge(o.Pairings)
	o.Raw = edgeOf(o.Pairings, func(p Pairing) (float64, bool) { return p.Ratio, true })
	return o
}

// ranked returns units from the strongest down. Equals stay in listed order.
func ranked(units []int, strength func(unit int) float64) []int {
	units = slices.Clone(units)
	if len(units) > 1 {
		lists.SortBy(units, func(unit int) float64 { return -strength(unit) })
	}
	return units
}

// conservativeEdge leaves out the anomalies or, if there is nothing else, holds them to the limit.
func conservativeEdge(pairings []Pairing) Edge {
	all := !slices.ContainsFunc(pairings, func(p Pairing) bool { return !p.Anomaly() })
	return edgeOf(pairings, func(p Pairing) (float64, bool) {
		return min(max(p.Ratio, 1.0/anomalous), anomalous), all || !p.Anomaly()
	})
}

// edgeOf averages the pairings that counted keeps, with the ratios that it gives them. A ratio r has
// the edge r - 1 if it is at least 1, and else 1 - 1/r. The mean edge E gives odds of 1 + |E| to 1.
func edgeOf(pairings []Pairing, counted func(Pairing) (ratio float64, kept bool)) Edge {
	edge := func(ratio float64) float64 {
		if ratio >= 1 {
			return ratio - 1
		}
		return 1 - 1/ratio
	}
	last := pairings[len(pairings)-1]
	moreMonsters := last.Extra && last.Player == pairings[0].Player
	var total, count, first float64 // first sums the ratios of the larger side in the first pairing
	joined := false
	for i, p := range pairings {
		switch ratio, kept := counted(p); {
		case !kept:
		case i > 0 && !p.Extra:
			total, count = total+edge(ratio), count+1
		case moreMonsters:
			first, joined = first+1/ratio, true
		default:
			first, joined = first+ratio, true
		}
	}
	if joined && moreMonsters {
		total, count = total-edge(first), count+1
	} else if joined {
		total, count = total+edge(first), count+1
	}
	mean := total / count
	if mean < -stats.Negligible {
		return Edge(mean - 1)
	}
	return Edge(1 + max(mean, 0))
}
