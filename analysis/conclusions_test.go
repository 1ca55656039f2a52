package analysis

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/oddsmith/oddsmith/analysis/internal/lists"
	"github.com/oddsmith/oddsmith/sim"
)

// smallGame makes up a duel with close and idle options, and by turns draws, a rare stalemate or a harmless foe.
func smallGame(t *testing.T, seed uint64) sim.Scenario {
	random := rand.New(rand.NewPCG(seed, 99))
	unit := func() string {
		return fmt.Sprintf("hp: %d, aim: %d%%, power: %d", 3+random.IntN(5), 40+random.IntN(50), random.IntN(2))
	}
	option := func() string {
		return []string{"{}", "{aim: +1%}", "{aim: +9%}", "{aim: -15%}", "{power: +1}", "{hp: +2}"}[random.IntN(6)]
	}
	ghost, orcActions := "0%", "[strike]"
	switch seed % 4 {
	case 1:
		ghost = "0.3%"
	case 2:
		orcActions = "[]"
	}
	low := 10 * random.IntN(8)
	return writtenGame(t, fmt.Sprintf(`
params: {ghost: %s}
stats: {hp: 1, aim: 50%%, power: 0, phased: 0}
actions: {strike: {when: not phased and not target.phased, hit: aim, damage: d2 + power}}
traits: {gear: {a: %s, b: %s, c: %s}}
units:
  hero: {%s, gear: a, actions: [strike]}
  orc: {%s, phased: chance(ghost), actions: %s}
  elf: {%s, actions: [strike]}
fight: {fallen_strike: %t, max_rounds: 300}
encounters: {duel: {players: hero, monsters: orc}}
goals: {wins: {win: %d%%..%d%%}, length: {rounds: 0..%d}, cost: {by: hero.gear, hp_left: 20%%..100%%}}`,
		ghost, option(), option(), option(), unit(), unit(), orcActions, unit(), seed%4 == 3, low, low+30, 3+seed%5))
}

// An audit counts, by kind, the conclusions that were drawn from a few fights and those that the solver refutes.
type audit struct {
	*testing.T
	s            sim.Scenario
	o            Options
	drawn, wrong map[string]int
}

