package check

import (
	"cmp"
	"maps"
	"regexp"
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/name"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
	"github.com/oddsmith/oddsmith/sim/internal/syntax"
)

var (
	whos = map[name.Key]rules.Who{
		"self": rules.Self, "target": rules.Target, "attacker": rules.Attacker, "source": rules.Source,
	}
	whoViews = [...]view{
		rules.Self: seesSelf, rules.Target: seesTarget, rules.Attacker: seesAttacker, rules.Source: seesSource,
	}
)

// namesUnit reports whether a word that stands alone is a unit, and not one of the file's own names.
func (r reader) namesUnit(key name.Key) bool {
	return isIn(key, whos) && !r.defines(key)
}

// who reads self, target, attacker or source.
func (r reader) who(w syntax.Word) (rules.Who, bool) {
	who, found := whos[w.Key]
	if !found && r.isUnit(w.Key) {
		r.refuseKind(w)
	} else if !found {
		r.refuse(w.At, "expected self, target or attacker, but found %q%s", w.Text,
			r.hint(w.Text, keysOf(whos, "action")))
	}
	return who, found && r.canSee(w.At, whoViews[who])
}

// refuseKind refuses the name of a kind of unit where one unit of the fight belongs.
func (r reader) refuseKind(w syntax.Word) {
	side := "enemies"
	if r.hasOnlySides() {
		side = "monsters"
	}
	r.refuse(w.At, "a fight can have many units called %s, so reach them through a group, as in "+
		"count(%s where target is %[1]s) or lowest(%[2]s where target is %[1]s, target.hp)", w.Text, side)
}

// owner returns the unit whose value a name is.
func (r reader) owner(e *syntax.Expr) (rules.Who, bool) {
	if e.Owner.Key == "" && r.hasOnlySides() {
		r.refuse(e.At, "%s belongs to no unit, so it has no %s of its own; write %s", r.place, e.Name.Text,
			r.fromOutside(e.Name.Key))
		return rules.Self, false
	}
	if e.Owner.Key == "" {
		return rules.Self, r.canSee(e.At, seesSelf)
	}
	return r.who(e.Owner)
}

// defines reports whether a name means a value here.
func (r reader) defines(key name.Key) bool {
	return r.locals.has(key) || r.isSpawnValue(key) || isIn(key, builtIns) || isIn(key, unitValues) ||
		r.symbol(key).Kind != rules.Undefined
}

var builtIns = map[name.Key]struct {
	rules.Expr
	needs view
}{
	"true":     {rules.Expr{Number: 1}, 0},
	"false":    {rules.Expr{}, 0},
	"round":    {rules.Expr{Op: rules.RoundNumber}, seesRound},
	"distance": {rules.Expr{Op: rules.Distance}, seesSelf | seesOther},
	"amount":   {rules.Expr{Op: rules.Amount}, seesSelf | seesAmount},
	"wave":     {rules.Expr{Op: rules.WaveNumber}, seesWave},
	"time":     {rules.Expr{Op: rules.Time}, seesSides},
	"won":      {rules.Expr{Op: rules.Won}, seesOutcome},
	"lost":     {rules.Expr{Op: rules.Lost}, seesOutcome},
}

// unitValues are what the fight keeps for each unit. They are read as its stats are.
var unitValues = map[name.Key]rules.Expr{
	"damage_dealt": {Op: rules.UnitTotal, Index: rules.DamageDealt},
	"damage_taken": {Op: rules.UnitTotal, Index: rules.DamageTaken},
	"healing_done": {Op: rules.UnitTotal, Index: rules.HealingDone},
	"kills":        {Op: rules.UnitTotal, Index: rules.Kills},
	"falls":        {Op: rules.UnitTotal, Index: rules.Falls},
	"hand":         {Op: rules.Hand},
	"x":            {Op: rules.Coordinate},
	"y":            {Op: rules.Coordinate, Index: 1},
}

