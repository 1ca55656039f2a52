package engine

import (
	"maps"
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/combat"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// A Threat is what one unit can do to another when the two are alone. Package
// sim says what the fields of it and of Attack mean.
type Threat struct {
	Attacks         []Attack
	HP              float64
	PerTurn         float64
	PerTurnVariance float64
	Samples         int
	Never, Lucky    bool
}

// An Attack is what one action does to the target.
type Attack struct {
	Action                          string
	Allowed                         bool
	Distance                        int
	Times, Share                    float64
	Hit, Foiled                     float64
	Amounts, Chances                []float64
	Mean, Variance, Lingers, Recoil float64
	Applies                         []string
	Samples                         int
	Never                           bool

	action *action
}

func (a *Attack) hurts() bool { return a.Mean+a.Lingers > 0 }

// Against tries each of the specimen's actions on a target of the other side.
func (s *Specimen) Against(target *Specimen, effort Effort) (Threat, error) {
	b := s.meet(target, effort)
	threat := Threat{HP: b.t.values[hp], Lucky: b.lucky, Never: !b.harmsUnprompted()}
	for _, a := range b.repertoire(s.build) {
		if a.move != rules.Stay && a.def.Damage == nil && a.def.Do == nil {
			continue
		}
		attack := b.probe(a)
		hostile := a.aim == rules.AtEnemy || a.aim == rules.AtEnemies
		threat.Never = threat.Never && (attack.Never || !hostile && !attack.hurts() && !b.reachesOut(a.def.Do, a.def.Miss) && len(a.def.Apply) == 0)
		if hostile || attack.hurts() {
			threat.Attacks = append(threat.Attacks, attack)
			threat.Samples = fewest(threat.Samples, attack.Samples)
		}
	}
	b.weigh(&threat)
	return threat, b.err
}

// fewest is the smaller of two numbers of samples, where 0 is exact.
func fewest(a, b int) int {
	if a == 0 || b == 0 {
		return a + b
	}
	return min(a, b)
}

// repertoire lists the actions of a build's tactics, and then those that its scripts use.
func (f *Fight) repertoire(b *build) []*action {
	var all []*action
	add := func(id int) {
		if a := f.actionOf(b, id); !slices.Contains(all, a) {
			all = append(all, a)
		}
	}
	follow := func(scripts ...*rules.Script) {
		eachStatement(scripts, func(s *rules.Statement) {
			if s.Verb == rules.Use || s.Verb == rules.UseOn {
				add(s.Index)
			}
		})
	}
	for _, t := range b.Tactics() {
		for _, id := range t.Actions {
			add(id)
		}
	}
	for event := range rules.Events {
		follow(b.Triggers(event)...)
	}
	for i := 0; i < len(all); i++ { //nolint:intrange // the list grows
		follow(all[i].def.Do, all[i].def.Miss)
	}
	return all
}

func eachStatement(scripts []*rules.Script, visit func(*rules.Statement)) {
	for _, script := range scripts {
		if script != nil {
			rules.WalkStatements(script.Body, visit)
		}
	}
}

// passes reports whether an option's conditions leave it a candidate.
func (b *bout) passes(o *option) bool {
	return (o.gate == nil || o.gate(b.u, nil)) && len(b.candidates(b.u, o)) > 0
}

// approach finds the least distance at which an action's range and when can allow it.
func (b *bout) approach(a *action) bool {
	for b.distance = 1; b.distance <= b.span; b.distance++ {
		if chance, _ := b.mean(func() float64 { return float64(bit(b.passes(&a.plain))) }); chance > 0 {
			return true
		}
	}
	b.distance = 1
	return false
}

// A trace is what one path did.
type trace struct {
	hit, foiled, rolled bool
	damage, recoil      float64
}

// record has the bout's events written to a trace. A fatal blow is counted in
// full and then undone, so that the blows after it are counted too.
func (b *bout) record(tr *trace, a *action) {
	b.Watch = func(e Event) {
		switch {
		case e.Kind >= combat.AttackHit && e.Kind <= combat.AttackCancelled:
			if a != nil && !tr.rolled && e.Unit == b.u.index && e.Action == a.id {
				tr.rolled, tr.hit, tr.foiled = true, e.Kind == combat.AttackHit, e.Kind == combat.AttackCancelled
			}
		case e.Unit == b.u.index:
			tr.recoil += e.Lost
		case e.Kind == combat.Healed:
			tr.damage -= min(e.Amount, tr.damage)
		case e.Kind == combat.Damaged || e.Lost > 0:
			tr.damage += max(e.Amount, e.Lost)
			if e.Value == 0 {
				b.t.setHP(e.Lost)
			}
		}
	}
}

var turnEvents = [...]rules.Event{rules.OnRoundStart, rules.OnTurnStart, rules.OnTurnEnd, rules.OnRoundEnd}

// fester runs one turn of the statuses that the attacker has just put on the target.
func (b *bout) fester() {
	for _, event := range turnEvents {
		for i := 0; i < len(b.t.statuses); i++ { //nolint:intrange // a trigger may change the list
			if h := b.t.statuses[i]; h.fresh && h.source == b.u && h.hooks.has(event) {
				b.runStatus(event, b.t, nil, h)
			}
		}
	}
}

// probe makes one attack with an action, down every path.
func (b *bout) probe(a *action) Attack {
	attack := Attack{Action: a.def.Name, Times: 1, action: a}
	if attack.Allowed = b.approach(a); attack.Allowed {
		b.strike(&attack)
	}
	attack.Distance = b.distance
	attack.Never = !attack.hurts() && attack.Samples == 0 && !b.lucky && b.settled(&attack)
	return attack
}

func (b *bout) strike(attack *Attack) {
	a, victim := attack.action, b.t
	if a.aim != rules.AtEnemy && a.aim != rules.AtEnemies {
		victim = b.u
	}
	if a.times != nil {
		attack.Times, _ = b.mean(func() float64 { return float64(count(a.times(b.u, nil))) })
	}
	var now, direct trace
	var total, squares float64
	blank, amounts := *attack, map[float64]float64{}
	b.record(&now, a)
	attack.Samples = b.explore(func() {
		now = trace{}
		b.busy = append(b.busy[:0], business{b.u, a, nil})
		if a.limited && a.affordable(b.u) {
			b.pay(b.u, a)
		}
		b.attack(b.u, victim, a)
		b.busy = b.busy[:0]
		direct, now.damage = now, 0
		b.fester()
	}, func(weight float64) {
		total += weight
		if direct.hit || !direct.rolled { // a move is not told as a hit
			attack.Hit += weight
			amounts[direct.damage] += weight
		} else if direct.foiled {
			attack.Foiled += weight
		}
		attack.Mean += float64(weight * direct.damage)
		squares += float64(weight * direct.damage * direct.damage)
		attack.Lingers += float64(weight * now.damage)
		attack.Recoil += float64(weight * direct.recoil)
		for _, h := range b.t.statuses {
			if h.fresh && !slices.Contains(attack.Applies, h.def.Name) {
				attack.Applies = append(attack.Applies, h.def.Name)
			}
		}
	}, func() {
		*attack, total, squares = blank, 0, 0
		clear(amounts)
	})
	b.Watch = nil
	attack.Amounts, attack.Chances = distribution(amounts)
	for _, sum := range []*float64{&attack.Hit, &attack.Foiled, &attack.Mean, &attack.Lingers, &attack.Recoil, &squares} {
		*sum = share(*sum, total)
	}
	attack.Variance = max(squares-float64(attack.Mean*attack.Mean), 0)
}

// distribution sorts weighted values, joins those that count as equal, and scales the weights to chances.
func distribution(weights map[float64]float64) (values, chances []float64) {
	total := 0.0
	for _, x := range slices.Sorted(maps.Keys(weights)) {
		if len(values) == 0 || x-values[len(values)-1] > rules.Epsilon {
			values, chances = append(values, x), append(chances, 0)
		}
		chances[len(chances)-1] += weights[x]
		total += weights[x]
	}
	for i := range chances {
		chances[i] = share(chances[i], total)
	}
	return values, chances
}
