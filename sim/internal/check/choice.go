package check

import (
	"slices"
	"strings"

	"github.com/oddsmith/oddsmith/sim/internal/rules"
	"github.com/oddsmith/oddsmith/sim/internal/source"
	"github.com/oddsmith/oddsmith/sim/internal/syntax"
)

// choices reads a choice, or a list of choices that all apply.
func (c *checker) choices(n *source.Node, group int) []rules.Choice {
	const wanted = "an option, none or any"
	var all []rules.Choice
	for _, item := range c.items(n) {
		if item.Kind == source.Map {
			all = append(all, c.weighted(item, group))
		} else if _, ok := c.text(item, wanted); !ok {
			continue
		} else if c.isOption(whole(item), group) {
			all = append(all, c.choice(whole(item), group))
		} else {
			for _, p := range c.split(whole(item), ",", wanted) {
				all = append(all, c.choice(p, group))
			}
		}
	}
	c.checkCommas(all)
	if len(all) == 0 {
		return []rules.Choice{rules.Just(rules.None)}
	}
	return all
}

func (c *checker) isOption(p phrase, group int) bool {
	return isIn(p.Key(), c.game.Index.Options[group])
}

// checkCommas refuses 1 of a, b, c, which would give all three.
func (c *checker) checkCommas(all []rules.Choice) {
	for _, choice := range all {
		if choice.IsCounted() && !choice.Any && len(choice.Among) == 1 {
			c.fail(choice.Picks.Pos, "the options to choose from have | between them; write 2 of tough | quick | lucky")
		}
	}
}

// choice reads "[count] any", or "[count of] option [| option ...]".
func (c *checker) choice(p phrase, group int) (choice rules.Choice) {
	count, rest := c.cutCount(p, group)
	if rest.Key() == "any" {
		choice = c.anyOf(group)
	} else {
		for _, one := range c.split(rest, "|", "an option or none") {
			option := c.option(source.Entry{Name: one.Text, Key: one.Key(), Pos: one.pos()}, group)
			if count.Text != "" && c.isOption(one, group) &&
				slices.Contains(choice.Among, rules.Alternative{Option: option}) {
				c.fail(one.pos(), "%s is named twice, but the picks are all different; to make it likelier, give it a "+
					"frequency and write %s any", one.Text, count.Text)
			}
			choice.Among = append(choice.Among, rules.Alternative{Option: option})
		}
	}
	if count.Text != "" {
		choice.Picks = c.count(c.formulaIn(count, scope{place: "the count of a choice"}), "the count of a choice")
		if picks := choice.Picks; picks.Op == rules.Number && int(picks.Number) > len(choice.Among) &&
			(choice.Any || len(choice.Among) > 1) {
			c.fail(count.pos(), "%s different options cannot be drawn from %d; write a lower count, or add options",
				count.Text, len(choice.Among))
		}
	}
	return choice
}

// cutCount returns a choice's count, which may be empty, and the rest. An option's name beats a count.
func (c *checker) cutCount(p phrase, group int) (count, rest phrase) {
	first := p.with(p.Split("|")[0])
	if c.isOption(first, group) {
		return phrase{}, p
	}
	isCount := func(part syntax.Phrase) bool {
		return part.Text != "" && (!syntax.IsPhrase(part.Text) || syntax.IsDice(part.Key()) ||
			strings.ContainsAny(part.Text[:1], "0123456789") || c.symbol(part.Key()).Kind != rules.Undefined)
	}
	if before, after, found := p.Cut("of"); found && isCount(before) {
		return p.with(before), p.with(after)
	}
	if before, after, found := p.Cut("any"); found && isCount(before) && after.Text == "" {
		return p.with(before), p.with(syntax.Phrase{Text: "any", At: p.At + len(p.Text) - len("any")})
	}
	return phrase{}, p
}

// anyOf returns the choice of every option, whose alternatives all who say so share.
func (c *checker) anyOf(group int) rules.Choice {
	if c.anyOption[group] == nil {
		among := make([]rules.Alternative, len(c.game.Groups[group].Options))
		for i := range among {
			among[i].Option = i
		}
		if len(among) == 0 {
			among = rules.Just(rules.None).Among
		}
		set(&c.anyOption, group, among)
	}
	return rules.Choice{Among: c.anyOption[group], Any: true}
}

func (c *checker) weighted(n *source.Node, group int) (choice rules.Choice) {
	if len(n.Entries) == 0 {
		c.fail(n.Pos, "there is nothing to choose from; write none, or weights such as {sword: 3, axe: 1}")
	}
	for _, e := range c.entries(n, "a choice") {
		choice.Among = append(choice.Among,
			rules.Alternative{Option: c.option(e, group), Weight: c.constant(e.Value, "a weight")})
	}
	return choice
}

func (c *checker) option(e source.Entry, group int) int {
	options := c.game.Index.Options[group]
	switch i, found := options[e.Key]; {
	case found:
		return i
	case e.Key == "any":
		c.fail(e.Pos, "any stands alone; name the options, as in sword | axe | none")
	case strings.HasPrefix(string(e.Key), "any_"):
		c.fail(e.Pos, "unknown %s %q; for several options, write 2 any, or 2 of tough | quick | lucky",
			c.game.Groups[group].Name, e.Name)
	case e.Key != "none":
		c.unknown(e.Pos, c.game.Groups[group].Name, e.Name, c.spelled(options, "none", "any"))
	}
	return rules.None
}

// blank returns an option without the keys that even none may have.
func (c *checker) blank(option *source.Node) *source.Node {
	if c.isKey(rules.TraitKeys, "frequency") {
		option = option.Without("frequency")
	}
	return option.Without("about")
}

