package check

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/figure"
	"github.com/oddsmith/oddsmith/sim/internal/fold"
	"github.com/oddsmith/oddsmith/sim/internal/name"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
	"github.com/oddsmith/oddsmith/sim/internal/source"
	"github.com/oddsmith/oddsmith/sim/internal/syntax"
)

// This file reads what looks at whole sides: measures, objectives, shared stats and the tests of a unit's state.

var (
	inMeasure    = scope{place: "a measure", sees: ofSides | seesOutcome}
	inSharedStat = scope{place: "a shared stat", sees: seesDice}
)

// figuresInMeasures holds what a measure writes for each built-in figure.
var figuresInMeasures = map[name.Key]string{
	"win": "won", "loss": "lost", "rounds": "round", "survivors": "count(players)",
	"draw": "not won and not lost and count(players) == 0", "timeout": "not won and not lost and count(players) > 0",
	"hp_left": "sum(players, target.hp) / sum(all players, target.max_hp)",
}

func (c *checker) measures(entries []source.Entry) {
	for _, e := range entries {
		isFigure := func(d figure.Definition) bool { return d.Name == figure.Name(e.Key) }
		if slices.ContainsFunc(figure.BuiltIn, isFigure) || e.Key == name.Key(figure.Spread) {
			c.fail(e.Pos, "%s is a built-in figure; give this measure another name", e.Name)
		} else if rules.GoalKeys.Has(e.Key) {
			c.fail(e.Pos, "%s is a key of a goal; give this measure another name", e.Name)
		}
		c.game.Measures = append(c.game.Measures, c.measureOf(e))
	}
}

func (c *checker) measureOf(entry source.Entry) rules.Measure {
	m := rules.Measure{Def: c.define(entry), Value: invalid()}
	if entry.Value.Kind != source.Map {
		m.Value = c.formula(entry.Value, inMeasure)
	} else {
		c.measureInFull(&m, entry.Value)
	}
	m.Condition = isCondition(m.Value) || m.Value.Op == rules.MeasureValue && c.game.Measures[m.Value.Index].Condition
	return m
}

func (c *checker) measureInFull(m *rules.Measure, n *source.Node) {
	faults := len(c.errors)
	for _, e := range c.entries(n, "a measure") {
		switch e.Key {
		case "value":
			m.Value = c.formula(e.Value, inMeasure)
		case "when":
			m.When = c.formula(e.Value, inMeasure)
			c.condition(m.When)
		case "label":
			m.Label = c.prose(e.Value)
		case "unit":
			m.Unit = c.prose(e.Value)
		case "about":
		default:
			c.unknownKey(e, rules.MeasureKeys)
		}
	}
	if n.Get("value") == nil && len(c.errors) == faults {
		c.fail(m.Pos, "%s has no value; add a key such as value: round", m.Name)
	}
}

// isCondition reports whether a formula's outermost operator gives only 1 or 0.
func isCondition(e *rules.Expr) bool {
	return rules.Won <= e.Op && e.Op <= rules.ActionIs || e.Op.IsComparison() ||
		e.Op == rules.And || e.Op == rules.Or || e.Op == rules.Not
}

// measure reads the name of an earlier measure.
func (r reader) measure(e *syntax.Expr, i int) *rules.Expr {
	switch m := r.game.Measures[i]; {
	case m.When != nil:
		return r.refuse(e.At, "%s has a when, so in some fights it has no value; write its formula here", m.Name)
	case r.symbol(m.Key).Kind == rules.AParam:
		return r.refuse(e.At, "%s is both a param and a measure; give the measure another name", m.Name)
	}
	return &rules.Expr{Op: rules.MeasureValue, Index: i}
}

// fromOutside says how a place with no self reads a value of the units.
func (c *checker) fromOutside(key name.Key) string {
	switch symbol := c.symbol(key); {
	case symbol.Kind == rules.AStat && c.game.Stats[symbol.Index].Shared:
		return fmt.Sprintf("players.%s or monsters.%[1]s", key)
	case symbol.Kind == rules.AGroup:
		return fmt.Sprintf("count(all players where target.%s is OPTION)", key)
	case symbol.Kind == rules.AFormula:
		return fmt.Sprintf("its formula here, or highest(all players, target.%s)", key)
	}
	return fmt.Sprintf("sum(all players, target.%s), or highest or lowest in place of sum", key)
}

