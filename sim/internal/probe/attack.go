package probe

import (
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/combat"
	"github.com/oddsmith/oddsmith/sim/internal/dist"
	"github.com/oddsmith/oddsmith/sim/internal/engine"
	"github.com/oddsmith/oddsmith/sim/internal/fold"
	"github.com/oddsmith/oddsmith/sim/internal/lower"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// A Threat is what one unit can do to another when the two are alone. Package
// inspect says what the fields of it and of Attack mean.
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

	index int // of the action
}

func (a *Attack) hurts() bool { return a.Mean+a.Lingers > 0 }

// Against tries each of the specimen's actions on a target of the other side.
func (s *Specimen) Against(target *Specimen, effort Effort) (Threat, error) {
	b := s.meet(target, effort)
	threat := Threat{HP: b.t.Stored[rules.HP], Lucky: b.lucky, Never: !b.harmsUnprompted()}
	for _, index := range s.Build.Repertoire() {
		a := &b.Game.Actions[index]
		if a.Move != rules.Stay && a.Damage == nil && a.Do == nil {
			continue
		}
		attack, hostile := b.probe(index), a.Target.IsHostile()
		harmless := !hostile && !attack.hurts() && !reachesOut(a.Do, a.Miss) && len(a.Apply) == 0
		threat.Never = threat.Never && (attack.Never || harmless)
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
		if chance, _ := b.mean(func() float64 { return b.ask(lower.EntryPasses, action) }); chance > 0 {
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
}

// record has the bout's events written to a trace. A fatal blow is counted in
// full and then undone, so that the blows after it are counted too.
func (b *bout) record(tr *trace, a *rules.Action) {
	b.watch = func(e engine.Event) {
		switch own := e.Unit == b.at(b.u); {
		case e.Kind >= combat.AttackHit && e.Kind <= combat.AttackCancelled:
			if !tr.rolled && own && e.Action == a {
				tr.rolled, tr.hit, tr.foiled = true, e.Kind == combat.AttackHit, e.Kind == combat.AttackCancelled
			}
		case own:
			tr.recoil += e.Lost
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

// linger runs one turn of the statuses that the attacker has just put on the target.
func (b *bout) linger() {
	var statuses []engine.Status
	for _, event := range turnEvents {
		for rank := 0; ; {
			statuses = b.m.StatusesAt(b.at(b.t), statuses[:0]) // anew, since a trigger may change them
			i := slices.IndexFunc(statuses, func(s engine.Status) bool {
				return s.Rank >= rank && s.Fresh && s.Source == b.u.side() && s.Triggers[event] != nil
			})
			if i < 0 {
				break
			}
			b.run(lower.EntryStatus, b.t.side(), int(event), b.m.StatusNumber(statuses[i].Rank))
			rank = statuses[i].Rank + 1
		}
	}
}

// probe makes one attack with an action, down every path.
func (b *bout) probe(action int) Attack {
	attack := Attack{Action: b.Game.Actions[action].Name, Times: 1, index: action, Allowed: b.approach(action)}
	if attack.Allowed {
		b.strike(&attack)
	}
	attack.Distance = b.distance
	attack.Never = !attack.hurts() && attack.Samples == 0 && !b.lucky && b.settled(&attack)
	return attack
}

func (b *bout) strike(attack *Attack) {
	def := &b.Game.Actions[attack.index]
	if def.Times != nil {
		attack.Times, _ = b.mean(func() float64 { return b.ask(lower.EntryTimes, attack.index) })
	}
	var now, direct trace
	var total, squares float64
	var amounts dist.Mix
	blank := *attack
	b.record(&now, def)
	attack.Samples = b.explore(func() {
		now = trace{}
		b.ask(lower.EntryStrike, attack.index)
		direct, now.damage = now, 0
		b.linger()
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
		for _, s := range b.m.StatusesAt(b.at(b.t), nil) {
			if s.Fresh && !slices.Contains(attack.Applies, s.Name) {
				attack.Applies = append(attack.Applies, s.Name)
			}
		}
	}, func() { *attack, total, squares, amounts = blank, 0, 0, nil })
	b.watch = nil
	attack.Amounts, attack.Chances = joined(amounts)
	for _, sum := range []*float64{
		&attack.Hit, &attack.Foiled, &attack.Mean, &attack.Lingers, &attack.Recoil, &squares,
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
