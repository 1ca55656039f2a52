package check

import (
	"github.com/oddsmith/oddsmith/sim/internal/name"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
	"github.com/oddsmith/oddsmith/sim/internal/source"
)

// fight returns the terms of a fight with a map's keys merged over them.
func (c *checker) fight(n *source.Node, f rules.Fight) rules.Fight {
	entries := c.entries(n, "fight")
	for _, e := range entries {
		switch {
		case e.Key == "order":
			c.order(e, &f)
		case e.Key == "board":
			f.Board = c.board(e, f.Board)
		case e.Key == "win_if":
			f.WinIf = c.objective(e)
		case e.Key == "lose_if":
			f.LoseIf = c.objective(e)
		case e.Key == "at_max_rounds":
			f.AtMaxRounds = rules.Ending(c.keyword(e, rules.Endings...))
		case !c.store(f.Keys(), e, nil) && !c.trigger(e, &f.Triggers, false):
			c.unknownKey(e, rules.FightKeys)
		}
	}
	for _, e := range entries {
		if f.FallenStrike && (e.Key == "fallen_strike" || n.Get("fallen_strike") == nil) {
			c.checkFallenStrike(e, f)
		}
	}
	return f
}

func (c *checker) checkFallenStrike(e source.Entry, f rules.Fight) {
	if f.Order == rules.Timeline && (e.Key == "fallen_strike" || e.Key == "order") {
		c.fail(e.Pos, "fallen_strike cannot be combined with a timeline; choose another order, or write "+
			"fallen_strike: false")
	}
	if f.Board != nil && (e.Key == "fallen_strike" || e.Key == "board") {
		c.fail(e.Pos, "fallen_strike cannot be combined with a board; write board: none, or fallen_strike: false")
	}
}

// checkTerms refuses terms of a fight that do not suit the encounter's units.
func (c *checker) checkTerms(enc *rules.Encounter) {
	c.checkObjective(enc, "win_if", enc.Fight.WinIf)
	c.checkObjective(enc, "lose_if", enc.Fight.LoseIf)
	if enc.Fight.FallenStrike && c.plays("on_fallen_turn", rules.NamesTrigger) &&
		rules.Reach(c.game, enc).Events[rules.OnFallenTurn] {
		c.fail(enc.Pos, "fallen_strike cannot be combined with on_fallen_turn, which a unit in %s has; "+
			"write fallen_strike: false, or leave that trigger out", enc.Name)
	}
}

func (c *checker) order(order source.Entry, f *rules.Fight) {
	n := order.Value
	if key := name.Fold(n.Text); key == "initiative" || key == "delay" {
		c.fail(n.Pos, "this order needs a formula; write order: {initiative: d20 + speed} or order: {delay: 10 "+
			"/ speed}")
		return
	}
	if kind := c.symbol(name.Fold(n.Text)).Kind; (kind == rules.AStat || kind == rules.AFormula) &&
		!among(rules.Orders, name.Fold(n.Text)) {
		c.fail(n.Pos, "to let the highest %s act first, write order: {initiative: %[1]s}", n.Text)
		return
	}
	if n.Kind != source.Map {
		f.Order, f.OrderValue, f.First = rules.Order(c.keyword(order, rules.Orders...)), nil, nil
		f.EachRound = false
		return
	}
	faults := len(c.errors)
	for _, e := range c.entries(n, "order") {
		s := scope{place: string(e.Key), sees: inFight}
		switch e.Key {
		case "initiative":
			f.Order, f.OrderValue = rules.Initiative, c.formula(e.Value, s)
		case "delay":
			f.Order, f.OrderValue = rules.Timeline, c.formula(e.Value, s)
		case "first":
			f.First = c.atLeast(c.formula(e.Value, s), 0, "first is the time until a unit's first turn, so it is 0 or more")
		case "each_round":
			f.EachRound = c.truth(e)
		default:
			c.unknownKey(e, rules.OrderKeys)
		}
	}
	switch {
	case len(c.errors) > faults:
	case f.OrderValue == nil || n.Get("initiative") != nil && n.Get("delay") != nil:
		c.fail(n.Pos, "an order has either initiative or delay; write one, as in {initiative: d20 + speed}")
	case f.Order == rules.Timeline && f.EachRound && n.Get("each_round") != nil:
		c.fail(n.Pos, "each_round goes only with initiative; a delay is evaluated anew after every turn")
	case f.Order != rules.Timeline && n.Get("first") != nil:
		c.fail(n.Pos, "first goes only with delay; to act first under initiative, add to that formula")
	}
	if f.Order != rules.Timeline {
		f.First = nil
	}
	f.EachRound = f.EachRound && f.Order == rules.Initiative
}
