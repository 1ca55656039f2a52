package check

import (
	"regexp"
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/name"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
	"github.com/oddsmith/oddsmith/sim/internal/syntax"
)

var (
	whos     = map[name.Key]rules.Who{"self": rules.Self, "target": rules.Target, "attacker": rules.Attacker}
	whoViews = [...]view{
		rules.Self: seesSelf, rules.Target: seesSelf | seesTarget, rules.Attacker: seesSelf | seesAttacker,
	}
)

// who reads self, target or attacker.
func (r reader) who(w syntax.Word) (rules.Who, bool) {
	who, found := whos[w.Key]
	if !found {
		r.refuse(w.At, "expected self, target or attacker, but found %q%s", w.Text,
			r.hint(w.Text, keysOf(whos, "action")))
	}
	return who, found && r.canSee(w.At, whoViews[who])
}

// owner returns the unit whose value a name is.
func (r reader) owner(e *syntax.Expr) (rules.Who, bool) {
	if e.Owner.Key == "" {
		return rules.Self, r.canSee(e.At, seesSelf)
	}
	return r.who(e.Owner)
}

// defines reports whether a name means a value here.
func (r reader) defines(key name.Key) bool {
	_, isLocal := r.locals.find(key)
	_, isSpawnValue := r.spawnValue(key)
	_, isBuiltIn := builtIns[key]
	return isLocal || isSpawnValue || isBuiltIn || r.symbol(key).Kind != rules.Undefined
}

var builtIns = map[name.Key]struct {
	rules.Expr
	needs view
}{
	"true":     {rules.Expr{Number: 1}, 0},
	"false":    {rules.Expr{}, 0},
	"round":    {rules.Expr{Op: rules.RoundNumber}, seesSelf},
	"distance": {rules.Expr{Op: rules.Distance}, seesSelf | seesOther},
	"amount":   {rules.Expr{Op: rules.Amount}, seesSelf | seesAmount},
}

// name reads a name as a value. The file's own names come before the language's.
func (r reader) name(e *syntax.Expr) *rules.Expr {
	if e.Owner.Key == "action" {
		return r.field(e, false)
	}
	symbol := r.symbol(e.Name.Key)
	if i, found := r.locals.find(e.Bare()); found {
		local := &rules.Expr{Op: rules.Local, Index: i}
		set(&r.pending.lets, local, r.locals.lets[i])
		return local
	}
	switch stat, isSpawnValue := r.spawnValue(e.Name.Key); {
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
	return r.unknownName(e)
}

func (r reader) owned(e *syntax.Expr, op rules.Op, index int) *rules.Expr {
	who, ok := r.owner(e)
	if !ok {
		return invalid()
	}
	out := &rules.Expr{Op: op, Who: who, Index: index}
	set(&r.pending.timesRead, symbolOf(out), r.pending.timesRead[symbolOf(out)]+1)
	if e.Bare() != "" && isDefense(e.Bare()) && op != rules.SpawnValue {
		set(&r.pending.bareDefenses, out, true)
	}
	if r.place != inFormula.place {
		r.pending.reads = append(r.pending.reads, read{out, !r.has(seesSides)})
	}
	switch op { //nolint:exhaustive // no other kind needs a later check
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
	key, text := e.Name.Key, e.Name.Text
	_, isUnit := whos[e.Bare()]
	_, isBuiltIn := builtIns[key]
	product := gluedProduct.FindStringSubmatch(text)
	switch {
	case isUnit:
		return r.refuse(e.At, "%s is a unit, not a number; write %[1]s.hp, or %[1]s is NAME", key)
	case isBuiltIn:
		return r.refuse(e.At, "%s belongs to no unit; write it alone", key)
	case key == "enemies" || key == "allies":
		return r.refuse(e.At, "%s is a group, not a number; write count(%[1]s)", key)
	case diceLike.MatchString(string(key)):
		return r.refuse(e.At, "%q is no roll; write dice as d20, 2d6, 4d6kh3 or 2d20kl1", text)
	case typedTimes.MatchString(string(key)):
		return r.refuse(e.At, "%q is no number; write * to multiply", text)
	case product != nil && r.defines(name.Fold(product[2])):
		return r.refuse(e.At, "%q is no name; write %s * %s", text, product[1], product[2])
	case r.plays(key, rules.NamesUnit):
		return r.refuse(e.At, "%q is not a number; test for it with is, as in %s is %[1]s", text, orSelf(e.Owner))
	}
	kind, names := "stat", r.valueNames(e.Bare() != "")
	if meant, found := r.nearest(text, names); !r.has(seesSelf) {
		kind, names = "param", r.namesOf(nil, rules.AParam)
	} else if found && r.symbol(name.Key(meant)).Kind != rules.Undefined {
		kind = r.symbol(name.Key(meant)).Kind.String()
	} else if e.Bare() != "" {
		kind = "name"
	}
	if r.has(seesAction) && r.plays(key, rules.NamesField) {
		return r.refuse(e.At, "unknown %s %q; an action's field is written action.%[2]s", kind, text)
	}
	r.unknown(r.at(e.Name.At), kind, text, names)
	return invalid()
}

func orSelf(owner syntax.Word) string {
	if owner.Key == "" {
		return "self"
	}
	return owner.Text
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
			return r.namesOf(names, rules.AFormula)()
		}
		if r.locals != nil {
			names = keysOf(r.locals.index, names...)()
		}
		return r.namesOf(keysOf(builtIns, names...)(), rules.AFormula, rules.AParam)()
	}
}

func (r reader) field(e *syntax.Expr, asKey bool) *rules.Expr {
	if !r.canSee(e.At, seesSelf|seesAction) {
		return invalid()
	}
	if rules.ActionKeys.Has(e.Name.Key) {
		return r.refuse(e.Name.At,
			"%s is a key of the language, which a formula cannot read; give the action a field of another name, "+
				"such as base_%[1]s", e.Name.Key)
	}
	r.pending.fields = append(r.pending.fields, fieldRead{e.Name, r.at(e.Name.At), asKey})
	return &rules.Expr{Op: rules.ActionField, Word: e.Name.Key}
}

// is reads a test. Its word is checked once every tag is known.
func (r reader) is(e *syntax.Expr) *rules.Expr {
	subject, out, ok := e.Args[0], &rules.Expr{Op: rules.Is, Word: e.Name.Key}, false
	_, isUnit := whos[subject.Bare()]
	switch group := r.symbol(subject.Name.Key); {
	case subject.Bare() == "action":
		out.Op, ok = rules.ActionIs, r.canSee(subject.At, seesSelf|seesAction)
	case subject.Owner.Key == "action":
		r.refuse(subject.At, "write action is %s, which tests every word field", e.Name.Text)
	case isUnit:
		out.Who, ok = r.who(subject.Name)
	case group.Kind == rules.AGroup:
		out.Op, out.Index = rules.HasOption, group.Index
		out.Who, ok = r.owner(subject)
	case r.defines(subject.Name.Key):
		r.refuse(subject.At, `%s is a number; compare it with == or !=, since "is" tests a name`, subject.Name.Text)
	default:
		r.unknown(r.at(subject.Name.At), "trait group", subject.Name.Text,
			r.namesOf(keysOf(whos, "action")(), rules.AGroup))
	}
	if !ok {
		return invalid()
	}
	r.pending.tests = append(r.pending.tests, test{out, e.Name.Text, r.at(e.Name.At)})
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
