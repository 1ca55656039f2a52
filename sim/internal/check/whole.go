package check

import (
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/diag"
	"github.com/oddsmith/oddsmith/sim/internal/fold"
	"github.com/oddsmith/oddsmith/sim/internal/name"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
	"github.com/oddsmith/oddsmith/sim/internal/source"
	"github.com/oddsmith/oddsmith/sim/internal/syntax"
)

// pending holds what can be checked only once every definition is read.
type pending struct {
	// Checks that stand alone. They wait until every name is known, or the facts of every named formula too.
	onNames, onFacts []func()

	// Names.
	versions         []version
	calls            []call
	inlined          []*rules.Expr // whole formulas that name others
	tests            []test
	fields           []fieldRead
	written          []writtenField
	numberFields     map[name.Key]bool // those that are read as more than a table's key
	actionWords      map[name.Key]bool // that follow "action is"
	lookups          []*rules.Expr
	reads            []read
	timesRead        map[rules.Symbol]int
	spawnValues      []*rules.Expr
	measures         map[name.Key]int
	attackValues     map[name.Key]bool // the once and let that on_would_hit reads
	summons, revives bool              // some script does
	immunities       []phrase
	types            []damageType
	cards            cardUse
	equips           []*rules.Statement

	// The values that names have.
	params     [][]*rules.Expr       // by param: the file's, then the encounters'
	additions  map[int][]*rules.Expr // by stat: its flat modifiers
	lets       map[*rules.Expr]*let  // by each use of a local
	tables     []tableUse            // by table
	writes     []*rules.Statement
	underQuota []int // stats
	arguments  arguments

	// Formulas, by what their place takes them for.
	constants, conditions []*rules.Expr
	percents, factors     []*rules.Expr // inside percent(x); of takes
	percentValues         []statValue
	chances, turns        []placed
	bounds                []lowerBound

	// Whom rules are aimed at.
	actions        []actionUse // by action
	actionLocals   []name.Key  // the once and let of the action that is being read
	triggers       []*rules.Script
	bareDefenses   map[*rules.Expr]bool // defenses that are read with no unit before them
	watchesAttacks bool                 // some rule makes it matter whether an action counts as an attack
	worths         map[int]worth        // by stat; nil until asked for
	hasBoard       bool
	hasMap         bool
}

// withNames puts off a check until every definition is read, and every test is resolved.
func (c *checker) withNames(check func()) { c.pending.onNames = append(c.pending.onNames, check) }

// withFacts puts off one that follows named formulas. It is dropped if one of those depends on itself.
func (c *checker) withFacts(check func()) { c.pending.onFacts = append(c.pending.onFacts, check) }

// letValue returns the formula of a local, or nil if a statement may change it.
func (p *pending) letValue(local *rules.Expr) *rules.Expr {
	if l := p.lets[local]; l != nil {
		return l.value
	}
	return nil
}

// A version is a unit's or a trait's own body for a formula.
type version struct {
	formula int
	body    *rules.Expr
}

// A call is a use of a named formula.
type call struct {
	*rules.Expr
	scope scope
}

// A test is a use of "is".
type test struct {
	*rules.Expr
	written string
	wordPos diag.Pos
	scope   scope
}

type fieldRead struct {
	syntax.Word
	pos diag.Pos
}

type writtenField struct {
	source.Entry
	action *rules.Action
	word   name.Key // empty for a number
}

type actionUse struct {
	own, all         []source.Entry // its keys, without and with those that it inherits
	isUsed, isParent bool
}

func (u actionUse) owns(key name.Key) bool { return slices.ContainsFunc(u.own, hasKey(key)) }

func (p *pending) use(action int) {
	if action < len(p.actions) {
		p.actions[action].isUsed = true
	}
}

