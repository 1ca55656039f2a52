package legal

import (
	"cmp"
	"context"
	"encoding/binary"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/fold"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
	"github.com/oddsmith/oddsmith/sim/internal/unitset"
)

// A branch is one way of each deciding group, and the ways that this leaves to each other group.
type branch struct {
	chosen [][]int // by group
	ways   []ways
}

// offer returns a group's ways, given the options in the groups below it.
func (s *Space) offer(g int, chosen [][]int) ways {
	offers := s.groups[g].offers
	for below := len(chosen) - 1; below > g && len(offers) > 1; below-- {
		for _, option := range slices.Backward(chosen[below]) {
			if w, chooses := offers[rules.Option{Group: below, Index: option}]; chooses {
				return w
			}
		}
	}
	return offers[own]
}

// barrier returns a test of whether an option's requires fails, given the options in the known groups.
// One that asks about any other group is not judged.
func (s *Space) barrier(chosen [][]int, known func(*group) bool) func(g, option int) bool {
	var options []rules.Option
	for g, set := range chosen {
		for _, option := range set {
			options = append(options, rules.Option{Group: g, Index: option})
		}
	}
	r := s.request
	return func(g, option int) bool {
		reads, requires := s.groups[g].reads[option]
		if !requires || slices.ContainsFunc(reads, func(read int) bool { return !known(&s.groups[read]) }) {
			return false
		}
		return slices.ContainsFunc(r.Encounters, func(e *rules.Encounter) bool {
			world := fold.World{Game: r.Game, Encounter: e}
			return !world.Sketch(r.Unit, r.Monster, options).Meets(s.trait(g, option).Requires)
		})
	}
}

func breaks(chosen [][]int, barred func(g, option int) bool) bool {
	for g, set := range chosen {
		if slices.ContainsFunc(set, func(option int) bool { return barred(g, option) }) {
			return true
		}
	}
	return false
}

// branch goes through the ways of the deciding groups, from g up.
func (s *Space) branch(chosen [][]int, g int) {
	switch {
	case g < 0:
		s.addBranch(slices.Clone(chosen))
	case !s.groups[g].deciding:
		s.branch(chosen, g-1)
	default:
		for chosen[g] = range s.offer(g, chosen).all() {
			s.branch(chosen, g-1)
		}
		chosen[g] = nil
	}
}

func (s *Space) addBranch(chosen [][]int) {
	barred := s.barrier(chosen, func(g *group) bool { return g.deciding })
	if breaks(chosen, barred) {
		return
	}
	b, count := &branch{chosen, make([]ways, len(chosen))}, 1.0
	for g, group := range s.groups {
		if !group.relevant || group.deciding {
			continue
		}
		b.ways[g] = s.offer(g, chosen).without(func(option int) bool { return barred(g, option) })
		if group.studied || b.ways[g].count() == 0 {
			count *= b.ways[g].count()
		}
	}
	if count > 0 {
		key := s.key(chosen)
		s.byKey[key], s.branches = append(s.byKey[key], b), append(s.branches, b)
		s.totals = append(s.totals, s.proposals()+count)
	}
}

// proposals is how many builds the branches have together.
func (s *Space) proposals() float64 {
	if len(s.totals) == 0 {
		return 0
	}
	return s.totals[len(s.totals)-1]
}

func (s *Space) key(chosen [][]int) string {
	var key []byte
	for g, set := range chosen {
		for i := 0; s.groups[g].deciding && s.groups[g].studied && i < len(set); i++ {
			key = binary.AppendUvarint(key, uint64(s.places[rules.Option{Group: g, Index: set[i]}]))
		}
	}
	return string(key)
}

// varies reports whether a branch leaves a group of the build open.
func (s *Space) varies(g int) bool { return s.groups[g].studied && !s.groups[g].deciding }

// home returns the first branch in which some options are legal, or nil. A build counts only there,
// so one that several branches have is no likelier than the rest (Karp, Luby and Madras, 1989).
func (s *Space) home(sets [][]int) *branch {
	for _, b := range s.byKey[s.key(sets)] {
		chosen, fits := slices.Clone(b.chosen), true
		for g := range sets {
			if s.varies(g) {
				chosen[g], fits = sets[g], fits && b.ways[g].has(sets[g])
			}
		}
		if fits && !breaks(chosen, s.barrier(chosen, func(g *group) bool { return g.deciding || g.studied })) {
			return b
		}
	}
	return nil
}

