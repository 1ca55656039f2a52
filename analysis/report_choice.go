package analysis

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/oddsmith/oddsmith/analysis/internal/lists"
	"github.com/oddsmith/oddsmith/analysis/internal/rating"
	"github.com/oddsmith/oddsmith/analysis/internal/stats"
	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/edit"
	"github.com/oddsmith/oddsmith/sim/inspect"
)

// worthBuilding picks the players whose builds a report ranks: those that combine options. One that has a single
// option is covered by its split.
func (g reportBuilder) worthBuilding(ctx context.Context) (units []string) {
	for _, unit := range unitsIn(g.outline.Players) {
		request := inspect.BuildsRequest{Unit: "players." + unit}
		legal, err := inspect.LegalBuildsOf(ctx, []sim.Scenario{g.scenario}, request)
		// The study says what is wrong, if anything.
		if err != nil || legal.Count > 1 && slices.ContainsFunc(legal.Draw(ctx, rand.New(rand.NewPCG(0, 0)), 20),
			func(build []int) bool { return len(build) > 1 }) {
			units = append(units, unit)
		}
	}
	return units
}

// ratingNames are what games call the stat that says how dangerous a monster is, the likeliest first.
var ratingNames = []string{"rating", "challenge rating", "cr", "challenge", "threat", "points", "price", "cost", "tier"}

// worthRanking returns the stat that rates the game's monsters, or "" if it has none that tells them apart.
func (g reportBuilder) worthRanking() string {
	monsters, _, err := unitSet(g.scenario, []string{everyUnit}, true)
	if err != nil || len(monsters) < rating.Fewest {
		return ""
	}
	for _, name := range ratingNames {
		for _, stat := range g.outline.Stats {
			if _, other := inspect.FindName("stat", name, []string{stat.Name}); other != nil {
				continue
			}
			ratings, err := ratingsOf(g.scenario, stat.Name, monsters)
			if err == nil && slices.Min(ratings) < slices.Max(ratings) {
				return stat.Name
			}
		}
	}
	return ""
}

const (
	reportSweeps = 5
	sweptStats   = 2  // of them
	sweptSteps   = 10 // on each side of a value, at most
)

// worthSweeping picks what a report sweeps: the weightiest stats of all the players,
// then the params, then what tune may change. Each must be a plain number in the rules.
func (g reportBuilder) worthSweeping() []Axis {
	var axes []Axis
	var taken []string
	add := func(path string, most int, low, high float64) {
		place, err := placeIn(g.scenario, g.outline.Encounter, path)
		if err != nil || len(axes) >= most || slices.Contains(taken, place.Path) {
			return
		}
		if values := valuesAround(place, low, high); len(values) > 2 {
			axes, taken = append(axes, Axis{g.shortPath(path, place), values}), append(taken, place.Path)
		}
	}
	type unitStat struct {
		unit string
		StatWeight
	}
	var weights []unitStat
	for _, r := range g.Weights {
		for _, weight := range r.Stats {
			weights = append(weights, unitStat{r.Unit, weight})
		}
	}
	lists.SortBy(weights, func(w unitStat) float64 { return -w.swing() })
	for _, weight := range weights {
		stat := g.outline.Stats[slices.IndexFunc(g.outline.Stats,
			func(s sim.Stat) bool { return s.Name == weight.Stat })]
		// A sweep changes the unit's definition, so it would help the monsters that are like it too.
		_, notMonster := inspect.SubjectOf(g.scenario, "monsters."+weight.unit)
		if weight.swing() > 0 && notMonster != nil {
			add("units."+weight.unit+"."+stat.Name, sweptStats, stat.Min, stat.Max)
		}
	}
	for _, param := range g.outline.Params {
		add("params."+param.Name, reportSweeps, math.Inf(-1), math.Inf(1))
	}
	for _, knob := range g.outline.Knobs {
		add(knob.Path, reportSweeps, knob.Low, knob.High)
	}
	return axes
}

// shortPath drops "units." or "params." where the rest names the same place.
func (g reportBuilder) shortPath(path string, place inspect.Place) string {
	short := strings.TrimPrefix(strings.TrimPrefix(path, "units."), "params.")
	if other, err := inspect.Locate(g.scenario, short); err == nil && other.Path == place.Path {
		return short
	}
	return path
}

// valuesAround gives round values from about half of a place's value to one and a half
// times it, and at least four steps each way. They stay above zero, where rules often break.
func valuesAround(place inspect.Place, low, high float64) []string {
	now, ok := edit.Formula(place.Value).Number()
	if !ok || now.Value <= 0 {
		return nil
	}
	unit := 1.0 // in which the value is written
	if now.Percent {
		unit = 0.01
	}
	thousandths := roundDown(int64(math.Round(min(now.Value/unit, 1e12) * 1000 / sweptSteps)))
	if !strings.Contains(now.String(), ".") {
		thousandths = max(thousandths, 1000)
	}
	step := float64(thousandths) / 1000 * unit
	reach := min(max(int(now.Value/2/step+stats.Negligible), 4), sweptSteps)
	var values []string
	for i := -reach; i <= reach; i++ {
		if x := now.Value + float64(float64(i)*step); x > stats.Negligible && x >= low-stats.Negligible &&
			x <= high+stats.Negligible {
			values = append(values, edit.Number{Value: x, Percent: now.Percent}.String())
		}
	}
	return values
}
