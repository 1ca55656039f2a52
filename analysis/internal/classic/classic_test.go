package classic

import (
	"math"
	"slices"
	"testing"
)

// mights is a game in which an attack ratio is one unit's might over another's. A step adds 1 to a monster's.
type mights struct {
	players, monsters []float64
	travel            int
}

func (g mights) ratio(p Party) func(player, monster int) float64 {
	all := slices.Concat(g.players, g.monsters)
	for i, steps := range p.Steps {
		all[len(g.players)+i] += float64(steps)
	}
	of := func(unit int) float64 {
		if unit == Average {
			return 10
		}
		return all[unit]
	}
	return func(player, monster int) float64 { return of(player) / of(monster) }
}

func (g mights) Odds(p Party) (Odds, error) {
	units := make([]int, len(g.players)+p.Monsters)
	for i := range units {
		units[i] = i
	}
	return Analyze(units[:len(g.players)], units[len(g.players):], g.ratio(p)), nil
}

func (g mights) Ratios(p Party, pairings []Pairing) (ratios []float64, _ error) {
	for _, pairing := range pairings {
		ratios = append(ratios, g.ratio(p)(pairing.Player, pairing.Monster))
	}
	return ratios, nil
}

func (g mights) Sliders(monsters int) (sliders []Slider) {
	for i, might := range g.monsters[:monsters] {
		sliders = append(sliders, Slider{Monster: i, Down: min(g.travel, int(might)-1), Up: g.travel})
	}
	return sliders
}

func TestOddsOnPaper(t *testing.T) {
	type side = []float64
	for _, c := range []struct {
		name              string
		players, monsters side
		conservative, raw Edge
	}{
		{"equals", side{5, 5}, side{5, 5}, 1, 1},
		{"three monsters on one", side{5}, side{5, 5, 5}, -3, -3},
		{"three players on one", side{5, 5, 5}, side{5}, 3, 3},
		{"strong meets strong: edges 1 and -1", side{10, 80}, side{40, 20}, 1, 1},
		{"edges 3 and 0", side{10, 80}, side{10, 20}, 2.5, 2.5},
		{"the one left over joins the first: 1 + 1/4, and 0", side{40, 20}, side{10, 40, 20}, -1.125, -1.125},
		{"an anomaly of 20 to 1", side{400, 20}, side{20, 10}, 2, 11},
		{"nothing but anomalies", side{1}, side{50}, -10, -50},
		{"cannot be hurt", side{1}, side{0}, 10, Edge(math.Inf(1))},
	} {
		got, _ := mights{players: c.players, monsters: c.monsters}.Odds(Party{Monsters: len(c.monsters)})
		if got.Conservative != c.conservative || got.Raw != c.raw {
			t.Errorf("%s: %v and %v, want %v and %v", c.name, got.Conservative, got.Raw, c.conservative, c.raw)
		}
	}
}

func TestMatchesOnPaper(t *testing.T) {
	tens := func(n int) []float64 { return slices.Repeat([]float64{10}, n) }
	for _, c := range []struct {
		players, monsters, travel int
		value                     float64
		reached                   bool
		want                      Party
	}{
		{4, 1, 99, 1, true, Party{4, nil}},
		{2, 1, 99, 3, true, Party{2, []int{20, 20}}}, // never beyond equality
		{1, 5, 99, 3, true, Party{3, nil}},
		{1, 2, 99, 6, true, Party{2, []int{20, 20}}},
		{1, 1, 10, 5, false, Party{1, []int{10}}},
	} {
		got, err := Find(mights{tens(c.players), tens(5), c.travel}, c.players, c.monsters, c.value)
		if err != nil || got.Reached != c.reached || got.Monsters != c.want.Monsters ||
			!slices.Equal(got.Steps, c.want.Steps) {
			t.Errorf("%+v: %+v, %v", c, got, err)
		}
	}
}

func TestAMatchIronsOutAnomalies(t *testing.T) {
	got, err := Find(mights{[]float64{400, 20}, []float64{20, 10}, 2000}, 2, 2, 2)
	if err != nil || !got.Reached || slices.ContainsFunc(got.Pairings, Pairing.Anomaly) {
		t.Errorf("%+v, %v", got, err)
	}
}
