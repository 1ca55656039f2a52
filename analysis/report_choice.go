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

// worthStudying picks the encounters in which a change can show: the contested ones, first those that are close,
// in the file's order. If none is contested, it is the least one-sided.
func worthStudying(runs []*RunResult) (names []string) {
	const closeLead = 0.35 // from an even share of the decided fights
	runs = slices.Clone(runs)
	lead := func(r *RunResult) float64 {
		share, decided := r.Decided()
		if !decided {
			return math.Inf(1)
		}
		return math.Abs(share.Value - 0.5)
	}
	// Among walkovers, the closest is that whose winners have least hp left.
	lists.SortBy(runs, func(r *RunResult) float64 {
		if lead(r) <= closeLead {
			return 0
		}
		return lead(r) + math.Abs(r.Players.HPLeft.Value-r.Monsters.HPLeft.Value)/1e6
	})
	for i, r := range runs[:min(len(runs), reportStudied)] {
		if i == 0 || lead(r) <= 0.5-lopsided {
			names = append(names, r.Encounter)
		}
	}
	return names
}

func winGoals(s sim.Scenario, outline *sim.Outline) map[string][]Span {
	bounds := map[string][]Span{}
	for _, goal := range goalsAbout(s, outline) {
		for _, b := range goal.Bounds {
			if len(goal.By)+len(goal.Over) > 0 || b.Figure != sim.FigureWin || b.Trend != 0 {
				continue
			}
			for _, encounter := range goal.Encounters {
				bounds[encounter] = append(bounds[encounter], Span{Low: b.Low, High: b.High})
			}
		}
	}
	return bounds
}

// worthSplitting lists each unit that has a choice in a group.
func (g reportBuilder) worthSplitting() ([]Split, error) {
	places, err := inspect.Places(g.scenario)
	if err != nil {
		return nil, err
	}
	// Where only a trait chooses, as a humanoid does its weapon, giving it to all would be another game.
	own := func(unit, group string) bool {
		chosenIn := func(prefix string) bool {
			return slices.ContainsFunc(places, func(p inspect.Place) bool {
				return strings.HasPrefix(p.Path, prefix) && strings.HasSuffix(p.Path, "."+group)
			})
		}
		return !chosenIn("traits.") || chosenIn("units."+unit+".")
	}
	var splits []Split
	for side, members := range [][]sim.Member{g.outline.Players, slices.Concat(g.outline.Waves...)} {
		for _, member := range members {
			for _, group := range member.Groups {
				for _, unit := range member.Units {
					split := Split{Encounter: g.outline.Encounter, Unit: unit, Side: sim.Side(side), Group: group}
					split.Axis.Path = unit + "." + group
					if split.Side == sim.Monsters && slices.Contains(unitsIn(g.outline.Players), unit) {
						split.Axis.Path = "monsters." + split.Axis.Path
					}
					same := func(other Split) bool { return other.Axis.Path == split.Axis.Path }
					if own(unit, group) && !slices.ContainsFunc(splits, same) {
						splits = append(splits, split)
					}
				}
			}
		}
	}
	return splits, nil
}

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
			if !sameName(name, stat.Name) {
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
func (g reportBuilder) worthSweeping() (paths []string, values map[string][]string) {
	values = map[string][]string{}
	var taken []string
	add := func(path string, most int, low, high float64) {
		place, err := placeIn(g.scenario, g.outline.Encounter, path)
		if err != nil || len(paths) >= most || slices.Contains(taken, place.Path) {
			return
		}
		if around := valuesAround(place, low, high); len(around) > 2 {
			path = g.shortPath(path, place)
			paths, values[path], taken = append(paths, path), around, append(taken, place.Path)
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
	return paths, values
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
