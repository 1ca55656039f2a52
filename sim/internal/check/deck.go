package check

import (
	"regexp"
	"slices"
	"strings"

	"github.com/oddsmith/oddsmith/sim/internal/diag"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
	"github.com/oddsmith/oddsmith/sim/internal/source"
	"github.com/oddsmith/oddsmith/sim/internal/syntax"
)

// cardUse is what the rules do with cards.
type cardUse struct {
	dealt   map[int]diag.Pos // by action: a deck or an add_card that has it
	added   map[int]bool     // by action: some add_card has it
	drawn   bool             // some script has draw
	needed  []diag.Pos       // of what means nothing without cards
	counted []*rules.Expr    // each in_hand
}

// deck reads "5 strike, 4 defend, bash", a list of those, or a map of each card's copies.
func (c *checker) deck(n *source.Node) []rules.Card {
	deck, actions := []rules.Card{}, c.game.Index.Actions
	add := func(card source.Entry, count *rules.Expr) {
		if !c.isAction(card.Key) {
			c.unknownCard(card)
			return
		}
		if count != nil {
			c.pending.constants = append(c.pending.constants, count)
			c.atLeast(c.count(count, "the number of cards"), 0, "the number of cards is 0 or more")
		}
		if count != nil && count.Number > rules.MaxCards {
			c.fail(count.Pos, "a unit has at most %d cards, which is the limit", rules.MaxCards)
		}
		c.deal(actions[card.Key], card.Pos)
		deck = append(deck, rules.Card{Action: actions[card.Key], Count: count})
	}
	copies := scope{place: "the number of cards"}
	if n.Kind == source.Map {
		for _, e := range c.entries(n, "a deck") {
			add(e, c.formula(e.Value, copies))
		}
		return deck
	}
	for _, p := range c.phrases(n, "a card, such as 5 strike") {
		count, card := p.Counted(c.isAction)
		switch {
		case p.Key() == "none" && !c.isAction("none"):
		case count.Text == "", syntax.IsPhrase(count.Text) && !syntax.IsDice(count.Key()) &&
			c.symbol(count.Key()).Kind == rules.Undefined, strings.Contains(count.Text, "|"):
			add(keyed(p.Text, p.pos()), nil)
		default:
			add(keyed(card.Text, p.with(card).pos()), c.formulaIn(p.with(count), copies))
		}
	}
	return deck
}

var countAfterCard = regexp.MustCompile(`^(.*\pL) +\(?[xX*]? ?([0-9]+)\)?$`)

func (c *checker) unknownCard(card source.Entry) {
	if m := countAfterCard.FindStringSubmatch(card.Name); m != nil && c.namesActions(syntax.Whole(m[1])) {
		c.fail(card.Pos, "the number of copies comes first; write %s %s", m[2], m[1])
	} else if strings.Contains(card.Name, "|") {
		c.fail(card.Pos, "a deck is not drawn; for a card that varies, give each option of a trait group a deck")
	} else {
		c.unknown(card.Pos, "action", card.Name, c.spelled(c.game.Index.Actions))
	}
}

// deal notes that an action is a card.
func (c *checker) deal(action int, pos diag.Pos) {
	if !isIn(action, c.pending.cards.dealt) {
		set(&c.pending.cards.dealt, action, pos)
	}
}

// cardCommand reads draw, discard or add_card.
func (r reader) cardCommand(e *syntax.Expr, usage string, out *rules.Statement) {
	cards := &r.pending.cards
	if out.Verb == rules.AddCard {
		out.Who, out.Index = r.unit(e.Args[0], usage), r.definition(e.Args[1], "action", r.game.Index.Actions)
		if r.isAction(e.Args[1].Bare()) {
			set(&cards.added, out.Index, true)
			r.deal(out.Index, r.at(e.Args[1].At))
		}
		return
	}
	cards.drawn, cards.needed = cards.drawn || out.Verb == rules.Draw, append(cards.needed, out.Pos)
	if len(e.Args) == 0 {
		return
	}
	if r.isAction(e.Args[0].Bare()) && !r.defines(e.Args[0].Bare()) {
		r.refuse(e.Args[0].At, "%s takes a number of cards, which it picks at random; write %s", e.Name.Key, usage)
		return
	}
	out.Value = r.count(r.whole(e.Args[0]), "the number of cards")
}

// inHand reads in_hand(action).
func (r reader) inHand(e *syntax.Expr) *rules.Expr {
	card := r.definition(e.Args[0], "action", r.game.Index.Actions)
	if !r.isAction(e.Args[0].Bare()) {
		return invalid()
	}
	out := r.ofUnit(e, rules.Expr{Op: rules.InHand, Index: card})
	r.pending.cards.counted = append(r.pending.cards.counted, out)
	return out
}

