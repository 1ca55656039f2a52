package plan

import (
	"encoding/binary"
	"math"
	"slices"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/oddsmith/oddsmith/sim/internal/dist"
	"github.com/oddsmith/oddsmith/sim/internal/fold"
	"github.com/oddsmith/oddsmith/sim/internal/name"
	"github.com/oddsmith/oddsmith/sim/internal/random"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// Tables change the draws, so whether an attack has one follows from the rules and these bounds alone.
const (
	maxTabledBuilds  = 256
	maxTabledAttacks = 4096   // of an action by one build on another
	maxTableWork     = 20_000 // in outcomes handled
	maxTableEntries  = 1000
)

// An Outcome stands for the let, hit and damage or heal of an attack in which only dice remain.
type Outcome struct {
	Hit     float64
	Amounts *random.Table // of a hit
}

// An Attack is a tabled action of one build on another.
type Attack struct {
	Action       int // its rank
	Self, Target *Build
	*Outcome
}

// Tabled describes an action that has tables.
type Tabled struct {
	Place  int  // among such actions
	Always bool // for every pair of builds
}

// Tables keeps outcomes by their folded formulas. A study plans thousands of encounters that share
// most of their attacks, and a table costs as much as hundreds of fights. It is safe for concurrent use.
type Tables struct{ cache *lru.Cache[string, *Outcome] }

// NewTables returns an empty cache, of a few megabytes at most.
func NewTables() *Tables {
	cache, _ := lru.New[string, *Outcome](4096)
	return &Tables{cache}
}

// MayBeTabled reports whether one draw could stand for an action's rolls.
func MayBeTabled(a *rules.Action) bool {
	letsSeenLater := len(a.Let) > 0 && (a.Do != nil || a.Miss != nil)
	rolls := a.Hit != nil || a.Damage != nil || a.Heal != nil
	return rolls && !letsSeenLater && len(a.Once) == 0 && (a.Damage == nil || a.Heal == nil) && a.Move == rules.Stay
}

func (p *Plan) tabulate(tables *Tables) {
	if len(p.Builds) > maxTabledBuilds || slices.ContainsFunc(p.Kinds, func(k *Kind) bool { return k.Listed == nil }) {
		return
	}
	var attacks []Attack
	for _, action := range sorted(p.Reached.Actions) {
		a := &p.Game.Actions[action]
		seen := slices.ContainsFunc(a.LocalNames, func(let name.Key) bool { return p.Reached.AttackValues[let] })
		if MayBeTabled(a) && !seen && (a.Hit != nil || p.reads(a.Let...).Rolls || p.reads(a.Damage, a.Heal).Rolls) {
			attacks = p.appendAttacks(attacks, action)
		}
		if len(attacks) > maxTabledAttacks {
			return
		}
	}
	p.Tabled = map[int]Tabled{}
	partly := map[int]bool{}
	for _, attack := range attacks {
		attack.Outcome = tables.outcome(attack.Self.Scope(attack.Target, &p.Game.Actions[attack.Action]))
		attack.Action = p.actions[attack.Action]
		if attack.Outcome == nil {
			partly[attack.Action] = true
			continue
		}
		p.Attacks = append(p.Attacks, attack)
		if _, known := p.Tabled[attack.Action]; !known {
			p.Tabled[attack.Action] = Tabled{Place: len(p.Tabled)}
		}
	}
	for action, t := range p.Tabled {
		p.Tabled[action] = Tabled{t.Place, !partly[action]}
	}
}

func (p *Plan) appendAttacks(attacks []Attack, action int) []Attack {
	a := &p.Game.Actions[action]
	for _, self := range p.Builds {
		if !self.MayUse(action) {
			continue
		}
		for _, target := range p.Builds {
			onItsSide := (target.Monster != self.Monster) == a.Target.IsHostile()
			if a.FriendlyFire || onItsSide && (a.Target != rules.AtSelf || target == self || a.Area != nil) {
				attacks = append(attacks, Attack{Action: action, Self: self, Target: target})
			}
		}
	}
	return attacks
}

// outcome returns nil for an attack that reads the fight, fails on some roll, or rolls in too many ways.
func (t *Tables) outcome(s fold.Scope) *Outcome {
	a := s.Action
	formulas := append(slices.Clone(a.Let), a.Hit, a.Damage)
	if a.Damage == nil {
		formulas[len(formulas)-1] = a.Heal
	}
	var key []byte
	for i, e := range formulas {
		formulas[i] = s.Expr(e)
		fixed := fold.ReadsOf(formulas[i]).Fixed()
		key = append(key, math.MaxUint8)
		rules.Walk(formulas[i], func(e *rules.Expr) {
			fixed = fixed && e.Op != rules.Lookup
			key = binary.AppendUvarint(binary.AppendUvarint(append(key, byte(e.Op)), uint64(len(e.Args))),
				uint64(e.Index))
			key = binary.LittleEndian.AppendUint64(key, math.Float64bits(e.Number))
		})
		if !fixed {
			return nil
		}
	}
	outcome, known := t.cache.Get(string(key))
	if !known {
		outcome = tabulate(formulas[:len(a.Let)], formulas[len(a.Let)], formulas[len(a.Let)+1])
		t.cache.Add(string(key), outcome)
	}
	return outcome
}

func tabulate(lets []*rules.Expr, hit, amount *rules.Expr) *Outcome {
	if hit != nil {
		hit = &rules.Expr{Op: rules.Chance, Args: []*rules.Expr{hit}} // of a condition, that is the condition
	}
	ev := dist.Evaluator{Budget: maxTableWork}
	chance, amounts := ev.Attack(lets, hit, amount)
	if ev.Err != nil || len(amounts.Values) > maxTableEntries {
		return nil
	}
	return &Outcome{chance, random.NewTable(amounts.Values, amounts.Chances)}
}
