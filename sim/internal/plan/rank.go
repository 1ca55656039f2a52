package plan

import (
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/name"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// A changed game may leave out the definitions that no fight mentions, which moves the
// indexes of the rest. So pieces and programs know an action, a status or a trait by its
// rank: its index in the game as it was loaded. Ranks are in the order of the indexes.

type ranks struct {
	actions, statuses []int   // by index
	options           [][]int // by group and index
}

func (p *Plan) rank(loaded *rules.Game) {
	p.actions = rankAll(len(p.Game.Actions), func(i int) name.Key { return p.Game.Actions[i].Key },
		loaded.Index.Actions)
	p.statuses = rankAll(len(p.Game.Statuses), func(i int) name.Key { return p.Game.Statuses[i].Key },
		loaded.Index.Statuses)
	for g, group := range p.Game.Groups {
		var indexes map[name.Key]int
		if g < len(loaded.Index.Options) {
			indexes = loaded.Index.Options[g]
		}
		p.options = append(p.options,
			rankAll(len(group.Options), func(i int) name.Key { return group.Options[i].Key }, indexes))
	}
}

// rankAll puts a definition that is new, or out of its order, right after the one before it.
func rankAll(n int, key func(i int) name.Key, loaded map[name.Key]int) []int {
	all, next := make([]int, n), 0
	for i := range all {
		all[i] = max(loaded[key(i)], next)
		next = all[i] + 1
	}
	return all
}

// ActionRank returns the rank of the action with an index.
func (p *Plan) ActionRank(index int) int { return p.actions[index] }

// TraitRank returns an option with its rank in place of its index.
func (p *Plan) TraitRank(o rules.Option) rules.Option {
	return rules.Option{Group: o.Group, Index: p.options[o.Group][o.Index]}
}

// ActionIndex returns the index of the action with a rank, and whether it is in reach.
func (p *Plan) ActionIndex(rank int) (int, bool) {
	index, found := slices.BinarySearch(p.actions, rank)
	return index, found && p.Reached.Actions[index]
}

// StatusIndex does the same for a status.
func (p *Plan) StatusIndex(rank int) (int, bool) {
	index, found := slices.BinarySearch(p.statuses, rank)
	return index, found && p.Reached.Statuses[index]
}

// TraitIndex is the inverse of TraitRank.
func (p *Plan) TraitIndex(o rules.Option) rules.Option {
	o.Index, _ = slices.BinarySearch(p.options[o.Group], o.Index)
	return o
}

// Has reports whether a build has the trait of a rank.
func (b *Build) Has(trait rules.Option) bool {
	return slices.ContainsFunc(b.Options, func(o rules.Option) bool { return b.Plan.TraitRank(o) == trait })
}

func ranked(ranks, indexes []int) []int {
	out := make([]int, len(indexes))
	for i, index := range indexes {
		out[i] = ranks[index]
	}
	return out
}
