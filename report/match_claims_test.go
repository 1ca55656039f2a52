package report_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/report"
	"github.com/oddsmith/oddsmith/sim"
)

// These tests generate small games, and hold the sentences of match, tune and analyze to the exact solver.

func skirmish(t *testing.T, random *rand.Rand, more string) sim.Scenario {
	t.Helper()
	unit := func(least, spread int) string {
		return fmt.Sprintf("{hp: %d, aim: %d%%, actions: [hit]}", least+random.IntN(spread), 30+10*random.IntN(7))
	}
	rules := fmt.Sprintf(`
stats: {hp: 1, aim: 50%%, luck: 0}
actions: {hit: {hit: aim, damage: d%d}}
units: {hero: %s, rat: %s, orc: %s}
fight: {order: shuffle, max_rounds: %d}
encounters: {e: {players: hero, monsters: orc}, day: {players: hero, waves: [rat, orc]}}
%s`, 2+random.IntN(3), unit(4, 6), unit(1, 3), unit(3, 6), 8+random.IntN(30), more)
	game, err := sim.LoadFS(fstest.MapFS{"game.yaml": {Data: []byte(rules)}}, "game.yaml")
	if err != nil {
		t.Fatal(err)
	}
	return sim.Scenario{Game: game}
}

// trueShare is the players' exact share of all fights, or of the decided ones.
func trueShare(t *testing.T, s sim.Scenario, decided bool) float64 {
	t.Helper()
	solved, err := sim.Solve(t.Context(), s, sim.SolveOptions{})
	if err != nil {
		t.Fatal(err)
	}
	if decided {
		return solved.Outcomes[sim.Win] / (solved.Outcomes[sim.Win] + solved.Outcomes[sim.Loss])
	}
	return solved.Outcomes[sim.Win]
}

// A hearing holds sentences to the truth, and counts how often each was said.
type hearing struct {
	*testing.T
	text string
	said map[string]int
}

func (h *hearing) listen(d *report.Document) {
	var text strings.Builder
	if err := d.WriteText(&text); err != nil {
		h.Fatal(err)
	}
	h.text = strings.Join(strings.Fields(text.String()), " ")
}

func (h *hearing) claims(pattern string, holds bool) {
	h.Helper()
	h.said[pattern] += 0
	if regexp.MustCompile(pattern).MatchString(h.text) {
		h.said[pattern]++
		if !holds {
			h.Errorf("%q is false in: %s", pattern, h.text)
		}
	}
}

func newHearing(t *testing.T) *hearing {
	h := &hearing{T: t, said: map[string]int{}}
	t.Cleanup(func() {
		for pattern, times := range h.said {
			if times == 0 {
				t.Errorf("%q was never said, so it was not tested", pattern)
			}
		}
	})
	return h
}

func TestWhatMatchSaysIsTrue(t *testing.T) {
	h := newHearing(t)
	for seed := range uint64(16) {
		random := rand.New(rand.NewPCG(seed, 15))
		s := skirmish(t, random, "")
		o := analysis.MatchOptions{From: []string{"rat", "orc"}, MaxSize: 2}
		o.Seed, o.Target = seed, analysis.Target{Share: random.Float64(), Decided: seed%2 == 0, Tolerance: 0.05}
		if seed%4 == 1 { // fewer, and weaker
			o.Target.Share, s.Players = o.Target.Share/4, "2 hero"
		}
		r, err := analysis.Match(t.Context(), s, o)
		if err != nil {
			t.Fatal(err)
		}
		gap := func(monsters string) float64 {
			s.Monsters = monsters
			return trueShare(t, s, o.Target.Decided) - o.Target.Share
		}
		var gaps, misses []float64
		for _, monsters := range []string{"rat", "orc", "2 rat", "2 orc", "rat, orc"} {
			gaps = append(gaps, gap(monsters))
			misses = append(misses, math.Abs(gaps[len(gaps)-1]))
		}
		least, most := slices.Min(gaps), slices.Max(gaps)
		h.listen(report.Match(r))
		h.claims("Reached", !slices.ContainsFunc(r.Matches, func(p analysis.Party) bool {
			return math.Abs(gap(p.Monsters)) > 0.05
		}))
		h.claims("Not reached", slices.Min(misses) > 0.04)
		h.claims("tried every party", r.Tried == len(gaps))
		h.claims("none strong enough", least > 0.05)
		h.claims("none weak enough", most < -0.05)
		h.claims("Some are too weak and the rest too strong", least < 0 && most > 0 && slices.Min(misses) > 0.05)
	}
}