// sharedStat reads players.NAME or monsters.NAME.
func (r reader) sharedStat(e *syntax.Expr) *rules.Expr {
	out, key := &rules.Expr{Op: rules.StatValue, Who: rules.ThePlayers}, e.Name.Key
	if e.Owner.Key == "monsters" {
		out.Who = rules.TheMonsters
	}
	symbol := r.symbol(key)
	if stat, found := r.spawnValue(key); found {
		out.Op, symbol = rules.SpawnValue, rules.Symbol{Kind: rules.AStat, Index: stat}
	}
	out.Index = symbol.Index
	switch {
	case !r.has(seesSides) && !r.canSee(e.At, atSpawn):
		return invalid()
	case symbol.Kind == rules.AStat && r.game.Stats[symbol.Index].Shared:
		return r.noteRead(e, out)
	case symbol.Kind == rules.AStat || symbol.Kind == rules.AFormula || isIn(key, unitValues):
		return r.refuse(e.At, "each unit has its own %s, and only a stat with shared: true belongs to a side; "+
			"write sum(all %s, target.%[1]s)", e.Name.Text, e.Owner.Key)
	case key == "count" || key == "size":
		return r.refuse(e.At, "write count(%s)", e.Owner.Key)
	}
	r.unknown(r.at(e.Name.At), "shared stat", e.Name.Text, r.namesOf(nil, rules.AStat))
	return invalid()
}

// refuseShared refuses an entry that would give one unit its own value of a side's stat.
func (c *checker) refuseShared(e source.Entry, stat int) {
	if s := c.game.Stats[stat]; s.Shared {
		c.fail(e.Pos, "%s is shared by a whole side, so no unit, trait or status has its own; set it under stats, "+
			"or write a trigger such as on_start: %s += 1", s.Name, s.Key)
	}
}

// checkSum refuses a sum that would count a side's stat once for each unit, and warns of one that
// leaves out what the fallen did.
func (r reader) checkSum(sum *rules.Expr, side *syntax.Expr) {
	switch value := sum.Args[1]; {
	case value.Op == rules.StatValue && r.game.Stats[value.Index].Shared:
		r.refuse(side.At, "%s is shared, so this would count it once for each unit; write %s",
			r.game.Stats[value.Index].Name, r.fromOutside(r.game.Stats[value.Index].Key))
	case value.Op == rules.UnitTotal && r.hasOnlySides() && side.Bare() != "" && !side.All:
		r.warn(r.at(side.At), "%s are only those who still stand; write all %[1]s to count the fallen too, "+
			"or %[1]s where target is standing", side.Name.Key)
	}
}

var states = map[name.Key]int{
	"standing": rules.IsStanding, "fallen": rules.IsFallen, "summoned": rules.IsSummoned, "hidden": rules.IsHidden,
}

// testState turns a test into one of a unit's state, and reports whether it is that: its word is not the file's own.
func (c *checker) testState(t test) bool {
	state, found := states[t.Word]
	if !found || c.hasRole(t.Word, rules.NamesUnit) {
		return false
	}
	hides := func(status source.Entry) bool {
		return status.Value.Get("hidden") != nil && c.isKey(rules.StatusKeys, "hidden")
	}
	switch {
	case !t.scope.has(seesSides):
		c.fail(t.wordPos, "%s", t.scope.lacks(seesSides))
	case c.original != nil:
	case state == rules.IsHidden && !slices.ContainsFunc(c.defined.statuses, hides):
		c.fail(t.wordPos, "no status has hidden: true, so this is never so; add that to the status that hides a unit%s",
			c.hiddenNote(rules.StatusKeys, "hidden"))
	case state == rules.IsSummoned && !c.pending.summons:
		c.warn(t.wordPos, "no script has summon(UNIT), so no unit is summoned")
	}
	t.Op, t.Index, t.Word = rules.InState, state, ""
	return true
}

// operands returns the conditions that a formula joins with one operator, or else the formula alone.
func operands(e *rules.Expr, op rules.Op) []*rules.Expr {
	switch {
	case e == nil:
		return nil
	case e.Op == op:
		return append(operands(e.Args[0], op), operands(e.Args[1], op)...)
	}
	return []*rules.Expr{e}
}

// needsFallen returns the part of a condition that no standing target passes, or nil.
func needsFallen(condition *rules.Expr) *rules.Expr {
	tests := func(e *rules.Expr, state int) bool {
		return e.Op == rules.InState && e.Who == rules.Target && e.Index == state
	}
	for _, e := range operands(condition, rules.And) {
		if tests(e, rules.IsFallen) || e.Op == rules.Not && tests(e.Args[0], rules.IsStanding) {
			return e
		}
	}
	return nil
}

// needsFall returns the part of a formula that looks for a fall in other words, or nil. Settled says that no unit is
// left standing at 0 hp, as in a measure or an objective.
func (c *checker) needsFall(formula *rules.Expr, settled bool) *rules.Expr {
	isFalls := func(e *rules.Expr) bool {
		return e.Op == rules.UnitTotal && e.Index == rules.Falls && e.Who == rules.Target && !c.pending.revives &&
			c.original == nil
	}
	for _, e := range operands(formula, rules.And) {
		switch {
		case isFalls(e):
			return e
		case !e.Op.IsComparison() || e.Args[1].Op != rules.Number:
		case isFalls(e.Args[0]) && (e.Op == rules.Greater || e.Op == rules.GreaterOrEqual) && e.Args[1].Number >= 0:
			return e
		case settled && e.Args[0].Op == rules.StatValue && e.Args[0].Index == rules.HP && e.Args[1].Number == 0 &&
			(e.Op == rules.Equal || e.Op == rules.LessOrEqual):
			return e
		}
	}
	return nil
}