// checkWhole is the last pass, which needs the whole game.
func (c *checker) checkWhole() {
	defer c.explainHiddenKeys()
	c.settleWords()
	c.checkTests()
	for _, check := range c.pending.onNames {
		check()
	}
	c.checkEquips()
	c.checkFields()
	c.checkTables()
	c.checkTemplateTests()
	c.checkTypes()
	c.checkImmunities()
	c.checkCandidates()
	c.markCards()
	if !c.learnFormulas() {
		return
	}
	c.checkCalls()
	c.checkActions()
	c.checkDefenses()
	c.checkShares()
	c.notePoints()
	c.checkConditions()
	c.checkTurns()
	for _, check := range c.pending.onFacts {
		check()
	}
	c.checkWrites()
	c.game.Index.Tangled = c.tangled()
	c.checkSpawns()
	if len(c.errors) == 0 {
		c.checkConstants()
		c.checkZeros()
		c.checkLateChanges()
	}
	if len(c.errors) == 0 {
		c.fillPools()
	}
	if len(c.errors) == 0 {
		c.checkCards()
		// A change answers only for the encounter that is fought, through Terms.
		for i := 0; c.original == nil && i < len(c.game.Encounters); i++ {
			c.checkTerms(c.game.Encounters[i])
		}
	}
}

func (c *checker) checkTests() {
	inGroups := map[int]map[name.Key]bool{}
	for _, t := range c.pending.tests {
		switch t.Op { //nolint:exhaustive // only tests come here
		case rules.HasOption:
			if inGroups[t.Index] == nil {
				inGroups[t.Index] = optionWords(&c.game.Groups[t.Index])
			}
			if words := inGroups[t.Index]; !words[t.Word] && !c.hadRole(t.Word, rules.NamesUnit) {
				c.unknown(t.wordPos, c.game.Groups[t.Index].Name, t.written, keysOf(words))
			}
		case rules.ActionIs:
			c.checkWord(t, "action, tag or field's word", rules.NamesAction, "none")
		default:
			if !c.testState(t) {
				c.checkWord(t, "unit, trait, status or tag", rules.NamesUnit, "self", "players", "monsters")
			}
		}
	}
}

func optionWords(g *rules.Group) map[name.Key]bool {
	words := map[name.Key]bool{"none": true}
	for i := range g.Options {
		words[g.Options[i].Key] = true
		for _, tag := range g.Options[i].Tags {
			words[tag] = true
		}
	}
	return words
}

func (c *checker) checkWord(t test, kind string, role rules.Roles, builtIn ...string) {
	switch isBuiltIn := among(builtIn, t.Word); {
	case isBuiltIn && c.game.Index.Words[t.Word]&role != 0:
		c.fail(t.wordPos, "%q has a meaning of its own after is, and the file defines it too; rename the file's",
			t.written)
	case !isBuiltIn && !c.hasRole(t.Word, role):
		c.unknown(t.wordPos, kind, t.written, func() []string { return append(c.wordsWith(role, 0), builtIn...) })
	}
}

// checkFields matches the fields that actions have with those that formulas read.
func (c *checker) checkFields() {
	read := map[name.Key]bool{}
	for _, f := range c.pending.written {
		if c.pending.actionWords[f.word] || c.pending.attackValues[f.Key] {
			read[f.Key] = true
		}
	}
	for _, f := range c.pending.fields {
		read[f.Key] = true
		if !c.hasRole(f.Key, rules.NamesField) && c.hasRole(f.Key, rules.NamesLocal) {
			c.fail(f.pos, "%s is a once or a let, not a field; its action's own keys read it alone, "+
				"and only on_would_hit as action.%[1]s", f.Text)
		} else if !c.hasRole(f.Key, rules.NamesField) {
			c.fail(f.pos, "no action has the field %q%s", f.Text, c.hint(f.Text, func() []string {
				return c.wordsWith(rules.NamesField, 0)
			}))
		}
	}
	for _, f := range c.pending.written {
		switch {
		case !read[f.Key] && !c.hadRole(f.Key, rules.NamesField):
			c.unreadField(f, read)
		case f.word != "" && c.pending.numberFields[f.Key]:
			c.fail(f.Value.Pos, "a formula reads action.%s as a number, but here it is the word %q; a field may "+
				"read only numbers and params%s",
				f.Key, f.Value.Text, c.hint(f.Value.Text, c.namesOf(nil, rules.AParam)))
		case f.word != "":
			set(&f.action.Fields, f.Key, rules.Field{Word: f.word})
		default:
			set(&f.action.Fields, f.Key, rules.Field{Value: c.constant(f.Value, "an action's field")})
		}
	}
}

