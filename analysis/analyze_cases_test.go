package analysis

import (
	"errors"
	"path/filepath"
	"testing"

	"github.com/oddsmith/oddsmith/sim"
)

// These files use every key of the language, so they show that probing copes with any rule.
func TestEveryCaseCanBeExplainedAndAnalyzed(t *testing.T) {
	files, _ := filepath.Glob("../sim/testdata/*/*.yaml")
	tried := 0
	for _, file := range files {
		if folder := filepath.Base(filepath.Dir(file)); folder != "cases" && folder != "bench" {
			continue
		}
		game, err := sim.Load(file)
		if err != nil {
			t.Fatal(err)
		}
		outline, _ := sim.Scenario{Game: game}.Outline()
		for _, encounter := range outline.Encounters {
			s, o := sim.Scenario{Game: game, Encounter: encounter}, Options{Fights: 2, Workers: 1}
			_, unexplained := Explain(t.Context(), s, ExplainOptions{o})
			_, unanalyzed := Analyze(t.Context(), s, AnalyzeOptions{o})
			if encounter == "stillborn" && unanalyzed != nil && unanalyzed.Error() == errOneSided.Error() {
				unanalyzed = nil // a side spawns fallen
			}
			if tried++; unexplained != nil || unanalyzed != nil {
				t.Errorf("%s, %s: %v", file, encounter, errors.Join(unexplained, unanalyzed))
			}
		}
	}
	if tried < 20 {
		t.Errorf("only %d encounters", tried)
	}
}
