package check

import (
	"strings"

	"github.com/oddsmith/oddsmith/sim/internal/diag"
	"github.com/oddsmith/oddsmith/sim/internal/figure"
	"github.com/oddsmith/oddsmith/sim/internal/name"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
	"github.com/oddsmith/oddsmith/sim/internal/source"
	"github.com/oddsmith/oddsmith/sim/internal/syntax"
)

// variants reads only their names. Their paths belong to source, and their values are checked when they apply.
func (c *checker) variants(n *source.Node) {
	for _, e := range c.definitions(n, "variants") {
		c.entries(e.Value, "a variant")
		c.game.Variants = append(c.game.Variants, c.define(e))
	}
}

func (c *checker) goals(n *source.Node) {
	entries := c.definitions(n, "goals")
	if len(entries) == 0 {
		return
	}
	encounters := make(map[name.Key]int, len(c.game.Encounters))
	for i, e := range c.game.Encounters {
		encounters[e.Key] = i
	}
	for _, e := range entries {
		c.game.Goals = append(c.game.Goals, c.goal(e, encounters))
	}
}

func (c *checker) goal(entry source.Entry, encounters map[name.Key]int) rules.Goal {
	goal := rules.Goal{Def: c.define(entry)}
	faults, encounter := len(c.errors), 0
	var by []phrase
	for _, e := range c.entries(entry.Value, "a goal") {
		switch {
		case e.Key == "encounter":
			if _, ok := c.text(e.Value, "an encounter's name"); ok {
				encounter, _ = c.find(whole(e.Value), "encounter", encounters)
			}
		case e.Key == "by":
			by = c.phrases(e.Value, "UNIT.GROUP, such as player.weapon")
		case !rules.GoalKeys.Has(e.Key):
			c.unknownKey(e, rules.GoalKeys)
		case e.Key != "about":
			goal.Bounds = append(goal.Bounds, c.bound(e))
		}
	}
	switch {
	case len(c.errors) > faults:
	case len(encounters) == 0:
		c.fail(goal.Pos, "a goal needs an encounter, and the file has none")
	case len(goal.Bounds) == 0:
		c.fail(goal.Pos, "%s bounds nothing; add a key such as win: 55%%..65%%", goal.Name)
	case by == nil && entry.Value.Get("spread") != nil:
		c.fail(goal.Pos, "spread compares the options of a group; add a key such as by: player.weapon")
	default:
		goal.Encounter = c.game.Encounters[encounter].Name
		goal.By = c.by(by, c.game.Encounters[encounter])
	}
	return goal
}

func (c *checker) by(paths []phrase, enc *rules.Encounter) (by []string) {
	type axis struct {
		unit     name.Key
		monsters bool
		group    int
	}
	seen := map[axis]bool{}
	for _, p := range paths {
		unit, group, ok := c.splitPath(p.Text, p.pos())
		if unit == "" {
			continue
		}
		s, known, present := c.subject(unit, p.pos(), enc)
		if !ok || !known {
			continue
		}
		path, this := s.Name+"."+c.game.Groups[group].Name, axis{s.Unit.Key, s.Monsters, group}
		if seen[this] {
			c.fail(p.pos(), "%s is named twice; keep one", path)
		} else if c.original == nil && len(c.errors) == 0 && !present {
			c.fail(p.pos(), "no %s takes part in %s", s.Name, enc.Name)
		}
		seen[this], by = true, append(by, path)
	}
	return by
}

// examplePath completes a group's name with a unit that chooses in it, if there is one.
func (c *checker) examplePath(group string) string {
	if symbol := c.symbol(name.Fold(group)); symbol.Kind == rules.AGroup {
		for _, u := range c.game.Units {
			if u != nil && u.Choices[symbol.Index] != nil {
				return u.Name + "." + group
			}
		}
	}
	return "player.weapon"
}

// splitPath reads UNIT.GROUP, and reports whether there is such a group. The unit is empty if there is no dot.
func (c *checker) splitPath(path string, pos diag.Pos) (unit string, group int, ok bool) {
	dot := strings.LastIndexByte(path, '.')
	if dot <= 0 {
		c.fail(pos, "%q is not a unit and a trait group; write UNIT.GROUP, such as %s", path, c.examplePath(path))
		return "", 0, false
	}
	group, ok = c.lookUp(keyed(path[dot+1:], pos), rules.AGroup)
	return path[:dot], group, ok
}

func keyed(written string, pos diag.Pos) source.Entry {
	return source.Entry{Name: written, Key: name.Fold(written), Pos: pos}
}

func (c *checker) span(n *source.Node) (syntax.Range, bool) {
	text, ok := c.text(n, "a range, such as 4..8 or 40%..60%")
	if !ok {
		return syntax.Range{}, false
	}
	r, err := syntax.ParseRange(text)
	if err != nil {
		c.fail(n.PosAt(err.At), "%s", err.Message)
	}
	return r, err == nil
}

func (c *checker) bound(e source.Entry) rules.Bound {
	r, ok := c.span(e.Value)
	kind := figure.Of(figure.Name(e.Key)).Kind
	isShare := kind != figure.Count
	switch {
	case !ok:
	case r.Stepped:
		c.fail(e.Value.Pos, "a goal's range has no step; leave it out")
	case r.Low < 0:
		c.fail(e.Value.Pos, "%s is never below 0", e.Key)
	case isShare && r.High > 1 && (kind == figure.Condition || !r.Percent):
		c.fail(e.Value.Pos, "%s is a share, from 0%% to 100%%; write, say, 55%%..65%%", e.Key)
	case !isShare && r.Percent:
		c.fail(e.Value.Pos, "%s is a number, not a share; write, say, 2..4", e.Key)
	}
	return rules.Bound{Figure: figure.Name(e.Key), Low: r.Low, High: r.High}
}

func (c *checker) knobs(n *source.Node) {
	for _, e := range c.entries(n, "tune") {
		if e.Key == "about" {
			continue
		}
		if r, ok := c.span(e.Value); ok {
			c.game.Knobs = append(c.game.Knobs, rules.Knob{
				Path: e.Name, Pos: e.Pos, Low: r.Low, High: r.High, Step: r.Step, Percent: r.Percent,
			})
		}
	}
}
