package check

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/oddsmith/oddsmith/sim/internal/diag"
	"github.com/oddsmith/oddsmith/sim/internal/figure"
	"github.com/oddsmith/oddsmith/sim/internal/name"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
	"github.com/oddsmith/oddsmith/sim/internal/source"
	"github.com/oddsmith/oddsmith/sim/internal/steps"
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

func (c *checker) goal(entry source.Entry, index map[name.Key]int) rules.Goal {
	goal := rules.Goal{Def: c.define(entry)}
	faults, encounters := len(c.errors), c.game.Encounters[:min(len(index), 1)]
	var by []phrase
	for _, e := range c.entries(entry.Value, "a goal") {
		measure := slices.IndexFunc(c.game.Measures, func(m rules.Measure) bool { return m.Key == e.Key })
		switch {
		case e.Key == "encounter":
			encounters = c.goalEncounters(e.Value, index)
		case e.Key == "over":
			goal.Over = c.over(e.Value)
		case e.Key == "by":
			by = c.phrases(e.Value, "UNIT.GROUP, such as player.weapon")
		case e.Key == "skill":
			levels := rules.Find(rules.GoalKeys.Keys, e.Key).Value.Words
			goal.Skill = levels[c.keyword(e, levels...)]
		case measure >= 0:
			goal.Bounds = append(goal.Bounds, c.bound(figure.Name(c.game.Measures[measure].Name), e.Value))
		case !rules.GoalKeys.Has(e.Key):
			keys := rules.GoalKeys.Names()
			for _, m := range c.game.Measures {
				keys = append(keys, m.Name)
			}
			c.unknownAmong(e, "a goal", keys)
		case e.Key != "about":
			goal.Bounds = append(goal.Bounds, c.bound(figure.Name(e.Key), e.Value))
		}
	}
	trend := slices.ContainsFunc(goal.Bounds, func(b rules.Bound) bool { return b.Trend != 0 })
	switch {
	case len(c.errors) > faults:
	case len(index) == 0:
		c.fail(goal.Pos, "a goal needs an encounter, and the file has none")
	case len(goal.Bounds) == 0:
		c.fail(goal.Pos, "%s bounds nothing; add a key such as win: 55%%..65%%", goal.Name)
	case by == nil && entry.Value.Get("spread") != nil:
		c.fail(goal.Pos, "spread compares the options of a group; add a key such as by: player.weapon")
	case trend && len(goal.Over) > 1:
		c.fail(goal.Pos, "rising and falling follow one path, and over has %d; write a goal for each", len(goal.Over))
	case trend && (goal.Over == nil && len(encounters) < 2 || goal.Over != nil && len(goal.Over[0].Values) < 2 &&
		name.Fold(goal.Over[0].Values[0]) != "all"):
		c.fail(goal.Pos, "rising and falling need two steps or more; list encounters, or add over: {level: 1..10}")
	default:
		for _, enc := range encounters {
			goal.Encounters = append(goal.Encounters, enc.Name)
			if len(c.errors) == faults {
				goal.By = c.by(by, enc)
			}
		}
	}
	return goal
}

// goalEncounters reads one name, a list of them, or all. An encounter's own name beats the other readings.
func (c *checker) goalEncounters(n *source.Node, index map[name.Key]int) (encounters []*rules.Encounter) {
	if n.Kind == source.Scalar {
		if i, found := index[whole(n).Key()]; found {
			return c.game.Encounters[i : i+1]
		}
		if whole(n).Key() == "all" {
			return c.game.Encounters
		}
	}
	if n.Kind == source.List && len(n.Items) == 0 {
		c.fail(n.Pos, "this list is empty; name an encounter, or write all")
	}
	for _, p := range c.phrases(n, "an encounter's name") {
		switch i, found := c.find(p, "encounter", index); {
		case !found:
		case slices.Contains(encounters, c.game.Encounters[i]):
			c.fail(p.pos(), "%s is named twice; keep one", p.Text)
		default:
			encounters = append(encounters, c.game.Encounters[i])
		}
	}
	return encounters
}

// over expands each path's range. The paths belong to source, and the values are checked when they apply.
func (c *checker) over(n *source.Node) (ranges []rules.Range) {
	const wanted = `a range such as 1..10, or a list such as "club, sword"`
	for _, e := range c.entries(n, "over") {
		var texts []string
		for _, item := range c.items(e.Value) {
			if text, ok := c.text(item, wanted); ok {
				texts = append(texts, text)
			}
		}
		if len(texts) == 0 && e.Value.Kind != source.List {
			continue
		}
		values, err := steps.Values(strings.Join(texts, ","))
		if err != nil {
			c.fail(e.Value.Pos, "%s", err)
		}
		c.spend(e.Pos, len(values))
		ranges = append(ranges, rules.Range{Path: e.Name, Pos: e.Pos, Values: values})
	}
	return ranges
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

var trends = map[name.Key]int{"rising": 1, "falling": -1}

func (c *checker) bound(f figure.Name, n *source.Node) rules.Bound {
	if n.Kind == source.Scalar {
		if trend := trends[whole(n).Key()]; trend != 0 {
			return rules.Bound{Figure: f, Trend: trend}
		}
		if hint := name.Suggest(n.Text, []string{"rising", "falling"}); hint != "" {
			c.fail(n.Pos, "%q is not a range%s", n.Text, hint)
			return rules.Bound{}
		}
	}
	r, ok := c.span(n)
	if err := SoundBound(c.game.Figures(), f, r); ok && err != nil {
		c.fail(n.Pos, "%s", err)
	}
	return rules.Bound{Figure: f, Low: r.Low, High: r.High}
}

// SoundBound says what is wrong with a range as the bounds of a figure, if anything is.
func SoundBound(figures figure.List, f figure.Name, r syntax.Range) error {
	switch d := figures.Of(f); {
	case r.Stepped:
		return errors.New("a goal's range has no step; leave it out")
	case d.Kind == figure.Number:
	case r.Low < 0:
		return fmt.Errorf("%s is never below 0", f)
	case d.IsShare() && r.High > 1 && (d.Kind == figure.Condition || !r.Percent):
		return fmt.Errorf("%s is a share, from 0%% to 100%%; write, say, 55%%..65%%", f)
	case !d.IsShare() && r.Percent:
		return fmt.Errorf("%s is a number, not a share; write, say, 2..4", f)
	}
	return nil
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
