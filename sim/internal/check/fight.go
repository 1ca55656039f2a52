package check

import (
	"strings"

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

// checkFallenTurns refuses on_fallen_turn where the fallen still take their turns.
func (c *checker) checkFallenTurns(enc *rules.Encounter) {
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

func (c *checker) board(board source.Entry, under *rules.Board) *rules.Board {
	n := board.Value
	if name.Fold(n.Text) == "none" {
		return nil
	}
	if n.Kind != source.Map {
		c.fail(n.Pos, "write board: {width: 20, height: 10}, a board with a map, or board: none")
		return nil
	}
	var b rules.Board
	if under != nil && under.Map == nil && n.Get("map") == nil {
		b = *under
	}
	b.Pos, c.pending.hasBoard = board.Pos, true
	faults := len(c.errors)
	for _, e := range c.entries(n, "board") {
		if e.Key == "map" {
			b.Map = c.boardMap(e.Value)
		} else if !c.store(b.Keys(), e, nil) {
			c.unknownKey(e, rules.BoardKeys)
		}
	}
	switch {
	case len(c.errors) > faults:
	case b.Map != nil && (b.Width != nil || b.Height != nil || b.Obstacles != nil):
		c.fail(b.Pos, "a map gives the board's size and obstacles; leave out either map, or width, height and "+
			"obstacles")
	case b.Map == nil && (b.Width == nil || b.Height == nil):
		c.fail(b.Pos, "a board needs both width and height, or a map")
	}
	return &b
}

// boardMap reads rows of squares, as text or a list. Spaces between squares do not count.
func (c *checker) boardMap(n *source.Node) (rows []string) {
	faults := len(c.errors)
	for _, item := range c.items(n) {
		text, _ := c.text(item, "rows of . # P and M, in quotes or after |")
		if item.Style == source.Folded {
			c.fail(item.Pos, "YAML folds the rows of this map into one; write map: | and the rows on the lines "+
				"below it")
			return nil
		}
		offset := 0
		for line := range strings.Lines(text) {
			row := strings.ToUpper(strings.Join(strings.Fields(line), ""))
			switch bad := strings.IndexFunc(line,
				func(r rune) bool { return !strings.ContainsRune(".#PMpm \t\n", r) }); {
			case bad >= 0:
				c.fail(item.PosAt(offset+bad),
					"a square of a map is . (free), # (an obstacle), P or M (where a player or a monster starts)")
			case row == "":
			case len(row) > rules.MaxBoardSide || len(rows) == rules.MaxBoardSide:
				c.fail(item.PosAt(offset), "a board has at most %d squares a side, which is the limit",
					rules.MaxBoardSide)
				return nil
			case rows != nil && len(row) != len(rows[0]):
				c.fail(item.PosAt(offset), "this row has %d squares, but the first has %d; make them equal", len(row),
					len(rows[0]))
			default:
				rows = append(rows, row)
			}
			offset += len(line)
		}
	}
	if rows == nil && len(c.errors) == faults {
		c.fail(n.Pos, "this map has no rows")
	}
	return rows
}
