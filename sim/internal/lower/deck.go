package lower

import (
	"fmt"

	"github.com/oddsmith/oddsmith/sim/internal/combat"
	"github.com/oddsmith/oddsmith/sim/internal/ir"
	"github.com/oddsmith/oddsmith/sim/internal/plan"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// A pile is a count of each card. It has no order: a card is picked at random when it is drawn, which
// is the same as a shuffle, and leaves nothing that a search could peek at.
type pile int

const (
	drawPile pile = iota
	inHand
	discards
	exhausted
	piles
)

// cardCounts has room above rules.MaxCards for the cards that are in play when one is added.
var cardCounts = ir.Between(0, 4096)

const cardTicks = 12

// copies is the number of a card in a pile.
func (c *compiler) copies(in pile, card *plan.Piece) *cell {
	key := cellKey{"cards", int(in), card}
	if in != drawPile {
		return c.counter(key, cardCounts)
	}
	return c.column(key, source{domain: cardCounts, mutable: true, ofBuild: func(b *plan.Build) float64 {
		if index, reached := b.Plan.ActionIndex(card.Index); reached {
			return float64(min(b.Cards(index), rules.MaxCards))
		}
		return 0
	}})
}

// contents returns the cards that a unit can have in a pile, the copies of each, and their sum.
func (c *compiler) contents(u unit, of pile) (cards []*plan.Piece, copies []*ir.Value, size *ir.Value) {
	size = ir.I(0)
	for _, action := range c.actions {
		if !action.Action.Card {
			continue
		}
		if n := c.load(u, c.copies(of, action)); !n.Is(0) {
			cards, copies, size = append(cards, action), append(copies, n), c.Add(size, n)
		}
	}
	return cards, copies, size
}

func (c *compiler) pileSize(u unit, of pile) *ir.Value {
	_, _, size := c.contents(u, of)
	return size
}

func (c *compiler) addCopies(u unit, to pile, card *plan.Piece, n *ir.Value) {
	f := c.copies(to, card)
	c.store(u, f, c.checked(c.Add(c.load(u, f), n), cardCounts))
}

// moveCard takes one card at random from a pile that has some, and tells of it as kind.
func (c *compiler) moveCard(u unit, from, to pile, kind combat.EventKind) {
	cards, copies, _ := c.contents(u, from)
	if len(cards) == 0 {
		return
	}
	picked := c.byCount(c.streamOf(u), copies)
	for i, card := range cards {
		taken := c.Eq(picked, ir.I(i))
		c.addCopies(u, from, card, c.Sub(ir.I(0), taken))
		c.addCopies(u, to, card, c.As(ir.Int, taken))
		c.If(taken, func() { c.tellCards(kind, u, u, card, ir.I(1)) })
	}
}

func (c *compiler) tellCards(kind combat.EventKind, u, by unit, card *plan.Piece, copies *ir.Value) {
	c.tell(event{kind: kind, unit: u, other: by, index: 1 + card.Index, amount: copies})
}

// movePile puts all of one pile on another.
func (c *compiler) movePile(u unit, from, to pile) {
	cards, copies, _ := c.contents(u, from)
	for i, card := range cards {
		c.addCopies(u, to, card, copies[i])
		c.store(u, c.copies(from, card), ir.I(0))
	}
}

// drawCards draws up to n. When the draw pile is empty, the discards take its place.
func (c *compiler) drawCards(u unit, n *ir.Value) {
	c.do(routine{name: "draw"}, []unit{u}, []*ir.Value{n}, func(us []unit, x []*ir.Value) {
		u := us[0]
		c.Block(func(done *ir.Value) {
			c.repeat(x[0], func() {
				c.If(c.Eq(c.pileSize(u, drawPile), ir.I(0)), func() {
					size := c.pileSize(u, discards)
					c.BranchIf(c.Eq(size, ir.I(0)), done)
					c.movePile(u, discards, drawPile)
					c.tell(event{kind: combat.DiscardsShuffled, unit: u, amount: size})
				})
				c.charge(ir.I(cardTicks))
				c.moveCard(u, drawPile, inHand, combat.CardDrawn)
			})
		})
	})
}

// discard discards n cards at random or, if that is nil, the hand.
func (c *compiler) discard(u unit, n *ir.Value) {
	if n == nil {
		c.charge(ir.I(cardTicks))
		cards, copies, _ := c.contents(u, inHand)
		for i, card := range cards {
			c.If(c.Ne(copies[i], ir.I(0)), func() { c.tellCards(combat.CardDiscarded, u, u, card, copies[i]) })
		}
		c.movePile(u, inHand, discards)
		return
	}
	c.repeat(c.Min(c.count(n), c.pileSize(u, inHand)), func() {
		c.charge(ir.I(cardTicks))
		c.moveCard(u, inHand, discards, combat.CardDiscarded)
	})
}

var tooManyCards = because(fmt.Errorf("this would give a unit more than %d cards", rules.MaxCards))

func (c *compiler) addCard(u unit, s scope, st *rules.Statement) {
	card, owned := c.piece(plan.Action, st.Index), ir.I(0)
	for in := range piles {
		owned = c.Add(owned, c.pileSize(u, in))
	}
	c.charge(ir.I(cardTicks))
	c.failIf(c.Le(ir.I(rules.MaxCards), owned), s, &st.Pos, tooManyCards)
	c.addCopies(u, discards, card, ir.I(1))
	c.tellCards(combat.CardAdded, u, s.self, card, ir.I(1))
}

// isCard reports whether a use needs a card in the hand.
func (c *compiler) isCard(x use) bool { return x.Action.Card && !x.asIfHeld }

// whileInPlay keeps a card out of every pile while it is used.
func (c *compiler) whileInPlay(x use, build func()) {
	if !c.isCard(x) {
		build()
		return
	}
	c.addCopies(x.self, inHand, x.Piece, ir.I(-1))
	build()
	if x.Action.Exhaust {
		c.addCopies(x.self, exhausted, x.Piece, ir.I(1))
		c.tellCards(combat.CardExhausted, x.self, x.self, x.Piece, ir.I(1))
	} else {
		c.addCopies(x.self, discards, x.Piece, ir.I(1))
	}
}

// gatherCards returns all of a unit's cards to its draw pile.
func (c *compiler) gatherCards(u unit) {
	for from := inHand; from < piles; from++ {
		c.movePile(u, from, drawPile)
	}
}
