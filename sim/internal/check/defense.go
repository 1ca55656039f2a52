package check

import (
	"cmp"
	"slices"
	"strings"

	"github.com/oddsmith/oddsmith/sim/internal/name"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// This file tells from the attacks which stats are good to have, and whose.

// defenses are the last words in the names of values that protect their owner. Only the name
// tells such a value from one like fatigue, which rightly lessens its owner's blows.
var defenses = strings.Fields(`def mdef pdef defense defence armor armour ac res resist resistance
	evasion evade dodge parry block guard toughness protection mitigation soak dr`)

func isDefense(key name.Key) bool {
	words := strings.Split(string(key), "_")
	last := len(words) - 1
	if last > 0 && slices.Contains([]string{"class", "value", "rating", "points", "chance"}, words[last]) {
		last--
	}
	return slices.Contains(defenses, words[last])
}

// checkDefenses refuses an attack that the attacker's own defense works against, as in damage: attack - armor.
func (c *checker) checkDefenses() {
	if len(c.pending.bareDefenses) == 0 {
		return
	}
	for i := range c.game.Actions {
		a := &c.game.Actions[i]
		if a.Target != rules.AtEnemy && a.Target != rules.AtEnemies {
			continue
		}
		c.checkAttack(slices.Concat([]*rules.Expr{a.Hit, a.Damage}, a.Once, a.Let, damages(a.Do), damages(a.Miss)))
	}
	for _, script := range c.pending.triggers {
		c.checkAttack(damages(script))
	}
}

// damages returns the amounts that a script deals to other units.
func damages(script *rules.Script) (amounts []*rules.Expr) {
	script.Walk(func(s *rules.Statement) {
		if s.Verb == rules.Damage && s.Who != rules.Self {
			amounts = append(amounts, s.Value)
		}
	})
	return amounts
}

func (c *checker) checkAttack(formulas []*rules.Expr) {
	reads := defenseReads{checker: c, ofTarget: map[rules.Symbol]bool{}, followed: map[int]bool{}}
	for _, e := range formulas {
		reads.gather(e, false)
	}
	for _, e := range reads.own {
		if !reads.ofTarget[symbolOf(e)] {
			c.fail(e.Pos, "%s is the attacker's own here; write target.%[1]s for that of the unit it attacks, "+
				"or self.%[1]s if its own is meant", c.spell(e))
		}
	}
}

type defenseReads struct {
	*checker
	own      []*rules.Expr // own defenses that are subtracted, divided by or to be reached
	ofTarget map[rules.Symbol]bool
	followed map[int]bool // by named formula
}

func (r *defenseReads) gather(e *rules.Expr, against bool) {
	if e == nil || e.Op.IsGroup() || !r.spend(e.Pos, 1) {
		return
	}
	switch {
	case e.Who != rules.Self:
		r.ofTarget[symbolOf(e)] = true
	case against && r.pending.bareDefenses[e] && r.factsOf(e).reads&seesOther == 0:
		r.own = append(r.own, e)
	case e.Op == rules.Named && (!r.followed[e.Index] || len(e.Args) > 0):
		r.followed[e.Index] = true
		for _, body := range r.versionsOf(e) {
			r.gather(body, against)
		}
		return
	case e.Op == rules.Local:
		r.gather(r.pending.letValue(e), against)
	}
	for i, arg := range e.Args {
		r.gather(arg, against != r.opposes(e, i))
	}
}

// opposes reports whether an argument works against an attack as it grows.
func (c *checker) opposes(e *rules.Expr, arg int) bool {
	switch e.Op { //nolint:exhaustive // no other kind opposes
	case rules.Subtract, rules.Divide, rules.Greater, rules.GreaterOrEqual:
		return arg == 1
	case rules.Less, rules.LessOrEqual:
		return arg == 0 && c.factsOf(e.Args[1]).reads&seesDice != 0
	default:
		return e.Op == rules.Negate || e.Op == rules.Not && e.Args[0].Op == rules.Chance
	}
}

// A worth is what a change does for a unit, as far as the rules show. It is a set.
type worth uint8

const (
	good worth = 1 << iota
	bad
	unclear = good | bad
)

func (w worth) reversed() worth { return (w&good)<<1 | (w&bad)>>1 }

// statWorths returns what more of each stat does, in the hit and the damage of the game's attacks.
func (c *checker) statWorths() map[int]worth {
	if c.pending.worths != nil {
		return c.pending.worths
	}
	worths := map[int]worth{}
	var visit func(e *rules.Expr, forAttacker worth)
	visit = func(e *rules.Expr, forAttacker worth) {
		if e == nil || !c.spend(e.Pos, 1) {
			return
		}
		switch {
		case e.Op == rules.StatValue && e.Who == rules.Self:
			worths[e.Index] |= forAttacker
		case e.Op == rules.StatValue:
			worths[e.Index] |= forAttacker.reversed()
		case e.Op == rules.Named && e.Who == rules.Self:
			visit(c.versionsOf(e)[0], forAttacker)
			return
		}
		for i, arg := range e.Args {
			isLess := e.Op == rules.Less || e.Op == rules.LessOrEqual
			switch {
			case e.Op == rules.Lookup, e.Op == rules.Named, e.Op == rules.If && i == 0,
				e.Op == rules.Equal, e.Op == rules.NotEqual:
				visit(arg, unclear)
			case c.opposes(e, i) || isLess && i == 0:
				visit(arg, forAttacker.reversed())
			default:
				visit(arg, forAttacker)
			}
		}
	}
	for i := range c.game.Actions {
		visit(c.game.Actions[i].Hit, good)
		visit(c.game.Actions[i].Damage, good)
	}
	c.pending.worths = worths
	return worths
}

// worthOf returns what adding a value to a stat does.
func (c *checker) worthOf(stat int, added *rules.Expr) worth {
	w, s := cmp.Or(c.statWorths()[stat], unclear), c.spanOf(added)
	switch {
	case s.known && s.low > 0:
		return w
	case s.known && s.high < 0:
		return w.reversed()
	}
	return unclear
}

// statusWorth returns what a status does for its bearer.
func (c *checker) statusWorth(s *rules.Status) (w worth) {
	if s.Skip {
		w = bad
	}
	for _, m := range s.Modifiers {
		w |= c.worthOf(m.Stat, m.Value)
	}
	if s.Hidden || len(s.Immune) > 0 {
		w |= good
	}
	for _, factor := range s.Takes {
		if factor.Op == rules.Number && factor.Number < 1 {
			w |= good
		} else {
			w = unclear
		}
	}
	for _, script := range s.Triggers {
		script.Walk(func(s *rules.Statement) {
			switch {
			case s.Verb == rules.Heal && s.Who == rules.Self:
				w |= good
			case s.Verb == rules.Damage && s.Who == rules.Self:
				w |= bad
			case s.Verb != rules.Branch:
				w = unclear
			}
		})
	}
	return cmp.Or(w, unclear)
}

// statementWorth returns what a statement does for the unit that it acts on.
func (c *checker) statementWorth(s *rules.Statement) worth {
	switch {
	case s.Verb != rules.SetStat && len(c.game.Statuses) == 0: // an unknown status, or none
	case s.Verb == rules.Apply, s.Verb == rules.Stack && s.Value.Number > 0:
		return c.statusWorth(&c.game.Statuses[s.Index])
	case s.Verb == rules.Remove:
		return c.statusWorth(&c.game.Statuses[s.Index]).reversed()
	case s.Verb == rules.SetStat && s.Assign == rules.Gains:
		return c.worthOf(s.Index, s.Value)
	}
	return unclear
}
