package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/oddsmith/oddsmith/sim/internal/name"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
	"github.com/oddsmith/oddsmith/sim/internal/source"
	"github.com/oddsmith/oddsmith/sim/internal/syntax"
)

// This file reads named formulas that take arguments, and follows the values that they are passed.

// An argument is one of a named formula's, by their indexes.
type argument struct{ formula, index int }

type arguments struct {
	read     map[*rules.Expr]argument // by each Argument node
	passed   map[argument][]*rules.Expr
	versions map[*rules.Expr][]*rules.Expr // by call, as versionsOf gives them
}

// withoutArguments returns an entry whose Key is a formula's name alone. Its Name stays as it is written.
func withoutArguments(e source.Entry) source.Entry {
	if formula, _, ok := syntax.Whole(e.Name).Signature(); ok {
		e.Key = formula.Key()
	}
	return e
}

// isCutSignature reports whether a key is the start of a signature that YAML cut at a comma.
func isCutSignature(e source.Entry) bool {
	return isBare(e) && strings.Contains(e.Name, "(") && !strings.Contains(e.Name, ")")
}

// signatures returns the file's named formulas.
func (c *checker) signatures(n *source.Node) []source.Entry {
	entries := slices.Clone(c.entries(n, "formulas"))
	for i, e := range entries {
		entries[i] = withoutArguments(e)
	}
	return entries
}

// redefined returns the entry of a unit or trait with the key of the formula that it redefines, if it does.
func (c *checker) redefined(e source.Entry) source.Entry {
	if formula := withoutArguments(e); c.symbol(formula.Key).Kind == rules.AFormula {
		return formula
	}
	return e
}

func (c *checker) unknownRedefinition(e source.Entry) {
	c.fail(e.Pos, "there is no formula %q to redefine; define it under formulas first%s", e.Name,
		c.hint(string(withoutArguments(e).Key), c.namesOf(nil, rules.AFormula)))
}

func (c *checker) declareFormula(e source.Entry) rules.Formula {
	formula, written, _ := syntax.Whole(e.Name).Signature()
	def := rules.Def{Name: formula.Text, Key: e.Key, Pos: e.Pos}
	return rules.Formula{Def: def, Arguments: c.argumentNames(e, written)}
}

// argumentNames refuses what cannot be an argument's name. It may hide any value, such as a stat or amount.
func (c *checker) argumentNames(e source.Entry, written []syntax.Phrase) (names []name.Key) {
	for _, p := range written[:min(len(written), maxArguments+1)] {
		key := p.Key()
		parsed, err := syntax.Formula(string(key))
		switch {
		case len(names) == maxArguments:
			c.fail(e.Pos, "a formula has at most %d arguments, which is the limit", maxArguments)
		case err != nil || parsed.Bare() != key || key == "true" || key == "false":
			c.fail(e.Pos, "%q cannot name an argument; write plain names, as in save(bonus, dc)", p.Text)
		case isIn(key, whos) && key != "source" || syntax.IsSide(key) || key == "action":
			c.fail(e.Pos, "an argument is a number, and a formula reads %s without one; leave it out", key)
		case slices.Contains(names, key):
			c.fail(e.Pos, "two arguments are called %s; rename one", p.Text)
		}
		names = append(names, key)
	}
	return names
}

// formulaBody reads the file's version of a named formula, or a unit's or a trait's. A key
// that is the name alone keeps the file's names for the arguments.
func (c *checker) formulaBody(e source.Entry, i int) *rules.Expr {
	f, s := c.game.Formulas[i], inFormula
	names := f.Arguments
	if _, written, ok := syntax.Whole(e.Name).Signature(); ok && e.Pos != f.Pos {
		names = c.argumentNames(e, written)
	}
	if len(names) != len(f.Arguments) {
		c.fail(e.Pos, "a redefinition takes the same arguments; write %s", usageOf(f))
		return invalid()
	}
	if names != nil {
		s.locals = &locals{formula: &i}
	}
	for _, key := range names {
		s.locals.add(key, nil)
	}
	return c.formula(e.Value, s)
}

