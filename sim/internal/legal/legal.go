// Package legal counts, lists and draws the builds that a unit can have, all as likely, without
// going through them all.
//
// A few groups decide what the others may hold: a class that weapons require, or that chooses the
// weapon. Each combination of those is a branch, within which the other groups are independent, so that its
// builds are a product. What that leaves unchecked, such as a condition on the whole build, is checked on each
// build that a branch proposes (rejection sampling).
//
// The package may depend on rules, fold, check, unitset and diag.
package legal

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/diag"
	"github.com/oddsmith/oddsmith/sim/internal/fold"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// A Request says which builds are wanted.
type Request struct {
	Game    *rules.Game
	Unit    *rules.Unit
	Monster bool

	// Encounters are those in which a build must be legal. Choices and Where read the first one's params.
	Encounters []*rules.Encounter

	// Groups are those that a build is made of. The others are left to be drawn in each fight. Nil is
	// those in which the unit has a choice. In one where it has none, it may take any option.
	Groups []int

	Fixed map[int][]int // by group: options, or None, that every build has
	Where *rules.Expr   // unless nil, a condition on the built unit
}

// A Space is the legal builds of a unit. A build is its places in Options, ascending.
type Space struct {
	// Options are those that a build can have, by group. One with the index None stands for having none of its group.
	Options []rules.Option

	// Tied says that which options can be had depends on which others are.
	Tied bool

	request  Request
	groups   []group
	places   map[rules.Option]int
	branches []*branch
	byKey    map[string][]*branch // by their options in the deciding groups that are studied
	totals   []float64            // the running sum of their builds
	sifted   bool                 // a branch may propose a build that is not legal, or that another has too

	kept [][]int // every build, if Count went through them and they are few
	err  error
}

// A group is what is known of one before any option is chosen.
type group struct {
	offers  map[rules.Option]ways // by the trait that makes the choice, or by own
	options []int                 // that the unit can come to have
	empty   bool                  // it can have none
	most    float64               // ways of any one offer

	reads    map[int][]int // by option: the groups that its requires asks about
	studied  bool
	relevant bool // it is studied, or bears on what is legal
	deciding bool // its ways are gone through, to make the branches
}

// own stands for the unit's own choice, or for no choice at all.
var own = rules.Option{Group: -1}

// mostBranches bounds the combinations of the deciding groups.
const mostBranches = 20_000

// New works out a unit's builds. The error is a diag.List.
func New(r Request) (*Space, error) {
	r.Unit = new(*r.Unit)
	r.Unit.Choices = maps.Clone(r.Unit.Choices)
	if r.Unit.Choices == nil {
		r.Unit.Choices = map[int][]rules.Choice{}
	}
	s := &Space{request: r, groups: make([]group, len(r.Game.Groups)), places: map[rules.Option]int{}}
	for g := range slices.Backward(s.groups) { // a trait chooses in the groups above its own
		if err := s.open(g); err != nil {
			return nil, err
		}
	}
	for g, group := range s.groups {
		options := group.options
		if group.empty {
			options = append(slices.Clip(options), rules.None)
		}
		for i := 0; group.studied && i < len(options); i++ {
			o := rules.Option{Group: g, Index: options[i]}
			s.places[o], s.Options = len(s.Options), append(s.Options, o)
		}
	}
	s.findReads()
	if err := s.chooseDeciding(); err != nil {
		return nil, err
	}
	s.byKey, s.sifted = map[string][]*branch{}, s.sifted || r.Where != nil
	s.branch(make([][]int, len(s.groups)), len(s.groups)-1)
	s.Tied = s.Tied || s.sifted
	return s, nil
}

// Choices describes the unit's choices in the studied groups, so that those of two encounters can be compared.
func (s *Space) Choices() string {
	var text []byte
	for _, group := range s.groups {
		if group.studied {
			text = fmt.Append(text, group.offers)
		}
	}
	return string(text)
}

func (s *Space) trait(g, option int) *rules.Trait { return &s.request.Game.Groups[g].Options[option] }