// ofStanding refuses a search for the fallen, in a formula that is evaluated for each standing unit of a side.
func (r reader) ofStanding(formula *rules.Expr, side name.Key) {
	r.withNames(func() {
		if e := cmp.Or(needsFallen(formula), r.needsFall(formula, r.hasOnlySides())); e != nil {
			r.fail(start(e), "%s are only those who stand, so this finds no fall; write all %[1]s", side)
		}
	})
}

// checkCandidates refuses such a search in the when of an action.
func (c *checker) checkCandidates() {
	for i := range c.game.Actions {
		a := &c.game.Actions[i]
		if e := needsFallen(a.When); e != nil && a.Target != rules.AtFallen && c.pending.actions[i].isUsed {
			c.fail(e.Pos, "the candidates of %s all stand, so none passes this; write target: fallen", a.Name)
		}
	}
}

// objective reads win_if or lose_if. An encounter writes none to fight without the file's.
func (c *checker) objective(entry source.Entry) *rules.Expr {
	if name.Fold(entry.Value.Text) == "none" {
		return nil
	}
	e := c.formula(entry.Value, scope{place: string(entry.Key), sees: ofSides})
	isNeverZero := e.Op == rules.WaveNumber || e.Op == rules.RoundNumber || e.Op == rules.Time ||
		e.Op == rules.Number && e.Number > 1
	if isNeverZero || e.Op == rules.Count && e.Args[0].Op == rules.Is {
		c.fail(start(e), "any value but 0 is true, so this would end the fight at once; compare it, "+
			"as in round > 5 or count(monsters where target is warlord) == 0")
	}
	c.condition(e)
	return e
}

// noneLeft returns the count in a condition such as count(monsters where target is warlord) == 0, or nil.
func noneLeft(e *rules.Expr) *rules.Expr {
	switch {
	case len(e.Args) == 0 || e.Args[0].Op != rules.Count || e.Args[0].Args[0].Op != rules.Is:
	case e.Op == rules.Not,
		(e.Op == rules.Equal || e.Op == rules.LessOrEqual) && fold.IsConstant(e.Args[1], 0),
		e.Op == rules.Less && fold.IsConstant(e.Args[1], 1):
		return e.Args[0]
	}
	return nil
}

// checkObjective refuses an objective that waits for the fall of a unit which is not there, and so is met at once.
func (c *checker) checkObjective(enc *rules.Encounter, key string, objective *rules.Expr) {
	for _, e := range operands(objective, rules.Or) {
		count := noneLeft(e)
		if count == nil || c.namesStatus(count.Args[0].Word) {
			continue
		}
		word, sides := count.Args[0].Word, enc.Waves
		if count.Index == rules.Players {
			sides = [][]rules.Member{enc.Players}
		}
		lacking := slices.IndexFunc(sides, func(side []rules.Member) bool { return !c.mayHold(side, word) })
		switch {
		case count.Index&rules.All != 0:
			c.fail(count.Pos, "all counts the fallen too, so no fall brings this to 0; leave out all")
		case lacking >= 0 && len(sides) > 1:
			c.fail(count.Pos, "wave %d of %s has no %s, so this holds as that wave begins; name the wave that is "+
				"meant, as in wave == %d and count(...) == 0", lacking+1, enc.Name, word, len(sides))
		case lacking >= 0:
			c.fail(count.Pos, "that side of %s has no %s, so this holds as the fight begins; keep one in it, "+
				"or fight with %s: none", enc.Name, word, key)
		}
	}
}

// mayHold reports whether a side, or what is summoned, can have a unit that passes a test for a word.
func (c *checker) mayHold(side []rules.Member, word name.Key) bool {
	passes := func(u *rules.Unit) bool {
		return u.Key == word || slices.Contains(u.Tags, word) || c.hasTrait(u, func(t *rules.Trait) bool {
			return t.Key == word || slices.Contains(t.Tags, word)
		})
	}
	return word == "players" || word == "monsters" || hasUnit(side, passes) || slices.ContainsFunc(c.summoned(), passes)
}

// hasTrait reports whether a unit can spawn with a trait that passes a test.
func (c *checker) hasTrait(u *rules.Unit, test func(*rules.Trait) bool) bool {
	traits, _ := Traits(c.game, u)
	for _, options := range traits {
		if !c.spend(u.Pos, len(options)) || slices.ContainsFunc(options, test) {
			return true
		}
	}
	return false
}
