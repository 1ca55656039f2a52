package engine

import (
	"cmp"
	"encoding/binary"
	"maps"
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/diag"
	"github.com/oddsmith/oddsmith/sim/internal/fold"
	"github.com/oddsmith/oddsmith/sim/internal/random"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

const (
	maxListed      = 1024   // ways to draw a kind's traits that are still worth one table
	maxPairs       = 20_000 // pairs of builds that still get an attack each
	maxKnownBuilds = 20_000 // beyond which builds are forgotten, to keep memory flat
)

// A member is some units of a side.
type member struct {
	kinds  []*kind
	only   *build // if there is nothing to draw
	count  int
	rolled value // the count, if it is not fixed
	quotas []quota
	pos    diag.Pos
}

// A kind is a unit of the file on one side, and the builds that it spawns as.
type kind struct {
	def    *rules.Unit
	side   int
	quotas []rules.Quota

	listed []*build          // every build, unless there are too many
	table  random.Table[int] // of indexes in listed

	known   map[string]*build // by its options, packed
	choices map[*rules.Alternative]*choice
	options []fold.Option
	packed  []byte
}

// A choice is the alternatives that have some weight.
type choice struct {
	options []int
	table   random.Table[int]
}

func sorted(set map[int]bool) []int { return slices.Sorted(maps.Keys(set)) }

func (f *Fight) compileMembers(side int, defs []rules.Member) []*member {
	members := make([]*member, len(defs))
	for i, def := range defs {
		m := &member{count: 1, pos: def.Pos, quotas: f.compileQuotas(def.Quotas)}
		if count := f.scope(nil, nil, nil).Expr(def.Count); fold.ReadsOf(count).Rolls {
			m.rolled = f.scope(nil, nil, nil).checked(count)
		} else if count != nil {
			m.count = f.headCount(f.setting(count, 1), m)
		}
		for _, unit := range def.Units {
			m.kinds = append(m.kinds, f.kind(unit, side, def.Quotas))
		}
		if len(m.kinds) == 1 && len(m.kinds[0].listed) == 1 {
			m.only = m.kinds[0].listed[0]
		}
		members[i] = m
	}
	return members
}

func (f *Fight) kind(def *rules.Unit, side int, quotas []rules.Quota) *kind {
	for _, k := range f.kinds {
		if k.def == def && k.side == side && len(k.quotas)+len(quotas) == 0 {
			return k
		}
	}
	k := &kind{def: def, side: side, quotas: quotas, known: map[string]*build{}, choices: map[*rules.Alternative]*choice{}}
	f.kinds = append(f.kinds, k)
	f.listBuilds(k)
	return k
}

// listBuilds lets one draw stand for all of a unit's choices.
func (f *Fight) listBuilds(k *kind) {
	var ways [][]fold.Option
	var chances []float64
	seen := map[string]int{}
	complete := f.list(maxListed, func() { f.drawOptions(k, nil) }, func(mass float64) {
		i, again := seen[string(k.packed)]
		if !again {
			i, seen[string(k.packed)] = len(ways), len(ways)
			ways, chances = append(ways, slices.Clone(k.options)), append(chances, 0)
		}
		chances[i] += mass
	})
	if !complete {
		clear(k.choices) // so that a bad weight fails again, in a fight
		return
	}
	indexes := make([]int, len(ways))
	for i, options := range ways {
		k.listed, indexes[i] = append(k.listed, f.newBuild(k, options)), i
	}
	k.table = random.NewTable(indexes, chances)
}

// fewBuilds reports whether every pair of builds can have its own attacks.
func (f *Fight) fewBuilds() bool {
	var builds [2]int
	for _, k := range f.kinds {
		if k.listed == nil {
			return false
		}
		builds[k.side] += len(k.listed)
	}
	return builds[players]*builds[monsters] <= maxPairs && len(f.builds) <= maxListed
}

func (f *Fight) drawBuild(m *member, rng *random.Stream) *build {
	k := m.kinds[0]
	if len(m.kinds) > 1 {
		k = m.kinds[f.below(rng, len(m.kinds))]
	}
	switch len(k.listed) {
	case 0:
		f.drawOptions(k, rng)
		f.Work += 20
		b := k.known[string(k.packed)]
		if b == nil {
			b = f.newBuild(k, slices.Clone(k.options))
			k.known[string(k.packed)] = b
		}
		return b
	case 1:
		return k.listed[0]
	default:
		return k.listed[f.among(rng, &k.table)]
	}
}

// forgetBuilds may be called between fights.
func (f *Fight) forgetBuilds() {
	if len(f.builds) <= maxKnownBuilds {
		return
	}
	f.builds = nil
	for _, k := range f.kinds {
		clear(k.known)
	}
}

// drawOptions draws a unit's traits into k.options and k.packed. It goes from the
// last group to the first, because a trait chooses in the groups above its own.
func (f *Fight) drawOptions(k *kind, rng *random.Stream) {
	k.options, k.packed = k.options[:0], k.packed[:0]
	for group := len(f.world.Game.Groups) - 1; group >= 0; group-- {
		choices, chosen := k.def.Choices[group]
		for i := 0; !chosen && i < len(k.options); i++ {
			choices, chosen = f.world.Trait(k.options[i]).Choices[group]
		}
		for _, def := range choices {
			c := f.choice(k, def)
			o := fold.Option{Group: group, Index: c.options[0]}
			if len(c.options) > 1 {
				o.Index = f.among(rng, &c.table)
			}
			if o.Index != rules.None && !slices.Contains(k.options, o) {
				k.options = append(k.options, o)
			}
		}
		slices.SortFunc(k.options, func(a, b fold.Option) int { return cmp.Or(b.Group-a.Group, b.Index-a.Index) })
	}
	slices.Reverse(k.options)
	for _, o := range k.options {
		k.packed = binary.AppendUvarint(binary.AppendUvarint(k.packed, uint64(o.Group)), uint64(o.Index))
	}
}

func (f *Fight) choice(k *kind, def rules.Choice) *choice {
	if len(def) == 0 {
		return &choice{options: []int{rules.None}}
	}
	if c := k.choices[&def[0]]; c != nil {
		return c
	}
	c, total := new(choice), 0.0
	var weights []float64
	for _, alternative := range def {
		if weight := f.setting(alternative.Weight, 1); weight < 0 {
			f.fail(alternative.Weight.Pos, nil, nil, "a weight cannot be below 0, and this one is %v", weight)
		} else if weight > 0 {
			c.options, weights, total = append(c.options, alternative.Option), append(weights, weight), total+weight
		}
	}
	if total == 0 || len(weights) > random.MaxEntries {
		f.fail(k.def.Pos, nil, nil, "a choice of %s needs from 1 to %d options with a weight above 0", k.def.Name, random.MaxEntries)
		return &choice{options: []int{rules.None}}
	}
	for i := range weights {
		weights[i] /= total
	}
	c.table = random.NewTable(c.options, weights)
	k.choices[&def[0]] = c
	return c
}
