package plan

import (
	"encoding/binary"
	"maps"
	"math"
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/diag"
	"github.com/oddsmith/oddsmith/sim/internal/fold"
	"github.com/oddsmith/oddsmith/sim/internal/name"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// A Piece is a copy of one rule. Each part of it that reads only params is a Number
// node, whose Index is its place in Numbers, and it names other definitions by their ranks.
// Pieces of one Form differ only in their Numbers and Places.
type Piece struct {
	Key
	Form    string
	Numbers []float64
	Places  []*diag.Pos // of its nodes and statements

	// Its Role says which of these it has.
	Terms    *Terms
	Action   *rules.Action
	Status   *rules.Status
	Keys     [2][]rules.TableKey // that a table has at each level, its numbers first
	Tactics  []rules.Tactic
	Script   *rules.Script
	Formula  *rules.Expr
	Modifier rules.Modifier

	Reads map[*rules.Expr]Reads // of each when and if, and of a tactic's rank
}

// A Key finds a piece in any plan.
type Key struct {
	Slot
	Owner Owner
	Trait rules.Option // the rank of the one that owns it
	Own   string       // the form of a build's own, since builds have theirs in one slot
}

// A Slot is the part that a piece plays.
type Slot struct {
	Role  Role
	Index int
}

// A Role is a kind of piece.
type Role uint8

// The roles, each with the meaning of its Index.
const (
	FightTerms Role = iota
	Action          // the action's rank
	Status          // the status's rank
	Table           // the table
	Tactics         //
	Trigger         // the event
	Formula         // the named formula
	Base            // the stat
	Modifier        // its place in the trait; only for one that reads more than params
)

// An Owner is who has a piece's numbers.
type Owner uint8

// The owners.
const (
	OfFight Owner = iota
	OfTrait
	OfBuild
)

// Terms are the parts of the fight and of the stats that shape the code.
type Terms struct {
	Skills
	Order                         rules.Order
	EachRound, FallenStrike, Grid bool
	Orthogonal                    bool
	Terrain                       []int // the rank of each one's status, or rules.NoStatus
	OrderValue, ActionsPerTurn    *rules.Expr
	First, WinIf, LoseIf          *rules.Expr
	AtMaxRounds                   rules.Ending
	Measures                      []rules.Measure
	Stats                         []Stat
	Sizes                         []int // of each named formula, with those it reads written out
}

// A Stat is what Terms holds of a stat.
type Stat struct {
	HasMin, HasMax bool
	Start          *rules.Expr
	Shared         bool
	Value          *rules.Expr // of a shared one
}

// A copier makes a piece, and spells its form.
type copier struct {
	*Plan
	piece *Piece
	form  []byte
}

func (p *Plan) add(key Key, fill func(c *copier)) *Piece {
	c := &copier{Plan: p, piece: &Piece{Key: key}}
	fill(c)
	c.piece.Form = string(c.form)
	if key.Owner == OfBuild {
		c.piece.Own = c.piece.Form
	}
	if p.Pieces[c.piece.Key] == nil {
		p.Pieces[c.piece.Key] = c.piece
	}
	return c.piece
}

func (c *copier) spell(numbers ...int) {
	for _, n := range numbers {
		c.form = binary.AppendVarint(c.form, int64(n))
	}
}

func (c *copier) flags(flags ...bool) {
	for _, flag := range flags {
		c.spell(int(fold.Truth(flag)))
	}
}

func (c *copier) words(words ...name.Key) {
	c.spell(len(words))
	for _, word := range words {
		c.spell(len(word))
		c.form = append(c.form, word...)
	}
}

func (c *copier) place(pos *diag.Pos) { c.piece.Places = append(c.piece.Places, pos) }

// settle copies a formula, with each part that reads only params worked out.
func (p *Plan) settle(e *rules.Expr) *rules.Expr {
	out := new(*e)
	if e.Op == rules.ParamValue {
		out.Op, out.Number = rules.Number, p.Encounter.Params[e.Index]
	}
	if len(e.Args) == 0 {
		return out
	}
	out.Args = make([]*rules.Expr, len(e.Args))
	constant := rules.Or <= e.Op && e.Op <= rules.Large
	for i, arg := range e.Args {
		out.Args[i] = p.settle(arg)
		constant = constant && out.Args[i].Op == rules.Number
	}
	if constant {
		if x, settled := fold.Constant(fold.Simplify(out)); settled {
			*out = rules.Expr{Op: rules.Number, Number: x, Pos: e.Pos}
		}
	}
	return out
}

func (c *copier) formula(e *rules.Expr) *rules.Expr {
	if e == nil {
		c.spell(-1)
		return nil
	}
	e = c.settle(e)
	rules.Walk(e, func(e *rules.Expr) {
		switch e.Op { //nolint:exhaustive // the rest keep their Index
		case rules.Number:
			e.Index, c.piece.Numbers = len(c.piece.Numbers), append(c.piece.Numbers, e.Number+0)
		case rules.Stacks:
			e.Index = c.statuses[e.Index]
		case rules.InHand:
			e.Index = c.actions[e.Index]
		}
		c.form = append(c.form, byte(e.Op), byte(e.Who))
		c.spell(e.Index, len(e.Args), len(e.Word))
		c.form = append(c.form, e.Word...)
		c.place(&e.Pos)
	})
	return e
}

func (c *copier) formulas(all []*rules.Expr, each func(*rules.Expr) *rules.Expr) []*rules.Expr {
	c.spell(len(all))
	all = slices.Clone(all)
	for i, e := range all {
		all[i] = each(e)
	}
	return all
}

// decisive copies a formula that decides whether a unit acts.
func (c *copier) decisive(e *rules.Expr) *rules.Expr {
	c.Restless = c.Restless || c.reads(e).Rolls
	return c.formula(e)
}

// condition copies a when or an if. What it reads says how often it is evaluated.
func (c *copier) condition(e *rules.Expr) *rules.Expr {
	reads, out := c.reads(e), c.decisive(e)
	if out != nil {
		if c.piece.Reads == nil {
			c.piece.Reads = map[*rules.Expr]Reads{}
		}
		c.piece.Reads[out] = reads
		c.flags(reads.Target, reads.Action, reads.Rolls)
	}
	return out
}

func (c *copier) script(s *rules.Script) *rules.Script {
	c.flags(s != nil)
	if s == nil {
		return nil
	}
	out := &rules.Script{Body: c.statements(s.Body), Locals: s.Locals, Pos: s.Pos}
	c.place(&out.Pos)
	return out
}

func (c *copier) statements(body []rules.Statement) []rules.Statement {
	c.spell(len(body))
	body = slices.Clone(body)
	for i := range body {
		s := &body[i]
		switch s.Verb { //nolint:exhaustive // the rest name nothing that has a rank
		case rules.Apply, rules.Remove, rules.Stack:
			s.Index = c.statuses[s.Index]
		case rules.Use, rules.UseOn, rules.AddCard:
			s.Index = c.actions[s.Index]
		case rules.Equip:
			s.Choice = c.equip(s.Index, s.Choice)
		}
		c.spell(int(s.Verb), int(s.Who), s.Index, int(s.Assign))
		c.words(s.Word)
		s.Value, s.Body, s.Else = c.formula(s.Value), c.statements(s.Body), c.statements(s.Else)
		c.place(&s.Pos)
	}
	return body
}

func (c *copier) tactics(tactics []rules.Tactic) {
	c.piece.Tactics = slices.Clone(tactics)
	for i := range tactics {
		t := &c.piece.Tactics[i]
		t.Actions = ranked(c.actions, t.Actions)
		c.spell(len(t.Actions))
		c.spell(t.Actions...)
		t.If, t.Weights = c.condition(t.If), c.formulas(t.Weights, c.decisive)
		c.flags(t.Pick != nil)
		if t.Pick != nil {
			t.Pick = new(c.pick(*t.Pick, c.condition))
		}
	}
}

func (c *copier) pick(p rules.Pick, each func(*rules.Expr) *rules.Expr) rules.Pick {
	c.flags(p.First)
	c.spell(len(p.Ranks))
	p.Ranks = slices.Clone(p.Ranks)
	for i, rank := range p.Ranks {
		c.flags(rank.Highest)
		p.Ranks[i].Value = each(rank.Value)
	}
	return p
}

func (c *copier) action(index int) {
	a := new(c.Game.Actions[index])
	a.Card = a.Card || c.Reached.Cards[index]
	c.piece.Action = a
	c.place(&a.Pos)
	c.flags(a.Timed, a.Card, a.Exhaust)
	c.words(a.LocalNames...)
	c.spell(int(a.Target), int(a.Move), len(a.Cost), len(a.Apply))
	a.Apply = ranked(c.statuses, a.Apply)
	c.spell(a.Apply...)
	a.When, a.Targets, a.Range = c.condition(a.When), c.decisive(a.Targets), c.decisive(a.Range)
	c.moves(a)
	a.Pick, a.Cost = c.pick(a.Pick, c.formula), slices.Clone(a.Cost)
	for i, cost := range a.Cost {
		c.spell(cost.Stat)
		a.Cost[i].Amount = c.formula(cost.Amount)
	}
	a.Once, a.Let = c.formulas(a.Once, c.formula), c.formulas(a.Let, c.formula)
	for _, e := range []**rules.Expr{&a.Uses, &a.Cooldown, &a.Times, &a.Hit, &a.Damage, &a.Heal} {
		*e = c.formula(*e)
	}
	a.Do, a.Miss = c.script(a.Do), c.script(a.Miss)
}

func (c *copier) status(def *rules.Status) {
	s := new(*def)
	c.piece.Status = s
	c.words(append([]name.Key{s.Key}, s.Tags...)...)
	c.words(s.Immune...)
	c.flags(s.Skip, s.Hidden)
	s.MaxStacks, s.Lasts, s.Every = c.formula(s.MaxStacks), c.formula(s.Lasts), c.formula(s.Every)
	types := slices.Sorted(maps.Keys(s.Takes))
	c.words(types...)
	s.Takes = maps.Clone(s.Takes)
	for _, damageType := range types {
		s.Takes[damageType] = c.formula(s.Takes[damageType])
	}
	c.spell(len(s.Modifiers))
	s.Turns, s.Modifiers = c.formula(s.Turns), slices.Clone(s.Modifiers)
	for i, m := range s.Modifiers {
		s.Modifiers[i] = c.modifier(m)
	}
	for event, script := range s.Triggers {
		s.Triggers[event] = c.script(script)
	}
}

func (c *copier) modifier(m rules.Modifier) rules.Modifier {
	c.spell(m.Stat)
	c.flags(m.Percent)
	m.Value = c.formula(m.Value)
	return m
}

func (c *copier) table(def *rules.Table) {
	cells := []*rules.Cell{def.Root}
	for level := range c.piece.Keys {
		var keys []rules.TableKey
		var below []*rules.Cell
		for _, cell := range cells {
			for key, entry := range cell.Entries {
				keys, below = append(keys, key), append(below, entry)
			}
			if cell.Default != nil {
				below = append(below, cell.Default)
			}
		}
		slices.SortFunc(keys, rules.TableKey.Compare)
		c.piece.Keys[level], cells = slices.Compact(keys), below
		c.spell(len(c.piece.Keys[level]))
		for _, key := range c.piece.Keys[level] {
			c.words(key.Word)
			c.form = binary.LittleEndian.AppendUint64(c.form, math.Float64bits(key.Number))
		}
	}
}

func (c *copier) terms() {
	fight := &c.Encounter.Fight
	t := &Terms{
		Order: fight.Order, EachRound: fight.EachRound, FallenStrike: fight.FallenStrike, Grid: fight.Board != nil,
	}
	c.piece.Terms, t.Skills = t, c.skills()
	c.spell(int(t.Order), len(c.Game.Stats))
	c.flags(t.EachRound, t.FallenStrike, t.Grid)
	c.ground(t)
	t.OrderValue, t.ActionsPerTurn = c.formula(fight.OrderValue), c.decisive(fight.ActionsPerTurn)
	t.First, t.WinIf, t.LoseIf = c.formula(fight.First), c.formula(fight.WinIf), c.formula(fight.LoseIf)
	t.AtMaxRounds = fight.AtMaxRounds
	c.spell(int(t.AtMaxRounds), len(c.Game.Measures))
	for _, m := range c.Game.Measures {
		t.Measures = append(t.Measures, rules.Measure{Value: c.formula(m.Value), When: c.formula(m.When)})
	}
	for _, def := range c.Game.Stats {
		c.flags(def.Min != nil, def.Max != nil, def.Shared)
		stat := Stat{HasMin: def.Min != nil, HasMax: def.Max != nil, Start: c.formula(def.Start), Shared: def.Shared}
		if def.Shared {
			stat.Value = c.formula(def.Default)
		}
		t.Stats = append(t.Stats, stat)
	}
	t.Sizes = c.formulaSizes()
	c.spell(t.Sizes...)
}

// copyRules makes the pieces that no build owns.
func (p *Plan) copyRules() {
	p.add(Key{}, (*copier).terms)
	for i := range p.Reached.Actions {
		p.add(Key{Slot: Slot{Action, p.actions[i]}}, func(c *copier) { c.action(i) })
	}
	for i := range p.Reached.Statuses {
		p.add(Key{Slot: Slot{Status, p.statuses[i]}}, func(c *copier) { c.status(&p.Game.Statuses[i]) })
	}
	for i := range p.Reached.Tables {
		p.add(Key{Slot: Slot{Table, i}}, func(c *copier) { c.table(&p.Game.Tables[i]) })
	}
	p.copyTriggers(Key{}, &p.Encounter.Fight.Triggers)
	for group := range p.Game.Groups {
		for i := range p.Game.Groups[group].Options {
			if option := (rules.Option{Group: group, Index: i}); p.Reached.Traits[p.Trait(option)] {
				p.copyTrait(option)
			}
		}
	}
}

func (p *Plan) copyTriggers(key Key, triggers *rules.Triggers) {
	for event, script := range triggers {
		if script != nil {
			key.Slot = Slot{Trigger, event}
			p.add(key, func(c *copier) { c.piece.Script = c.script(script) })
		}
	}
}

func (p *Plan) copyTrait(option rules.Option) {
	trait, key := p.Trait(option), Key{Owner: OfTrait, Trait: p.TraitRank(option)}
	p.copyTriggers(key, &trait.Triggers)
	if len(trait.Tactics) > 0 {
		key.Slot = Slot{Role: Tactics}
		p.add(key, func(c *copier) { c.tactics(trait.Tactics) })
	}
	for i, m := range trait.Modifiers {
		if p.settle(m.Value).Op != rules.Number {
			key.Slot = Slot{Modifier, i}
			p.add(key, func(c *copier) { c.piece.Modifier = c.modifier(m) })
		}
	}
}

// own returns the piece for a tree that builds share, which it makes when it first meets the tree.
func (p *Plan) own(slot Slot, tree any, fill func(c *copier)) *Piece {
	type source struct {
		Slot
		tree any
	}
	if p.owned[source{slot, tree}] == nil {
		p.owned[source{slot, tree}] = p.add(Key{Slot: slot, Owner: OfBuild}, fill)
	}
	return p.owned[source{slot, tree}]
}

func (p *Plan) ownFormula(slot Slot, e *rules.Expr) *Piece {
	return p.own(slot, e, func(c *copier) { c.piece.Formula = c.formula(e) })
}
