package workbench_test

import (
	"fmt"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
	"pgregory.net/rapid"

	"github.com/oddsmith/oddsmith/cmd/internal/workbench/protocol"
)

func TestAnyEditsAndUndosSaveJustTheValuesThatStand(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	// Each place has its file, and its text there with a hole for the value.
	places := map[string]struct{ file, text, first string }{
		"units.orc.hp":  {"game.yaml", "{hp: %s, actions: [crush]", "8"},
		"params.level":  {"game.yaml", "level: %s}", "1"},
		"stats.power":   {"game.yaml", "power: %s}", "4"},
		"units.wolf.hp": {"beasts.csv", "wolf;%s\r", "4"},
		"units.bear.hp": {"beasts.csv", "bear;%s\r", "12"},
	}
	paths := slices.Sorted(maps.Keys(places))
	rapid.Check(t, func(t *rapid.T) {
		b.put("game.yaml", rules)
		b.put("beasts.csv", beasts)
		b.change("save", nil) // which reads both again
		values, changes := map[string]string{}, []protocol.Change(nil)
		for range rapid.IntRange(1, 6).Draw(t, "steps") {
			if len(changes) > 0 && rapid.IntRange(0, 3).Draw(t, "undo") == 0 {
				undone := rapid.SampledFrom(changes).Draw(t, "change")
				changes = b.change("undo", protocol.UndoRequest{IDs: []int{undone.ID}}).Changes
				delete(values, undone.Path)
				continue
			}
			path := rapid.SampledFrom(paths).Draw(t, "path")
			values[path] = fmt.Sprint(rapid.IntRange(1, 12).Draw(t, "value"))
			changes = b.set(path, values[path]).Changes
		}
		want := map[string]string{"game.yaml": rules, "beasts.csv": beasts, "../secret.yaml": "about: the secret\n"}
		before := b.files()
		b.change("save", nil)
		if !maps.Equal(before, want) {
			t.Fatalf("before Save the files are %q", before)
		}
		for path, value := range values {
			p := places[path]
			want[p.file] = strings.Replace(want[p.file], fmt.Sprintf(p.text, p.first), fmt.Sprintf(p.text, value), 1)
		}
		if got := b.files(); !maps.Equal(got, want) {
			t.Fatalf("the files are %q, want %q", got, want)
		}
	})
}

// An undo makes the other changes again, which must leave each value as it was last set.
func TestChangesKeepTheirOrder(t *testing.T) {
	t.Parallel()
	everywhere := func(b *bench, path, value string) {
		b.change("edit", protocol.EditRequest{Set: []protocol.Setting{{Path: path, Value: value}}, Everywhere: true})
	}
	undo := func(b *bench, place int) {
		b.change("undo", protocol.UndoRequest{IDs: []int{b.change("state", nil).Changes[place].ID}})
	}
	own := strings.Replace(rules, "duel: {", "duel: {params: {level: 2}, ", 1)
	for name, c := range map[string]struct {
		steps  func(*bench)
		oldNew []string
	}{
		"cleared and set again": {func(b *bench) {
			b.set("orc.hp", "")
			b.retype("game.yaml", "three", "some")
			b.set("orc.hp", "5")
			undo(b, 1)
		}, []string{"hp: 8", "hp: 5"}},
		"put back after an undo": {func(b *bench) {
			b.set("orc.hp", "7")
			b.retype("game.yaml", "three", "some")
			b.set("orc.hp", "6")
			undo(b, 1)
			b.set("orc.hp", "8")
		}, nil},
		"put back after a change everywhere": {func(b *bench) {
			b.set("encounters.duel.params.level", "5")
			everywhere(b, "params.level", "3")
			b.set("encounters.duel.params.level", "2")
		}, []string{"level: 1", "level: 3"}},
		"cleared in a new row": {func(b *bench) {
			b.set("units.imp", "{like: orc, hp: 3}")
			b.set("imp.hp", "4")
			b.set("wolf.hp", "9")
			undo(b, 2)
			b.set("imp.hp", "")
		}, []string{"sheets:", "  imp: {like: orc}\nsheets:"}},
		"needed before a change everywhere": {func(b *bench) {
			b.set("params.tough", "6")
			b.set("orc.hp", "tough")
			everywhere(b, "stats.power", "5")
			b.set("params.tough", "7")
			b.set("wolf.hp", "9")
			undo(b, len(b.change("state", nil).Changes)-1)
		}, []string{"level: 1", "level: 1, tough: 7", "hp: 8", "hp: tough", "power: 4", "power: 5"}},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBench(t)
			b.put("game.yaml", own)
			c.steps(b)
			b.change("save", nil)
			b.holds("game.yaml", strings.NewReplacer(c.oldNew...).Replace(own))
			b.holds("beasts.csv", beasts)
		})
	}
}