// name reads a name as a value. The file's own names come before the language's.
func (r reader) name(e *syntax.Expr) *rules.Expr {
	if e.Owner.Key == "action" {
		return r.field(e, false)
	}
	symbol := r.symbol(e.Name.Key)
	if i, found := r.locals.find(e.Bare()); found {
		return r.local(i)
	}
	if i, found := r.pending.measures[e.Bare()]; found && r.has(seesOutcome) && i < len(r.game.Measures) {
		return r.measure(e, i)
	}
	defer r.explainHiddenValue(e.Name.Key, len(r.errors))
	switch stat, isSpawnValue := r.spawnValue(e.Name.Key); {
	case e.Owner.Key == "players" || e.Owner.Key == "monsters":
		return r.sharedStat(e)
	case r.takesArguments(e.Name.Key):
		return r.refuse(e.At, "%s takes arguments; write %s", e.Name.Text, usageOf(r.game.Formulas[symbol.Index]))
	case symbol.Kind == rules.AStat:
		return r.owned(e, rules.StatValue, symbol.Index)
	case symbol.Kind == rules.AFormula:
		return r.owned(e, rules.Named, symbol.Index)
	case symbol.Kind == rules.AParam && e.Bare() != "":
		set(&r.pending.timesRead, symbol, r.pending.timesRead[symbol]+1)
		return &rules.Expr{Op: rules.ParamValue, Index: symbol.Index}
	case symbol.Kind == rules.AParam:
		return r.refuse(e.At, "%s is a param, the same for every unit; write it alone, or make it a stat", e.Name.Text)
	case symbol.Kind == rules.ATable:
		return r.refuse(e.At, "%s is a table; give it a key, as in %[1]s[level]", e.Name.Text)
	case symbol.Kind == rules.AGroup:
		return r.refuse(e.At, "%s is a trait group, not a number; write %[1]s is OPTION, or use it as a table's key",
			e.Name.Text)
	case isSpawnValue:
		return r.owned(e, rules.SpawnValue, stat)
	}
	if b, found := builtIns[e.Bare()]; found {
		if !r.canSee(e.At, b.needs) {
			return invalid()
		}
		return &b.Expr
	}
	if value, found := unitValues[e.Name.Key]; found {
		return r.ofUnit(e, value)
	}
	return r.unknownName(e)
}

func (r reader) local(i int) *rules.Expr {
	if r.locals.formula != nil {
		return r.argument(i)
	}
	local := &rules.Expr{Op: rules.Local, Index: i}
	set(&r.pending.lets, local, r.locals.lets[i])
	return local
}

// ofUnit completes a value that a unit has only in a fight with that unit.
func (r reader) ofUnit(e *syntax.Expr, value rules.Expr) *rules.Expr {
	who, ok := r.owner(e)
	if !ok || !r.canSee(e.At, seesSides) {
		return invalid()
	}
	if value.Op == rules.Hand {
		r.pending.cards.needed = append(r.pending.cards.needed, r.at(e.At))
	}
	value.Who = who
	return &value
}

func (r reader) owned(e *syntax.Expr, op rules.Op, index int) *rules.Expr {
	who, ok := r.owner(e)
	if !ok {
		return invalid()
	}
	return r.noteRead(e, &rules.Expr{Op: op, Who: who, Index: index})
}

// noteRead keeps a use of a stat or a named formula for the checks that need the whole game.
func (r reader) noteRead(e *syntax.Expr, out *rules.Expr) *rules.Expr {
	set(&r.pending.timesRead, symbolOf(out), r.pending.timesRead[symbolOf(out)]+1)
	if e.Bare() != "" && isDefense(e.Bare()) && out.Op != rules.SpawnValue {
		set(&r.pending.bareDefenses, out, true)
	}
	if r.place != inFormula.place {
		r.pending.reads = append(r.pending.reads, read{out, !r.has(seesSides)})
	}
	switch out.Op { //nolint:exhaustive // no other kind needs a later check
	case rules.Named:
		r.pending.calls = append(r.pending.calls, call{out, r.scope})
	case rules.SpawnValue:
		r.pending.spawnValues = append(r.pending.spawnValues, out)
	default:
	}
	return out
}

