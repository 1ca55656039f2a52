package engine

import (
	"math/bits"
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/random"
)

// Every draw of a fight goes through this file, so that listing paths sees them all.

// The labels of a fight's streams. A unit's label comes from its place in its
// side or wave, so adding a player does not shift the monsters' draws.
const (
	fightStream = iota
	spawnStream
	actionStream
	nameStream
	streamKinds
)

// streamLabel takes 0 as the players' group, and counts waves from 1.
func streamLabel(kind, group, place int) uint64 {
	return uint64(group)<<32 + uint64(place*streamKinds+kind)
}

// below draws a whole number from 0 to n-1.
func (f *Fight) below(rng *random.Stream, n int) int {
	switch {
	case f.paths != nil:
		return f.paths.Below(n)
	case n == 1:
		return 0
	default:
		return rng.Below(n)
	}
}

func (f *Fight) chance(rng *random.Stream, p float64) bool {
	if f.paths != nil {
		return f.paths.Chance(p)
	}
	return rng.Share() < p
}

// among draws an entry of a table.
func (f *Fight) among(rng *random.Stream, t *random.Table[int]) int {
	if f.paths != nil {
		return t.Follow(f.paths)
	}
	return t.Pick(uint32(rng.Next()))
}

// dice draws the total of count dice.
func (f *Fight) dice(rng *random.Stream, count, sides int) int {
	total := count
	switch {
	case f.paths == nil:
		for range count {
			total += rng.Below(sides)
		}
	case count == 1:
		total += f.paths.Below(sides)
	case f.totals.Of(count, sides) == nil:
		f.paths.TooWide = true
	default:
		total += f.paths.Among(f.totals.Of(count, sides))
	}
	return total
}

// maxKeptBits marks kept dice that can fall in more than 2^32 ways, which no listing would finish.
const maxKeptBits = 32

// keep draws count dice, and adds up the highest or lowest kept of them.
func (f *Fight) keep(rng *random.Stream, count, sides, kept int, highest bool) int {
	if f.paths != nil && count*(bits.Len(uint(sides))-1) > maxKeptBits {
		f.paths.TooWide = true
		return kept
	}
	rolls := f.rolls[:0]
	for range count {
		rolls = append(rolls, 1+f.below(rng, sides))
	}
	f.rolls = rolls
	slices.Sort(rolls)
	if highest {
		rolls = rolls[count-kept:]
	}
	total := 0
	for _, roll := range rolls[:kept] {
		total += roll
	}
	return total
}

// list runs draw once for each way that it can go, and hands the chance of that
// way to found. It reports false, and leaves no failure behind, if there are more
// than limit ways or one of them fails.
func (f *Fight) list(limit int, draw func(), found func(mass float64)) bool {
	outer, err, decided, work, dog := f.paths, f.err, f.decided, f.Work, f.watchdog
	defer func() { f.paths, f.err, f.decided, f.Work, f.watchdog = outer, err, decided, work, dog }()
	f.paths, f.err = new(random.Paths), nil
	f.paths.Begin()
	for range limit {
		if draw(); f.err != nil || f.paths.TooWide {
			return false
		}
		if found(f.paths.Mass); !f.paths.Next() {
			return true
		}
	}
	return false
}