// drawKey reads a key that says when an option is drawn, and reports whether it is one.
func (c *checker) drawKey(t *rules.Trait, e source.Entry) bool {
	switch e.Key {
	case "requires":
		t.Requires = c.requires(e.Value)
	case "frequency":
		t.Frequency = c.formula(e.Value, scope{place: "a frequency", sees: inFight})
		c.readsOnly(t.Frequency, "a frequency may read only numbers, params, tables and wave", rules.WaveNumber)
		if t.Frequency.Op == rules.Number && t.Frequency.Number < 0 {
			c.fail(t.Frequency.Pos, "a frequency is a weight, and cannot be below 0; 0 is never drawn")
		}
	default:
		return false
	}
	return true
}

func (c *checker) requires(n *source.Node) *rules.Expr {
	if key := whole(n).Key(); n.Kind == source.List {
		c.fail(n.Pos, "requires is one condition; join its parts with and, or with or")
		return invalid()
	} else if c.symbol(key).Kind == rules.Undefined && c.hasRole(key, rules.NamesUnit) {
		c.fail(n.Pos, "requires is a condition; write requires: self is %s", key)
		return invalid()
	}
	e := c.formula(n, scope{place: "requires", sees: atSpawn})
	c.condition(e)
	c.readsOnly(e, "requires may read only the unit's traits, tags and name, and params, since its stats follow from "+
		"its options; write, say, class is knight", rules.Is, rules.HasOption, rules.OptionOf)
	c.withNames(func() { rules.Walk(e, c.checkRequired) })
	return e
}

// readsOnly refuses a formula that has more than arithmetic on params and tables, and some other nodes.
func (c *checker) readsOnly(formula *rules.Expr, message string, others ...rules.Op) {
	others = append(others, rules.Number, rules.ParamValue, rules.Lookup, rules.And, rules.Or, rules.If)
	isRefused := func(e *rules.Expr) bool {
		return !isInvalid(e) && !e.Op.IsArithmetic() && !slices.Contains(others, e.Op)
	}
	if e := formula.Find(isRefused); e != nil {
		c.fail(e.Pos, "%s", message)
	}
}

// checkRequired refuses a test for a status, which no unit has while it is drawn.
func (c *checker) checkRequired(e *rules.Expr) {
	if e.Op == rules.Is && c.isStatus(e.Word) && !c.isUnit(e.Word) &&
		!c.hasRole(e.Word, rules.NamesOption|rules.NamesTag) {
		c.fail(e.Pos, "%s is a status, and a unit has none while its options are drawn; require a trait or a tag",
			e.Word)
	}
}

// equip reads equip(group, choice) or equip(group, choice, formula).
func (r reader) equip(e *syntax.Expr, out *rules.Statement) {
	named := func(e *syntax.Expr) source.Entry {
		return source.Entry{Name: e.Name.Text, Key: e.Name.Key, Pos: r.at(e.At)}
	}
	options := e.Args[1:2]
	if options[0].Kind == syntax.Operation && options[0].Op == rules.OneOf {
		options = options[0].Args
	}
	if r.place != rules.OnWaveEnd.String() {
		r.refuse(e.At, "equip works only in on_wave_end; to change a unit during a wave, apply a status")
		return
	}
	if isIn(e.Args[0].Bare(), whos) || e.Args[0].Bare() == "" ||
		slices.ContainsFunc(options, func(e *syntax.Expr) bool { return e.Bare() == "" }) {
		r.refuse(e.At, "equip takes a trait group, and then an option, none, any or a | b, with _ for any space or "+
			"hyphen in a name; write, say, equip(weapon, any)")
		return
	}
	group, found := r.lookUp(named(e.Args[0]), rules.AGroup)
	if !found {
		return
	}
	out.Index, out.Choice = group, new(rules.Choice)
	if len(options) == 1 && options[0].Bare() == "any" {
		*out.Choice, options = r.anyOf(group), nil
	}
	for _, option := range options {
		out.Choice.Among = append(out.Choice.Among, rules.Alternative{Option: r.option(named(option), group)})
	}
	if len(e.Args) > 2 {
		out.Value = r.whole(e.Args[2])
		r.expect(out.Value, "what equip compares", neverRolls|readsSelf)
	}
	r.pending.equips = append(r.pending.equips, out)
}

// offered lists the options that an equip can draw.
func (c *checker) offered(equip *rules.Statement) (traits []*rules.Trait) {
	for _, a := range equip.Choice.Among {
		if a.Option != rules.None {
			traits = append(traits, &c.game.Groups[equip.Index].Options[a.Option])
		}
	}
	return traits
}

// checkEquips refuses a group whose options give what only a spawn can.
func (c *checker) checkEquips() {
	for _, st := range c.pending.equips {
		group := &c.game.Groups[st.Index]
		i := slices.IndexFunc(group.Options, func(t rules.Trait) bool { return len(t.Deck)+len(t.Choices) > 0 })
		switch {
		case !c.spend(st.Pos, len(group.Options)) || i < 0:
		case len(group.Options[i].Deck) > 0:
			c.fail(st.Pos, "%s cannot be equipped, since %s holds a deck; to gain a card, write add_card(self, ACTION)",
				group.Name, group.Options[i].Name)
		default:
			other := c.game.Groups[inOrder(group.Options[i].Choices)[0]].Name
			c.fail(st.Pos, "%s cannot be equipped, since %s makes a choice in %s; give the option tags in place of "+
				"that, or equip %[3]s too", group.Name, group.Options[i].Name, other)
		}
	}
}