func TestWhatAnalyzeAndItsMatchSayIsTrue(t *testing.T) {
	h := newHearing(t)
	for seed := range uint64(12) {
		s := skirmish(t, rand.New(rand.NewPCG(seed, 16)), "")
		s.Encounter = []string{"e", "day"}[seed%2]
		if seed%8 == 0 {
			s.Monsters = "hero"
		}
		o := analysis.Options{Seed: seed, Fights: 5000}
		analyzed, err := analysis.Analyze(t.Context(), s, analysis.AnalyzeOptions{Options: o})
		if err != nil {
			t.Fatal(err)
		}
		share := trueShare(t, s, true)
		h.listen(report.Analyze(analyzed))
		h.claims("EVEN: the", math.Abs(share-0.5) < 0.024+0.02) // 1.1 to 1, and three standard errors
		h.claims("for the players: the", share > 0.5)
		h.claims("for the monsters: the", share < 0.5)
		stated, _ := strconv.ParseFloat(regexp.MustCompile(`players win ([\d.]+)%`).FindStringSubmatch(h.text)[1], 64)
		h.claims("players win", math.Abs(stated/100-trueShare(t, s, false)) < 0.03)

		value, tolerance := float64(1+seed%5), []float64{0.05, 0.005, 0.05, 0.05}[seed/2%4]
		o.Fights = 0
		wanted := analysis.MatchValueOptions{Options: o, Value: value, Tolerance: tolerance}
		matched, err := analysis.MatchValue(t.Context(), s, wanted)
		if err != nil {
			t.Fatal(err)
		}
		miss := math.Abs(trueShare(t, matched.Frozen, true) - 1/(1+value))
		h.listen(report.MatchValue(matched))
		h.claims("Reached", miss <= tolerance)
		h.claims("Not reached", miss > 0.8*tolerance)
	}
}

func TestWhatTuneSaysIsTrue(t *testing.T) {
	h := newHearing(t)
	for seed := range uint64(24) {
		random := rand.New(rand.NewPCG(seed, 17))
		low, knob := [2]int{random.IntN(70), random.IntN(70)}, []string{"hp", "hp", "hp", "luck"}[seed%4]
		s := skirmish(t, random, fmt.Sprintf(`
goals: {duel: {encounter: e, win: %d%%..%d%%}, long: {encounter: day, win: %d%%..%d%%}}
tune: {hero.%s: 2..9}`, low[0], low[0]+30, low[1], low[1]+30, knob))
		// met says which of the two goals a scenario meets, with a margin to spare.
		met := func(s sim.Scenario, margin float64) (met [2]bool) {
			for i, encounter := range []string{"e", "day"} {
				s.Encounter = encounter
				met[i] = math.Abs(100*trueShare(t, s, false)-float64(low[i]+15)) <= 15-margin
			}
			return met
		}
		both := [2]bool{true, true}
		var duel, long, together, clearly bool
		for value := 2; value <= 9; value++ {
			set := sim.Scenario{Game: s.Game, Set: []sim.Setting{{Path: "hero." + knob, Value: strconv.Itoa(value)}}}
			own := met(set, 0)
			duel, long, together, clearly = duel || own[0], long || own[1], together || own == both, clearly ||
				met(set, 2) == both
		}
		o := analysis.Options{Seed: seed, Fights: []int64{0, 20_000, 0}[seed%3]} // solved, or sampled
		r, err := analysis.Tune(t.Context(), s, analysis.TuneOptions{Options: o})
		if err != nil {
			t.Fatal(err)
		}
		h.listen(report.Tune(r))
		h.claims("met already", met(s, 0) == both)
		h.claims("Reached", met(r.Scenario, 0) == both)
		h.claims("Not reached", !clearly)
		h.claims("duel and long are in conflict", !together && duel && long)
		h.claims("No setting in the tune ranges meets (duel|long), even alone",
			slices.Equal(r.Conflict, []string{"duel"}) && !duel || slices.Equal(r.Conflict, []string{"long"}) && !long)
		h.claims("leaves the fights of (duel|long) the same", knob == "luck")
	}
}
