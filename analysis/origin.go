package analysis

import "github.com/oddsmith/oddsmith/sim"

// An Origin says what a study was made of, which is what it takes to repeat it.
// Every study's result embeds one.
type Origin struct {
	Game      string `json:"game"` // the name that the rules give themselves, if any
	Encounter string `json:"encounter"`
	Seed      uint64 `json:"seed"`
	RulesHash string `json:"rules_hash"`
}

func originOf(outline *sim.Outline, seed uint64) Origin {
	return Origin{outline.Name, outline.Encounter, seed, outline.Hash}
}
