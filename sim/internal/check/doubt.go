package check

import (
	"math"
	"strings"

	"github.com/oddsmith/oddsmith/sim/internal/name"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
	"github.com/oddsmith/oddsmith/sim/internal/source"
)

// This file warns of what the language allows, but a designer seldom means.

// leastPoints is the number from which a probability or a share reads as points out of a hundred.
const leastPoints = 5

func isPoints(e *rules.Expr) bool {
	return e != nil && e.Op == rules.Number && !e.Percent && math.Abs(e.Number) >= leastPoints
}

func (c *checker) doubtBase(e source.Entry, stat int, base *rules.Expr) {
	if base.Percent && strings.HasPrefix(e.Value.Text, "+") && !c.game.Stats[stat].Percent {
		c.warn(base.Pos, "a unit gives base values, so this sets %s to %s; a modifier belongs in a trait", e.Name, written(base.Number, false))
	}
	c.doubtPoints(stat, base)
}

func (c *checker) doubtPoints(stat int, value *rules.Expr) {
	if s := c.game.Stats[stat]; s.Percent && isPoints(value) {
		c.warn(value.Pos, "%s is a percent, so %s means %s; write %[2]s%%", s.Name, written(value.Number, false), written(value.Number, true))
	}
}

// doubtChance warns of a probability that is a number of points, by way of a name.
func (c *checker) doubtChance(p chance) {
	doubt := func(value *rules.Expr, holder string) {
		if isPoints(value) {
			c.warn(value.Pos, "%s reads %s as a probability, so %s always succeeds; write %[3]s%%", p.key, holder, written(value.Number, false))
		}
	}
	switch {
	case p.Op == rules.ParamValue:
		param := c.game.Params[p.Index]
		doubt(&rules.Expr{Number: param.Value, Percent: param.Percent, Pos: param.Pos}, param.Name)
	case p.Op == rules.StatValue && !c.game.Stats[p.Index].Percent && c.firstDoubt(c.game.Stats[p.Index].Key):
		for _, u := range c.units {
			if c.spend(p.Pos, 1) {
				doubt(base(c.game, u, p.Index), c.game.Stats[p.Index].Name)
			}
		}
	case p.Op == rules.ActionField && c.firstDoubt("action."+p.Word):
		for i := range c.game.Actions {
			if c.spend(p.Pos, 1) {
				doubt(c.game.Actions[i].Fields[p.Word].Value, "action."+string(p.Word))
			}
		}
	case p.Op == rules.Add && addsToDie(p.Expr):
		c.warn(start(p.Expr), "%s takes a probability, and any total from 1 up always succeeds; compare the roll, as in d20 + bonus >= target.armor", p.key)
	}
}

func (c *checker) firstDoubt(key name.Key) bool {
	if c.pending.doubted == nil {
		c.pending.doubted = map[name.Key]bool{}
	}
	first := !c.pending.doubted[key]
	c.pending.doubted[key] = true
	return first
}

// addsToDie reports whether a formula is a sum that has a die among its terms.
func addsToDie(e *rules.Expr) bool {
	return e.Op == rules.Dice || e.Op == rules.Add && (addsToDie(e.Args[0]) || addsToDie(e.Args[1]))
}

// doubtPatterns warns of a test for a unit or action that only serves for others to be like.
func (c *checker) doubtPatterns() {
	if len(c.pending.tests) == 0 || c.original != nil {
		return
	}
	patterns := c.patternUnits()
	for _, t := range c.pending.tests {
		_, isStatus := c.game.Index.Statuses[t.Word]
		action, isAction := c.game.Index.Actions[t.Word]
		switch {
		case c.plays(t.Word, rules.NamesTag|rules.NamesOption|rules.HeldByField):
		case t.Op == rules.Is && patterns[t.Word] && !isStatus,
			t.Op == rules.ActionIs && isAction && c.pending.actions[action].isParent && !c.pending.actions[action].isUsed:
			c.warn(t.wordPos, "like passes on tags but never names, so this is false for all that is like %s; give it tags: [%[1]s]", t.written)
		}
	}
}

// patternUnits returns the units that others in an encounter are like, and that are in none themselves.
func (c *checker) patternUnits() map[name.Key]bool {
	patterns := map[name.Key]bool{}
	for _, enc := range c.game.Encounters {
		for _, m := range everyone(enc) {
			for _, u := range m.Units {
				patterns[u.Key] = false
				for like := u.Like; like != nil; like = like.Like {
					if _, seen := patterns[like.Key]; seen {
						break
					}
					patterns[like.Key] = true
				}
			}
		}
	}
	return patterns
}

// doubtAims warns of a script that helps, in an action that is aimed at an enemy only by default.
func (c *checker) doubtAims() {
	for i, use := range c.pending.actions {
		a := &c.game.Actions[i]
		if !use.isUsed || use.statesTarget || a.Do == nil || a.Damage != nil || a.Move != rules.Stay {
			continue
		}
		var touches, heals bool
		rules.WalkStatements(a.Do.Body, func(s *rules.Statement) {
			touches = touches || s.Who == rules.Target || s.Value != nil && c.study(s.Value).reads&seesOther != 0
			heals = heals || s.Who == rules.Target && s.Verb == rules.Revive
		})
		if body := a.Do.Body; heals || len(body) == 1 && body[0].Verb == rules.Heal && body[0].Who == rules.Target {
			c.warn(a.Pos, "%s helps its target, which is an enemy unless it says otherwise; add target: ally, self or fallen", a.Name)
		} else if !touches && c.pending.watchesAttacks {
			c.warn(a.Pos, "%s does nothing to its target, yet is aimed at an enemy, and so sets off on_attacked and on_hit; add target: self", a.Name)
		}
	}
}
