package rules

import (
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/name"
)

// Reached is the part of a game that an encounter can touch. Its sets are by
// index in the game.
type Reached struct {
	Units                                       map[*Unit]bool // the members' own
	Traits                                      map[*Trait]bool
	Params, Formulas, Tables, Statuses, Actions map[int]bool

	Redefined map[int]bool // formulas that some unit or trait has its own version of
	Read      map[int]bool // stats that a formula or a cost reads
	Written   map[int]bool // stats that a script or a cost changes
	Assigned  map[int]bool // stats that a script changes
	Modified  map[int]bool // stats that a status changes
	Called    map[int]bool // actions that a script uses
	Gained    map[int]bool // actions that come with an option that is equipped

	Constrained bool // some choice is counted, or some option requires something
	DrawsByWave bool // some frequency reads the wave

	Groups map[int]bool      // whose option a formula asks for
	Words  map[name.Key]bool // that an is tests a unit for

	Cards        map[int]bool      // actions that a deck holds or a script adds
	Added        map[int]bool      // those that a script adds
	AttackValues map[name.Key]bool // the once and let that on_would_hit reads
	Totals       [Totals]bool      // that a formula reads
	Events       [Events]bool      // that have a trigger

	ReadsRound bool // or the time, before the fight has ended
	Revives    bool
	Equips     bool
	Summoned   []*Unit

	game *Game
}

// Reach follows the rules outward from an encounter's members.
func Reach(g *Game, e *Encounter) *Reached {
	r := &Reached{
		Units: map[*Unit]bool{}, Traits: map[*Trait]bool{},
		Params: map[int]bool{}, Formulas: map[int]bool{}, Tables: map[int]bool{},
		Statuses: map[int]bool{}, Actions: map[int]bool{},
		Redefined: map[int]bool{}, Written: map[int]bool{}, Modified: map[int]bool{}, Called: map[int]bool{},
		Assigned: map[int]bool{}, Gained: map[int]bool{}, Read: map[int]bool{HP: true},
		Groups: map[int]bool{}, Words: map[name.Key]bool{}, game: g,
		Cards: map[int]bool{}, Added: map[int]bool{}, AttackValues: map[name.Key]bool{},
	}
	for i := range g.Stats {
		r.keys(g.Stats[i].Keys())
	}
	r.formulas(e.Fight.OrderValue, e.Fight.First)
	r.keys(e.Fight.Keys())
	if b := e.Fight.Board; b != nil {
		r.keys(b.Keys())
		for _, t := range b.TerrainInUse() {
			r.keys(t.Keys())
			if t.Status != NoStatus {
				r.status(t.Status)
			}
		}
	}
	r.triggers(&e.Fight.Triggers)
	r.members(e.Players)
	for _, wave := range e.Waves {
		r.members(wave)
	}
	for i := 0; e.Shown && i < len(g.Formulas); i++ {
		if g.Formulas[i].Arguments == nil {
			r.node(&Expr{Op: Named, Index: i})
		}
	}
	inFight := r.ReadsRound
	for _, m := range g.Measures {
		r.formulas(m.Value, m.When)
	}
	r.ReadsRound = inFight
	return r
}

// first marks a key, and reports whether it was new.
func first[K comparable](set map[K]bool, key K) bool {
	seen := set[key]
	set[key] = true
	return !seen
}

// keys follows the formulas and scripts that keys hold in their fields.
func (r *Reached) keys(keys []Key) {
	for _, k := range keys {
		switch field := k.Field.(type) {
		case **Expr:
			r.formulas(*field)
		case **Script:
			(*field).Walk(r.statement)
		}
	}
}

func (r *Reached) members(side []Member) {
	for _, m := range side {
		r.formulas(m.Count)
		if m.From != nil {
			r.formulas(m.From.Condition())
		}
		for _, q := range m.Quotas {
			r.keys(q.Keys())
		}
		for _, u := range m.Units {
			r.unit(u)
		}
	}
}

func (r *Reached) unit(u *Unit) {
	if !first(r.Units, u) {
		return
	}
	for _, base := range u.Stats {
		r.formulas(base)
	}
	r.kit(&u.Kit)
	for group, options := range u.Given {
		for _, option := range options {
			r.choice(group, Just(option))
		}
	}
}

func (r *Reached) kit(k *Kit) {
	for i, body := range k.Formulas {
		r.Redefined[i] = true
		r.formulas(body)
	}
	for group, choices := range k.Choices {
		for _, choice := range choices {
			r.choice(group, choice)
		}
	}
	for _, t := range k.Tactics {
		r.formulas(t.If)
		r.formulas(t.Weights...)
		r.pick(t.Pick)
		for _, a := range t.Actions {
			r.action(a)
		}
	}
	for _, card := range k.Deck {
		r.Cards[card.Action] = true
		r.formulas(card.Count)
		r.action(card.Action)
	}
	r.defenses(k.Defenses)
	r.triggers(&k.Triggers)
}

func (r *Reached) defenses(d Defenses) {
	for _, factor := range d.Takes {
		r.formulas(factor)
	}
}

func (r *Reached) pick(p *Pick) {
	for i := 0; p != nil && i < len(p.Ranks); i++ {
		r.formulas(p.Ranks[i].Value)
	}
}

