package analysis

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/oddsmith/oddsmith/analysis/internal/stats"
	"github.com/oddsmith/oddsmith/sim"
)

func mustCompare(t testing.TB, base, changed sim.Scenario, o Options) *CompareResult {
	t.Helper()
	r, err := Compare(t.Context(), base, changed, CompareOptions{Options: o})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestCompareCoversEveryEncounter(t *testing.T) {
	s := writtenGame(t, threeBlows)
	r := mustCompare(t, s, with(s, "hero.attack", "6"), Options{})
	duel, rout := r.Encounters[0], r.Encounters[1]
	if !duel.Changed.Exact || math.Abs(duel.Difference.Win.Value-(.896-.512)) > 1e-12 || !duel.Real.Win {
		t.Errorf("the duel gives %+v", duel)
	}
	if rout.Encounter != "rout" || rout.Real.Any() {
		t.Errorf("the hero falls in the first round either way, but it gives %+v", rout)
	}
	s.Encounter = "rout"
	if r := mustCompare(t, s, s, Options{}); len(r.Encounters) != 1 || r.Encounters[0].Encounter != "rout" {
		t.Errorf("naming an encounter gives %+v", r.Encounters)
	}
}

func TestCompareTwoFiles(t *testing.T) {
	r := mustCompare(t, writtenGame(t, threeBlows),
		writtenGame(t, strings.NewReplacer("rout", "riot", "duel", "Duel").Replace(threeBlows)), Options{Fights: 100})
	if len(r.Encounters) != 1 || !slices.Equal(r.Removed, []string{"rout"}) ||
		!slices.Equal(r.Added, []string{"riot"}) {
		t.Errorf("it compares %d encounters, with %v removed and %v added", len(r.Encounters), r.Removed, r.Added)
	}
}

func TestPairedIntervalsHoldTheExactDifference95TimesIn100(t *testing.T) {
	base := shippedGame(t, "attack-the-monsters")
	changed := with(base, "player.hp", "22")
	exact := mustCompare(t, base, changed, Options{Exact: true}).Encounters[0].Difference
	const runs = 600
	var win, rounds, hpLeft int
	count := func(held *int, e, exact Estimate) {
		if e.Holds(exact.Value) {
			*held++
		}
	}
	for seed := range uint64(runs) {
		paired := &trial{scenario: changed, base: &base}
		mustMeasure(t, Options{Seed: seed, Fights: 2000, Workers: 1}, budget{}, paired)
		d := paired.difference()
		count(&win, d.Win, exact.Win)
		count(&rounds, d.Rounds, exact.Rounds)
		count(&hpLeft, d.HPLeft, exact.HPLeft)
	}
	// 570 give or take 5.3. The means' intervals are wide by design while fights are few.
	if win < 554 || win > 586 || rounds < 554 || hpLeft < 554 {
		t.Errorf("of %d intervals, %d hold the win rate's change, %d the rounds' and %d the hp's", runs, win,
			rounds, hpLeft)
	}
}

// A roll that decides nothing gives other fights with the same odds.
func TestNoiseIsSeldomCalledReal(t *testing.T) {
	base := writtenGame(t, threeBlows+`
  third: {players: 2 hero, monsters: ogre}
  fourth: {players: 2 hero, monsters: 2 ogre}
  fifth: {players: 3 hero, monsters: 2 ogre}
`)
	changed := with(base, "units.hero.on_turn_start", "if d6 == 6 { charm += 1 }")
	const runs = 100
	var real, apart int
	for seed := range uint64(runs) {
		r := mustCompare(t, base, changed, Options{Seed: seed, Fights: 200, Workers: 1})
		if slices.ContainsFunc(r.Encounters, func(c Comparison) bool { return c.Real.Any() }) {
			real++
		}
		if slices.ContainsFunc(r.Encounters, func(c Comparison) bool {
			d := c.Difference
			return stats.Nonzero(d.Win) || stats.Nonzero(d.Rounds) || stats.Nonzero(d.HPLeft)
		}) {
			apart++
		}
	}
	if real > 9 || apart <= real {
		t.Errorf("of %d studies, %d call some noise real, and in %d an interval leaves out zero", runs, real, apart)
	}
}

// pairingGain is how many times more fights two independent runs need for an interval as narrow.
func pairingGain(t testing.TB, fights int64) float64 {
	t.Helper()
	game, err := sim.Load("../sim/testdata/bench/party.yaml")
	if err != nil {
		t.Fatal(err)
	}
	base := sim.Scenario{Game: game}
	c := mustCompare(t, base, with(base, "fighter.bonus", "7"), Options{Seed: 1, Fights: fights}).Encounters[0]
	apart := math.Hypot(c.Base.Outcomes.Win.Margin(), c.Changed.Outcomes.Win.Margin())
	return math.Pow(apart/c.Difference.Win.Margin(), 2)
}

func TestPairingSavesFights(t *testing.T) {
	if gain := pairingGain(t, 20_000); gain < 5 {
		t.Errorf("independent runs need only %.1f times the fights", gain)
	}
}

func TestAGridPairsAnEncounterOfAnyName(t *testing.T) {
	game := strings.Replace(threeBlows, "duel:", "the cave where it sleeps:", 1)
	changed := writtenGame(t, strings.Replace(game, "aim: 80%", "aim: 100%", 1))
	r, err := Grid(t.Context(), changed, GridOptions{Options: Options{Fights: 2000}, Base: writtenGame(t, game).Game})
	if err != nil {
		t.Fatal(err)
	}
	if cell := r.Rows[0].Cells[0]; !cell.Real || !cell.Difference.Holds(1-0.512) {
		t.Errorf("the cell is %+v", cell)
	}
}
