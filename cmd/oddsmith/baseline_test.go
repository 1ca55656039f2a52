package main

import (
	"cmp"
	"encoding/json"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/oddsmith/oddsmith/configs"
)

const benchFiles = "../../sim/testdata/bench/"

// build compiles the program in dir, as go install would.
func build(b *testing.B, dir string) string {
	b.Helper()
	program := filepath.Join(b.TempDir(), "program.exe")
	command := exec.CommandContext(b.Context(), "go", "build", "-o", program, ".")
	command.Dir = dir
	if output, err := command.CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, output)
	}
	return program
}

// A timing is one whole process, from start to exit.
type timing struct {
	seconds float64
	win     float64
}

func timed(b *testing.B, program string, args ...string) timing {
	b.Helper()
	start := time.Now()
	output, err := exec.CommandContext(b.Context(), program, args...).Output()
	seconds := time.Since(start).Seconds()
	var printed struct {
		Win      float64
		Outcomes struct{ Win struct{ Value float64 } }
	}
	if err == nil {
		err = json.Unmarshal(output, &printed)
	}
	if err != nil {
		b.Fatal(err)
	}
	return timing{seconds, printed.Win + printed.Outcomes.Win.Value}
}

// medianOfFive reports the median of each figure that measure returns.
func medianOfFive(b *testing.B, measure func() map[string]float64) {
	b.Helper()
	figures := map[string][]float64{}
	for range 5 {
		for unit, figure := range measure() {
			figures[unit] = append(figures[unit], figure)
		}
	}
	b.ReportMetric(0, "ns/op")
	for unit, five := range figures {
		slices.Sort(five)
		b.ReportMetric(five[2], unit)
	}
}

// BenchmarkBaseline times the whole of run on one thread, back to back with a simulator written for that one game.
func BenchmarkBaseline(b *testing.B) {
	oddsmith, baseline := build(b, "."), build(b, benchFiles+"baseline")
	for _, w := range []struct {
		name, game, encounter string
		fights                int
	}{
		{"duel", benchFiles + "duel.yaml", "duel", 20_000_000},
		{"party", benchFiles + "party.yaml", "cave", 1_000_000},
		{"marco", "marco-and-luis", "patrol", 3_000_000},
		{"boss", benchFiles + "boss.yaml", "summit", 400_000},
		{"crypt", benchFiles + "crypt.yaml", "crypt", 400_000},
		{"arena", benchFiles + "arena.yaml", "arena", 400_000},
		{"skirmish", "scombat", "skirmish", 20_000},
		{"war", "scombat", "war", 600},
	} {
		b.Run(w.name, func(b *testing.B) {
			medianOfFive(b, func() map[string]float64 {
				theirs := timed(b, baseline, w.name, strconv.Itoa(w.fights))
				ours := timed(b, oddsmith, "run", w.game, w.encounter, "-n", strconv.Itoa(w.fights), "-j",
					"1", "--json")
				if math.Abs(ours.win-theirs.win) > 3/math.Sqrt(float64(w.fights)) {
					b.Fatalf("the two do not play the same game: %v wins against %v", ours.win, theirs.win)
				}
				return map[string]float64{
					"x-baseline": theirs.seconds / ours.seconds, "fights/s": float64(w.fights) / ours.seconds,
				}
			})
		})
	}
}

func BenchmarkTwoWorkers(b *testing.B) {
	oddsmith := build(b, ".")
	medianOfFive(b, func() map[string]float64 {
		args := []string{"run", benchFiles + "party.yaml", "-n", "1M", "--json", "-j"}
		return map[string]float64{"x-one-worker": timed(b, oddsmith, append(args, "1")...).seconds / timed(b, oddsmith,
			append(args, "2")...).seconds}
	})
}

func BenchmarkSmallRun(b *testing.B) {
	oddsmith := build(b, ".")
	medianOfFive(b, func() map[string]float64 {
		return map[string]float64{
			"ms": 1000 * timed(b, oddsmith, "run", "attack-the-monsters", "-n", "1000", "--json").seconds,
		}
	})
}

// BenchmarkPatchNotes times the whole of report --against on two cores, for a patch of three guns.
func BenchmarkPatchNotes(b *testing.B) {
	oddsmith, folder := build(b, "."), b.TempDir()
	const guns = "include: shooter.yaml\ntraits:\n  gun:\n" +
		"    carbine: {bullet: 19}\n    burp gun: {rpm: 900}\n    long rifle: {bullet: 105}\n"
	patched := filepath.Join(folder, "patched.yaml")
	if err := cmp.Or(os.CopyFS(folder, configs.Files), os.WriteFile(patched, []byte(guns), 0o666)); err != nil {
		b.Fatal(err)
	}
	medianOfFive(b, func() map[string]float64 {
		return map[string]float64{
			"s": timed(b, oddsmith, "report", "shooter", "--against", patched, "-j", "2", "--json", "--out",
				filepath.Join(folder, "out")).seconds,
		}
	})
}
