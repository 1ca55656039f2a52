package check

import (
	"slices"
	"strings"

	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// defenses are words in the names of stats that protect their owner. Only the name
// tells such a stat from one like fatigue, which rightly lessens its owner's blows.
var defenses = []string{"def", "mdef", "defense", "defence", "armor", "armour", "ac", "res", "resist", "resistance", "evasion", "dodge"}

// doubtDefenses warns of an attack that the attacker's own defense works against, as in damage: attack - armor.
func (c *checker) doubtDefenses() {
	for i := range c.game.Actions {
		a := &c.game.Actions[i]
		if a.Target != rules.AtEnemy && a.Target != rules.AtEnemies {
			continue
		}
		reads := defenseReads{checker: c, ofTarget: map[int]bool{}, followed: map[int]bool{}}
		for _, e := range append([]*rules.Expr{a.Hit, a.Damage}, a.Let...) {
			reads.gather(e, false)
		}
		for _, e := range reads.own {
			if !reads.ofTarget[e.Index] {
				c.warn(e.Pos, "%s is the attacker's own here; for that of the unit it attacks, write target.%[1]s", c.game.Stats[e.Index].Key)
			}
		}
	}
}

type defenseReads struct {
	*checker
	own      []*rules.Expr // own defenses that are subtracted, divided by or to be reached
	ofTarget map[int]bool  // by stat
	followed map[int]bool  // by named formula
}

func (r *defenseReads) gather(e *rules.Expr, against bool) {
	switch {
	case e == nil || e.Op.IsGroup() || !r.spend(e.Pos, 1):
		return
	case e.Op == rules.StatValue && e.Who != rules.Self:
		r.ofTarget[e.Index] = true
	case e.Op == rules.StatValue && against && isDefense(r.game.Stats[e.Index]):
		r.own = append(r.own, e)
	case e.Op == rules.Named && e.Who == rules.Self && !r.followed[e.Index]:
		r.followed[e.Index] = true
		for _, body := range r.facts[e.Index].bodies {
			r.gather(body, against)
		}
	}
	opposes := e.Op == rules.Subtract || e.Op == rules.Divide || e.Op == rules.Greater || e.Op == rules.GreaterOrEqual
	for i, arg := range e.Args {
		r.gather(arg, against || opposes && i == 1)
	}
}

func isDefense(s rules.Stat) bool {
	words := strings.Split(string(s.Key), "_")
	return slices.Contains(defenses, words[len(words)-1]) || string(s.Key) == "armor_class"
}
