package check

import (
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/rules"
	"github.com/oddsmith/oddsmith/sim/internal/source"
	"github.com/oddsmith/oddsmith/sim/internal/syntax"
)

// Sides reads sides that are given from outside, for the game g that root was checked
// as, which is original after any changes. A nil side stays nil. Members that only name units, options and
// numbers take time in proportion to their own text. Any others may change what
// holds for the whole game, so it is checked again, and that game is returned.
func Sides(
	root *source.Node, g, original *rules.Game, written [2]*source.Node,
) (*rules.Game, [2][]rules.Member, error) {
	var sides [2][]rules.Member
	c := &checker{game: g, original: original}
	read := func() {
		for i, n := range written {
			if n != nil {
				sides[i] = c.members(n)
			}
		}
	}
	isSimple := c.isSimple(written[0]) && c.isSimple(written[1])
	if isSimple {
		read()
	}
	if !isSimple || hasIntricateCount(sides[0]) || hasIntricateCount(sides[1]) {
		c = &checker{original: original}
		c.checkAgain(root, read)
	} else if len(c.errors) == 0 {
		c.checkSpawns()
		c.evaluate(c.pending.constants, Open(g))
	}
	return c.game, sides, c.errors.Err()
}

// hasIntricateCount reports whether a count has more than arithmetic and dice. Only the last pass checks
// tables, chances, conditions and rerolls.
func hasIntricateCount(side []rules.Member) bool {
	isIntricate := func(e *rules.Expr) bool {
		isArithmetic := e.Op.IsArithmetic() && !isCondition(e)
		return len(e.Args) > 0 && !isArithmetic && !isDie(e)
	}
	return slices.ContainsFunc(side, func(m rules.Member) bool { return m.Count.Find(isIntricate) != nil })
}

// Terms checks that an encounter's sides suit its fight, after any changes to either.
func Terms(g *rules.Game, enc *rules.Encounter) error {
	c := &checker{game: g}
	c.checkTerms(enc)
	return c.errors.Err()
}

// isSimple reports whether a side only names units and options, and gives numbers that cannot be misread.
func (c *checker) isSimple(n *source.Node) bool {
	return n == nil || !slices.ContainsFunc(n.Items, func(item *source.Node) bool { return !c.isSimple(item) }) &&
		!slices.ContainsFunc(n.Entries, func(e source.Entry) bool { return !c.isSimpleKey(e) })
}

func (c *checker) isSimpleKey(e source.Entry) bool {
	symbol := c.symbol(e.Key)
	if symbol.Kind == rules.Undefined && e.Key == "from" {
		_, _, hasCondition := whole(e.Value).Cut("where")
		return e.Value.Kind == source.Scalar && !hasCondition
	}
	if symbol.Kind != rules.AStat {
		return symbol.Kind == rules.AGroup || among([]string{"unit", "count", "names"}, e.Key) ||
			symbol.Kind == rules.Undefined && e.Key == "unique"
	}
	number, isNumber := syntax.ParseLiteral(e.Value.Text)
	if number.Percent {
		return isNumber && !c.hasRole(e.Key, rules.HoldsPoints)
	}
	isShare := c.game.Stats[symbol.Index].Percent || c.hasRole(e.Key, rules.ReadAsShare)
	return isNumber && !(isShare && readsAsPoints(number.Value, true))
}

// MemberTexts returns each member of a sound side as one item of a YAML list in brackets.
func MemberTexts(g *rules.Game, side *source.Node) []string {
	var texts []string
	for _, w := range (&checker{game: g}).writtenMembers(side) {
		item := w.node
		if item.Kind != source.Map {
			item = &source.Node{Kind: source.Scalar, Text: w.Text}
		}
		list := (&source.Node{Kind: source.List, Items: []*source.Node{item}}).String()
		texts = append(texts, list[1:len(list)-1])
	}
	return texts
}

// IsSimple reports whether [Sides] reads a side without checking the game again, unless a count needs that.
func IsSimple(g *rules.Game, side *source.Node) bool { return (&checker{game: g}).isSimple(side) }