func (r *Reached) triggers(t *Triggers) {
	for event, script := range t {
		r.Events[event] = r.Events[event] || script != nil
		script.Walk(r.statement)
	}
}

func (r *Reached) choice(group int, c Choice) {
	r.formulas(c.Picks)
	r.Constrained = r.Constrained || c.IsCounted()
	for _, alternative := range c.Among {
		r.formulas(alternative.Weight)
		if alternative.Option == None {
			continue
		}
		t := &r.game.Groups[group].Options[alternative.Option]
		r.trait(t)
		if c.Any {
			r.formulas(t.Frequency)
			Walk(t.Frequency, func(e *Expr) { r.DrawsByWave = r.DrawsByWave || e.Op == WaveNumber })
		}
	}
}

func (r *Reached) gain(group int, c *Choice) {
	for _, alternative := range c.Among {
		if alternative.Option == None {
			continue
		}
		for _, t := range r.game.Groups[group].Options[alternative.Option].Tactics {
			for _, action := range t.Actions {
				r.Gained[action] = true
			}
		}
	}
}

func (r *Reached) trait(t *Trait) {
	if !first(r.Traits, t) {
		return
	}
	r.formulas(t.Requires)
	r.Constrained = r.Constrained || t.Requires != nil
	for _, m := range t.Modifiers {
		r.formulas(m.Value)
	}
	r.kit(&t.Kit)
}

func (r *Reached) action(i int) {
	if !first(r.Actions, i) {
		return
	}
	a := &r.game.Actions[i]
	r.keys(a.Keys())
	r.formulas(a.Once...)
	r.formulas(a.Let...)
	r.pick(&a.Pick)
	for _, c := range a.Cost {
		r.Read[c.Stat], r.Written[c.Stat] = true, true
		r.formulas(c.Amount)
	}
	for _, f := range a.Fields {
		r.formulas(f.Value)
	}
	for _, s := range a.Apply {
		r.status(s)
	}
}

func (r *Reached) status(i int) {
	if !first(r.Statuses, i) {
		return
	}
	s := &r.game.Statuses[i]
	for _, m := range s.Modifiers {
		r.Modified[m.Stat] = true
		r.formulas(m.Value)
	}
	r.keys(s.Keys())
	r.defenses(s.Defenses)
	r.triggers(&s.Triggers)
}

func (r *Reached) statement(s *Statement) {
	r.formulas(s.Value)
	switch s.Verb {
	case SetStat:
		r.Written[s.Index], r.Assigned[s.Index] = true, true
	case Apply, Stack:
		r.status(s.Index)
	case Use, UseOn:
		r.Called[s.Index] = true
		r.action(s.Index)
	case Revive:
		r.Revives = true
	case Summon:
		if unit := r.game.Units[r.game.Index.Units[s.Word]]; !slices.Contains(r.Summoned, unit) {
			r.Summoned = append(r.Summoned, unit)
			r.unit(unit)
		}
	case AddCard:
		r.Cards[s.Index], r.Added[s.Index] = true, true
		r.action(s.Index)
	case Equip:
		r.Equips = true
		r.choice(s.Index, *s.Choice)
		r.gain(s.Index, s.Choice)
	case SetLocal, SetAmount, Damage, Heal, Remove, Branch, Repeat, ForEach, Cancel, Leave, Draw, Discard:
	}
}

func (r *Reached) formulas(formulas ...*Expr) {
	for _, e := range formulas {
		Walk(e, r.node)
	}
}

func (r *Reached) node(e *Expr) {
	switch e.Op {
	case ParamValue:
		r.Params[e.Index] = true
	case StatValue, SpawnValue:
		r.Read[e.Index] = true
	case OptionOf, HasOption:
		r.Groups[e.Index] = true
	case Is:
		r.Words[e.Word] = true
	case RoundNumber, Time:
		r.ReadsRound = true
	case UnitTotal:
		r.Totals[e.Index] = true
	case AttackValue:
		r.AttackValues[e.Word] = true
	case Named:
		if first(r.Formulas, e.Index) {
			r.formulas(r.game.Formulas[e.Index].Body)
		}
	case Lookup:
		if first(r.Tables, e.Index) {
			r.cell(r.game.Tables[e.Index].Root)
		}
	case Number, Argument, Local, Amount, Distance, ActionField, ActionIs,
		Coordinate, WaveNumber, MeasureValue, Stacks, Takes, Hand, InHand, Won, Lost, InState,
		Dice, KeepHighest, KeepLowest, Explode, Between, Chance, OneOf, Reroll, Total,
		Or, And, Equal, NotEqual, Less, LessOrEqual, Greater, GreaterOrEqual,
		Add, Subtract, Multiply, Divide, Power, Not, Negate,
		If, Min, Max, Clamp, Abs, Floor, Ceil, Round, Sqrt, Log, Exp, Mod, Large,
		Count, Sum, Highest, Lowest, Call, Swapped:
	}
}

func (r *Reached) cell(c *Cell) {
	if c == nil {
		return
	}
	r.formulas(c.Value)
	r.cell(c.Default)
	for _, entry := range c.Entries {
		r.cell(entry)
	}
}
