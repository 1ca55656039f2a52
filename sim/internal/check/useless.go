package check

import (
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/diag"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// This file refuses changes to a stat that would do nothing, or more than they seem to.

// checkZeros refuses a percent of a stat that is always 0, and a max_X that is.
// A param may be changed, so it never counts as 0.
func (c *checker) checkZeros() {
	if c.original != nil || len(c.units) == 0 {
		return
	}
	spawns := c.raisedAtSpawn()
	for _, e := range c.pending.spawnValues {
		if stat := c.game.Stats[e.Index]; !spawns[e.Index] {
			c.fail(e.Pos, "max_%s is the value at spawn, which is 0 for every unit; to begin empty, write %s: "+
				"{value: 10, start: 0} under stats", stat.Key, stat.Name)
		}
	}
	for _, g := range c.game.Groups {
		for i := range g.Options {
			c.checkPercents(g.Options[i].Modifiers, spawns)
		}
	}
	for _, w := range c.pending.writes {
		spawns[w.Index] = true
	}
	for i, s := range c.game.Stats {
		spawns[i] = spawns[i] || s.Start != nil
	}
	for _, s := range c.game.Statuses {
		c.raise(spawns, s.Modifiers)
	}
	for _, s := range c.game.Statuses {
		c.checkPercents(s.Modifiers, spawns)
	}
}

// raisedAtSpawn returns, for each stat, whether it can spawn as anything but 0.
func (c *checker) raisedAtSpawn() []bool {
	raised, given := make([]bool, len(c.game.Stats)), make([]int, len(c.game.Stats))
	for _, u := range c.units {
		for stat, base := range u.Stats {
			raised[stat] = raised[stat] || !c.isZero(base)
			given[stat]++
		}
	}
	for i, s := range c.game.Stats {
		lifted := s.Min != nil && (s.Min.Op != rules.Number || s.Min.Number > 0)
		raised[i] = raised[i] || lifted || given[i] < len(c.units) && !c.isZero(s.Default)
	}
	for _, g := range c.game.Groups {
		for i := range g.Options {
			c.raise(raised, g.Options[i].Modifiers)
		}
	}
	for _, stat := range c.pending.underQuota {
		raised[stat] = true
	}
	return raised
}

func (c *checker) isZero(e *rules.Expr) bool {
	return c.spanOf(e) == span{known: true}
}

func (c *checker) raise(raised []bool, modifiers []rules.Modifier) {
	for _, m := range modifiers {
		raised[m.Stat] = raised[m.Stat] || !m.Percent && !c.isZero(m.Value)
	}
}

func (c *checker) checkPercents(modifiers []rules.Modifier, raised []bool) {
	for _, m := range modifiers {
		if stat := c.game.Stats[m.Stat].Name; m.Percent && !raised[m.Stat] {
			c.fail(start(m.Value), "a percent multiplies %s, which is 0 for every unit, so this has no effect; "+
				"write %[1]s: 0%% under stats if it is a chance, or give it a value", stat)
		}
	}
}

// checkWrites refuses a write that would store a status's passing modifier for good.
func (c *checker) checkWrites() {
	modifiedBy := map[int]string{}
	for _, s := range slices.Backward(c.game.Statuses) {
		for _, m := range s.Modifiers {
			modifiedBy[m.Stat] = s.Name
		}
	}
	for _, w := range c.pending.writes {
		status := modifiedBy[w.Index]
		if status != "" && (w.Assign == rules.Times || w.Assign == rules.Over ||
			w.Assign == rules.Becomes && c.carries(w.Value, w.Who, w.Index)) {
			c.fail(w.Pos, "the status %s modifies %s, and this would store the modified value for good; change it "+
				"with += or -=", status, c.game.Stats[w.Index].Name)
		}
	}
}

// carries reports whether a unit's stat can pass into a formula's value, rather than only being compared.
func (c *checker) carries(e *rules.Expr, who rules.Who, stat int) bool {
	parts := e.Args
	switch {
	case e.Op == rules.StatValue:
		return e.Index == stat && (e.Who == who || c.game.Stats[stat].Shared)
	case rules.Or <= e.Op && e.Op <= rules.GreaterOrEqual || e.Op.IsGroup():
		return false
	case e.Op == rules.Named:
		if slices.ContainsFunc(parts, func(argument *rules.Expr) bool { return c.carries(argument, who, stat) }) &&
			slices.ContainsFunc(c.facts[e.Index].bodies, func(body *rules.Expr) bool { return !isCondition(body) }) {
			return true
		}
		parts = c.facts[e.Index].bodies
		if who == e.Who {
			who = rules.Self
		} else {
			who = rules.Target
		}
	}
	return c.spend(e.Pos, 1) && slices.ContainsFunc(parts, func(part *rules.Expr) bool {
		return c.carries(part, who, stat)
	})
}

// A read is a use of a stat or a named formula, outside named formulas.
type read struct {
	*rules.Expr
	atSpawn bool
}

// forgetOwnReads drops a stat from the latest reads if their statement does nothing but write that
// stat, as if level < 9 { level += 1 } does.
func (c *checker) forgetOwnReads(s *rules.Statement, from int) {
	const none, others = -1, -2
	stat := none
	rules.WalkStatements([]rules.Statement{*s}, func(s *rules.Statement) {
		if s.Verb == rules.SetStat && (stat == none || stat == s.Index) {
			stat = s.Index
		} else if s.Verb != rules.Branch {
			stat = others
		}
	})
	kept := slices.DeleteFunc(c.pending.reads[from:], func(r read) bool {
		return r.Op == rules.StatValue && r.Index == stat
	})
	c.pending.reads = c.pending.reads[:from+len(kept)]
}

// statsRead returns a reading of each stat that is read at spawn, or else of each that is read after it.
func (c *checker) statsRead(atSpawn bool) map[int]*rules.Expr {
	found, followed := map[int]*rules.Expr{}, map[int]bool{}
	var visit func(*rules.Expr)
	visit = func(e *rules.Expr) {
		switch {
		case e.Op == rules.StatValue && found[e.Index] == nil:
			found[e.Index] = e
		case e.Op == rules.Named && !followed[e.Index]:
			followed[e.Index] = true
			for _, body := range c.facts[e.Index].bodies {
				rules.Walk(body, visit)
			}
		}
	}
	for _, r := range c.pending.reads {
		if r.atSpawn == atSpawn {
			visit(r.Expr)
		}
	}
	return found
}

// checkLateChanges refuses a script or status that changes a stat which is read only at spawn.
func (c *checker) checkLateChanges() {
	for stat := range c.statsRead(false) {
		c.note(rules.ReadInFight, c.game.Stats[stat].Key)
	}
	atSpawn := c.statsRead(true)
	refuse := func(pos diag.Pos, i int) {
		stat, reading := c.game.Stats[i], atSpawn[i]
		if i != rules.HP && !stat.Shared && reading != nil && !c.hasRole(stat.Key, rules.ReadInFight) {
			c.fail(pos, "%s is read only at spawn (at %s), so changing it later does nothing; move what depends on it "+
				"from stats to formulas, as in formulas: {power: 2 * %s}", stat.Name, reading.Pos, stat.Key)
		}
	}
	for _, w := range c.pending.writes {
		refuse(w.Pos, w.Index)
	}
	for _, s := range c.game.Statuses {
		for _, m := range s.Modifiers {
			refuse(start(m.Value), m.Stat)
		}
	}
}
