package check

import (
	"slices"
	"strings"

	"github.com/oddsmith/oddsmith/sim/internal/name"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
	"github.com/oddsmith/oddsmith/sim/internal/source"
	"github.com/oddsmith/oddsmith/sim/internal/syntax"
)

func (c *checker) tactics(n *source.Node) []rules.Tactic {
	const wanted = "an action"
	tactics, separators := []rules.Tactic{}, ",\n"
	if n.Kind == source.List {
		separators = ""
	}
	items := c.items(n)
	for i, item := range items {
		if item.Kind == source.Map {
			tactics = append(tactics, c.weightedTactic(item, i == len(items)-1))
		} else if _, ok := c.text(item, wanted); ok {
			for _, p := range c.split(whole(item), separators, wanted) {
				tactics = append(tactics, c.tactic(p))
			}
		}
	}
	return tactics
}

// tactic reads "ACTION | ACTION at PICK if CONDITION".
func (c *checker) tactic(p phrase) rules.Tactic {
	tactic := rules.Tactic{Text: p.Text, Pos: p.pos()}
	names, pick, condition := c.cutTactic(p)
	if pick != nil {
		tactic.Pick = new(c.pick([]phrase{*pick}, inTactic, readsTargetOrAction))
	}
	if condition != nil {
		tactic.If = c.formulaIn(*condition, inTactic)
		c.condition(tactic.If)
		c.expect(tactic.If, "a tactic's if", rollsOrReadsTarget)
	}
	for _, one := range c.split(names, "|", "an action") {
		if i, found := c.tacticAction(one); found {
			tactic.Actions = append(tactic.Actions, i)
		}
	}
	return tactic
}

// mostCuts bounds the places at which a tactic's words are tried as its at or its if.
const mostCuts = 20

// cutTactic splits a tactic into its parts. The name of an action may hold at and if, and a pick if(...).
func (c *checker) cutTactic(p phrase) (names phrase, pick, condition *phrase) {
	if c.isAction(p.Key()) {
		return p, nil, nil
	}
	head, tail, hasIf := p.Cut("if")
	names, rest, tries := p.with(head), syntax.Phrase{}, 0
	for before, after := range p.Cuts("at") {
		tries++
		if before.At+len(before.Text) >= head.At+len(head.Text) || tries > mostCuts || c.namesActions(head) {
			break
		}
		if c.namesActions(before) || pick == nil && startsPick(after) {
			names, pick, rest = p.with(before), new(p.with(after)), after
		}
	}
	if pick == nil && hasIf {
		return names, nil, new(p.with(tail))
	}
	tries = 0
	for before, after := range rest.Cuts("if") {
		tries++
		_, value, _ := strings.Cut(before.Text, " ")
		if _, err := syntax.Formula(value); err == nil || !strings.HasPrefix(after.Text, "(") ||
			before.Key() == "first" || before.Key() == "random" || tries > mostCuts {
			return names, new(p.with(before)), new(p.with(after))
		}
	}
	return names, pick, nil
}

func startsPick(p syntax.Phrase) bool {
	word, _, _ := strings.Cut(p.Text, " ")
	return among([]string{"lowest", "highest", "first", "random"}, name.Fold(word))
}

// namesActions reports whether a phrase is only actions, with | between them.
func (c *checker) namesActions(p syntax.Phrase) bool {
	return !slices.ContainsFunc(p.Split("|"), func(one syntax.Phrase) bool { return !c.isAction(one.Key()) })
}

func (c *checker) tacticAction(p phrase) (int, bool) {
	if i, found := c.game.Index.Actions[p.Key()]; found {
		c.pending.use(i)
		return i, true
	}
	for _, word := range []string{"when", "unless", "or", "on", "lowest", "highest"} {
		if before, _, found := p.Cut(word); found && c.isAction(before.Key()) {
			c.fail(p.pos(), "a tactic has no %q here; write ACTION if CONDITION, ACTION | ACTION, "+
				"or ACTION at lowest target.hp", word)
			return 0, false
		}
	}
	switch {
	case p.Key() == "none":
		c.fail(p.pos(), "write actions: [] for a unit that does nothing")
	case strings.HasPrefix(p.Text, "lowest ") || strings.HasPrefix(p.Text, "highest "):
		c.fail(p.pos(), "a tactic has one pick, after its action and at; to break ties, "+
			"give the action a list under pick")
	default:
		return c.find(p, "action", c.game.Index.Actions)
	}
	return 0, false
}

// weightedTactic reads {ACTION: weight, ...}.
func (c *checker) weightedTactic(n *source.Node, isLast bool) rules.Tactic {
	tactic := rules.Tactic{Text: n.String(), Pos: n.Pos}
	if len(n.Entries) == 0 {
		c.fail(n.Pos, "there is nothing to choose from; write weights such as {bite: 3, claw: 1}, or actions: []")
	}
	for _, e := range c.entries(n, "a tactic") {
		i, found := c.game.Index.Actions[e.Key]
		names, pick, condition := c.cutTactic(phrase{syntax.Whole(e.Name), n})
		switch {
		case found && e.Value.Kind == source.Map:
			c.fail(e.Value.Pos, "a weight belongs here; an action's keys go under the file's actions, "+
				"and a tactic is ACTION at PICK if CONDITION")
		case found:
			c.pending.use(i)
			tactic.Actions, tactic.Weights = append(tactic.Actions, i), append(tactic.Weights, c.weight(e.Value))
		case (pick != nil || condition != nil || strings.Contains(e.Name, "|")) && c.namesActions(names.Phrase):
			c.fail(e.Pos, "YAML reads a key here, because of the colon, and weights take no at, if or |; "+
				"give the action its own pick or when")
		default:
			c.unknown(e.Pos, "action", e.Name, c.spelled(c.game.Index.Actions))
		}
	}
	if w := tactic.Weights; len(n.Entries) == 1 && len(w) == 1 && w[0].Number > 0 && !isLast && c.original == nil {
		c.fail(n.Pos, "a weight counts only against the others in its braces, so %s would always be taken; "+
			"write {%[1]s: 3, OTHER: 1}, or %[1]s if chance(30%%)", n.Entries[0].Name)
	}
	return tactic
}

func (c *checker) weight(n *source.Node) *rules.Expr {
	e := c.formula(n, scope{place: "a tactic's weight", sees: inFight})
	c.expect(e, "a weight", neverRolls)
	return c.atLeast(e, 0, "a weight is 0 or more")
}
