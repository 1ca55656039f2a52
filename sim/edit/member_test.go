package edit_test

import (
	"fmt"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/edit"
)

func load(t *testing.T, rules string) (sim.Scenario, *sim.Outline) {
	t.Helper()
	game, err := sim.LoadFS(fstest.MapFS{"game.yaml": {Data: []byte(rules)}}, "game.yaml")
	if err != nil {
		t.Fatal(err)
	}
	outline, err := sim.Scenario{Game: game}.Outline()
	if err != nil {
		t.Fatal(err)
	}
	return sim.Scenario{Game: game}, outline
}

func TestMemberKeys(t *testing.T) {
	for text, want := range map[string]string{
		"ogre":                    `[{unit: ogre, hp: 2d6 - 1}]`,
		"2d4 goblin | wolf":       `[{unit: goblin | wolf, count: 2d4, hp: 2d6 - 1}]`,
		"{unit: ogre, HP: 40}":    `[{unit: ogre, HP: 2d6 - 1}]`,
		"{unit: ogre, count: 3 }": `[{unit: ogre, count: 3, hp: 2d6 - 1}]`,
	} {
		m := edit.SideOf([]sim.Member{{Text: text}})[0].With("hp", "2d6 - 1")
		if got := (edit.Side{m}).String(); got != want || m.Own("hp") != "2d6 - 1" {
			t.Errorf("%s becomes %s, whose hp is %q", text, got, m.Own("hp"))
		}
	}
}

func TestASideOfAnyNamesIsReadBack(t *testing.T) {
	names := []string{
		"rat", "Angel, Deva", "=1+1", "3 Eyes", "O'Hara", "Señor Ogro", "imp: red", "#2 Guard", "Orc (big)",
	}
	rules := "stats: {hp: 1}\nencounters: {e: {players: rat, waves: [rat, rat]}}\nunits:\n"
	for _, name := range names {
		rules += fmt.Sprintf("  %q: {}\n", name)
	}
	s, _ := load(t, rules)
	for _, name := range names {
		side := edit.Side{edit.One(name), edit.One("rat").Counted(2), edit.One(name).Counted(3)}
		for _, waves := range [][]edit.Side{{side}, {side[:1], side}} {
			outline, err := edit.WithWaves(s, "e", waves...).Outline()
			if err != nil {
				t.Fatalf("%s: %v", side, err)
			}
			var got []string
			for _, m := range edit.SideOf(outline.Waves[len(waves)-1]) {
				got = append(got, m.Short())
			}
			if want := []string{name, "2 rat", "3 " + name}; !slices.Equal(got, want) {
				t.Errorf("%s is read as %q", side, got)
			}
		}
	}
}

func TestBaseFollowsLikeAndDefaults(t *testing.T) {
	s, _ := load(t, `
stats: {hp: 1, luck: {value: 1..9, max: 9}, pace: 3}
units: {rat: {hp: 2d4 + 2}, Giant Rat: {like: rat, luck: 2}, king: {like: giant rat}}`)
	s.Set = []sim.Setting{{Path: "rat.pace", Value: "5"}}
	for stat, want := range map[string]edit.Formula{"hp": "2d4 + 2", "luck": "2", "pace": "5", "wit": ""} {
		if got, err := edit.Base(s, "giant_rat", stat); err != nil || got != want {
			t.Errorf("%s is %q (%v), want %q", stat, got, err, want)
		}
	}
	for c, want := range map[[3]string]bool{
		{"king", "rat", "hp"}: true, {"king", "rat", "luck"}: false, {"king", "Giant Rat", "luck"}: true,
		{"rat", "king", "hp"}: false, {"rat", "rat", "hp"}: true,
	} {
		if edit.Follows(s, c[0], c[1], c[2]) != want {
			t.Errorf("%v is not %v", c, want)
		}
	}
}

func TestFormulasAreMovedAsADesignerWould(t *testing.T) {
	_, outline := load(t, `
stats: {hp: 1, power: {value: 2, min: 1, max: 6}, aim: 50%, pace: {value: 1, min: 0.5, max: 2}}
units: {rat: {}}`)
	const hp, power, aim, pace = 0, 1, 2, 3
	for _, c := range []struct {
		stat  int
		from  edit.Formula
		seen  []float64
		steps int
		want  edit.Formula
	}{
		{hp, "12", nil, -3, "9"},
		{hp, "2.5", nil, 2, "2.7"},
		{hp, "5..15", nil, 4, "9..19"},
		{hp, "(5..15)", nil, -8, "1..7"},
		{hp, "5..15", nil, -14, "1"},
		{hp, "2d4 + 2", []float64{4, 10}, 3, "2d4 + 5"},
		{hp, "2d4+2", []float64{4, 10}, -2, "2d4"},
		{hp, "2d4 + 2", []float64{4, 10}, -5, "max(1, 2d4 - 3)"},
		{hp, "8 * level", []float64{16}, -4, "8 * level - 4"},
		{hp, "20 - 2 * level", []float64{16}, 1, "20 - 2 * level + 1"},
		{hp, "level * (2 + 1)", []float64{6}, 1, "level * (2 + 1) + 1"},
		{hp, "(level + 2)", []float64{4}, 1, "(level + 2) + 1"},
		{hp, "level..9", []float64{2, 9}, 1, "(level..9) + 1"},
		{power, "1..6", nil, 2, "3..6"},
		{aim, "0.5", nil, 3, "53%"},
		{aim, "base - 5%", []float64{0.4}, 7, "base + 2%"},
		{pace, "1", nil, -2, "0.8"},
	} {
		scale := edit.NewScale(outline, outline.Stats[c.stat], c.from, func() []float64 { return c.seen })
		if got := scale.At(c.steps); got != c.want || c.steps < -scale.Down || c.steps > scale.Up {
			t.Errorf("%s moved by %d of -%d..%d is %s, want %s", c.from, c.steps, scale.Down, scale.Up, got, c.want)
		}
	}
}

func TestWithoutObjectives(t *testing.T) {
	const units = "stats: {hp: 1}\nactions: {hit: {damage: 1}}\nunits: {imp: {}, boss: {actions: [hit]}}\n"
	s, _ := load(t, units+`
fight: {lose_if: count(players) < 2}
encounters: {e: {players: 2 imp, monsters: boss, fight: {win_if: count(monsters where target is boss) == 0}}}`)
	s.Players, s.Monsters = "boss", "imp"
	if _, err := s.Start(1, 0); err == nil {
		t.Error("monsters with no boss are beaten at once, which must be refused")
	}
	s, had := edit.WithoutObjectives(s)
	solution, err := sim.Solve(t.Context(), s, sim.SolveOptions{})
	if !had || err != nil || solution.Figures[sim.FigureWin] != 1 {
		t.Errorf("the boss must win alone: %v, %v, %v", had, solution, err)
	}
	if _, had := edit.WithoutObjectives(s); had {
		t.Error("no objective is left")
	}
}
