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

	Groups map[int]bool      // whose option a formula asks for
	Words  map[name.Key]bool // that an is tests a unit for

	ReadsRound bool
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
		Assigned: map[int]bool{}, Read: map[int]bool{HP: true},
		Groups: map[int]bool{}, Words: map[name.Key]bool{}, game: g,
	}
	for i := range g.Stats {
		r.keys(g.Stats[i].Keys())
	}
	r.formulas(e.Fight.OrderValue)
	r.keys(e.Fight.Keys())
	if b := e.Fight.Board; b != nil {
		r.keys(b.Keys())
	}
	r.scripts(e.Fight.Triggers[:]...)
	r.members(e.Players)
	for _, wave := range e.Waves {
		r.members(wave)
	}
	for i := 0; e.Shown && i < len(g.Formulas); i++ {
		r.node(&Expr{Op: Named, Index: i})
	}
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
			r.scripts(*field)
		}
	}
}

func (r *Reached) members(side []Member) {
	for _, m := range side {
		r.formulas(m.Count)
		for _, q := range m.Quotas {
			r.keys(q.Keys())
		}
		for _, u := range m.Units {
			if first(r.Units, u) {
				for _, base := range u.Stats {
					r.formulas(base)
				}
				r.kit(&u.Kit)
			}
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
			for _, alternative := range choice {
				r.formulas(alternative.Weight)
				if alternative.Option != None {
					r.trait(&r.game.Groups[group].Options[alternative.Option])
				}
			}
		}
	}
	for _, t := range k.Tactics {
		r.formulas(t.If)
		for _, a := range t.Actions {
			r.action(a)
		}
	}
	r.scripts(k.Triggers[:]...)
}

func (r *Reached) trait(t *Trait) {
	if !first(r.Traits, t) {
		return
	}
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
	r.formulas(a.Let...)
	for _, rank := range a.Pick.Ranks {
		r.formulas(rank.Value)
	}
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
	r.scripts(s.Triggers[:]...)
}

func (r *Reached) scripts(scripts ...*Script) {
	for _, script := range scripts {
		if script != nil {
			WalkStatements(script.Body, r.statement)
		}
	}
}

func (r *Reached) statement(s *Statement) {
	r.formulas(s.Value)
	switch s.Verb {
	case SetStat:
		r.Written[s.Index], r.Assigned[s.Index] = true, true
	case Apply:
		r.status(s.Index)
	case Use, UseOn:
		r.Called[s.Index] = true
		r.action(s.Index)
	case Revive:
		r.Revives = true
	case Summon:
		if !slices.Contains(r.Summoned, s.Unit) {
			r.Summoned = append(r.Summoned, s.Unit)
			r.members([]Member{{Units: []*Unit{s.Unit}}})
		}
	case Equip:
		r.Equips = true
		r.trait(&r.game.Groups[s.Option.Group].Options[s.Option.Index])
	case SetLocal, SetAmount, Damage, Heal, Remove, Branch, Repeat, ForEach, Cancel, Leave:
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
	case RoundNumber:
		r.ReadsRound = true
	case Named:
		if first(r.Formulas, e.Index) {
			r.formulas(r.game.Formulas[e.Index].Body)
		}
	case Lookup:
		if first(r.Tables, e.Index) {
			r.cell(r.game.Tables[e.Index].Root)
		}
	case Number, Local, Amount, Distance, ActionField, ActionIs,
		Dice, KeepHighest, KeepLowest, Between, Chance, OneOf, Total,
		Or, And, Equal, NotEqual, Less, LessOrEqual, Greater, GreaterOrEqual,
		Add, Subtract, Multiply, Divide, Power, Not, Negate,
		If, Min, Max, Clamp, Abs, Floor, Ceil, Round, Sqrt, Log, Mod, Large,
		Count, Sum, Highest, Lowest, Swapped:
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
