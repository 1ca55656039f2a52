package sim_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/oddsmith/oddsmith/configs"
	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/inspect"
	"github.com/oddsmith/oddsmith/sim/internal/scenario"
	"github.com/oddsmith/oddsmith/sim/internal/source"
)

// splitGame is a game in three files.
var splitGame = fstest.MapFS{
	"game.yaml": {Data: []byte(`include: [rules/base.yaml]
units:
  knight: {hp: 20 * level, actions: [strike]} # the hero
encounters:
  camp: {players: knight, monsters: rat}
  cave: {players: knight, waves: [rat, bat], params: {level: 3}, fight: {max_rounds: 7}}
variants:
  weak: {rat.hp: 1}
`)},
	"rules/base.yaml": {Data: []byte(`params: {level: 1}
stats: {hp: 1, attack: 2}
actions: {strike: {hit: 50%, damage: attack}}
traits: {weapon: {sword: {attack: +2}}}
fight: {order: {initiative: d6}}
sheets: [{file: beasts.csv, into: units}]
`)},
	"rules/beasts.csv": {Data: []byte("name,hp,actions\nrat,3-8,strike\nbat,4,strike\n")},
}

// splitGameOnDisk returns splitGame and its folder.
func splitGameOnDisk(t *testing.T) (*sim.Game, string) {
	t.Helper()
	folder := t.TempDir()
	if err := os.CopyFS(folder, splitGame); err != nil {
		t.Fatal(err)
	}
	game, err := sim.Load(filepath.Join(folder, "game.yaml"))
	if err != nil {
		t.Fatal(err)
	}
	return game, folder
}

func TestPackedGameNeedsNoFiles(t *testing.T) {
	game, folder := splitGameOnDisk(t)
	want := []string{
		filepath.Join(folder, "game.yaml"), filepath.Join(folder, "rules", "base.yaml"),
		filepath.Join(folder, "rules", "beasts.csv"),
	}
	if !slices.Equal(game.Files(), want) {
		t.Errorf("the files are %v", game.Files())
	}
	packed, err := game.MarshalBinary()
	if err := errors.Join(err, os.RemoveAll(folder)); err != nil {
		t.Fatal(err)
	}
	var received sim.Game
	if err := received.UnmarshalBinary(packed); err != nil {
		t.Fatal(err)
	}
	if again, _ := received.MarshalBinary(); revisionOf(t, &received).Hash() != revisionOf(t, game).Hash() ||
		!bytes.Equal(again, packed) {
		t.Error("the game changed on its way")
	}
	for _, size := range []int{0, 5, len(packed) / 2, len(packed) - 1} {
		if new(sim.Game).UnmarshalBinary(packed[:size]) == nil {
			t.Errorf("%d of %d bytes load", size, len(packed))
		}
	}
}

func TestAllProblemsComeAtOnce(t *testing.T) {
	const text = "stats: {hp: 1, HP: 2}\nunits: {rat: {hp: levle}}\nvariants: {v: {rta.hp: 1}}\n"
	_, err := sim.LoadFS(fstest.MapFS{"game.yaml": {Data: []byte(text)}}, "game.yaml")
	found, _ := errors.AsType[sim.Problems](err)
	var places []string
	for _, p := range found {
		places = append(places, fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column))
	}
	if !slices.Equal(places, []string{"game.yaml:1:16", "game.yaml:2:19", "game.yaml:3:16"}) {
		t.Errorf("got:\n%v", err)
	}
}

func TestPlace(t *testing.T) {
	game, err := sim.LoadFS(splitGame, "game.yaml")
	if err != nil {
		t.Fatal(err)
	}
	s := sim.Scenario{Game: game, Variants: []string{"weak"}}
	places, err := inspect.Places(s)
	if err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]inspect.Place{
		"knight.hp":      {Path: "units.knight.hp", Value: "20 * level", File: "game.yaml"},
		"knight.actions": {Path: "units.knight.actions", Value: "[strike]", File: "game.yaml"},
		"sword.hp":       {Path: "traits.weapon.sword.hp", Value: "", File: "rules/base.yaml"},
		"rat.hp":         {Path: "units.rat.hp", Value: "1", File: "rules/beasts.csv", InSheet: true},
		"bat.attack":     {Path: "units.bat.attack", Value: "", File: "rules/beasts.csv", InSheet: true},
	} {
		if got, err := inspect.Locate(s, path); got != want || err != nil ||
			slices.Contains(places, want) != (want.Value != "") {
			t.Errorf("%s: got %+v, %v", path, got, err)
		}
	}
	for _, place := range places {
		if got, err := inspect.Locate(s, place.Path); got != place {
			t.Errorf("%+v is listed, but its path gives %+v, %v", place, got, err)
		}
	}
}

