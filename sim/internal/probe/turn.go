package probe

import (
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
	if !b.choose(attacks, true) && !b.choose(attacks, false) {
		var best *Attack
		for i := range attacks {
			if a := &attacks[i]; a.hurts() && b.u.Build.Chooses(a.index) && (best == nil || a.worth() > best.worth()) {
				best = a
			}
		}
		if best != nil {
			best.Share = 1
		}
	}
	actions, _ := b.mean(func() float64 { return b.run(lower.EntryActions, b.u.side(), 0, 0) })
	for _, a := range attacks {
		uses := float64(a.Share * actions)
		blows := float64(uses * a.Times)
		// A status does not stack, so it lingers once a turn however often it is applied.
		threat.PerTurn += float64(blows*a.Mean) + float64(min(blows, a.Share)*a.Lingers)
		if a.Samples > 0 {
			threat.PerTurnVariance += blows * blows * a.Variance / float64(a.Samples)
		}
	}
	b.addAura(threat)
}

func (a *Attack) worth() float64 { return float64(a.Times*a.Mean) + a.Lingers }

// choose sets each attack's share of the actions that the tactics take, moves
// aside, and reports whether they do harm. If not, it leaves every share at 0.
func (b *bout) choose(attacks []Attack, harmlessToo bool) (harms bool) {
	var usable []*Attack // nil for an action that is no attack
	var total float64
	forget := func() {
		total = 0
		for i := range attacks {
			attacks[i].Share = 0
		}
	}
	b.explore(func() { usable = b.firstUsable(usable[:0], attacks, harmlessToo) }, func(weight float64) {
		total += weight
		for _, a := range usable {
			if a != nil {
				a.Share += weight / float64(len(usable))
			}
		}
	}, forget)
	for i := range attacks {
		attacks[i].Share = share(attacks[i].Share, total)
		harms = harms || attacks[i].Share > 0 && attacks[i].hurts()
	}
	if !harms {
		forget()
	}
	return harms
}

// firstUsable appends the usable actions of the first tactic that has any.
func (b *bout) firstUsable(usable []*Attack, attacks []Attack, harmlessToo bool) []*Attack {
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
				wanted := attack != nil && attack.hurts() || harmlessToo && b.Game.Actions[action].Move == rules.Stay
				if wanted && b.run(lower.EntryUsable, b.u.side(), number, part) != 0 {
					usable = append(usable, attack)
				}
			}
			if len(usable) > 0 {
				return usable
			}
		}
	}
	return usable
}

// addAura adds what the attacker's own triggers deal in a round.
func (b *bout) addAura(threat *Threat) {
	hears := func(event rules.Event) bool {
		byStatus := func(s engine.Status) bool { return s.Triggers[event] != nil }
		return len(b.u.Build.Triggers(event)) > 0 || slices.ContainsFunc(b.u.Statuses, byStatus)
	}
	if !slices.ContainsFunc(turnEvents[:], hears) {
		return
	}
	var now trace
	var sum, squares, total float64
	b.record(&now, nil)
	samples := b.explore(func() {
		now = trace{}
		for _, event := range turnEvents {
			if b.stands(b.u) {
				b.run(lower.EntryFire, b.u.side(), int(event), 0)
			}
		}
	}, func(weight float64) {
		sum, squares = sum+float64(weight*now.damage), squares+float64(weight*now.damage*now.damage)
		total += weight
	}, func() { sum, squares, total = 0, 0, 0 })
	b.watch = nil
	mean := share(sum, total)
	threat.PerTurn += mean
	if samples > 0 && mean > 0 {
		threat.PerTurnVariance += max(squares/total-float64(mean*mean), 0) / total
		threat.Samples = fewest(threat.Samples, samples)
	}
}