func TestClearingTwiceClearsTheValueThatWasHidden(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.put("game.yaml", strings.Replace(rules, "units:\n", "units:\n  wolf: {hp: 6, power: 2}\n", 1))
	b.set("wolf.hp", "")
	b.set("wolf.hp", "")
	changes := b.set("orc.hp", "7").Changes
	b.change("undo", protocol.UndoRequest{IDs: []int{changes[len(changes)-1].ID}})
	b.change("save", nil)
	b.holds("game.yaml", strings.Replace(rules, "units:\n", "units:\n  wolf: {power: 2}\n", 1))
	b.holds("beasts.csv", strings.Replace(beasts, "wolf;4", "wolf;", 1))
}

func TestChangesThatCancelOutLeaveAReloadedFileAlone(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.set("wolf.hp", "9")
	b.retype("game.yaml", "three", "some")
	b.set("wolf.hp", "4")
	onDisk := strings.Replace(beasts, "wolf;4", "wolf;20", 1)
	b.put("beasts.csv", onDisk)
	changes := b.set("orc.hp", "7").Changes
	b.change("undo", protocol.UndoRequest{IDs: []int{changes[len(changes)-1].ID}})
	b.change("save", nil)
	b.holds("beasts.csv", onDisk)
	b.holds("game.yaml", strings.Replace(rules, "three", "some", 1))
}

func TestNeitherSideOfAConflictIsLost(t *testing.T) {
	t.Parallel()
	mine, disk := strings.Replace(rules, "hp: 8", "hp: 7", 1), strings.Replace(rules, "hp: 8", "hp: 600", 1)
	for keep, want := range map[string]map[string]string{
		"mine": {"game.yaml": mine, "game.disk.yaml": disk},
		"disk": {"game.yaml": disk, "game.mine.yaml": mine},
	} {
		b := newBench(t)
		b.set("orc.hp", "7")
		b.stop()
		b.put("game.yaml", disk)
		b.start(b.dir)
		b.refuses("save", nil, "Choose which version to keep")
		b.refuses("resolve", protocol.ResolveRequest{Keep: "both"}, "cannot be merged")
		b.holds("game.yaml", disk)
		b.change("resolve", protocol.ResolveRequest{Keep: keep})
		b.change("save", nil)
		for name, content := range want {
			b.holds(name, content)
		}
	}
}

// take matches the first encounter, and takes the best party.
func (b *bench) take(flags ...protocol.FlagValue) {
	b.Helper()
	flags = append(flags, protocol.FlagValue{Name: "fights", Value: "1000"})
	last := follow[protocol.StudyFrame](b, "study", protocol.StudyRequest{Command: "match", Flags: flags}, nil)
	if last.Failure != nil {
		b.Fatal(last.Failure.Message)
	}
	b.change("take", protocol.TakeRequest{Result: last.Result.ID})
}

