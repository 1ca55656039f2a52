package engine

import "github.com/oddsmith/oddsmith/sim/internal/random"

type duels struct{}

func (f *Fight) compileDuels() *duels     { return nil }
func (f *Fight) duel(key random.Key) bool { return false }