func TestEdits(t *testing.T) {
	game, folder := splitGameOnDisk(t)
	edits, err := game.Edits([]sim.Setting{
		{Path: "sword.attack", Value: "3"}, {Path: "knight.hp", Value: "20 * level"},
	})
	if err != nil || len(edits) != 1 {
		t.Fatal(edits, err)
	}
	before := splitGame["rules/base.yaml"].Data
	if e := edits[0]; e.File != filepath.Join(folder, "rules", "base.yaml") || !bytes.Equal(e.Before, before) ||
		string(e.After) != strings.Replace(string(before), "+2", "+3", 1) {
		t.Errorf("%s becomes:\n%s", e.File, e.After)
	}
	edits, err = game.Edits([]sim.Setting{{Path: "rat.hp", Value: "37"}})
	if err != nil || len(edits) != 1 || filepath.Ext(edits[0].File) != ".csv" ||
		!strings.Contains(string(edits[0].After), "rat,37") {
		t.Errorf("editing a sheet gives %v and %v", edits, err)
	}
}

func TestSavedScenarioFightsTheSame(t *testing.T) {
	onDisk, folder := splitGameOnDisk(t)
	builtIn, err := sim.LoadFS(splitGame, "game.yaml")
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(folder, "rules", "saved.yaml")
	for i, c := range []struct {
		s        sim.Scenario
		includes bool
	}{
		{sim.Scenario{Game: onDisk}, true},
		{sim.Scenario{Game: onDisk, Encounter: "Cave", Variants: []string{"weak"},
			Set: []sim.Setting{{Path: "bat.attack", Value: "9"}}}, true},
		{sim.Scenario{Game: onDisk, Encounter: "cave", Monsters: "[2 rat, {unit: bat, hp: 9}]",
			Set: []sim.Setting{{Path: "level", Value: "2"}}}, true},
		{sim.Scenario{Game: onDisk, Players: "2 knight, bat",
			Set: []sim.Setting{{Path: "order", Value: "{delay: d4}"}}}, false},
		{sim.Scenario{Game: builtIn, Encounter: "cave", Monsters: "3 bat"}, false},
	} {
		text, err := c.s.Saved(path, "match", "Three: bats # or so")
		if err := errors.Join(err, os.WriteFile(path, text, 0o666)); err != nil {
			t.Fatal(i, err)
		}
		saved, err := sim.Load(path)
		if err != nil {
			t.Fatalf("%v\n%s", err, text)
		}
		tallies, err := sim.Pool{}.Run(t.Context(), []sim.Job{
			{Scenario: c.s, Fights: 300}, {Scenario: sim.Scenario{Game: saved}, Fights: 300},
		})
		if err != nil {
			t.Fatal(err)
		}
		if !reflect.DeepEqual(tallies[0], tallies[1]) || bytes.HasPrefix(text, []byte("include:")) != c.includes {
			t.Errorf("case %d is saved as:\n%s", i, text)
		}
	}
	if _, err := (sim.Scenario{Game: onDisk}).Saved(filepath.Join(folder, "game.yaml"), "match", ""); err == nil {
		t.Error("a scenario can be saved over its own game")
	}
	if _, err := (sim.Scenario{Game: onDisk, Monsters: "dragon"}).Saved(path, "match", ""); err == nil {
		t.Error("an unknown unit can be saved")
	}
}

// sampleGames returns the shipped games and the test cases, by file name.
func sampleGames(t testing.TB) map[string]fs.FS {
	games := map[string]fs.FS{}
	for _, fsys := range []fs.FS{configs.Files, os.DirFS("testdata/cases")} {
		names, err := fs.Glob(fsys, "*.yaml")
		if err != nil {
			t.Fatal(err)
		}
		for _, name := range names {
			games[name] = fsys
		}
	}
	return games
}

func TestCopiesSayTheSame(t *testing.T) {
	for name, fsys := range sampleGames(t) {
		game, err := sim.LoadFS(fsys, name)
		if err != nil {
			t.Fatal(err)
		}
		copied, err := sim.LoadFS(fstest.MapFS{name: {Data: source.Copy(revisionOf(t, game).Root)}}, name)
		if err != nil || revisionOf(t, copied).Hash() != revisionOf(t, game).Hash() {
			t.Errorf("the copy of %s differs: %v", name, err)
		}
	}
}

