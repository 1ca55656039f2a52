package report

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/report/internal/chart"
	"github.com/oddsmith/oddsmith/report/internal/doc"
	"github.com/oddsmith/oddsmith/sim"
)

func scenarioOf(t *testing.T, rules string) sim.Scenario {
	t.Helper()
	game, err := sim.LoadFS(fstest.MapFS{"game.yaml": {Data: []byte(rules)}}, "game.yaml")
	if err != nil {
		t.Fatal(err)
	}
	return sim.Scenario{Game: game}
}

func output(t *testing.T, write func(io.Writer) error) string {
	t.Helper()
	var text strings.Builder
	if err := write(&text); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

// wantSaid fails unless a document's text has each phrase, however it is wrapped and padded.
func wantSaid(t *testing.T, d *Document, phrases ...string) {
	t.Helper()
	text := output(t, d.WriteText)
	for _, phrase := range phrases {
		if !strings.Contains(strings.Join(strings.Fields(text), " "), phrase) {
			t.Errorf("no %q in\n%s", phrase, text)
		}
	}
}

func fileNames(t *testing.T, dir string) []string {
	t.Helper()
	entries, err := os.ReadDir(dir)
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

func smallDocument() *Document {
	d := &doc.Document{Command: "run"}
	d.CSV("units", []string{"name"}).Row("竜")
	d.Chart("../units", chart.Bars{Bars: []chart.Bar{{Name: "竜"}}})
	return &Document{d}
}

func TestFolderHoldsEveryFormAndKeepsOtherFiles(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"notes.txt", "units.csv"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte("old"), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if _, err := smallDocument().WriteFolder(t.Context(), Folder{Path: dir}); err == nil ||
		len(fileNames(t, dir)) != 2 {
		t.Errorf("over a file of the user's: %v, leaving %q", err, fileNames(t, dir))
	}
	warnings, err := smallDocument().WriteFolder(t.Context(), Folder{Path: dir, Page: "page.html", Force: true})
	if err != nil || len(warnings) != 1 || !strings.Contains(warnings[0], "竜") {
		t.Errorf("warnings %q, %v", warnings, err)
	}
	want := []string{"notes.txt", "page.html", "result.json", "units.csv", "units.png", "units.svg"}
	if got := fileNames(t, dir); !slices.Equal(got, want) {
		t.Errorf("the folder holds %q", got)
	}
	if table, _ := os.ReadFile(filepath.Join(dir, "units.csv")); string(table) != "name\n竜\n" {
		t.Errorf("units.csv holds %q", table)
	}
}

func TestAFailureLeavesTheFolderAsItWas(t *testing.T) {
	dir := t.TempDir()
	stopped, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := smallDocument().WriteFolder(stopped, Folder{Path: dir}); !errors.Is(err, context.Canceled) {
		t.Errorf("stopped: %v", err)
	}
	if err := os.Mkdir(filepath.Join(dir, "units.png"), 0o777); err != nil {
		t.Fatal(err)
	}
	_, err := smallDocument().WriteFolder(t.Context(), Folder{Path: dir})
	if err == nil || !strings.Contains(err.Error(), "units.png is a folder") {
		t.Errorf("with a folder in the way: %v", err)
	}
	if err := (Folder{Path: dir}).Prepare(); err != nil {
		t.Error(err)
	}
	if got := fileNames(t, dir); !slices.Equal(got, []string{"units.png"}) {
		t.Errorf("the folder holds %q", got)
	}
}

func TestAGamesFilesAndWarningsFollowItsResult(t *testing.T) {
	dir := t.TempDir()
	sheet := filepath.Join(dir, "goals.csv")
	if err := os.WriteFile(sheet, []byte("name\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	r := &analysis.CheckResult{}
	r.Files, r.RuleWarnings = []string{sheet}, []sim.Problem{{File: sheet, Line: 2, Message: "look", Source: "x"}}
	if _, err := Check(r).WriteFolder(t.Context(), Folder{Path: dir, Force: true}); err == nil {
		t.Error("a file of the game was replaced")
	}
	if text := output(t, Check(r).WriteJSON); !strings.Contains(text, `"warnings": ["goals.csv:2: look"]`) {
		t.Errorf("the JSON is %s", text)
	}
	junit := output(t, func(w io.Writer) error { return WriteJUnit(w, r) })
	if !strings.Contains(junit, "<system-err>goals.csv:2: look<") {
		t.Errorf("the XML is %s", junit)
	}
}