func (c *checker) unreadField(f writtenField, read map[name.Key]bool) {
	switch hint := c.hint(f.Name, keysOf(read, rules.ActionKeys.Names()...)); {
	case isIn(f.Key, events) || f.Key == "on_miss":
		c.fail(f.Pos, "an action has no triggers; write do for what follows a hit, and miss for what follows a miss")
	case f.Key == "summon" || f.Key == "draw" || f.Key == "discard" || f.Key == "add_card":
		c.fail(f.Pos, "%s is a statement of a script; under do, write %s", f.Key, commands[f.Key].usage)
	case !c.unread && f.word != "" && (f.Key == "type" || f.Key == "damage_type"):
		c.fail(f.Pos, "nothing reads action.%s; for a type of damage, write damage: {%s: 2d6}", f.Key, f.word)
	case hint != "":
		c.fail(f.Pos, "unknown key %q in an action%s", f.Name, hint)
	case !c.unread && f.word == "" && c.symbol(f.Key).Kind == rules.AStat:
		c.fail(f.Pos, "nothing reads action.%s; if the action spends it, write cost: {%[1]s: %s}", f.Key, f.Value.Text)
	case !c.unread && f.word != "" && c.symbol(f.Key).Kind == rules.AGroup:
		c.fail(f.Pos, "nothing reads action.%s; in a formula, a bare %[1]s is the acting unit's own, so write "+
			"action.%[1]s", f.Key)
	case !c.unread && f.Key == "chance":
		c.fail(f.Pos, `nothing reads action.chance; write hit for the chance to hit, `+
			`or do: "if chance(30%%) { apply(target, STATUS) }"`)
	case !c.unread:
		c.fail(f.Pos, "unknown key %q in an action: nothing reads action.%s; use it in a formula, or remove it",
			f.Name, f.Key)
	}
}

// checkConstants works out every formula of params with each encounter's own.
func (c *checker) checkConstants() {
	formulas := slices.DeleteFunc(c.pending.constants, func(e *rules.Expr) bool { return len(e.Args) == 0 })
	seen := map[*float64]bool{}
	for _, enc := range slices.Concat([]*rules.Encounter{Open(c.game)}, c.game.Encounters) {
		var params *float64 // encounters share the file's params unless they have their own
		if len(enc.Params) > 0 {
			params = &enc.Params[0]
		}
		if !seen[params] {
			seen[params] = true
			c.evaluate(formulas, enc)
		}
	}
}

func (c *checker) evaluate(formulas []*rules.Expr, enc *rules.Encounter) {
	for _, e := range formulas {
		if !c.spend(e.Pos, c.factsOf(e).size) {
			return
		}
		if _, ok := Constant(e, enc); !ok {
			c.fail(e.Pos, "this has no value: it divides by zero, or its result is not a finite number")
		}
	}
	c.checkBounds(enc)
	for _, s := range c.game.Stats {
		low, hasLow := Constant(s.Min, enc)
		high, hasHigh := Constant(s.Max, enc)
		if c.spend(s.Pos, 1) && hasLow && hasHigh && low > high {
			c.fail(s.Min.Pos, "the min of %s is above its max", s.Name)
		}
	}
}

// Constant returns the value of a formula, if numbers and params alone settle it.
func Constant(e *rules.Expr, enc *rules.Encounter) (float64, bool) { return ConstantIn(nil, e, enc) }

// ConstantIn is Constant for a formula that may read a game's tables too, as a member's count does.
func ConstantIn(g *rules.Game, e *rules.Expr, enc *rules.Encounter) (float64, bool) {
	varies := func(e *rules.Expr) bool {
		isOperation := rules.Dice <= e.Op && e.Op <= rules.Large
		isKnown := e.Op == rules.Number || e.Op == rules.ParamValue || e.Op == rules.Lookup && g != nil
		return !isOperation && !isKnown
	}
	if e == nil || e.Find(varies) != nil {
		return 0, false
	}
	return fold.Constant(fold.Scope{World: &fold.World{Game: g, Encounter: enc}}.Expr(e))
}