func TestAPartyWithOtherStatsIsTakenIntoAWave(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	inWaves := strings.Replace(rules, "monsters: orc", "waves: [orc]", 1)
	b.put("game.yaml", inWaves)
	// The hero wins one fight in eight against a monster that takes all of its three blows.
	b.take(protocol.FlagValue{Name: "win", Value: "10%..15%"}, protocol.FlagValue{Name: "adjust", Value: "hp"})
	frame := follow[protocol.GridFrame](b, "grid", protocol.GridRequest{Fights: 10_000}, nil)
	if win := frame.Rows[0].Cells[0].Figure.Value; math.Abs(win-1./8) > 0.02 {
		t.Errorf("the hero wins %v of the fights", win)
	}
}

func TestKeepingBothOverwritesNothingThatChangedOnDisk(t *testing.T) {
	t.Parallel()
	both := protocol.ResolveRequest{Keep: "both"}
	b := newBench(t)
	b.take(protocol.FlagValue{Name: "win", Value: "10%..15%"}, protocol.FlagValue{Name: "from", Value: "bear"})
	b.put("game.yaml", strings.Replace(rules, "monsters: orc", "monsters: wolf", 1))
	b.refuses("resolve", both, "is wolf on disk, and bear here")
	b.put("game.yaml", strings.Replace(rules, "players: hero", "players: 2 hero", 1))
	b.change("resolve", both)
	b.change("save", nil)
	b.holds("game.yaml", strings.Replace(rules, "hero, monsters: orc", "2 hero, monsters: bear", 1))

	b = newBench(t)
	b.change("edit", protocol.EditRequest{Set: []protocol.Setting{{Path: "level", Value: "3"}}, Everywhere: true})
	b.put("game.yaml", strings.Replace(rules, "duel: {", "duel: {params: {level: 20}, ", 1))
	b.refuses("resolve", both, "encounters.duel.params.level is 20 on disk, and 3 here")
}

func TestBrokenTextIsKeptAndStaleTextIsRefused(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	first := ask[protocol.Text](b, "text", protocol.TextRequest{File: "game.yaml"})
	b.retype("game.yaml", "damage: power}\n  crush", "damage: pwoer}\n  crush")
	b.stop()
	b.start(b.dir)
	game := b.change("state", nil)
	if p := game.Problems; len(p) != 1 || p[0].File != "game.yaml" || p[0].Line != 5 || p[0].Column != 30 ||
		len(game.Outline.Units) != 4 {
		t.Errorf("after a restart the game is %+v", game)
	}
	b.refuses("write", protocol.WriteRequest{File: "game.yaml", Text: "", Version: first.Version}, "has changed")
	if game = b.retype("game.yaml", "pwoer", "power"); game.Unsaved || len(game.Problems) > 0 {
		t.Errorf("with the text as it was, the game is %+v", game)
	}
}

func TestAWorkbookIsCopiedAndKeepsItsFormulas(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	book, path := excelize.NewFile(), filepath.Join(b.dir, "beasts.xlsx")
	for i, row := range [][]any{{"name", "hp"}, {"wolf", 4}, {"bear", 12}} {
		b.must(book.SetSheetRow("Sheet1", fmt.Sprint("A", i+1), &row))
	}
	b.must(book.SetCellFormula("Sheet1", "B3", "6*2"))
	b.must(book.SaveAs(path))
	b.put("game.yaml", strings.Replace(rules, "beasts.csv", "beasts.xlsx", 1))
	original := b.files()["beasts.xlsx"]

	b.refuses("edit", protocol.EditRequest{Set: []protocol.Setting{{Path: "bear.hp", Value: "5"}}}, "B3")
	b.set("wolf.hp", "5")
	b.change("save", nil)
	b.holds("beasts.bak.xlsx", original)
	book, err := excelize.OpenFile(path)
	b.must(err)
	value, _ := book.GetCellValue("Sheet1", "B2")
	if formula, _ := book.GetCellFormula("Sheet1", "B3"); value != "5" || formula != "6*2" {
		t.Errorf("the cells hold %q and %q", value, formula)
	}
}