func FuzzLoad(f *testing.F) {
	for name, fsys := range sampleGames(f) {
		text, err := fs.ReadFile(fsys, name)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(text)
	}
	f.Add(splitGame["game.yaml"].Data)
	f.Fuzz(func(t *testing.T, text []byte) {
		files := fstest.MapFS{
			"game.yaml": {Data: text}, "rules/base.yaml": splitGame["rules/base.yaml"],
			"rules/beasts.csv": splitGame["rules/beasts.csv"],
		}
		game, err := sim.LoadFS(files, "game.yaml")
		if err != nil {
			wantInputFault(t, err)
			return
		}
		var scenarios []sim.Scenario
		outline := outlineOf(t, sim.Scenario{Game: game})
		for _, e := range outline.Encounters {
			scenarios = append(scenarios, sim.Scenario{Game: game, Encounter: e})
		}
		for _, v := range outline.Variants {
			scenarios = append(scenarios, sim.Scenario{Game: game, Variants: []string{v}})
		}
		// Lawful rules may ask for very long fights, but a run must stop when it is told to.
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		for _, s := range scenarios {
			if _, err := (sim.Pool{Workers: 1}).Run(ctx,
				[]sim.Job{{Scenario: s, Fights: 3, Detail: 1}}); ctx.Err() != nil {
				return
			} else if err != nil {
				wantInputFault(t, err)
			}
		}
	})
}

func wantInputFault(t *testing.T, err error) {
	t.Helper()
	if _, ok := errors.AsType[sim.Problems](err); !ok || err.Error() == "" {
		t.Fatalf("not a fault of the input: %v", err)
	}
}

// bestiary returns a game with so many monsters, in a sheet or in YAML.
func bestiary(rows int, format string) fs.FS {
	rules := "stats: {hp: 1, aim: 0, guard: 0, dodge: 0%}\nformulas: {blow: 1}\n" +
		"actions: {strike: {hit: d20 + aim >= target.guard, damage: blow}}\n" +
		"encounters: {e: {players: beast 0, monsters: beast 1}}\n"
	head, row := "name,hp,aim,guard,dodge,blow,actions\n", "beast %d,%d (2d6),+%d,%d,10%%,2-7,strike\n"
	if format == "yaml" {
		head, row = "units:\n", "  beast %d: {hp: %d + 2d6, aim: %d, guard: %d, dodge: 10%%, blow: 2..7, actions: "+
			"[strike]}\n"
		rules += "include: beasts.yaml\n"
	} else {
		rules += "sheets: [{file: beasts.csv, into: units}]\n"
	}
	beasts := []byte(head)
	for i := range rows {
		beasts = fmt.Appendf(beasts, row, i, i%50+1, i%7, i%9+8)
	}
	return fstest.MapFS{"game.yaml": {Data: []byte(rules)}, "beasts." + format: {Data: beasts}}
}

// BenchmarkBestiary shows that loading grows in proportion: ten times the rows
// should take about ten times the time and the memory.
func BenchmarkBestiary(b *testing.B) {
	for _, format := range []string{"csv", "yaml"} {
		b.Run(format, func(b *testing.B) {
			var took [2]time.Duration
			var allocated [2]uint64
			files := [2]fs.FS{bestiary(300, format), bestiary(3000, format)}
			for b.Loop() {
				for i, fsys := range files {
					var before, after runtime.MemStats
					runtime.ReadMemStats(&before)
					start := time.Now()
					if _, err := sim.LoadFS(fsys, "game.yaml"); err != nil {
						b.Fatal(err)
					}
					took[i] += time.Since(start)
					runtime.ReadMemStats(&after)
					allocated[i] += after.TotalAlloc - before.TotalAlloc
				}
			}
			b.ReportMetric(took[1].Seconds()*1000/float64(b.N), "ms/3000-rows")
			b.ReportMetric(float64(took[1])/float64(took[0]), "time-ratio")
			b.ReportMetric(float64(allocated[1])/float64(allocated[0]), "memory-ratio")
		})
	}
}

func revisionOf(t *testing.T, game *sim.Game) *scenario.Revision {
	t.Helper()
	r, err := scenario.Scenario{Game: game}.Revise()
	if err != nil {
		t.Fatal(err)
	}
	return r
}
