package check

import (
	"math"

	"github.com/oddsmith/oddsmith/sim/internal/name"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
	"github.com/oddsmith/oddsmith/sim/internal/syntax"
)

type function struct {
	op          rules.Op
	least, most int // arguments
	usage       string
}

const many = math.MaxInt

var functions = map[name.Key]function{
	"if":      {rules.If, 3, 3, "if(condition, a, b)"},
	"min":     {rules.Min, 2, many, "min(a, b, ...)"},
	"max":     {rules.Max, 2, many, "max(a, b, ...)"},
	"clamp":   {rules.Clamp, 3, 3, "clamp(x, low, high)"},
	"abs":     {rules.Abs, 1, 1, "abs(x)"},
	"floor":   {rules.Floor, 1, 1, "floor(x)"},
	"ceil":    {rules.Ceil, 1, 1, "ceil(x)"},
	"round":   {rules.Round, 1, 1, "round(x)"},
	"sqrt":    {rules.Sqrt, 1, 1, "sqrt(x)"},
	"log":     {rules.Log, 1, 1, "log(x)"},
	"exp":     {rules.Exp, 1, 1, "exp(x)"},
	"mod":     {rules.Mod, 2, 2, "mod(a, b)"},
	"large":   {rules.Large, 2, many, "large(k, a, b, ...)"},
	"dice":    {rules.Dice, 2, 2, "dice(count, sides)"},
	"chance":  {rules.Chance, 1, 1, "chance(30%)"},
	"one_of":  {rules.OneOf, 1, many, "one_of(a, b, ...)"},
	"total":   {rules.Total, 2, 2, "total(10, d6 >= 4)"},
	"reroll":  {rules.Reroll, 2, 2, "reroll(d6, 1), which rolls again at 1 or less"},
	"stacks":  {rules.Stacks, 2, 2, "stacks(self, STATUS)"},
	"in_hand": {rules.InHand, 1, 1, "in_hand(ACTION)"},
	"count":   {rules.Count, 1, 1, "count(enemies), or count(allies where target.hp < 5)"},
	"sum":     {rules.Sum, 2, 2, "sum(enemies, target.hp)"},
	"highest": {rules.Highest, 2, 2, "highest(enemies, target.hp), or max(a, b) for numbers"},
	"lowest":  {rules.Lowest, 2, 2, "lowest(allies, target.hp), or min(a, b) for numbers"},
}

// elsewhere holds what to write for the functions of spreadsheets and other languages.
var elsewhere = map[name.Key]string{
	"rand": "a..b or chance(p)", "random": "a..b or chance(p)", "randint": "a..b", "randbetween": "a..b",
	"roll": "2d6 or dice(count, sides)", "pow": "a ^ b", "power": "a ^ b",
	"ln": "log(x)", "int": "floor(x)", "trunc": "floor(x)", "rounddown": "floor(x)", "roundup": "ceil(x)",
	"ceiling": "ceil(x)",
}

func (r reader) call(e *syntax.Expr) *rules.Expr {
	f, found := functions[e.Name.Key]
	switch {
	case r.takesArguments(e.Name.Key):
		return r.callFormula(e, r.symbol(e.Name.Key).Index)
	case !found, e.Owner.Key != "" && f.op != rules.InHand,
		f.op == rules.Total && r.defines(e.Name.Key) && len(e.Args) != 2:
		return r.unknownFunction(e)
	case len(e.Args) < f.least || len(e.Args) > f.most:
		return r.refuse(e.At, "%s does not take %d values; write %s", e.Name.Key, len(e.Args), f.usage)
	case f.op.IsGroup():
		return r.group(f, e)
	case f.op == rules.Stacks:
		return r.stacks(e, f.usage)
	case f.op == rules.InHand:
		return r.inHand(e)
	}
	out := r.apply(f.op, e)
	if out.Op == rules.If {
		r.condition(out.Args[0])
	}
	return out
}

func (r reader) unknownFunction(e *syntax.Expr) *rules.Expr {
	key := e.Name.Key
	switch {
	case isIn(key, functions) && !r.defines(key):
		return r.refuse(e.At, "%s belongs to no unit; write %s", key, functions[key].usage)
	case key == "seconds" && !r.defines(key):
		return r.refuse(e.At, "seconds(x) goes around the whole of lasts, every or cooldown, and nowhere else")
	case isWrapper(e):
		return r.refuse(e.At, "%s(x) goes around the whole of a trait's or a status's modifier, and nowhere else", key)
	case r.symbol(key).Kind == rules.ATable:
		return r.refuse(e.At, "%s is a table; write %[1]s[key], with square brackets", e.Name.Text)
	case r.defines(key):
		return r.refuse(e.At, "%s takes no brackets; write it alone, or %[1]s * (...) to multiply", e.Name.Text)
	case isIn(key, commands):
		return r.refuse(e.At, "%s(...) is a statement, which belongs in do or a trigger; only a value belongs here",
			key)
	case elsewhere[key] != "":
		return r.refuse(e.At, "unknown function %q; write %s", e.Name.Text, elsewhere[key])
	}
	r.unknown(r.at(e.At), "function", e.Name.Text, keysOf(functions, r.formulasWithArguments()...))
	return invalid()
}

func (r reader) group(f function, e *syntax.Expr) *rules.Expr {
	side, where, ok := r.side(e.Args[0], f.usage)
	if !ok {
		return invalid()
	}
	if where == nil {
		where = &rules.Expr{Number: 1, Pos: r.at(e.At)}
	}
	out := &rules.Expr{Op: f.op, Index: side, Args: []*rules.Expr{where}}
	if f.op != rules.Count {
		r.scope = r.among()
		out.Args = append(out.Args, r.expr(e.Args[1]))
		r.expect(out.Args[1], "the value of "+string(e.Name.Key), readsTarget)
		if written := e.Args[0]; side&rules.All == 0 && written.Bare() != "" && out.Args[1].Op == rules.UnitTotal {
			r.ofStanding(out.Args[1], written.Bare())
		}
	}
	if f.op == rules.Sum {
		r.checkSum(out, e.Args[0])
	}
	return out
}

var sides = map[name.Key]int{
	"enemies": rules.Enemies, "allies": rules.Allies, "players": rules.Players, "monsters": rules.Monsters,
}

// side reads a side, and its where, which may be nil.
func (r reader) side(e *syntax.Expr, usage string) (side int, where *rules.Expr, ok bool) {
	var condition *syntax.Expr
	if e.Kind == syntax.Where {
		e, condition = e.Args[0], e.Args[1]
	}
	side, found := sides[e.Bare()]
	switch {
	case !found && r.hasOnlySides():
		r.refuse(e.At, "expected players or monsters, with all before it to take in the fallen; write, say, "+
			"count(all players where target is fallen)")
		return 0, nil, false
	case !found:
		r.refuse(e.At, "expected enemies or allies, players or monsters; write %s", usage)
		return 0, nil, false
	case side <= rules.Allies && r.hasOnlySides():
		r.refuse(e.At, "%s belongs to neither side, so it has no %s; write players or monsters", r.place, e.Name.Key)
		return 0, nil, false
	case e.All:
		side |= rules.All
	}
	ok = r.canSee(e.At, seesSides)
	if ok && condition != nil {
		r.scope = r.among()
		where = r.expr(condition)
		r.expect(where, "a where", readsTarget|neverRolls)
		if !e.All {
			r.ofStanding(where, e.Name.Key)
		}
	}
	return side, where, ok
}