func usageOf(f rules.Formula) string {
	if f.Arguments == nil {
		return string(f.Key)
	}
	names := make([]string, len(f.Arguments))
	for i, key := range f.Arguments {
		names[i] = string(key)
	}
	return fmt.Sprintf("%s(%s)", f.Key, strings.Join(names, ", "))
}

func (c *checker) takesArguments(key name.Key) bool {
	symbol := c.symbol(key)
	return symbol.Kind == rules.AFormula && c.game.Formulas[symbol.Index].Arguments != nil
}

func (c *checker) formulasWithArguments() (names []string) {
	for _, f := range c.game.Formulas {
		if f.Arguments != nil {
			names = append(names, string(f.Key))
		}
	}
	return names
}

func (r reader) argument(i int) *rules.Expr {
	e := &rules.Expr{Op: rules.Argument, Index: i}
	set(&r.pending.arguments.read, e, argument{*r.locals.formula, i})
	return e
}

// callFormula reads a use of a named formula that takes arguments.
func (r reader) callFormula(e *syntax.Expr, formula int) *rules.Expr {
	if f := r.game.Formulas[formula]; len(e.Args) != len(f.Arguments) {
		hides := ""
		if isIn(f.Key, functions) {
			hides = " (the file's own formula hides the language's function of that name; rename it to call that)"
		}
		return r.refuse(e.At, "%s does not take %d values; write %s%s", f.Name, len(e.Args), usageOf(f), hides)
	}
	out := r.owned(e, rules.Named, formula)
	for i := 0; !isInvalid(out) && i < len(e.Args); i++ {
		out.Args = append(out.Args, r.expr(e.Args[i]))
		at, passed := argument{formula, i}, &r.pending.arguments.passed
		set(passed, at, append((*passed)[at], out.Args[i]))
	}
	return out
}

// passedAs returns what all the calls of a formula pass as the argument that a node reads.
func (c *checker) passedAs(e *rules.Expr) []*rules.Expr {
	return c.pending.arguments.passed[c.pending.arguments.read[e]]
}

// isRolledArgument reports whether a node reads an argument for which some call passes a roll.
func (c *checker) isRolledArgument(e *rules.Expr) bool {
	return e.Op == rules.Argument && slices.ContainsFunc(c.passedAs(e), func(value *rules.Expr) bool {
		return c.factsOf(value).reads&seesDice != 0
	})
}

// versionsOf returns the bodies that a use of a named formula can have, with the arguments written in.
// They serve only the checks: a roll among the arguments is made once, however often it then stands there.
func (c *checker) versionsOf(call *rules.Expr) []*rules.Expr {
	const largest = 50 // parts of an argument, so that calls within calls cannot double them without end
	f, known := &c.facts[call.Index], &c.pending.arguments.versions
	if len(call.Args) == 0 || f.size > MaxInlined {
		return f.bodies
	}
	if (*known)[call] == nil {
		values := slices.Clone(call.Args)
		for i, value := range values {
			if c.factsOf(value).size > largest {
				values[i] = invalid()
			}
		}
		versions := make([]*rules.Expr, len(f.bodies))
		for i, body := range f.bodies {
			versions[i] = c.substituted(body, values)
		}
		set(known, call, versions)
	}
	return (*known)[call]
}

// substituted returns a formula with values in place of its arguments. The parts that read none are not copied.
func (c *checker) substituted(e *rules.Expr, values []*rules.Expr) *rules.Expr {
	if e.Op == rules.Argument {
		return values[e.Index]
	}
	if len(e.Args) == 0 || !c.spend(e.Pos, 2*nodeCost) {
		return e
	}
	changed := *e
	changed.Args = make([]*rules.Expr, len(e.Args))
	for i, arg := range e.Args {
		changed.Args[i] = c.substituted(arg, values)
	}
	if slices.Equal(changed.Args, e.Args) {
		return e
	}
	return &changed
}
