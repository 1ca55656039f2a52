package analysis

import (
	"slices"

	"github.com/oddsmith/oddsmith/sim"
)

// An Origin says what a study was made of, which is what it takes to repeat it.
// Every study's result embeds one.
type Origin struct {
	Game      string `json:"game"` // the name that the rules give themselves, if any
	Encounter string `json:"encounter"`
	Seed      uint64 `json:"seed"`
	RulesHash string `json:"rules_hash"`

	Files        []string      `json:"-"` // those on disk that were read, which no report replaces
	RuleWarnings []sim.Problem `json:"-"` // about the rules as they are written
}

func originOf(outline *sim.Outline, seed uint64) Origin {
	warnings := slices.DeleteFunc(slices.Clone(outline.Warnings), func(w sim.Problem) bool {
		return slices.Contains(outline.Idle, w)
	})
	return Origin{outline.Name, outline.Encounter, seed, outline.Hash, outline.Files, warnings}
}