// open works out a group's offers. A fixed option or a studied group that the unit has no way to gets one, as
// by a gift.
func (s *Space) open(g int) error {
	if err := s.findOffers(g); err != nil {
		return err
	}
	r, group := s.request, &s.groups[g]
	fixed, chooses := r.Fixed[g], group.most > 1
	named := slices.Contains(r.Groups, g)
	switch {
	case len(fixed) == 1 && group.most == 0:
		r.Unit.Choices[g] = []rules.Choice{rules.Just(fixed[0])}
	case named && fixed == nil && !chooses && len(group.offers) == 1:
		every := rules.Choice{Picks: fold.Number(float64(max(len(group.options), 1)))}
		for option := range r.Game.Groups[g].Options {
			every.Among = append(every.Among, rules.Alternative{Option: option})
		}
		r.Unit.Choices[g] = []rules.Choice{every}
	}
	err := s.findOffers(g)
	group.studied = named || r.Groups == nil && (chooses || fixed != nil)
	return err
}

func (s *Space) findOffers(g int) error {
	r := s.request
	offered, isOwn := map[rules.Option][]rules.Choice{own: r.Unit.Choices[g]}, r.Unit.Choices[g] != nil
	for above := g + 1; !isOwn && above < len(s.groups); above++ {
		for _, option := range s.groups[above].options {
			if choices, chosen := s.trait(above, option).Choices[g]; chosen {
				offered[rules.Option{Group: above, Index: option}] = choices
			}
		}
	}
	found := group{offers: map[rules.Option]ways{}}
	for by, choices := range offered {
		w, err := waysOf(choices, r.Fixed[g], r.Encounters[0], r.Unit.Pos)
		if err != nil {
			return err
		}
		options, empty := w.options()
		found.offers[by], found.most = w, max(found.most, w.count())
		found.options, found.empty = joined(found.options, options), found.empty || empty
	}
	s.groups[g] = found
	return nil
}

// findReads notes which groups each requires asks about.
func (s *Space) findReads() {
	for g := range s.groups {
		group := &s.groups[g]
		group.reads = map[int][]int{}
		for _, option := range group.options {
			requires := s.trait(g, option).Requires
			if requires == nil {
				continue
			}
			var reads []int
			rules.Walk(requires, func(e *rules.Expr) {
				for other := range s.groups {
					named := (e.Op == rules.HasOption || e.Op == rules.OptionOf) && e.Index == other
					answers := func(o int) bool {
						return s.trait(other, o).Key == e.Word || slices.Contains(s.trait(other, o).Tags, e.Word)
					}
					if named || e.Op == rules.Is && slices.ContainsFunc(s.groups[other].options, answers) {
						reads = append(reads, other)
					}
				}
			})
			group.reads[option] = reads
		}
	}
}

// chooseDeciding takes every group that chooses in a relevant one, and as many as fit of those that a requires reads.
func (s *Space) chooseDeciding() error {
	var read []int
	for g := range s.groups {
		group := &s.groups[g]
		group.relevant = group.studied || len(group.reads) > 0 || s.request.Fixed[g] != nil
		read = joined(read, slices.Concat(slices.Collect(maps.Values(group.reads))...))
	}
	branches := 1.0
	for g := range s.groups {
		group := &s.groups[g]
		group.relevant = group.relevant || group.deciding || slices.Contains(read, g)
		for by := range group.offers {
			if group.relevant && by != own && !s.groups[by.Group].deciding {
				s.groups[by.Group].deciding, branches = true, branches*s.groups[by.Group].most
			}
		}
	}
	if branches > mostBranches {
		return diag.Errorf(s.request.Unit.Pos, "the options of %s that choose other options have over %d "+
			"combinations, which is the limit for listing builds; fix some of them", s.request.Unit.Name, mostBranches)
	}
	slices.SortStableFunc(read, func(a, b int) int { return cmp.Compare(s.groups[a].most, s.groups[b].most) })
	for _, g := range read {
		if group := &s.groups[g]; !group.deciding && branches*group.most <= mostBranches {
			group.deciding, branches = true, branches*group.most
		}
	}
	for _, group := range s.groups {
		open := group.most > 1 || len(group.offers) > 1
		s.Tied = s.Tied || group.deciding && open
		s.sifted = s.sifted || group.deciding && !group.studied && open
	}
	s.sifted = s.sifted || slices.ContainsFunc(read, func(g int) bool { return !s.groups[g].deciding })
	return nil
}
