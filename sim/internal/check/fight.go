package check

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/oddsmith/oddsmith/sim/internal/name"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
	"github.com/oddsmith/oddsmith/sim/internal/source"
)

// fight returns the terms of a fight with a map's keys merged over them.
func (c *checker) fight(n *source.Node, f rules.Fight) rules.Fight {
	entries, keys := c.entries(n, "fight"), f.Keys()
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
		case !c.store(keys, e, nil) && !c.trigger(e, &f.Triggers, false):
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
	if enc.Fight.FallenStrike && c.hasRole("on_fallen_turn", rules.NamesTrigger) &&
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
			f.First = c.atLeast(c.formula(e.Value, s), 0, "the time until a first turn is 0 or more")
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

// board returns a board with a map's keys merged over it. A map replaces sizes, and sizes a map.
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
	if under != nil {
		b = *under
	}
	if n.Get("map") != nil {
		b.Width, b.Height, b.Obstacles = nil, nil, nil
	} else if n.Get("width") != nil || n.Get("height") != nil || n.Get("obstacles") != nil {
		b.Map = nil
	}
	b.Pos, c.pending.hasBoard = board.Pos, true
	faults := len(c.errors)
	var rows *source.Node
	for _, e := range c.entries(n, "board") {
		switch {
		case e.Key == "map":
			rows = e.Value
		case e.Key == "terrain":
			b.Terrain = c.terrain(e.Value, b.Terrain)
		case e.Key == "diagonals":
			b.Orthogonal = !c.truth(e)
		case !c.store(b.Keys(), e, nil):
			c.unknownKey(e, rules.BoardKeys)
		}
	}
	if rows != nil {
		b.Map = c.boardMap(rows, b.Terrain)
	}
	switch {
	case len(c.errors) > faults:
	case b.Map != nil && (b.Width != nil || b.Height != nil || b.Obstacles != nil):
		c.fail(b.Pos, "a map gives the board's size and obstacles; leave out either map, or width, height and "+
			"obstacles")
	case b.Map == nil && (b.Width == nil || b.Height == nil):
		c.fail(b.Pos, "a board needs both width and height, or a map")
	case b.Map == nil && n.Get("terrain") != nil && c.original == nil:
		c.withNames(func() {
			if !c.pending.hasMap { // on any board, which may inherit the terrain
				c.fail(n.Get("terrain").Pos, "terrain lies only where a map has its letters; write map: | and the "+
					"rows, in place of width and height")
			}
		})
	}
	c.pending.hasMap = c.pending.hasMap || b.Map != nil
	return &b
}

// plainSquares are the signs that every map has.
const plainSquares = ".#PM"

// terrain reads a board's letters, merged over some others.
func (c *checker) terrain(n *source.Node, under []rules.Terrain) []rules.Terrain {
	all := slices.Clone(under)
	for _, letter := range c.definitions(n, "terrain") {
		sign, size := utf8.DecodeRuneInString(letter.Name)
		sign = unicode.ToUpper(sign)
		i := slices.IndexFunc(all, func(t rules.Terrain) bool { return t.Letter == sign })
		switch {
		case size != len(letter.Name) || size == 0 || unicode.IsSpace(sign):
			c.fail(letter.Pos, "a terrain is named by its one letter on the map; write, say, F: {cost: 2}")
			continue
		case strings.ContainsRune(plainSquares, sign):
			c.fail(letter.Pos, "on a map, . # P and M have a meaning of their own, in either case; "+
				"choose another letter")
			continue
		case i < 0 && len(all) == rules.MaxTerrains:
			c.fail(letter.Pos, "a board has at most %d terrains, which is the limit", rules.MaxTerrains)
			return all
		case i < 0:
			i, all = len(all), append(all, rules.Terrain{Letter: sign, Status: rules.NoStatus})
		}
		for _, e := range c.entries(letter.Value, "a terrain") {
			c.terrainKey(&all[i], e)
		}
	}
	return all
}

