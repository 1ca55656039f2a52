package sim_test

// Other tests compare a fight with its resumed, saved or divided twin, and would pass if both were wrong.
// These hold the same mechanisms to figures that follow on paper.

import (
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/oddsmith/oddsmith/sim"
)

// The hero swings first, and any hit wins. He lives for ceil(hp / 3) swings.
const cellar = `
params: {aim: 50%}
stats: {hp: 1}
statuses: {sooty: {turns: 5}}
actions:
  swing: {hit: aim, damage: 10}
  jab: {damage: 1}
  bomb: {uses: 1, damage: 3, apply: sooty}
  bite: {damage: 3}
units:
  hero: {hp: 10, actions: [swing, jab, bomb]}
  rat: {hp: 5, actions: [bite]}
fight: {order: listed}
variants: {dark: {aim: 25%}}
encounters: {cellar: {players: hero, monsters: rat}}`

// wantShare allows 4.5 standard errors.
func wantShare(t *testing.T, what string, count, fights int64, want float64) {
	t.Helper()
	got := float64(count) / float64(fights)
	if !(math.Abs(got-want) <= 4.5*math.Sqrt(want*(1-want)/float64(fights))) {
		t.Errorf("%s is %v in %d fights, want %v", what, got, fights, want)
	}
}

func TestAPositionOnPaper(t *testing.T) {
	played := sitDown(t, scenarioFrom(t, cellar), 1)
	for _, action := range []string{"bomb", "jab"} {
		played.next()
		played.note(played.Play(use(action, 1)))
	}
	played.next()
	position := played.Position()
	played.finish() // which must not reach the position

	f, err := position.Resume(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	hero, rat := f.Units()[0], f.Units()[1]
	if f.Round() != 3 || hero.HP() != 10-3-3 || rat.HP() != 5-3-1 || rat.SpawnedHP() != 5 ||
		!slices.Equal(rat.Statuses, []sim.Status{{Name: "sooty", Turns: 5 - 2, Stacks: 1}}) {
		t.Errorf("resumed in round %d with %+v and %+v", f.Round(), hero, rat)
	}
	if choice, open := f.Choice(); !open || choice.Offers[2].Hindrance != sim.UsedUp {
		t.Errorf("the bomb is spent, but the choice is %+v", choice)
	}

	moves := []sim.Move{use("swing", 1), use("jab", 1), {Kind: sim.EndTurn}}
	rollouts, err := position.Rollouts(t.Context(), sim.RolloutOptions{Seed: 2, Fights: 4000, Moves: moves})
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range []float64{0.75, 1, 0.5} { // two swings, a sure blow, one swing
		wantShare(t, "the win rate after "+moves[i].Action, rollouts[i].Outcomes[sim.Win], rollouts[i].Fights, want)
	}
}

func TestAPairedTallyInPartsOnPaper(t *testing.T) {
	base := scenarioFrom(t, cellar)
	frail := base
	frail.Set = []sim.Setting{{Path: "hero.hp", Value: "6"}}
	parts, err := sim.Pool{Workers: 3}.Run(t.Context(), []sim.Job{
		{Scenario: frail, Base: &base, First: 5000, Fights: 15_000},
		{Scenario: frail, Base: &base, Fights: 5000},
	})
	if err != nil {
		t.Fatal(err)
	}
	all := parts[0]
	all.Merge(parts[1])
	wantShare(t, "a win in two swings", all.Outcomes[sim.Win], 20_000, 0.75)
	wantShare(t, "a win in one", all.Rounds[1], 20_000, 0.5)
	wantShare(t, "a win in four", all.Pair.Base.Outcomes[sim.Win], 20_000, 15.0/16)
	// On the same draws, the frail hero loses just the fights that the third or fourth swing wins.
	net, disagreed := all.Pair.Differences[sim.FigureWin].Totals()
	wantShare(t, "a fight lost by the change", (disagreed-net)/2, 20_000, 1.0/8+1.0/16)
	wantShare(t, "a fight gained by it", (disagreed+net)/2, 20_000, 0)
}

func TestSavedEditedAndPackedGamesOnPaper(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	folder := t.TempDir()
	stored := func(name string, text []byte) *sim.Game {
		path := filepath.Join(folder, name)
		written := os.WriteFile(path, text, 0o666)
		game, err := sim.Load(path)
		must(errors.Join(written, err))
		return game
	}
	wantWin := func(what string, game *sim.Game, want float64) {
		solved, err := sim.Solve(t.Context(), sim.Scenario{Game: game}, sim.SolveOptions{})
		must(err)
		if got := solved.Outcomes[sim.Win]; math.Abs(got-want) > 1e-12 {
			t.Errorf("the %s game is won with %v, want %v", what, got, want)
		}
	}
	game, frail := stored("game.yaml", []byte(cellar)), []sim.Setting{{Path: "hero.hp", Value: "6"}}

	edits, err := game.Edits(frail)
	must(err)
	wantWin("edited", stored("edited.yaml", edits[0].After), 0.75)

	// Two rats fell a hero of 6 hp in one round, and one rat in two, so both of his first swings must hit.
	changed := sim.Scenario{Game: game, Variants: []string{"dark"}, Set: frail, Monsters: "2 rat"}
	const want = 0.25 * 0.25
	text, err := changed.Saved(filepath.Join(folder, "saved.yaml"), "pack", "")
	must(err)
	saved := stored("saved.yaml", text)
	wantWin("saved", saved, want)

	packed, err := saved.MarshalBinary()
	must(errors.Join(err, os.RemoveAll(folder)))
	var received sim.Game
	must(received.UnmarshalBinary(packed))
	wantWin("packed", &received, want)
}
