package check

import (
	"slices"
	"strings"

	"github.com/oddsmith/oddsmith/sim/internal/name"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
	"github.com/oddsmith/oddsmith/sim/internal/source"
	"github.com/oddsmith/oddsmith/sim/internal/syntax"
)

// actions reads each action from its own keys and those that it inherits, since
// an inherited formula may read the heir's lets.
func (c *checker) actions(entries []source.Entry) {
	c.game.Actions = make([]rules.Action, len(entries))
	uses := make([]actionUse, len(entries))
	c.pending.actions = uses
	for i, e := range entries {
		uses[i].own = c.entries(e.Value, "an action")
		c.noteFields(uses[i].own)
	}
	c.lineage(entries, "action", c.game.Index.Actions, func(i, parent int) {
		a, use := &c.game.Actions[i], &uses[i]
		a.Def, use.all = c.define(entries[i]), use.own
		if parent != noParent && c.spend(a.Pos, nodeCost*len(uses[parent].all)+len(c.game.Actions[parent].Tags)) {
			a.Tags = slices.Clip(c.game.Actions[parent].Tags)
			use.all = inherited(uses[parent].all, use.own)
			uses[parent].isParent = true
		}
		c.action(a, use.all)
		c.checkAim(a, use.owns("targets"))
		c.checkBoardKeys(a, use)
	})
}

func hasKey(key name.Key) func(source.Entry) bool {
	return func(e source.Entry) bool { return e.Key == key }
}

func inherited(parent, own []source.Entry) []source.Entry {
	replaced := map[name.Key]bool{"tags": true}
	for _, e := range own {
		replaced[e.Key] = true
	}
	return append(slices.DeleteFunc(slices.Clone(parent), func(e source.Entry) bool { return replaced[e.Key] }), own...)
}

func (c *checker) noteFields(entries []source.Entry) {
	for _, e := range entries {
		if !c.isKey(rules.ActionKeys, e.Key) {
			c.note(rules.NamesField, e.Key)
		}
	}
}

func (c *checker) action(a *rules.Action, entries []source.Entry) {
	lets := &locals{}
	for _, e := range entries {
		for i := 0; (e.Key == "once" || e.Key == "let") && i < len(e.Value.Entries); i++ {
			c.pending.actionLocals = append(c.pending.actionLocals, e.Value.Entries[i].Key)
		}
	}
	defer func() { c.pending.actionLocals = nil }()
	a.Once = c.namedValues(entries, scope{"once", inFight | seesAction, lets})
	lets.once = len(a.Once)
	a.Let = c.namedValues(entries, scope{"let", inTactic.sees, lets})
	a.LocalNames = slices.Clone(lets.names)
	c.note(rules.NamesLocal, lets.names...)
	keys := a.Keys()
	for _, e := range entries {
		switch {
		case !c.isKey(rules.ActionKeys, e.Key):
			c.actionField(a, e)
		case e.Key == "damage":
			c.damage(a, e.Value, scope{"damage", inTactic.sees, lets})
		case e.Key == "cooldown":
			c.cooldown(a, e.Value)
		case !c.store(keys, e, lets):
			c.actionKey(a, e)
		}
	}
}

// namedValues reads the once or the let that a scope is named for, into its locals.
func (c *checker) namedValues(entries []source.Entry, s scope) (values []*rules.Expr) {
	key := name.Key(s.place)
	i := slices.IndexFunc(entries, hasKey(key))
	if i < 0 || !c.isKey(rules.ActionKeys, key) {
		return nil
	}
	if n := entries[i].Value; key == "once" && n.Kind == source.Scalar {
		c.fail(n.Pos, "once names values that all the targets of a use share, as in once: {blast: 8d6}; "+
			"for one use in a fight, write uses: 1")
		return nil
	}
	for _, e := range c.entries(entries[i].Value, s.place) {
		values = append(values, c.formula(e.Value, s))
		c.let(s.locals, e.Name, e.Pos, values[len(values)-1])
	}
	return values
}

// actionKey reads a key that is no plain formula or script.
func (c *checker) actionKey(a *rules.Action, e source.Entry) {
	alone := scope{place: string(e.Key), sees: inFight | seesAction}
	switch e.Key {
	case "target":
		a.Target = c.aim(e)
	case "pick":
		a.Pick = c.pick(c.phrases(e.Value, wantedPick), alone.among(), readsTarget)
	case "cost":
		a.Cost = c.cost(e.Value, alone)
	case "move":
		a.Move = rules.Toward + rules.Move(c.keyword(e, rules.Moves...))
	case "apply":
		for _, p := range c.phrases(e.Value, "a status") {
			if status, found := c.find(p, "status", c.game.Index.Statuses); found {
				a.Apply = append(a.Apply, status)
			}
		}
	case "tags":
		a.Tags = append(a.Tags, c.tags(e.Value, rules.NamesAction)...)
	}
}

