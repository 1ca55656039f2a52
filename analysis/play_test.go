package analysis

import (
	"math"
	"testing"

	"github.com/oddsmith/oddsmith/sim"
)

// atChoice returns a fight at the players' nth action, from 1, with the earlier ones skipped.
func atChoice(t *testing.T, s sim.Scenario, n int) *sim.Fight {
	t.Helper()
	f, err := s.Start(1, 0)
	for err == nil {
		if _, open := f.Choice(); !open {
			_, err = f.Step()
		} else if n--; n > 0 {
			_, err = f.Play(sim.Move{})
		} else {
			return f
		}
	}
	t.Fatal(err)
	return nil
}

func TestLiveOddsAndHintsOnPaper(t *testing.T) {
	// Whoever hits first wins. With wild throughout, w = 0.2 + 0.8 * 0.5 * w = 1/3.
	f := atChoice(t, writtenGame(t, `
stats: {hp: 1}
actions:
  wild: {hit: 20%, damage: 1}
  twin: {like: wild}
  aimed: {hit: 70%, damage: 1}
  bite: {hit: 50%, damage: 1}
units:
  hero: {actions: [wild, twin, aimed]}
  wolf: {actions: [bite]}
encounters: {a: {players: hero, monsters: wolf}}`), 1)
	odds, err := LiveOdds(t.Context(), f.Position(), PlayOptions{Seed: 1})
	if win := odds.Outcomes.Win; err != nil || odds.Fights != 10_000 || math.Abs(win.Value-1.0/3) > 2*win.Margin() {
		t.Errorf("odds %+v, %v", odds, err)
	}
	hints, err := Hints(t.Context(), f.Position(), PlayOptions{Seed: 1})
	if err != nil || len(hints) != 4 {
		t.Fatalf("hints %+v, %v", hints, err)
	}
	for i, want := range []float64{0.7 + 0.3/6, 1.0 / 3, 1.0 / 3, 1.0 / 6} {
		if win := hints[i].Outcomes.Win; math.Abs(win.Value-want) > 2*win.Margin() {
			t.Errorf("hint %d, %+v, wins %v, want %v", i, hints[i].Move, win.Value, want)
		}
	}
	if hints[0].Move.Action != "aimed" || hints[0].Fights <= hints[3].Fights {
		t.Errorf("search does not spend most on the best move: %+v", hints)
	}
	for _, h := range hints {
		if h.Usual != (h.Move.Action == "wild") {
			t.Errorf("%+v is the tactics' move: %v", h.Move, h.Usual)
		}
	}
}

func TestAHintGivesTiesToTheTactics(t *testing.T) {
	f := atChoice(t, writtenGame(t, `
stats: {hp: 1}
actions:
  left: {hit: 50%, damage: 1}
  right: {like: left}
units:
  hero: {actions: [left if hp > 1, right]}
  wolf: {actions: [left]}
encounters: {a: {players: hero, monsters: wolf}}`), 1)
	hints, err := Hints(t.Context(), f.Position(), PlayOptions{Seed: 1, Fights: 200})
	if err != nil || hints[0].Move.Action != "right" || !hints[0].Usual {
		t.Errorf("hints %+v, %v", hints, err)
	}
}

func TestVulnerabilityCountsPursuersWithinThreeTurns(t *testing.T) {
	s := writtenGame(t, `
stats: {hp: 100, size: 1}
formulas: {attack_ratio: size / target.size}
actions:
  bite: {damage: 1}
  walk: {move: toward}
units:
  hero: {actions: [bite]}
  wolf: {size: 2, actions: [bite, walk]}
  bear: {like: wolf, size: 5}
fight: {board: {map: ["M....P......M"]}}
encounters: {a: {players: hero, monsters: [wolf, bear]}}`)
	// The wolf needs 4 steps and the bear 6. Neither has a target before it first acts.
	for round, want := range []float64{0, 2, 2, 7} {
		if v, err := Vulnerability(t.Context(), atChoice(t, s, round+1), 0); err != nil || !alike(v.Value, want) {
			t.Errorf("round %d: %v, %v; want %v", round+1, v, err, want)
		}
	}
	if _, err := Vulnerability(t.Context(), atChoice(t, s, 1), 1); err == nil {
		t.Error("a monster has a vulnerability")
	}
}

func TestGeneralshipIsTheScoreAbovePar(t *testing.T) {
	// The tactics fell two rats of 8, and fall to the 13th bite: par is 25 - 100.
	s := writtenGame(t, `
stats: {hp: 1}
actions: {hit: {damage: 1}}
units:
  hero: {hp: 13, actions: [hit]}
  rat: {actions: [hit]}
encounters: {a: {players: hero, monsters: 8 rat}}`)
	f := atChoice(t, s, 1)
	end := f.Units()
	for i := range 5 {
		end[i].State = sim.Fallen
	}
	r, err := Generalship(t.Context(), f.Position(), end, PlayOptions{Fights: 500})
	if err != nil || r.Score != -50 || !alike(r.Par.Value, -75) || !alike(r.Value, 25) || r.Fights != 500 ||
		r.Margin() == 0 {
		t.Errorf("a defeat that fells four: %+v, %v", r, err)
	}
	if r, err = Generalship(t.Context(), f.Position(), end[:6], PlayOptions{}); r != nil || err != nil {
		t.Errorf("five monsters are rated: %+v, %v", r, err)
	}
}