func (c *checker) terrainKey(t *rules.Terrain, e source.Entry) {
	switch {
	case e.Key == "status":
		p := whole(e.Value)
		t.Status = rules.NoStatus
		if _, ok := c.text(e.Value, "one status"); ok && (c.isStatus(p.Key()) || p.Key() != "none") {
			t.Status, _ = c.find(p, "status", c.game.Index.Statuses)
		}
	case c.store(t.Keys(), e, nil):
		if e.Key == "cost" {
			c.atLeast(t.Cost, 1, "entering a square costs at least 1 step")
		}
	case c.symbol(e.Key).Kind == rules.AStat || strings.HasPrefix(string(e.Key), "on_"):
		c.fail(e.Pos, "a terrain acts through its status; move %s to a status, and write status: NAME here", e.Name)
	default:
		c.unknownKey(e, rules.TerrainKeys)
	}
}

// boardMap reads rows of squares, as text or a list. Spaces between squares do not count.
func (c *checker) boardMap(n *source.Node, terrain []rules.Terrain) (rows [][]rune) {
	faults, signs := len(c.errors), plainSquares+" \t\n"
	for _, t := range terrain {
		signs += string(t.Letter)
	}
	for _, item := range c.items(n) {
		text, _ := c.text(item, "rows of . # P and M, in quotes or after |")
		if item.Style == source.Folded {
			c.fail(item.Pos, "YAML folds the rows of this map into one; write map: | and the rows on the lines "+
				"below it")
			return nil
		}
		offset := 0
		for line := range strings.Lines(text) {
			row := []rune(strings.ToUpper(strings.Join(strings.Fields(line), "")))
			switch bad := strings.IndexFunc(line,
				func(r rune) bool { return !strings.ContainsRune(signs, unicode.ToUpper(r)) }); {
			case bad >= 0:
				c.fail(item.PosAt(offset+bad), "a square of a map is . (free), # (an obstacle), P or M (where a "+
					"player or a monster starts), or a letter that the board has under terrain")
			case len(row) == 0:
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

// checkBoardKeys refuses an action's keys for the board where they would do nothing, or not what they seem
// to. It drops those that the action only inherits.
func (c *checker) checkBoardKeys(a *rules.Action, use *actionUse) {
	refuse := func(key name.Key, e **rules.Expr, message string) {
		if *e != nil && use.owns(key) {
			c.fail(start(*e), "%s", message)
		}
		*e = nil
	}
	switch a.Move {
	case rules.Toward:
	case rules.Stay:
		refuse("steps", &a.Steps, "steps are those of a move; add move: toward or move: away")
		refuse("within", &a.Within, "within says how near a move goes; add move: toward, or write range for how far "+
			"an action reaches")
	case rules.Away:
		refuse("within", &a.Within, "within goes only with move: toward; to move away only from what is near, write "+
			"when: distance <= 2")
	}
	if a.Steps != nil && c.original == nil && a.Steps.Op == rules.Number {
		c.atLeast(a.Steps, 1, "a move needs at least 1 step")
	}
	if a.Within != nil && a.Within.Op == rules.Number {
		c.atLeast(a.Within, 1, "no two units share a square, so within is at least 1")
	}
	if a.Target.TakesAll() {
		refuse("area", &a.Area, "an area lies around one target; write target: enemy or target: ally, "+
			"or leave area out")
	}
	switch {
	case a.Area != nil && a.Targets != nil:
		c.fail(start(a.Area), "an area lies around one target; leave out either area or targets")
	case a.Area != nil && a.Move != rules.Stay:
		c.fail(start(a.Area), "a move has one target; give the area to an action of its own, and write do: use(ACTION)")
	case a.Area != nil && a.Area.Op == rules.Number:
		c.atLeast(a.Area, 0, "an area is a distance of at least 0")
	case a.Area == nil && a.FriendlyFire:
		c.withNames(func() { c.checkFriendlyFire(use) })
		a.FriendlyFire = false
	}
}

// checkFriendlyFire refuses that key in an action that has no area, unless it is there only to be inherited.
func (c *checker) checkFriendlyFire(use *actionUse) {
	i := slices.IndexFunc(use.own, hasKey("friendly_fire"))
	if i >= 0 && c.original == nil && (use.isUsed || !use.isParent) {
		c.fail(use.own[i].Pos, "friendly_fire says whom an area takes; add a key such as area: 1%s",
			c.hiddenNote(rules.ActionKeys, "area"))
	}
}
