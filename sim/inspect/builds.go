package inspect

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/internal/check"
	"github.com/oddsmith/oddsmith/sim/internal/legal"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
	"github.com/oddsmith/oddsmith/sim/internal/scenario"
	"github.com/oddsmith/oddsmith/sim/option"
)

// A BuildsRequest says which builds of a unit are wanted.
type BuildsRequest struct {
	Unit string // as in a [sim.Gift]

	// Groups are those that a build is made of; the others are drawn in each fight. Nil is those in
	// which the unit has a choice. In one where it has none, it may take any option.
	Groups []string

	Fix   []sim.Trait // options that every build has
	Where string      // unless empty, a condition on the built unit, with the params of the first scenario
}

// LegalBuilds are the builds that a unit can have, whatever their frequency. A build is its places in
// Options, ascending. They are not safe for concurrent use.
type LegalBuilds struct {
	Subject Subject
	Options []sim.Trait // by group; "none" stands for having no option of one
	Fixed   []sim.Trait // as the rules spell them

	// Count is how many there are. If Tried is not 0, it is an estimate from testing so many at random.
	Count float64
	Tried int

	// Tied says that which options can be had depends on which others are.
	Tied bool

	space *legal.Space
	gifts []sim.Gift // for the fixed options of the groups that are drawn
}

const noOption = "none"

// LegalBuildsOf returns the builds that are legal in each of some scenarios, which differ only in their encounters.
func LegalBuildsOf(ctx context.Context, scenarios []sim.Scenario, r BuildsRequest) (*LegalBuilds, error) {
	subject, err := SubjectOf(scenarios[0], r.Unit)
	if err != nil {
		return nil, err
	}
	l := &LegalBuilds{Subject: subject}
	requests := make([]legal.Request, len(scenarios))
	var encounters []*rules.Encounter
	for i, s := range scenarios {
		if requests[i], err = l.request(s, r); err != nil {
			return nil, err
		}
		encounters = append(encounters, requests[i].Encounters...)
	}
	requests[0].Encounters = encounters
	for i, request := range requests {
		space, err := legal.New(request)
		switch {
		case err != nil:
			return nil, scenario.Public(err)
		case i == 0:
			l.space = space
		case space.Choices() != l.space.Choices():
			return nil, sim.Problems{{Message: fmt.Sprintf("%s has other choices in %s than in %s, so its builds "+
				"are not the same; study those encounters apart", subject.Unit, encounters[i].Name,
				encounters[0].Name)}}
		}
	}
	for _, o := range l.space.Options {
		l.Options = append(l.Options, traitOf(requests[0].Game, o))
	}
	for _, t := range l.Fixed {
		if !slices.ContainsFunc(l.Options, func(o sim.Trait) bool { return o.Group == t.Group }) {
			l.gifts = append(l.gifts, sim.Gift{Unit: subject.Name, Group: t.Group, Option: t.Option})
		}
	}
	l.Tied = l.space.Tied
	l.Count, l.Tried = l.space.Count(ctx)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return l, l.Err()
}

func traitOf(g *rules.Game, o rules.Option) sim.Trait {
	t := sim.Trait{Group: g.Groups[o.Group].Name, Option: noOption}
	if o.Index != rules.None {
		t.Option = g.Groups[o.Group].Options[o.Index].Name
	}
	return t
}

// request resolves the names of a request in one scenario.
func (l *LegalBuilds) request(s sim.Scenario, r BuildsRequest) (legal.Request, error) {
	st, err := scenario.Scenario(s).Stage()
	if err != nil {
		return legal.Request{}, err
	}
	request := legal.Request{Game: st.Rules, Encounters: []*rules.Encounter{st.Encounter}, Fixed: map[int][]int{}}
	if r.Where != "" {
		request.Game, request.Where, err = check.UnitCondition(st.Revision.Root, st.Rules, typed(option.Where, r.Where))
		if err != nil {
			return request, scenario.Public(err)
		}
	}
	lineup := check.NewLineup(st.Rules, st.Encounter)
	subject, present := lineup.Subject(r.Unit)
	if !present {
		return request, scenario.Public(lineup.Err())
	}
	for _, m := range slices.Backward(subject.Members(st.Encounter)) {
		if i := slices.IndexFunc(m.Units, subject.Has); i >= 0 {
			request.Unit, request.Monster = m.Units[i], subject.Monsters
		}
	}
	var groups []string
	for _, g := range st.Rules.Groups {
		groups = append(groups, g.Name)
	}
	for _, written := range r.Groups {
		group, err := FindName("trait group", written, groups)
		if err != nil {
			return request, err
		}
		request.Groups = append(request.Groups, slices.Index(groups, group))
	}
	l.Fixed = nil
	for _, t := range r.Fix {
		group, err := FindName("trait group", t.Group, groups)
		if err != nil {
			return request, err
		}
		o := rules.Option{Group: slices.Index(groups, group)}
		var names []string
		for _, each := range st.Rules.Groups[o.Group].Options {
			names = append(names, each.Name)
		}
		found, err := FindName(group, t.Option, append(slices.Clip(names), noOption))
		if err != nil {
			return request, err
		}
		if o.Index = slices.Index(names, found); !slices.Contains(request.Fixed[o.Group], o.Index) {
			request.Fixed[o.Group], l.Fixed = append(request.Fixed[o.Group], o.Index),
				append(l.Fixed, traitOf(st.Rules, o))
		}
	}
	return request, nil
}

// Err is the first failure of the condition.
func (l *LegalBuilds) Err() error { return scenario.Public(l.space.Err()) }

// Groups numbers the group of each option.
func (l *LegalBuilds) Groups() []int {
	groups := make([]int, len(l.Options))
	for i, o := range l.space.Options {
		groups[i] = o.Group
	}
	return groups
}

// List returns every build, or nil if there are more than most, or than 50,000.
func (l *LegalBuilds) List(most int) [][]int { return l.space.List(most) }

// Draw returns n builds, each drawn on its own and all as likely. It gives fewer if few combinations are legal.
func (l *LegalBuilds) Draw(ctx context.Context, random *rand.Rand, n int) [][]int {
	return l.space.Draw(ctx, random, n)
}

// Allows reports whether some options make a legal build.
func (l *LegalBuilds) Allows(build []int) bool { return l.space.Allows(build) }

// Gifts are what a scenario needs for the unit to have a build.
func (l *LegalBuilds) Gifts(build []int) []sim.Gift {
	gifts := slices.Clone(l.gifts)
	for _, place := range build {
		t := l.Options[place]
		gifts = append(gifts, sim.Gift{Unit: l.Subject.Name, Group: t.Group, Option: t.Option, Only: true})
	}
	return gifts
}
