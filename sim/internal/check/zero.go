package check

import "github.com/oddsmith/oddsmith/sim/internal/rules"

// judgeZeros refuses a percent of a stat that is always 0, and a max_X that is.
// A param may be changed, so it never counts as 0.
func (c *checker) judgeZeros() {
	if c.original != nil || len(c.units) == 0 {
		return
	}
	spawns := c.raisedAtSpawn()
	for _, e := range c.pending.spawnValues {
		if stat := c.game.Stats[e.Index]; !spawns[e.Index] {
			c.fail(e.Pos, "max_%s is the value at spawn, which is 0 for every unit; to begin empty, write %s: {value: 10, start: 0} under stats", stat.Key, stat.Name)
		}
	}
	for _, g := range c.game.Groups {
		for i := range g.Options {
			c.judgePercents(g.Options[i].Modifiers, spawns)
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
		c.judgePercents(s.Modifiers, spawns)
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
	for _, stat := range c.pending.drafted {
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

func (c *checker) judgePercents(modifiers []rules.Modifier, raised []bool) {
	for _, m := range modifiers {
		if stat := c.game.Stats[m.Stat].Name; m.Percent && !raised[m.Stat] {
			c.fail(start(m.Value), "a percent multiplies %s, which is 0 for every unit, so this has no effect; write %[1]s: 0%% under stats if it is a chance, or give it a value", stat)
		}
	}
}
