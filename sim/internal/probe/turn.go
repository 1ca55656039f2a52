package probe

import (
	"cmp"
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/engine"
	"github.com/oddsmith/oddsmith/sim/internal/lower"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// weigh works out the damage of a turn. It follows the tactics. If they would do
// no harm just now, it skips their harmless entries, and failing that takes the best attack.
func (b *bout) weigh(threat *Threat) {
	attacks := threat.Attacks
	b.setDistance(1)
	actions, _ := b.mean(func() float64 { return b.run(lower.EntryActions, b.u.side(), 0, 0) })
	if b.isIntricate(attacks, actions) {
		if b.playTurn(threat, true) {
			return
		}
		actions = min(actions, 1) // how many more it could pay for is not known
	}
	if !b.choose(attacks, true) && !b.choose(attacks, false) {
		var best *Attack
		for i := range attacks {
			if a := &attacks[i]; a.Hurts() && b.u.Build.Chooses(a.index) && (best == nil || a.worth() > best.worth()) {
				best = a
			}
		}
		if best != nil {
			best.Share = 1
		}
	}
	for _, a := range attacks {
		uses := float64(a.Share * actions)
		blows := float64(uses * a.Times)
		// A status lingers once a turn, however often it is applied.
		threat.PerTurn += float64(blows*a.Mean) + float64(min(blows, a.Share)*(a.Lingers+a.ticksOfTurn))
		if a.Samples > 0 {
			threat.PerTurnVariance += blows * blows * a.Variance / float64(a.Samples)
		}
	}
	hears := func(event rules.Event) bool {
		byStatus := func(s engine.Status) bool { return s.Triggers[event] != nil }
		return b.hasTrigger(event) || slices.ContainsFunc(b.u.Statuses, byStatus)
	}
	if slices.ContainsFunc(turnEvents[:], hears) {
		b.playTurn(threat, false)
	}
}

// isIntricate reports whether the attacker's turn must be played, since it is no multiple of its first action.
func (b *bout) isIntricate(attacks []Attack, actions float64) bool {
	return slices.ContainsFunc(attacks, func(a Attack) bool {
		def := &b.Game.Actions[a.index]
		limited := len(def.Cost) > 0 || def.Uses != nil || def.Cooldown != nil
		return a.Hurts() && (a.Primed || def.Card || b.Reached.Cards[a.index] || limited && actions > 1)
	})
}

func (a *Attack) worth() float64 { return float64(a.Times*a.Mean) + a.Lingers + a.ticksOfTurn }

// choose sets each attack's share of the actions that the tactics take, moves
// aside, and reports whether they do harm. If not, it leaves every share at 0.
func (b *bout) choose(attacks []Attack, harmlessToo bool) (harms bool) {
	var usable []candidate
	var total float64
	forget := func() {
		total = 0
		for i := range attacks {
			attacks[i].Share = 0
		}
	}
	b.explore(func() { usable = b.firstUsable(usable[:0], attacks, harmlessToo) }, func(weight float64) {
		total += weight
		sum := 0.0
		for _, c := range usable {
			sum += c.merit
		}
		for _, c := range usable {
			if c.attack != nil {
				c.attack.Share += weight * c.merit / sum
			}
		}
	}, forget)
	for i := range attacks {
		attacks[i].Share = share(attacks[i].Share, total)
		harms = harms || attacks[i].Share > 0 && attacks[i].Hurts()
	}
	if !harms {
		forget()
	}
	return harms
}

// A candidate is a usable action of a tactic.
type candidate struct {
	attack *Attack // nil if it is none
	merit  float64 // its weight
}

// firstUsable appends the actions among which the first tactic that has a usable one draws.
func (b *bout) firstUsable(usable []candidate, attacks []Attack, harmlessToo bool) []candidate {
	for key, tactics := range b.u.Build.TacticLists() {
		for i, tactic := range tactics {
			number := b.m.Tactic(key) + i
			if b.run(lower.EntryGate, b.u.side(), number, 0) == 0 {
				continue
			}
			for part, action := range tactic.Actions {
				var attack *Attack
				if at := slices.IndexFunc(attacks, func(a Attack) bool { return a.index == action }); at >= 0 {
					attack = &attacks[at]
				}
				wanted := attack != nil && attack.Hurts() || harmlessToo && b.Game.Actions[action].Move == rules.Stay
				if wanted && mayHold(b.u.Build, action) && b.run(lower.EntryUsable, b.u.side(), number, part) != 0 {
					usable = append(usable, candidate{attack, b.run(lower.EntryMerit, b.u.side(), number, part)})
				}
			}
			if len(usable) > 0 && b.m.PicksAction(number) {
				best := slices.MaxFunc(usable, func(x, y candidate) int { return cmp.Compare(x.merit, y.merit) })
				return append(usable[:0], candidate{best.attack, 1})
			}
			usable = slices.DeleteFunc(usable, func(c candidate) bool { return c.merit <= 0 })
			if len(usable) > 0 {
				return usable
			}
		}
	}
	return usable
}

// turnPaths is the most ways for a turn with its actions to go that are listed. A drawn hand has many.
const turnPaths = 2000

// playTurn adds what the attacker's triggers deal in a round, and reports whether that is anything. With
// acting, it also takes its actions, which gives each attack its share.
func (b *bout) playTurn(threat *Threat, acting bool) (harms bool) {
	var now trace
	var sum, squares, total, actions float64
	uses, effort := map[*rules.Action]float64{}, b.effort
	if acting {
		b.effort.Paths = min(effort.Paths, turnPaths)
	}
	b.record(&now, nil)
	samples := b.explore(func() {
		now = trace{}
		b.fire(turnEvents[:2])
		if acting {
			b.run(lower.EntryTurn, b.u.side(), 0, 0)
		}
		b.fire(turnEvents[2:])
		if acting {
			b.linger(&now)
		}
	}, func(weight float64) {
		damage := now.damage + now.ticksOfTurn
		sum, squares, total = sum+float64(weight*damage), squares+float64(weight*damage*damage), total+weight
		for _, action := range now.uses {
			uses[action], actions = uses[action]+weight, actions+weight
		}
	}, func() { sum, squares, total, actions, uses = 0, 0, 0, 0, map[*rules.Action]float64{} })
	b.watch, b.effort = nil, effort
	mean := share(sum, total)
	if mean <= 0 {
		return false
	}
	threat.PerTurn += mean
	if samples > 0 {
		threat.PerTurnVariance += max(squares/total-float64(mean*mean), 0) / total
		threat.Samples = fewest(threat.Samples, samples)
	}
	for i := 0; acting && i < len(threat.Attacks); i++ {
		a := &threat.Attacks[i]
		a.Share = share(uses[&b.Game.Actions[a.index]], actions)
	}
	return true
}