var (
	gluedProduct = regexp.MustCompile(`^([0-9][0-9.]*)(\pL.*)$`)
	typedTimes   = regexp.MustCompile(`^x[0-9]|^[0-9.]+x([0-9]|$)`)
	diceLike     = regexp.MustCompile(`^[0-9]+d($|[0-9])|^d[0-9]+[a-z]`)
)

func (r reader) unknownName(e *syntax.Expr) *rules.Expr {
	key, text, owner := e.Name.Key, e.Name.Text, cmp.Or(e.Owner.Text, "self")
	product := gluedProduct.FindStringSubmatch(text)
	switch {
	case r.namesUnit(e.Bare()) && (key != "source" || r.has(seesSource)):
		return r.refuse(e.At, "%s is a unit, not a number; write %[1]s.hp, or %[1]s is NAME", key)
	case isIn(key, builtIns):
		return r.refuse(e.At, "%s belongs to no unit; write it alone", key)
	case isIn(e.Bare(), r.pending.measures):
		return r.refuse(e.At, "%s is a measure, which only the measures below it can read", text)
	case r.has(seesOutcome) && figuresInMeasures[e.Bare()] != "":
		return r.refuse(e.At, "a measure cannot read the figure %s; write %s", key, figuresInMeasures[key])
	case key == "stacks":
		return r.refuse(e.At, "write stacks(%s, STATUS) for the stacks of a status", owner)
	case syntax.IsSide(key):
		return r.refuse(e.At, "%s is a group, not a number; write count(%[1]s)", key)
	case diceLike.MatchString(string(key)):
		return r.refuse(e.At, "%q is no roll; write dice as d20, 2d6, 4d6kh3 or 2d20kl1", text)
	case typedTimes.MatchString(string(key)):
		return r.refuse(e.At, "%q is no number; write * to multiply", text)
	case product != nil && r.defines(name.Fold(product[2])):
		return r.refuse(e.At, "%q is no name; write %s * %s", text, product[1], product[2])
	case product != nil && syntax.IsTimeUnit(product[2]):
		return r.refuse(e.At, "%s", misplacedSeconds(r.place, product[1], product[2]))
	case r.hasRole(key, rules.NamesLocal) && e.Bare() != "" && r.place == rules.OnWouldHit.String():
		return r.refuse(e.At, "the attack's once and let are written action.%s here", text)
	case slices.Contains(r.pending.actionLocals, e.Bare()):
		return r.refuse(e.At, "%s is not yet known here; only let, hit, damage, heal, do and miss read a once or "+
			"an earlier let, and times a once", text)
	case r.hasRole(key, rules.NamesUnit) || isIn(key, states):
		return r.refuse(e.At, "%q is not a number; test for it with is, as in %s is %[1]s", text, owner)
	}
	kind, names := "stat", r.valueNames(e.Bare() != "")
	if meant, found := r.nearest(text, names); !r.has(seesSelf) && !r.hasOnlySides() {
		kind, names = "param", r.namesOf(nil, rules.AParam)
	} else if found && r.symbol(name.Key(meant)).Kind != rules.Undefined {
		kind = r.symbol(name.Key(meant)).Kind.String()
	} else if e.Bare() != "" {
		kind = "name"
	}
	if r.has(seesAction) && r.hasRole(key, rules.NamesField) {
		return r.refuse(e.At, "unknown %s %q; an action's field is written action.%[2]s", kind, text)
	}
	r.unknown(r.at(e.Name.At), kind, text, names)
	return invalid()
}

func (c *checker) nearest(written string, names func() []string) (string, bool) {
	if len(c.errors)+len(c.warnings) > maxHinted {
		return "", false
	}
	return name.Nearest(written, names())
}

// valueNames gathers the names that could stand for a number, alone or after a unit's dot.
func (r reader) valueNames(alone bool) func() []string {
	return func() []string {
		names := r.namesOf(nil, rules.AStat)()
		for _, stat := range slices.Clone(names) {
			names = append(names, "max_"+stat)
		}
		if !alone {
			return r.namesOf(keysOf(unitValues, names...)(), rules.AFormula)()
		}
		if r.has(seesOutcome) {
			names = keysOf(r.pending.measures, names...)()
		}
		if r.locals != nil {
			names = keysOf(r.locals.index, names...)()
		}
		return r.namesOf(keysOf(unitValues, keysOf(builtIns, names...)()...)(), rules.AFormula, rules.AParam)()
	}
}

