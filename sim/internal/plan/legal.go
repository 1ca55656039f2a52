package plan

import (
	"cmp"
	"errors"
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/combat"
	"github.com/oddsmith/oddsmith/sim/internal/diag"
	"github.com/oddsmith/oddsmith/sim/internal/fold"
	"github.com/oddsmith/oddsmith/sim/internal/name"
	"github.com/oddsmith/oddsmith/sim/internal/random"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// This file keeps a unit's draws to the builds that meet every requires. Drawing again until
// one does leaves the legal builds in proportion, and each way of drawing here gives those odds.

// A draft is a unit that is being drawn.
type draft struct {
	*rules.Unit
	side combat.Side
	wave int // from 1
}

// unmet returns an option of the last draw whose requires does not hold, or nil.
func (c *chooser) unmet(u draft) *rules.Trait {
	return c.unmetAmong(u, c.options)
}

// unmetAmong looks only at some of them.
func (c *chooser) unmetAmong(u draft, options []rules.Option) *rules.Trait {
	c.sketch = *c.plan.Sketch(u.Unit, u.side == combat.Monsters, c.options)
	return c.sketch.UnmetAmong(options)
}

// illegal wraps the diag.List for a unit that no draw makes legal.
type illegal struct{ error }

func (e illegal) Unwrap() error { return e.error }

func neverLegal(u draft, unmet *rules.Trait) error {
	return illegal{diag.Errorf(unmet.Requires.Pos, "%s has no legal build: it never meets what %s requires; "+
		"change its choices, or this condition", u.Name, unmet.Name)}
}

// ways are sets of options, with their chances.
type ways struct {
	options [][]rules.Option
	chances []float64
}

// maxPaths is the most ways to draw that are followed, for the few that are legal and different.
const maxPaths = 1 << 16

// list returns a unit's legal builds, and reports whether they are no more than most.
func (c *chooser) list(u draft, most int) (found ways, few bool, err error) {
	var unmet *rules.Trait
	var packed []byte
	seen, paths, left := map[string]int{}, new(random.Paths), most
	if c.plan.Reached.Constrained {
		left = min(most*most, maxPaths)
	}
	paths.Begin()
	for more := true; more; more, left = paths.Next(), left-1 {
		err = c.propose(u, nil, paths)
		if err != nil || left == 0 || len(seen) > most || paths.TooWide != 0 {
			return ways{}, false, err
		}
		if t := c.unmet(u); t != nil {
			unmet = cmp.Or(unmet, t)
			continue
		}
		packed = pack(packed[:0], c.options)
		i, again := seen[string(packed)]
		if !again {
			i, seen[string(packed)] = len(seen), len(seen)
			found.options, found.chances = append(found.options, slices.Clone(c.options)), append(found.chances, 0)
		}
		found.chances[i] += paths.Mass
	}
	if len(seen) == 0 {
		return ways{}, false, neverLegal(u, unmet)
	}
	if unmet != nil {
		found.chances = shares(nil, found.chances)
	}
	return found, true, nil
}

const (
	fewDraws = 8         // that are tried before a unit's groups are taken apart
	maxDraws = 1_000_000 // before its builds are called illegal
)

// draw draws a legal build into c.options.
func (c *chooser) draw(u draft, source random.Source) (err error) {
	var unmet *rules.Trait
	var parts *split
	for try := range maxDraws {
		if try == fewDraws {
			draws := c.draws // which may not depend on what is known from earlier fights
			parts, err = c.splitOf(u)
			c.draws = draws
		}
		if err == nil && parts != nil && parts.options != nil {
			err = c.proposeInParts(u, parts, source)
		} else if err == nil {
			err = c.propose(u, nil, source)
		}
		unmet = c.unmet(u)
		if err != nil || unmet == nil {
			return err
		}
	}
	return illegal{diag.Errorf(unmet.Requires.Pos, "%s met what its options require in none of %d draws, which is "+
		"the limit; let a trait such as a class make the choices that go with it", u.Name, maxDraws)}
}

// A split serves where legal builds are rare, as with a class and ten slots of gear that each require one. Given the
// options in the groups that others ask about, the rest are independent, and each can be drawn again on its own.
type split struct {
	deciding []bool // by group
	apart    []bool // it is drawn again on its own. One with too many ways is left to the whole draw

	// The ways of the deciding groups, each weighed by the chance that those apart are then legal. Empty if too many.
	ways
}

// The most ways of the deciding groups, and of one that is drawn apart.
const maxDeciding, maxApart = 4096, 1024

func (c *chooser) splitOf(u draft) (*split, error) {
	if known := c.splits[u]; known != nil {
		return known, nil
	}
	s := &split{deciding: c.plan.deciding()}
	for _, deciding := range s.deciding {
		s.apart = append(s.apart, !deciding)
	}
	var unmet *rules.Trait
	var all ways
	paths := new(random.Paths)
	paths.Begin()
	for more, left := true, maxDeciding; more; more, left = paths.Next(), left-1 {
		if err := c.propose(u, s.deciding, paths); err != nil {
			return nil, err
		}
		if left == 0 || paths.TooWide != 0 {
			c.splits[u] = s
			return s, nil
		}
		if t := c.unmet(u); t != nil {
			unmet = t
		} else {
			all.options, all.chances = append(all.options, slices.Clone(c.options)), append(all.chances, paths.Mass)
		}
	}
	for group := range s.apart {
		weighed := slices.Clone(all.chances)
		for i := 0; s.apart[group] && i < len(weighed); i++ {
			chance, t, err := c.chanceOfLegal(u, all.options[i], group)
			if err != nil {
				return nil, err
			}
			weighed[i], s.apart[group], unmet = weighed[i]*chance, chance >= 0, cmp.Or(t, unmet)
		}
		if s.apart[group] {
			all.chances = weighed
		}
	}
	for i, chance := range all.chances {
		if chance > 0 {
			s.options, s.chances = append(s.options, all.options[i]), append(s.chances, chance)
		}
	}
	if s.options == nil {
		return nil, neverLegal(u, unmet)
	}
	s.chances, c.splits[u] = shares(nil, s.chances), s
	return s, nil
}

// chanceOfLegal returns that of a group, given the deciding options, or -1 if it has too many ways.
// Where that is 0, it also returns an option at fault.
func (c *chooser) chanceOfLegal(u draft, given []rules.Option, group int) (float64, *rules.Trait, error) {
	var chance float64
	var unmet *rules.Trait
	paths := new(random.Paths)
	paths.Begin()
	for more, left := true, maxApart; more; more, left = paths.Next(), left-1 {
		c.options = append(c.options[:0], given...)
		if err := c.drawGroup(u, group, paths); err != nil || left == 0 || paths.TooWide != 0 {
			return -1, nil, err
		}
		if t := c.unmetAmong(u, c.options[len(given):]); t != nil {
			unmet = t
		} else {
			chance += paths.Mass
		}
	}
	if chance > 0 {
		unmet = nil
	}
	return chance, unmet, nil
}

func (c *chooser) proposeInParts(u draft, s *split, source random.Source) error {
	c.options = append(c.options[:0], s.options[source.Weighted(s.chances)]...)
	for group, deciding := range s.deciding {
		before := len(c.options)
		for try, again := 0, !deciding; again; try++ {
			c.options = c.options[:before]
			if err := c.drawGroup(u, group, source); err != nil {
				return err
			}
			again = s.apart[group] && try < maxDraws && c.unmetAmong(u, c.options[before:]) != nil
		}
	}
	slices.SortFunc(c.options, compareOptions)
	return nil
}

// deciding marks the groups whose options make choices, or that the options of another group ask about.
func (p *Plan) deciding() []bool {
	marks := make([]bool, len(p.Game.Groups))
	testers := map[name.Key][]int{} // the groups that test for a word
	for group := range p.Game.Groups {
		for _, t := range p.Game.Groups[group].Options {
			marks[group] = marks[group] || len(t.Choices) > 0
			rules.Walk(t.Requires, func(e *rules.Expr) {
				if e.Op == rules.Is {
					testers[e.Word] = slices.Compact(append(testers[e.Word], group))
				} else if (e.Op == rules.HasOption || e.Op == rules.OptionOf) && e.Index != group {
					marks[e.Index] = true
				}
			})
		}
	}
	for group := range p.Game.Groups {
		isAnother := func(tester int) bool { return tester != group }
		for _, t := range p.Game.Groups[group].Options {
			for _, word := range append([]name.Key{t.Key}, t.Tags...) {
				marks[group] = marks[group] || slices.ContainsFunc(testers[word], isAnother)
			}
		}
	}
	return marks
}

// IsLegal reports whether a unit of an encounter has a build that meets every requires.
func IsLegal(game *rules.Game, e *rules.Encounter, unit *rules.Unit, side combat.Side) bool {
	alone := &rules.Encounter{Players: []rules.Member{{Units: []*rules.Unit{unit}}}}
	p := &Plan{World: &fold.World{Game: game, Encounter: e, Reached: rules.Reach(game, alone)}}
	if !p.Reached.Constrained {
		return true
	}
	c := p.newChooser()
	_, isIllegal := errors.AsType[illegal](c.draw(draft{unit, side, 1}, new(random.NewSeed(0).Fight(0).Stream(0))))
	return !isIllegal
}