// markCards says which actions are cards. One stays a card when a change takes it out of its last deck.
func (c *checker) markCards() {
	for i := range c.game.Actions {
		a := &c.game.Actions[i]
		a.Card = isIn(i, c.pending.cards.dealt) || c.hadRole(a.Key, rules.NamesCard)
		if a.Card {
			c.note(rules.NamesCard, a.Key)
		}
	}
}

// checkCards refuses cards that could never be played, and rules for cards where there are none.
func (c *checker) checkCards() {
	cards := c.pending.cards
	for _, i := range inOrder(cards.dealt) {
		a := &c.game.Actions[i]
		if hasEffects(a) && !c.pending.actions[i].isUsed && !c.hadRole(a.Key, rules.NamesCard) {
			c.fail(cards.dealt[i], "no tactics name the card %s and no script uses it, so it would never be played; "+
				"add it to the unit's actions, or take away its effects if it is a curse", a.Name)
		}
	}
	if c.original != nil {
		return
	}
	switch {
	case len(cards.dealt) == 0 && len(cards.needed) > 0:
		c.fail(cards.needed[0], "no unit has cards; give it a key such as deck: 5 strike, bash%s",
			c.hiddenNote(rules.UnitKeys, "deck"))
		return
	case len(cards.dealt) > 0 && !cards.drawn:
		c.fail(cards.dealt[inOrder(cards.dealt)[0]], "a card can be played only from the hand, and nothing draws one; "+
			"add a trigger such as on_turn_start: draw(5)")
		return
	}
	for _, e := range cards.counted {
		if a := &c.game.Actions[e.Index]; !a.Card {
			c.fail(e.Pos, "%s is in no deck, so it is never in a hand; add it to one", a.Name)
		}
	}
	for i, use := range c.pending.actions {
		if a := &c.game.Actions[i]; a.Exhaust && use.owns("exhaust") && use.isUsed && !a.Card {
			c.fail(a.Pos, "%s is in no deck, so exhaust does nothing; add it to one, or write uses: 1%s", a.Name,
				c.hiddenNote(rules.UnitKeys, "deck"))
		}
	}
	if len(cards.dealt) > 0 {
		c.checkHolders()
	}
}

func hasEffects(a *rules.Action) bool {
	return a.Damage != nil || a.Heal != nil || a.Apply != nil || a.Do != nil || a.Miss != nil || a.Move != rules.Stay
}

// checkHolder refuses a tactic that names a card, in a fighter that can never hold it.
func (c *checker) checkHolder(u *rules.Unit, anyMayDraw bool) {
	hasDeck := u.Deck != nil || c.hasTrait(u, func(t *rules.Trait) bool { return t.Deck != nil })
	mayDraw := anyMayDraw || c.draws(u.Triggers[:]...) ||
		c.hasTrait(u, func(t *rules.Trait) bool { return c.draws(t.Triggers[:]...) })
	for _, t := range u.Tactics {
		for _, i := range t.Actions {
			switch a := &c.game.Actions[i]; {
			case !c.spend(t.Pos, 1) || !a.Card:
			case !hasDeck && !c.pending.cards.added[i]:
				c.fail(t.Pos, "%s is a card, which can be played only from the hand, and %s has no deck; give it "+
					"one, or an action of its own with like: %[1]s", a.Name, u.Name)
			case !mayDraw:
				c.fail(u.Pos, "%s plays cards, and never draws one; give it a trigger such as on_turn_start: draw(5)",
					u.Name)
				return
			}
		}
	}
}

// checkHolders checks each unit that fights.
func (c *checker) checkHolders() {
	byStatus := func(s rules.Status) bool { return c.draws(s.Triggers[:]...) }
	byAction := func(a rules.Action) bool { return !a.Card && c.draws(a.Do, a.Miss) }
	anyMayDraw := slices.ContainsFunc(c.game.Statuses, byStatus) || slices.ContainsFunc(c.game.Actions, byAction)
	for _, enc := range c.game.Encounters {
		mayDraw := anyMayDraw || c.draws(enc.Fight.Triggers[:]...)
		for _, m := range everyone(enc) {
			for _, u := range m.Units {
				c.checkHolder(u, mayDraw)
			}
		}
	}
	for _, u := range c.summoned() {
		c.checkHolder(u, true) // which fight it joins is not known
	}
}

// draws reports whether one of some scripts, of which any may be nil, draws a card.
func (c *checker) draws(scripts ...*rules.Script) (found bool) {
	for _, script := range scripts {
		if !c.stopped() {
			script.Walk(func(s *rules.Statement) { found = c.spend(s.Pos, 1) && (found || s.Verb == rules.Draw) })
		}
	}
	return found
}