func (a audit) claim(kind string, holds bool) {
	a.drawn[kind]++
	if !holds {
		a.wrong[kind]++
		a.Logf("game %d: a wrong %s", a.o.Seed, kind)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// truth solves the game after a change.
func (a audit) truth(change func(*sim.Scenario)) map[sim.Figure]float64 {
	s := a.s
	change(&s)
	return must(sim.Solve(a.Context(), s, sim.SolveOptions{})).Figures
}

func asWritten(*sim.Scenario) {}

func withGear(option string) func(*sim.Scenario) {
	return func(s *sim.Scenario) { s.Give = []sim.Gift{{Unit: "hero", Group: "gear", Option: option}} }
}

func (a audit) ranking(r Ranking, truths []map[sim.Figure]float64) {
	holds := func(cells []int, sign float64) bool {
		return slices.ContainsFunc(cells, func(i int) bool {
			return !slices.ContainsFunc(truths, func(other map[sim.Figure]float64) bool {
				return sign*(other[r.Figure]-truths[i][r.Figure]) > 1e-9
			})
		})
	}
	if r.Highest != nil {
		differ := truths[r.Highest[0]][r.Figure] > truths[r.Lowest[0]][r.Figure]+1e-9
		a.claim("best and worst", differ && holds(r.Highest, 1) && holds(r.Lowest, -1))
	}
}

func (a audit) changes(d Difference, real Significance, changed, base map[sim.Figure]float64) {
	for _, f := range (sim.Figures{}).Compared() {
		if real.Of(f) {
			a.claim("real change in "+string(f), (changed[f]-base[f])*math.Copysign(1, d.Of(f).Value) > 1e-9)
		}
	}
}

func (a audit) splitAndSweep() {
	var truths []map[sim.Figure]float64
	for _, option := range []string{"a", "b", "c"} {
		truths = append(truths, a.truth(withGear(option)))
	}
	for _, figure := range []sim.Figure{"", sim.FigureRounds} {
		o := RunOptions{Options: a.o, By: []string{"hero.gear"}, Figure: figure}
		a.ranking(must(Run(a.Context(), a.s, o)).Ranking, truths)
	}
	axis := Axis{Path: "orc.hp"}
	truths = nil
	for hp := 1; hp <= 9; hp++ {
		axis.Values = append(axis.Values, strconv.Itoa(hp))
		set := []sim.Setting{{Path: axis.Path, Value: strconv.Itoa(hp)}}
		truths = append(truths, a.truth(func(s *sim.Scenario) { s.Set = set }))
	}
	sweep := must(Sweep(a.Context(), a.s, SweepOptions{Options: a.o, Vary: []Axis{axis}}))
	a.ranking(sweep.Ranking, truths)
	for _, ends := range sweep.Crossings {
		a.claim("crossing", (truths[ends[0]]["win"]-0.5)*(truths[ends[1]]["win"]-0.5) < 0)
	}
	for _, c := range sweep.Cliffs {
		a.claim("cliff", (truths[c.After]["win"]-truths[c.Before]["win"])*math.Copysign(1, c.Win.Value) > leastCliff)
	}
}

// compare shortens most fights a little, and lets a few run to the limit.
func (a audit) compare() {
	changed := a.s
	changed.Set = []sim.Setting{{Path: "hero.power", Value: "2"}, {Path: "ghost", Value: "0.5%"}}
	c := must(Compare(a.Context(), a.s, changed, CompareOptions{Options: a.o})).Encounters[0]
	a.changes(c.Difference, c.Real, a.truth(func(s *sim.Scenario) { *s = changed }), a.truth(asWritten))
}

func (a audit) weights() {
	r := must(Weights(a.Context(), a.s, WeightsOptions{Options: a.o}))
	base, gains := a.truth(asWritten), map[string]float64{}
	for _, stat := range r.Stats {
		up := a.truth(func(s *sim.Scenario) { s.Nudge = []sim.Nudge{{Unit: "hero", Stat: stat.Stat, By: stat.Step}} })
		a.changes(stat.Difference, stat.Real, up, base)
		gains[stat.Stat] = float64(r.Favours) * (up[r.Figure] - base[r.Figure])
	}
	var found findings
	found.ofWeights(r)
	for _, f := range found {
		switch f.Kind { //nolint:exhaustive // weights find no others
		case FoundBadTrait:
			change := a.truth(withGear(f.Names[2]))[f.Of] - a.truth(withGear(none))[f.Of]
			a.claim("worse than none", float64(r.Favours)*change < 0)
		case FoundIdleTrait:
			change := a.truth(withGear(f.Names[2]))["win"] - a.truth(withGear(none))["win"]
			a.claim("no difference", math.Abs(change) < idleTraitSize)
		case FoundWeightiest, FoundWeighty:
			best := slices.MaxFunc(r.Stats, func(x, y StatWeight) int {
				return int(1e9 * (gains[x.Stat] - gains[y.Stat]))
			})
			a.claim("gains the most", slices.Contains(f.Names[1:], best.Stat))
		}
	}
}

func (a audit) outcomesAndGoals() {
	truth := a.truth(asWritten)
	run := must(Run(a.Context(), a.s, RunOptions{Options: a.o}))
	var found findings
	found.ofUndecided(run.Result, "")
	found.ofOutcomes(run.Result, "")
	for _, f := range found {
		weaker := min(truth["win"], truth["loss"]) / (truth["win"] + truth["loss"])
		a.claim("outcome", map[FindingKind]bool{
			FoundDraws: truth["draw"] >= someDraws, FoundTimeouts: truth["timeout"] >= someTimeouts,
			FoundLopsided: weaker < lopsided, FoundNeverWins: truth["win"] < lopsided,
			FoundNeverLoses: truth["loss"] < lopsided,
		}[f.Kind])
	}
	for _, goal := range must(Check(a.Context(), a.s, CheckOptions{a.o})).Goals {
		for _, f := range goal.Figures {
			x := truth[f.Figure]
			if option := f.Values["hero.gear"]; option != "" {
				x = a.truth(withGear(option))[f.Figure]
			}
			if f.Verdict != Undecided {
				a.claim("verdict", (f.Verdict == Pass) == (x >= f.Bounds.Low-1e-9 && x <= f.Bounds.High+1e-9))
			}
		}
	}
}

func (a audit) matrix() {
	r := must(Matrix(a.Context(), a.s, MatrixOptions{Options: a.o}))
	seat := map[[2]string]float64{}
	var firstMove float64
	for _, x := range r.Units {
		for _, y := range lists.Filter(r.Units, func(y string) bool { return y != x }) {
			truth := a.truth(func(s *sim.Scenario) { s.Players, s.Monsters = x, y })
			seat[[2]string{x, y}] = (truth["win"] - truth["loss"]) / 2
			firstMove += seat[[2]string{x, y}] / 6
		}
	}
	edge := func(x, y string) float64 { return (seat[[2]string{x, y}] - seat[[2]string{y, x}]) / 2 }
	if !r.FirstMove.Holds(0) {
		a.claim("first move", r.FirstMove.Value*firstMove > 0)
	}
	for _, s := range r.Standings {
		if s.Beats > 0 {
			a.claim("beats", s.Beats <= len(lists.Filter(r.Units, func(y string) bool { return edge(s.Unit, y) > 0 })))
		}
		better := func(y string) bool { return edge(s.Unit, y) > edge(s.DominatedBy, y)+s.Leeway+1e-9 }
		if s.DominatedBy != "" {
			a.claim("dominated", !slices.ContainsFunc(r.Units, better))
		}
		score := 0.5
		for y, share := range r.Nash {
			score += share * edge(s.Unit, y)
		}
		a.claim("risk of the mix", score <= r.NashRisk+1e-5)
	}
}

// A study may be wrong once in twenty. Its intervals are cautious, so it should be far less often.
func TestConclusionsHoldAgainstTheSolver(t *testing.T) {
	a := audit{T: t, drawn: map[string]int{}, wrong: map[string]int{}}
	for seed := range uint64(32) {
		a.s, a.o = smallGame(t, seed), Options{Seed: seed, Fights: []int64{60, 300, 1500}[seed%3]}
		a.splitAndSweep()
		a.compare()
		a.weights()
		a.outcomesAndGoals()
		a.matrix()
	}
	for _, kind := range []string{
		"best and worst", "crossing", "cliff", "real change in win", "real change in rounds", "real change in hp_left",
		"real change in survivors", "worse than none", "no difference", "gains the most", "outcome", "verdict",
		"first move", "beats", "dominated", "risk of the mix",
	} {
		if drawn, wrong := a.drawn[kind], a.wrong[kind]; drawn < 3 || wrong > 1+drawn/50 {
			t.Errorf("%s: %d of %d are wrong", kind, wrong, drawn)
		}
	}
	t.Logf("drawn: %v", a.drawn)
}
