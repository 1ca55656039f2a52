package check

import (
	"github.com/oddsmith/oddsmith/sim/internal/rules"
	"github.com/oddsmith/oddsmith/sim/internal/source"
)

// placeViews holds what each place of the table of keys can see.
var placeViews = [...]view{
	rules.OfParams: 0, rules.OfDice: seesDice, rules.InSpawn: atSpawn, rules.InFight: inFight,
	rules.WithTarget: inFight | facing, rules.InAttack: inFight | facing,
}

// store reads an entry into the field that the table of keys gives it, and reports whether there is one.
// Lets are those of the action that has the key, or nil for a key of anything else.
func (c *checker) store(keys []rules.Key, e source.Entry, lets *locals) bool {
	key := rules.Find(keys, e.Key)
	if key == nil {
		return false
	}
	switch field := key.Field.(type) {
	case **rules.Expr:
		*field = c.formulaFor(key, e.Value, lets)
	case **rules.Script:
		*field = c.script(e.Value, scope{key.Name, inTactic.sees, lets})
	case *bool:
		*field = c.truth(e)
	default:
		if key.Value.Form != rules.AsNote {
			return false
		}
		c.prose(e.Value)
	}
	return true
}

func (c *checker) formulaFor(key *rules.Key, n *source.Node, lets *locals) *rules.Expr {
	place := key.Value.Place
	s := scope{place: key.Name, sees: placeViews[place]}
	if lets != nil && place >= rules.InSpawn {
		s.sees |= seesAction
	}
	if place == rules.InAttack {
		s.locals = lets
	} else if key.Name == "times" {
		s.locals = lets.onlyOnce()
	}
	e := c.formula(n, s)
	if place == rules.OfParams {
		c.pending.constants = append(c.pending.constants, e)
	}
	switch key.Value.Purpose {
	case rules.AnyValue:
	case rules.WholeCount:
		c.count(e, key.Name)
	case rules.TurnCount:
		c.turns(e, key.Name)
	case rules.Condition:
		c.condition(e)
		c.expect(e, "a "+key.Name, rollsOrReadsTarget)
	case rules.Probability:
		c.pending.chances = append(c.pending.chances, placed{e, key.Name})
	case rules.HitPoints:
		c.amount(e, rules.HP)
	}
	return e
}

// unknownKey reports a key that a record does not take.
func (c *checker) unknownKey(e source.Entry, r *rules.Record) { c.unknownAmong(e, r.Name, r.Names()) }

func (c *checker) unknownAmong(e source.Entry, owner string, keys []string) {
	hint := c.hint(e.Name, func() []string { return keys })
	if hint == "" {
		hint = "; it takes " + series(keys)
	}
	c.fail(e.Pos, "unknown key %q in %s%s", e.Name, owner, hint)
}
