package probe

import (
	"cmp"
	"math"
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/combat"
	"github.com/oddsmith/oddsmith/sim/internal/dist"
	"github.com/oddsmith/oddsmith/sim/internal/engine"
	"github.com/oddsmith/oddsmith/sim/internal/fold"
	"github.com/oddsmith/oddsmith/sim/internal/lower"
	"github.com/oddsmith/oddsmith/sim/internal/plan"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// A Threat is what one unit can do to another when the two are alone.
type Threat struct {
	// Attacks holds each action that is aimed at enemies or hurts the target: those
	// of the tactics in their order, then those that scripts use.
	Attacks []Attack

	HP float64 // the target's

	// PerTurn is the mean damage of the attacker's next turn: its actions by their
	// shares, a turn of the statuses that they apply, and its own turn and round triggers.
	PerTurn         float64
	PerTurnVariance float64 // of that mean, where it was sampled
	Samples         int     // the fewest behind any figure, or 0 if all are exact

	// Delay is the mean time from one of the attacker's turns to the next, on a timeline, and else 0.
	Delay float64

	// Hidden says that the target is hidden, and that the figures hold for when it no longer is.
	Hidden bool

	// Never says that the attacker's own actions and turn triggers can do the target no harm in any fight.
	Never bool

	// Lucky says that an on_start that had yet to run drew at random, so that the figures hold for one of its draws.
	Lucky bool
}

// An Attack is what one attack with an action does to a target. Damage is counted
// with its overkill, after the target's triggers, and with that of any action it uses.
type Attack struct {
	Action   string
	Allowed  bool    // by its when and range, paid for or in hand or not; if not, its figures are 0
	Distance int     // the least at which it is allowed, and at which it was tried
	Times    float64 // the mean number of attacks in a use

	// Share is how many of the attacker's actions its tactics give to this one. If they
	// would do no harm just now, their harmless entries are skipped; failing that, the
	// best attack has them all.
	Share float64

	Hit, Foiled      float64   // the chances of a hit, and of being ended by on_attacked or on_use
	Amounts, Chances []float64 // the damage of a hit, ascending, and the chance of each
	Mean, Variance   float64   // of the damage of an attack, hit or not
	Lingers          float64   // the mean damage of one turn of the statuses that it applies
	Recoil           float64   // the mean hp that the attacker loses by it
	Ticks            float64   // the mean damage a second of those statuses' on_tick
	Applies          []string  // the statuses that it can put on the target
	Resisted         []string  // and those that it would, were the target not immune
	Adds             []string  // the cards that it can give the target
	Types            []DamageType
	Samples          int // 0 if the figures are exact

	// Primed says that it does harm only after the attacker's on_round_start and on_turn_start, and was tried so.
	Primed bool

	// Never says that it does no harm, and that no roll at spawn and nothing that happens in a fight can change that.
	Never bool

	index       int     // of the action
	changes     bool    // the target gains a status, if only from itself
	fatal       bool    // the attacker can fall by it
	ticksOfTurn float64 // the damage of its statuses' ticks until the attacker's next turn
}

// Hurts reports whether it does any harm, at once or later.
func (a Attack) Hurts() bool { return a.Mean+a.Lingers+a.Ticks > 0 }

// A DamageType is a type that an attack deals, and the factor with which its target takes that.
type DamageType struct {
	Name   string  `json:"type"`
	Factor float64 `json:"takes"`
}

// Against tries each of the specimen's actions on a target of the other side.
func (s *Specimen) Against(target *Specimen, effort Effort) (Threat, error) {
	b := s.meet(target, effort)
	threat := Threat{HP: b.t.Stored[rules.HP], Lucky: b.lucky, Hidden: b.hidden}
	threat.Never = !b.harmsUnprompted() && !b.statusesSpread()
	if b.Encounter.Plan.Encounter.Fight.Order == rules.Timeline {
		b.delay, _ = b.mean(func() float64 { return b.run(lower.EntryDelay, b.u.side(), 0, 0) })
		threat.Delay = b.delay
	}
	for _, index := range s.Build.Repertoire() {
		a := &b.Game.Actions[index]
		if onlyMoves(a) || !mayHold(s.Build, index) {
			continue
		}
		attack, hostile := b.probe(index), a.Target.IsHostile()
		harmless := !hostile && !attack.Hurts() && !reachesOut(a.Do, a.Miss) && len(a.Apply) == 0 && !a.FriendlyFire
		threat.Never = threat.Never && (attack.Never || harmless) && !splashes(a.Do, a.Miss)
		if hostile || attack.Hurts() {
			threat.Attacks = append(threat.Attacks, attack)
			threat.Samples = fewest(threat.Samples, attack.Samples)
		}
	}
	b.weigh(&threat)
	return threat, b.err
}

// onlyMoves reports whether an action is a move that does no more than use others, which are tried on their own.
func onlyMoves(a *rules.Action) bool {
	doesMore := func(st *rules.Statement) bool { return st.Verb != rules.Use && st.Verb != rules.UseOn }
	return a.Move != rules.Stay && a.Damage == nil && len(a.Apply) == 0 &&
		!anyStatement([]*rules.Script{a.Do, a.Miss}, doesMore)
}

// mayHold reports whether an action is no card, or one of which a unit of a build can have a copy.
func mayHold(b *plan.Build, action int) bool {
	r := b.Plan.Reached
	return !r.Cards[action] && !b.Plan.Game.Actions[action].Card || r.Added[action] || b.Cards(action) > 0
}

// fewest is the smaller of two numbers of samples, where 0 is exact.
func fewest(a, b int) int {
	if a == 0 || b == 0 {
		return a + b
	}
	return min(a, b)
}

// ask runs an entry for one of the attacker's actions.
func (b *bout) ask(entry lower.Entry, action int) float64 {
	return b.run(entry, b.u.side(), b.m.Action(b.ActionRank(action)), 0)
}

// approach finds the least distance at which an action's range and when can allow it.
func (b *bout) approach(action int) bool {
	span := 1
	if g := b.Ground; g != nil {
		span = max(g.Bare.Width-1, g.Bare.Height-1, 1)
	}
	for distance := 1; distance <= span; distance++ {
		b.setDistance(distance)
		chance, _ := b.mean(func() float64 {
			b.prime()
			return b.ask(lower.EntryPasses, action)
		})
		if chance > 0 {
			return true
		}
	}
	b.setDistance(1)
	return false
}

// A trace is what one path did.
type trace struct {
	hit, foiled, rolled bool
	damage, recoil      float64
	ticks, ticksOfTurn  float64 // as in Attack
	types               []DamageType
	resisted, added     []string
	uses                []*rules.Action
}

// record has the bout's events written to a trace. A fatal blow is counted in
// full and then undone, so that the blows after it are counted too.
func (b *bout) record(tr *trace, a *rules.Action) {
	b.watch = func(e engine.Event) {
		switch own := e.Unit == b.at(b.u); {
		case e.Kind >= combat.AttackHit && e.Kind <= combat.AttackCancelled || e.Kind == combat.UseCancelled:
			if !tr.rolled && own && e.Action == a {
				tr.rolled, tr.hit = true, e.Kind == combat.AttackHit
				tr.foiled = e.Kind == combat.AttackCancelled || e.Kind == combat.UseCancelled
			}
		case own && e.Kind == combat.ActionUsed:
			tr.uses = append(tr.uses, e.Action)
		case own:
			tr.recoil += e.Lost
		case e.Kind == combat.DamageTyped:
			tr.types = append(tr.types, DamageType{e.Name, e.Value})
		case e.Kind == combat.StatusResisted:
			tr.resisted = append(tr.resisted, e.Name)
		case e.Kind == combat.CardAdded:
			tr.added = append(tr.added, e.Name)
		case e.Kind == combat.Healed:
			tr.damage -= min(e.Amount, tr.damage)
		case e.Kind == combat.Damaged || e.Lost > 0:
			tr.damage += max(e.Amount, e.Lost)
			if e.Value == 0 {
				b.m.Stats[rules.HP].Stored.Set(b.m.Memory, b.at(b.t), e.Lost)
			}
		}
	}
}

var turnEvents = [...]rules.Event{rules.OnRoundStart, rules.OnTurnStart, rules.OnTurnEnd, rules.OnRoundEnd}

// prime runs what comes before the attacker's actions in a round, if the bout is to.
func (b *bout) prime() {
	if b.primed {
		b.fire(turnEvents[:2])
	}
}

func (b *bout) fire(events []rules.Event) {
	for _, event := range events {
		if b.stands(b.u) {
			b.run(lower.EntryFire, b.u.side(), int(event), 0)
		}
	}
}

// eachFresh visits the statuses that the attacker has just put on the target, and that have a trigger.
func (b *bout) eachFresh(event rules.Event, visit func(s engine.Status, fire func())) {
	var statuses []engine.Status
	for rank := 0; ; {
		statuses = b.m.StatusesAt(b.at(b.t), statuses[:0]) // anew, since a trigger may change them
		i := slices.IndexFunc(statuses, func(s engine.Status) bool {
			return s.Rank >= rank && s.Fresh && s.Source == b.u.side() && s.Triggers[event] != nil
		})
		if i < 0 {
			return
		}
		s := statuses[i]
		visit(s, func() { b.run(lower.EntryStatus, b.t.side(), int(event), b.m.StatusNumber(s.Rank)) })
		rank = s.Rank + 1
	}
}

// linger runs one turn of those statuses, and one tick of each, whose damage it keeps apart.
func (b *bout) linger(tr *trace) {
	for _, event := range turnEvents {
		b.eachFresh(event, func(_ engine.Status, fire func()) { fire() })
	}
	if !b.Reached.Events[rules.OnTick] {
		return
	}
	b.eachFresh(rules.OnTick, func(s engine.Status, fire func()) {
		every, _ := b.Value(s.Every, 0)
		lasts, before := cmp.Or(s.Seconds, math.Inf(1)), tr.damage
		if every <= 0 || fold.Greater(every, lasts) {
			return
		}
		tr.damage = 0
		fire()
		tr.ticks += tr.damage / every
		tr.ticksOfTurn += float64(tr.damage / every * min(lasts, b.delay))
		tr.damage = before
	})
}

// probe makes one attack with an action, down every path. If that does no harm, but does once
// the attacker's turn has begun, as when its damage is an intent, it gives that.
func (b *bout) probe(action int) Attack {
	attack := b.try(action)
	if !attack.Hurts() && b.Game.Actions[action].Target.IsHostile() &&
		slices.ContainsFunc(turnEvents[:2], b.hasTrigger) {
		b.primed = true
		primed := b.try(action)
		b.primed = false
		if primed.Hurts() {
			return primed
		}
	}
	attack.Never = !attack.Hurts() && attack.Samples == 0 && !b.lucky && b.settled(&attack)
	return attack
}

func (b *bout) hasTrigger(event rules.Event) bool { return len(b.u.Build.Triggers(event)) > 0 }

func (b *bout) try(action int) Attack {
	attack := Attack{
		Action: b.Game.Actions[action].Name, Times: 1, index: action, Allowed: b.approach(action), Primed: b.primed,
	}
	if attack.Allowed {
		b.strike(&attack)
	}
	attack.Distance = b.distance
	return attack
}

// unite appends the items that a list lacks.
func unite[T comparable](list []T, items ...T) []T {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

func (b *bout) strike(attack *Attack) {
	def := &b.Game.Actions[attack.index]
	if def.Times != nil {
		attack.Times, _ = b.mean(func() float64 {
			b.prime()
			return b.ask(lower.EntryTimes, attack.index)
		})
	}
	var now, direct trace
	var total, squares float64
	var amounts dist.Mix
	blank := *attack
	b.record(&now, def)
	attack.Samples = b.explore(func() {
		b.prime()
		now = trace{}
		b.ask(lower.EntryStrike, attack.index)
		direct, now.damage = now, 0
		b.linger(&now)
	}, func(weight float64) {
		total += weight
		if direct.hit || !direct.rolled { // a move is not told as a hit
			attack.Hit += weight
			amounts.Add(direct.damage, weight)
		} else if direct.foiled {
			attack.Foiled += weight
		}
		attack.Mean += float64(weight * direct.damage)
		squares += float64(weight * direct.damage * direct.damage)
		attack.Lingers += float64(weight * now.damage)
		attack.Recoil += float64(weight * direct.recoil)
		attack.Ticks += float64(weight * now.ticks)
		attack.ticksOfTurn += float64(weight * now.ticksOfTurn)
		attack.Types, attack.Resisted = unite(attack.Types, direct.types...), unite(attack.Resisted, direct.resisted...)
		attack.Adds, attack.fatal = unite(attack.Adds, direct.added...), attack.fatal || !b.stands(b.u)
		for _, s := range b.m.StatusesAt(b.at(b.t), nil) {
			if s.Fresh && s.Source == b.u.side() {
				attack.Applies = unite(attack.Applies, s.Name)
			}
			attack.changes = attack.changes || s.Fresh
		}
	}, func() { *attack, total, squares, amounts = blank, 0, 0, nil })
	b.watch = nil
	attack.Amounts, attack.Chances = joined(amounts)
	for _, sum := range []*float64{
		&attack.Hit, &attack.Foiled, &attack.Mean, &attack.Lingers, &attack.Recoil, &squares,
		&attack.Ticks, &attack.ticksOfTurn,
	} {
		*sum = share(*sum, total)
	}
	attack.Variance = max(squares-float64(attack.Mean*attack.Mean), 0)
}

// joined is a distribution in which values that count as equal are one.
func joined(mix dist.Mix) (values, chances []float64) {
	d := mix.Dist()
	for i, x := range d.Values {
		if len(values) == 0 || fold.Greater(x, values[len(values)-1]) {
			values, chances = append(values, x), append(chances, 0)
		}
		chances[len(chances)-1] += d.Chances[i]
	}
	if len(chances) == 1 {
		chances[0] = 1
	}
	return values, chances
}