// meets tests the request's condition, on the studied options and those that the unit then always has.
func (s *Space) meets(sets [][]int) bool {
	r := s.request
	if r.Where == nil {
		return true
	}
	given := map[int][]int{}
	for g, set := range sets {
		if s.groups[g].studied {
			given[g] = set
		} else if r.Fixed[g] != nil {
			given[g] = r.Fixed[g]
		}
	}
	options := unitset.With(r.Game, r.Unit, given)
	x, err := unitset.NewProfile(r.Game, r.Encounters[0], r.Unit, r.Monster, options).Value(r.Where)
	s.err = cmp.Or(s.err, err)
	return err == nil && x != 0
}

// Err is the first failure of the request's condition, as a diag.List.
func (s *Space) Err() error { return s.err }

// accept returns the build that a branch has proposed, or nil.
func (s *Space) accept(b *branch, sets [][]int) []int {
	if s.sifted && (s.home(sets) != b || !s.meets(sets)) {
		return nil
	}
	build := []int{}
	for g, set := range sets {
		if len(set) == 0 {
			set = []int{rules.None}
		}
		for i := 0; s.groups[g].studied && i < len(set); i++ {
			build = append(build, s.places[rules.Option{Group: g, Index: set[i]}])
		}
	}
	return build
}

// Allows reports whether some options make a legal build.
func (s *Space) Allows(build []int) bool {
	sets, nones := make([][]int, len(s.groups)), []int(nil)
	for _, place := range build {
		if o := s.Options[place]; o.Index == rules.None {
			nones = append(nones, o.Group)
		} else {
			sets[o.Group] = append(sets[o.Group], o.Index)
		}
	}
	return !slices.ContainsFunc(nones, func(g int) bool { return sets[g] != nil }) && s.home(sets) != nil &&
		s.meets(sets)
}

// walk visits every build, until ctx ends.
func (s *Space) walk(ctx context.Context, visit func([]int)) {
	var fill func(b *branch, sets [][]int, g int)
	fill = func(b *branch, sets [][]int, g int) {
		switch {
		case ctx.Err() != nil:
		case g == len(sets):
			if build := s.accept(b, sets); build != nil {
				visit(build)
			}
		case !s.varies(g):
			fill(b, sets, g+1)
		default:
			for sets[g] = range b.ways[g].all() {
				fill(b, sets, g+1)
			}
		}
	}
	for _, b := range s.branches {
		fill(b, slices.Clone(b.chosen), 0)
	}
}

// MostTried is how many proposed builds are tested, to count the legal ones or to draw some.
const MostTried = 1 << 20

// draw returns up to n builds, and how many proposals that took.
func (s *Space) draw(ctx context.Context, random *rand.Rand, n int) (builds [][]int, tried int) {
	for ; len(builds) < n && tried < MostTried && len(s.branches) > 0 && ctx.Err() == nil; tried++ {
		i, _ := slices.BinarySearch(s.totals, random.Float64()*s.proposals())
		b := s.branches[i]
		sets := slices.Clone(b.chosen)
		for g := range sets {
			if s.varies(g) {
				sets[g] = b.ways[g].draw(random)
			}
		}
		if build := s.accept(b, sets); build != nil {
			builds = append(builds, build)
		}
	}
	return builds, tried
}

// Draw returns n builds, each drawn on its own and all as likely. It gives fewer if few proposals are legal.
func (s *Space) Draw(ctx context.Context, random *rand.Rand, n int) [][]int {
	if s.kept == nil {
		builds, _ := s.draw(ctx, random, n)
		return builds
	}
	builds := make([][]int, n)
	for i := range builds {
		builds[i] = s.kept[random.IntN(len(s.kept))]
	}
	return builds
}

// Count is the number of builds. Where each must be tested and they are too many, it is estimated from
// some draws, which are always the same. tried is then their number, and otherwise 0.
func (s *Space) Count(ctx context.Context) (count float64, tried int) {
	const mostKept, enough = 50_000, 10_000
	switch {
	case !s.sifted && s.proposals() > mostKept:
		return s.proposals(), 0
	case s.proposals() > MostTried:
		builds, tried := s.draw(ctx, rand.New(rand.NewPCG(0, 0)), enough)
		return math.Round(s.proposals() * float64(len(builds)) / float64(max(tried, 1))), tried
	}
	s.kept = nil
	s.walk(ctx, func(build []int) {
		if count++; count <= mostKept {
			s.kept = append(s.kept, build)
		}
	})
	if count > mostKept {
		s.kept = nil
	}
	return count, 0
}

// List returns every build, or nil if there are more than most or than Count has kept.
func (s *Space) List(most int) [][]int {
	if len(s.kept) > most {
		return nil
	}
	return s.kept
}