func (r reader) field(e *syntax.Expr, asKey bool) *rules.Expr {
	if !r.canSee(e.At, seesSelf|seesAction) {
		return invalid()
	}
	if r.place == rules.OnWouldHit.String() && r.hasRole(e.Name.Key, rules.NamesLocal) && !asKey {
		set(&r.pending.attackValues, e.Name.Key, true)
		return &rules.Expr{Op: rules.AttackValue, Word: e.Name.Key}
	}
	if rules.ActionKeys.Has(e.Name.Key) && !rules.ActionKeys.Added(e.Name.Key) {
		return r.refuse(e.Name.At,
			"%s is a key of the language, which a formula cannot read; give the action a field of another name, "+
				"such as base_%[1]s", e.Name.Key)
	}
	r.pending.fields = append(r.pending.fields, fieldRead{e.Name, r.at(e.Name.At)})
	if !asKey {
		set(&r.pending.numberFields, e.Name.Key, true)
	}
	return &rules.Expr{Op: rules.ActionField, Word: e.Name.Key}
}

// is reads a test. Its word is checked once every tag is known.
func (r reader) is(e *syntax.Expr) *rules.Expr {
	subject, out, ok := e.Args[0], &rules.Expr{Op: rules.Is, Word: e.Name.Key}, false
	defer r.explainHiddenValue(subject.Name.Key, len(r.errors))
	switch group := r.symbol(subject.Name.Key); {
	case subject.Bare() == "action":
		out.Op, ok = rules.ActionIs, r.canSee(subject.At, seesSelf|seesAction)
	case subject.Owner.Key == "action":
		r.refuse(subject.At, "write action is %s, which tests every word field", e.Name.Text)
	case r.namesUnit(subject.Bare()):
		out.Who, ok = r.who(subject.Name)
		ok = ok && (out.Word != "self" || r.canSee(e.Name.At, seesSelf))
	case group.Kind == rules.AGroup && !r.locals.has(subject.Bare()):
		out.Op, out.Index = rules.HasOption, group.Index
		out.Who, ok = r.owner(subject)
	case r.defines(subject.Name.Key):
		r.refuse(subject.At, `%s is a number; compare it with == or !=, since "is" tests a name`, subject.Name.Text)
	case r.isUnit(subject.Bare()):
		r.refuseKind(subject.Name)
	default:
		r.unknown(r.at(subject.Name.At), "trait group", subject.Name.Text,
			r.namesOf(keysOf(whos, "action")(), rules.AGroup))
	}
	if !ok {
		return invalid()
	}
	if out.Op == rules.ActionIs {
		set(&r.pending.actionWords, out.Word, true)
	}
	r.pending.tests = append(r.pending.tests, test{out, e.Name.Text, r.at(e.Name.At), r.scope})
	return out
}

// symbolOf returns the param, stat or formula that a node reads, or the zero Symbol.
func symbolOf(e *rules.Expr) rules.Symbol {
	switch e.Op { //nolint:exhaustive // no other kind reads a name
	case rules.ParamValue:
		return rules.Symbol{Kind: rules.AParam, Index: e.Index}
	case rules.StatValue, rules.SpawnValue:
		return rules.Symbol{Kind: rules.AStat, Index: e.Index}
	case rules.Named:
		return rules.Symbol{Kind: rules.AFormula, Index: e.Index}
	default:
		return rules.Symbol{}
	}
}

// Words returns the functions and statements, each with how it is written, and the names that are built in.
func Words() (usages map[name.Key]string, names []name.Key) {
	usages = map[name.Key]string{}
	for key, f := range functions {
		usages[key] = f.usage
	}
	for key, c := range commands {
		usages[key] = c.usage
	}
	return usages, slices.Concat(slices.Collect(maps.Keys(whos)), slices.Collect(maps.Keys(builtIns)),
		slices.Collect(maps.Keys(unitValues)))
}
