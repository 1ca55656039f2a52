package search

import (
	"math/rand/v2"
	"testing"
)

// played runs a search in which an option wins on some dice if its chance is above their one shared draw.
func played(t *testing.T, seed uint64, trials int, chances ...float64) (best Rival, counts []int) {
	t.Helper()
	counts = make([]int, len(chances))
	best, err := new(Search).Choose(len(chances), trials, func(option, dice int) (bool, error) {
		if dice != counts[option] {
			t.Fatalf("trial %d of option %d is on the dice %d", counts[option], option, dice)
		}
		counts[option]++
		return rand.New(rand.NewPCG(seed, uint64(dice))).Float64() < chances[option], nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return best, counts
}

func TestHalvingSpendsItsTrialsOnTheBetterOptions(t *testing.T) {
	for seed := range uint64(20) {
		best, counts := played(t, seed, 96, 0.3, 0.1, 0.2, 0.8, 0.1, 0.4, 0.2, 0.1)
		total := 0
		for _, n := range counts {
			total += n
		}
		if best.Option != 3 || total > 8*96 || counts[1] > 32+64 || counts[3] != 32+64+128 {
			t.Errorf("seed %d: chose %+v after the trials %v", seed, best, counts)
		}
	}
}

func TestTiesGoToTheUsualOption(t *testing.T) {
	for _, chance := range []float64{0, 0.5, 1} {
		if best, _ := played(t, 1, 32, chance, chance, chance); best.Option != 0 {
			t.Errorf("at %v it chose %+v", chance, best)
		}
	}
}

func TestNoRivalIsTriedAgainstAnOptionThatAlwaysWinsOrStandsAlone(t *testing.T) {
	if _, counts := played(t, 1, 32, 1, 0.5); counts[1] != 0 {
		t.Errorf("the trials are %v", counts)
	}
	if _, counts := played(t, 1, 32, 0.5); counts[0] != 0 {
		t.Errorf("the trials are %v", counts)
	}
}

// On dice of their own, an option that is 5 points worse leads after 32 trials three times in ten.
func TestALeadByLuckSeldomStands(t *testing.T) {
	const searches, trials = 2000, 32
	dice, switched, spent := rand.New(rand.NewPCG(1, 2)), 0, 0
	for range searches {
		best, _ := new(Search).Choose(2, trials, func(option, _ int) (bool, error) {
			spent++
			return dice.Float64() < [...]float64{0.55, 0.5}[option], nil
		})
		switched += best.Option
	}
	if each := spent / searches / 2; switched > searches/15 || each > 2*trials {
		t.Errorf("%d of %d searches took the worse option, after %d trials of each", switched, searches, each)
	}
}
