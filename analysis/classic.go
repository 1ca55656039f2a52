package analysis

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/oddsmith/oddsmith/analysis/internal/stats"
	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/inspect"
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

// A Classic is the quick figure of SCombat's ANALYZE: the sides are ranked, paired
// strong with strong, and the pairings' attack ratios averaged. It knows nothing of
// positions, healing or who helps whom, so it is no chance of winning.
type Classic struct {
	Conservative Edge `json:"conservative"` // without the anomalies
	Raw          Edge `json:"raw"`
	Sampled      bool `json:"sampled"` // some attack ratio rests on samples

	// Pairings has one for each unit of the larger side, strongest first.
	Pairings []Pairing `json:"-"`
}

// A Pairing is a player and a monster, by their indexes in [sim.Fight.Units].
type Pairing struct {
	Player, Monster int
	Ratio           float64 // the player's attack ratio
	Extra           bool    // one of the two was left over, and joins its side's first pairing
}

// Anomaly reports whether the ratio is beyond 10 to 1, either way.
func (p Pairing) Anomaly() bool {
	return p.Ratio > anomalous+stats.Negligible || p.Ratio*anomalous < 1-stats.Negligible
}

// Tide is the classic figure for the units of a fight that still stand: the tide of
// battle. It reports false if a side has none. It does not change the fight.
func Tide(ctx context.Context, f *sim.Fight) (Classic, bool, error) {
	units := f.Units()
	players, monsters := standing(units, sim.Players), standing(units, sim.Monsters)
	if len(players) == 0 || len(monsters) == 0 {
		return Classic{}, false, nil
	}
	var c Classic
	var failure error
	ratio := func(player, monster inspect.Specimen) float64 {
		if failure != nil {
			return 1
		}
		var m Matchup
		m, failure = matchupOf(ctx, player, monster, quickProbe, false)
		c.Sampled = c.Sampled || m.Sampled
		return m.Ratio.Value
	}
	// Rules may fail on a stat that no real unit has, as in 1..3.5 or a table's key. Then the
	// average is rounded, and failing that a real opponent stands in.
	yardsticks := func(side sim.Side, first int) [3]inspect.Specimen {
		mean, _ := inspect.Average(f, side, false)
		rounded, _ := inspect.Average(f, side, true)
		return [3]inspect.Specimen{mean, rounded, inspect.SpecimenOf(f, first)}
	}
	averagePlayers, averageMonsters := yardsticks(sim.Players, players[0]), yardsticks(sim.Monsters, monsters[0])
	for k := range averagePlayers {
		failure = nil
		slices.Sort(players)
		slices.Sort(monsters)
		rank(players, func(i int) float64 { return ratio(inspect.SpecimenOf(f, i), averageMonsters[k]) })
		rank(monsters, func(i int) float64 { return 1 / ratio(averagePlayers[k], inspect.SpecimenOf(f, i)) })
		if failure == nil {
			break
		}
	}
	for i := range max(len(players), len(monsters)) {
		p := Pairing{Player: players[0], Monster: monsters[0], Extra: i >= min(len(players), len(monsters))}
		if i < len(players) {
			p.Player = players[i]
		}
		if i < len(monsters) {
			p.Monster = monsters[i]
		}
		p.Ratio = ratio(inspect.SpecimenOf(f, p.Player), inspect.SpecimenOf(f, p.Monster))
		c.Pairings = append(c.Pairings, p)
	}
	c.Conservative, c.Raw = conservativeEdge(c.Pairings), edgeOf(c.Pairings, func(p Pairing) (float64, bool) { return p.Ratio, true })
	return c, failure == nil, failure
}

// rank sorts units from the strongest down. Equals stay in listed order.
func rank(units []int, strength func(unit int) float64) {
	if len(units) < 2 {
		return
	}
	strengths := map[int]float64{}
	for _, i := range units {
		strengths[i] = strength(i)
	}
	slices.SortStableFunc(units, func(a, b int) int { return cmp.Compare(strengths[b], strengths[a]) })
}

func conservativeEdge(pairings []Pairing) Edge {
	all := !slices.ContainsFunc(pairings, func(p Pairing) bool { return !p.Anomaly() })
	return edgeOf(pairings, func(p Pairing) (float64, bool) {
		return min(max(p.Ratio, 1.0/anomalous), anomalous), all || !p.Anomaly()
	})
}

// edgeOf averages the pairings that counted keeps, with the ratios that it gives them.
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

// A RoundTide is the tide of battle after a round, or with Round 0 before the first.
type RoundTide struct {
	Round int `json:"round"`
	Classic
}

// noteTide takes the tide of a board fight, if the step that gave these events began it or ended a round.
func (r *ReplayResult) noteTide(ctx context.Context, f *sim.Fight, events []sim.Event) {
	ended := slices.IndexFunc(events, func(e sim.Event) bool { return e.Kind == sim.RoundEnded })
	if r.Board == nil || ended < 0 && (f.Round() > 0 || len(r.Tides) > 0) {
		return
	}
	round := 0
	if ended >= 0 {
		round = int(events[ended].Value)
	}
	// The tide tries pairs that the fight may never bring together, so a rule that fails there only costs the figure.
	if tide, contested, _ := Tide(ctx, f); contested {
		tide.Pairings = nil
		r.Tides = append(r.Tides, RoundTide{round, tide})
	}
}
