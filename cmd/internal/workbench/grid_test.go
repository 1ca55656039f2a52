package workbench_test

import (
	"math"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"github.com/oddsmith/oddsmith/cmd/internal/workbench/protocol"
	"github.com/oddsmith/oddsmith/cmd/internal/workspace"
)

func TestAGridAndItsDifferencesOnPaper(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.set("orc.hp", "12")
	frame := follow[protocol.GridFrame](b, "grid", protocol.GridRequest{Path: "level", Range: "3,4", Fights: 40_000}, nil)
	// At level 3 the hero has three blows, and at level 4 four. The orc took two hits, and now takes three.
	for i, want := range []struct{ before, after float64 }{{4. / 8, 1. / 8}, {11. / 16, 5. / 16}} {
		cell := frame.Rows[0].Cells[i]
		if !frame.Done || cell.Fights != 40_000 || !cell.Real || math.Abs(cell.Figure.Value-want.after) > 0.01 ||
			math.Abs(cell.Difference.Value-(want.after-want.before)) > 0.01 {
			t.Errorf("got %+v and %+v, want %v", cell.Figure, cell.Difference, want)
		}
	}
	for _, download := range frame.Downloads {
		status, _, body := b.send(b.request(http.MethodGet, string(download.Link), nil))
		want := map[string]string{"CSV": "duel,4,40000,0.3", "PNG": "\x89PNG", "SVG": "<svg"}[download.Label]
		if status != http.StatusOK || want == "" || !strings.Contains(body, want) {
			t.Errorf("%s gives %d %.200q", download.Label, status, body)
		}
	}
}

func TestAnEditEndsTheOutdatedGrid(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	last := follow(b, "grid", protocol.GridRequest{Fights: 1e12}, func(protocol.GridFrame) bool {
		b.set("orc.hp", "12")
		return true
	})
	if last.Done || last.Failure != nil || last.Rows[0].Cells[0].Figure.Margin == "" {
		t.Errorf("the last frame is %+v", last)
	}
}

// A variant comes after an edit to the files, but before a --set.
func TestACommandLineSetsNothingThatWouldOverruleAVariant(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.put("game.yaml", rules+"variants: {hard: {orc.hp: 12}}\n"+
		"goals: {fair: {encounter: duel, over: {variant: hard}, win: 10%..15%}}\n")
	b.set("orc.hp", "4")
	for _, c := range []struct {
		command, flag, value string
		sets                 bool
	}{
		{"run", "seed", "2", true}, {"run", "variant", "hard", false}, {"sweep", "vary", "Variant = all", false},
		{"check", "seed", "2", false}, {"report", "seed", "2", false},
	} {
		flags := []protocol.FlagValue{{Name: "fights", Value: "100"}, {Name: c.flag, Value: c.value}}
		last := follow[protocol.StudyFrame](b, "study", protocol.StudyRequest{Command: c.command, Flags: flags}, nil)
		if last.Failure != nil {
			t.Fatal(last.Failure.Message)
		}
		line := last.Result.Command
		if strings.Contains(line.Text, "--set") != c.sets || strings.Contains(line.Note, "Save first") == c.sets {
			t.Errorf("%+v gives %+v", c, line)
		}
	}
}

func TestAGridsChartHasItsEncountersWhateverTheirNames(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.put("game.yaml", rules+"  all: {players: hero, monsters: wolf}\n"+
		"  lair (top: {players: hero, monsters: bear}\n")
	for _, encounters := range [][]string{nil, {"lair (top", "duel"}} {
		frame := follow[protocol.GridFrame](b, "grid", protocol.GridRequest{Encounters: encounters, Fights: 100}, nil)
		_, _, chart := b.send(b.request(http.MethodGet, string(frame.Downloads[2].Link), nil))
		for _, row := range frame.Rows {
			if !strings.Contains(chart, ">"+row.Encounter+"<") {
				t.Errorf("%s gives no %q: %.100s", frame.Command.Text, row.Encounter, chart)
			}
		}
	}
}

func starterBench(b *testing.B, name string) *bench {
	bench := newBench(b)
	bench.change("open", protocol.OpenRequest{Starter: name})
	return bench
}

// BenchmarkFirstFigure times an edit to the hp of a unit, up to the first figure of the first encounter and its
// difference. Each edit is to a value that is new.
func BenchmarkFirstFigure(b *testing.B) {
	for _, name := range workspace.BuiltIn() {
		b.Run(name, func(b *testing.B) {
			bench := starterBench(b, name)
			game := bench.change("state", nil)
			request := protocol.GridRequest{Encounters: []string{game.Outline.Encounters[0].Name}}
			lacksFigure := func(f protocol.GridFrame) bool { return f.Failure == nil && f.Rows[0].Cells[0].Figure == nil }
			follow(bench, "grid", request, lacksFigure)
			fight := ask[protocol.Fight](bench, "fight", protocol.FightRequest{})
			unit := strings.TrimRight(fight.Fighters[0].Name, " 0123456789")
			for hp := 20; b.Loop(); hp++ {
				bench.set("units."+unit+".hp", strconv.Itoa(hp))
				if frame := follow(bench, "grid", request, lacksFigure); frame.Failure != nil {
					b.Fatal(frame.Failure)
				}
			}
		})
	}
}

// BenchmarkGridOfJRPG times an edit, up to the grid of 4 encounters by 20 levels with every rate within 3 points.
func BenchmarkGridOfJRPG(b *testing.B) {
	bench := starterBench(b, "jrpg")
	isRough := func(f protocol.GridFrame) bool {
		for _, row := range f.Rows {
			for _, c := range row.Cells {
				if c.Figure == nil || max(c.Figure.High-c.Figure.Value, c.Figure.Value-c.Figure.Low) > 0.03 {
					return true
				}
			}
		}
		return false
	}
	for hp := 200; b.Loop(); hp++ {
		bench.set("units.hero.hp", strconv.Itoa(hp))
		frame := follow(bench, "grid", protocol.GridRequest{Path: "level", Range: "1..20"}, isRough)
		if len(frame.Rows) != 4 || isRough(frame) {
			b.Fatalf("the last frame is %+v", frame)
		}
	}
}