func (c *checker) aim(e source.Entry) rules.Aim {
	// By its spelling alone, all would be taken for ally.
	if first, _, _ := strings.Cut(string(name.Fold(e.Value.Text)),
		"_"); among([]string{"all", "every", "everyone", "aoe"}, name.Key(first)) {
		c.fail(e.Value.Pos, "to reach a whole side, write target: enemies or target: allies")
		return rules.AtEnemies
	}
	return rules.Aim(c.keyword(e, rules.Aims...))
}

func (c *checker) cost(n *source.Node, s scope) []rules.Cost {
	if n.Kind == source.Scalar {
		example := "mana: 2"
		if words := strings.Fields(n.Text); len(words) == 2 && c.symbol(name.Fold(words[1])).Kind == rules.AStat {
			example = words[1] + ": " + words[0]
		}
		c.fail(n.Pos, "a cost names the stat that pays it; write cost: {%s}", example)
		return nil
	}
	var costs []rules.Cost
	for _, e := range c.entries(n, "cost") {
		amount := c.formula(e.Value, s)
		c.expect(amount, "a cost", neverRolls)
		if stat, found := c.lookUp(e, rules.AStat); found {
			costs = append(costs, rules.Cost{Stat: stat, Amount: c.amount(amount, stat)})
			c.pending.reads = append(c.pending.reads, read{Expr: &rules.Expr{Op: rules.StatValue, Index: stat}})
		}
	}
	return costs
}

const wantedPick = "random, first, lowest X or highest X"

func (c *checker) pick(parts []phrase, s scope, reads demand) (pick rules.Pick) {
	for _, p := range parts {
		if key := p.Key(); key == "random" || key == "first" {
			pick.First = key == "first"
			if len(parts) > 1 {
				c.fail(p.pos(), "a list of picks holds only lowest X and highest X; remaining ties go to the "+
					"first listed")
			}
			continue
		}
		before, value, highest := p.Cut("highest")
		if !highest || before.Text != "" {
			before, value, _ = p.Cut("lowest")
			highest = false
		}
		if before.Text != "" || value.Text == "" {
			c.fail(p.pos(), "pick is %s, not %q; write, say, lowest target.hp", wantedPick, p.Text)
			continue
		}
		rank := rules.Rank{Highest: highest, Value: c.formulaIn(p.with(value), s)}
		c.expect(rank.Value, "a pick", reads|neverRolls)
		pick.Ranks = append(pick.Ranks, rank)
	}
	return pick
}

// actionField keeps a field's value unread until the readers are known, since a
// mistyped key is the likelier fault.
func (c *checker) actionField(a *rules.Action, e source.Entry) {
	field := writtenField{action: a, Entry: e}
	if text := strings.TrimSpace(e.Value.Text); c.isWord(text) {
		field.word = name.Fold(text)
		c.note(rules.HeldByField|rules.NamesAction, field.word)
	}
	c.pending.written = append(c.pending.written, field)
}

// isWord reports whether a field's text is a word, and not a formula of params.
func (c *checker) isWord(text string) bool {
	if !syntax.IsPhrase(text) {
		return false
	}
	e, err := syntax.Formula(text)
	return err != nil || e.Has(func(e *syntax.Expr) bool {
		key := e.Bare()
		return e.Kind == syntax.Name && c.symbol(key).Kind != rules.AParam && key != "true" && key != "false"
	})
}

// settleWords reads element: fire as a word although a param is called fire, if
// that field is never read as a number, and a table or a test knows the word.
func (c *checker) settleWords() {
	for i := range c.pending.written {
		f := &c.pending.written[i]
		if f.word != "" || c.pending.numberFields[f.Key] {
			continue
		}
		word := name.Fold(strings.TrimSpace(f.Value.Text))
		if c.symbol(word).Kind == rules.AParam && (c.pending.actionWords[word] || c.hasRole(word, rules.KeysTable)) {
			f.word = word
			c.note(rules.HeldByField|rules.NamesAction, word)
		}
	}
}
