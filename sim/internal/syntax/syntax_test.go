package syntax

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

var opNames = map[rules.Op]string{
	rules.Or: "or", rules.And: "and", rules.Not: "not", rules.Equal: "==", rules.NotEqual: "!=", rules.Less: "<",
	rules.LessOrEqual: "<=", rules.Greater: ">", rules.GreaterOrEqual: ">=", rules.Between: "..", rules.Add: "+",
	rules.Subtract: "-", rules.Multiply: "*", rules.Divide: "/", rules.Negate: "neg", rules.Power: "^",
	rules.Dice: "dice", rules.KeepHighest: "kh", rules.KeepLowest: "kl",
}

// tree writes a formula with its operator first, which leaves nothing to precedence.
func tree(e *Expr) string {
	head := string(e.Name.Key)
	switch e.Kind {
	case Number:
		return fmt.Sprint(e.Number)
	case Name:
		return strings.TrimPrefix(string(e.Owner.Key)+"."+head, ".")
	case Operation:
		head = opNames[e.Op]
	case Lookup:
		head += "[]"
	case Is:
		head = "is:" + head
	case Where:
		head = "where"
	case Call:
	}
	for _, arg := range e.Args {
		head += " " + tree(arg)
	}
	return "(" + head + ")"
}

func TestForms(t *testing.T) {
	for text, want := range map[string]string{
		"1D6 + 2":                    "(+ (dice 1 6) 2)",
		"4d6KH3 - 2d20kl":            "(- (kh 4 6 3) (kl 2 20 1))",
		"30 % - x":                   "(- 0.3 x)",
		"1.5..2":                     "(.. 1.5 2)",
		"-1..+d4":                    "(.. (neg 1) (dice 1 4))",
		"2h_sword + d6x + d":         "(+ (+ 2h_sword d6x) d)",
		"not Target.Weapon IS not x": "(not (not (is:x target.weapon)))",
		"a is d6 and b is 2":         "(and (is:d6 a) (is:2 b))",
		"t[a.b, 1]":                  "(t[] a.b 1)",
		"count(foes where a or b)":   "(count (where foes (or a b)))",
		"1 + # one\n 2":              "(+ 1 2)",
		"giant's_bane * Éclair":      "(* giant's_bane éclair)",
	} {
		if e, err := Formula(text); err != nil || tree(e) != want {
			t.Errorf("%q: got %s, %v; want %s", text, tree(e), err, want)
		}
	}
}

// levels is the manual's table of operators, loosest first.
var levels = [][]string{
	{"or"}, {"and"}, {"not"}, {"==", "!=", "<", "<=", ">", ">="}, {".."}, {"+", "-"}, {"*", "/"}, {"neg"}, {"^"},
}

// drawFormula returns a random formula's text, with the fewest brackets that the
// manual asks for, its tree, and the level of its outermost operator.
func drawFormula(t *rapid.T, depth int) (text, want string, level int) {
	if depth == 0 || rapid.IntRange(0, 4).Draw(t, "leaf") == 0 {
		leaf := rapid.SampledFrom([][2]string{{"7", "7"}, {"2.5", "2.5"}, {"40%", "0.4"}, {"Hp", "hp"},
			{"target.力", "target.力"}, {"3d8", "(dice 3 8)"}}).Draw(t, "value")
		return leaf[0], leaf[1], len(levels)
	}
	level = rapid.IntRange(0, len(levels)-1).Draw(t, "level")
	op := rapid.SampledFrom(levels[level]).Draw(t, "operator")
	operand := func(least int) (string, string) {
		text, want, level := drawFormula(t, depth-1)
		if level < least {
			text = "(" + text + ")"
		}
		return text, want
	}
	leastLeft, leastRight, space := level, level+1, rapid.SampledFrom([]string{"", " ", "  ", "\n"}).Draw(t, "space")
	switch op {
	case "not", "neg":
		text, want = operand(level)
		return map[string]string{"not": "not ", "neg": "-"}[op] + text, "(" + op + " " + want + ")", level
	case "or", "and":
		space += " "
	case "..":
		leastLeft, leastRight = len(levels)-2, len(levels)-2
	case "^":
		leastLeft, leastRight = level+1, level-1
	case "+", "-", "*", "/":
	default:
		leastLeft++
	}
	left, leftTree := operand(leastLeft)
	right, rightTree := operand(leastRight)
	return left + space + op + space + right, "(" + op + " " + leftTree + " " + rightTree + ")", level
}

func TestPrecedenceIsTheManuals(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text, want, _ := drawFormula(t, 5)
		if e, err := Formula(text); err != nil || tree(e) != want {
			t.Fatalf("%q: got %s, %v; want %s", text, tree(e), err, want)
		}
	})
}

func TestAFormulaMeansTheSameInAScript(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text, want, _ := drawFormula(t, 4)
		body, err := Script(fmt.Sprintf("if (%s) { x -= (%[1]s) } else if 0 {}\n\nelse { leave }; repeat (%[1]s) {}",
			text))
		if err != nil || len(body) != 2 {
			t.Fatal(len(body), err)
		}
		write := body[0].Body[0]
		got := []string{
			tree(body[0].Value), tree(write.Value), tree(body[1].Value), tree(body[0].Else[0].Else[0].Subject),
		}
		if !slices.Equal(got, []string{want, want, want, "leave"}) || write.Assign != rules.Loses {
			t.Fatalf("%q: got %q, want %s", text, got, want)
		}
	})
}

func TestRanges(t *testing.T) {
	for text, want := range map[string]Range{
		"-1..2":            {Low: -1, High: 2, Step: 1},
		"0..50%":           {High: 0.5, Step: 0.01, Percent: true},
		"1..5 by 2":        {},
		"0%..60% STEP 5 %": {High: 0.6, Step: 0.05, Percent: true, Stepped: true},
		"0.5..2.5":         {Low: 0.5, High: 2.5, Step: 0.02},
		"3":                {Low: 3, High: 3, Step: 1},
	} {
		got, err := ParseRange(text)
		if refused := want == (Range{}); refused != (err != nil) || !refused && got != want {
			t.Errorf("%q: got %+v, %v; want %+v", text, got, err, want)
		}
	}
}

// FuzzFormula holds every parser to ending, with a fault inside the text or a tree whose names stand where it says.
func FuzzFormula(f *testing.F) {
	for _, seed := range []string{
		"max(1, attack + 4d6kh3 - target.defense) * 30 %", "count(enemies where not target is boo) ^ -(1..2)",
		"t[action.k, .5e3]",
		"let a = d6; if a > 3 { use(bite, target) } else { cancel }\nfor allies { target.hp += 1 } # rest",
		"0%..50% step 5%", "3x cave troll | 狼, ogre if (x)",
		"total(10, reroll(d6, 1) >= 4) + 3d6! + (d6!=3)",
		"sum(all players where target is fallen, target.save(dex, 13))",
		"summon(imp, 2); draw(5); equip(weapon, any, power); apply(target, burning, seconds(0.5))", "0.5s",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		e, formulaErr := Formula(text)
		_, scriptErr := Script(text)
		r, rangeErr := ParseRange(text)
		for _, err := range []*Error{formulaErr, scriptErr, rangeErr} {
			if err != nil && (err.At < 0 || err.At > len(text) || err.Message == "") {
				t.Fatalf("a fault with no place or cause: %+v", err)
			}
		}
		if rangeErr == nil && !(r.Low <= r.High && r.Step > 0) {
			t.Fatalf("an empty range: %+v", r)
		}
		for _, part := range Whole(text).Split(",|") {
			before, after, _ := part.Cut("if")
			if !strings.HasPrefix(text[before.At:], before.Text) || !strings.HasPrefix(text[after.At:], after.Text) {
				t.Fatalf("%+v or %+v is misplaced", before, after)
			}
		}
		if formulaErr != nil {
			return
		}
		if e.Has(func(e *Expr) bool { return !strings.HasPrefix(text[e.Name.At:], e.Name.Text) }) {
			t.Fatal("a name is misplaced")
		}
		again, err := Formula("(" + text + "\n)")
		if err == nil && tree(again) != tree(e) || err != nil && !strings.Contains(err.Message, "limit") {
			t.Fatalf("in brackets, %s is %s, %v", tree(e), tree(again), err)
		}
	})
}

func TestParseSeconds(t *testing.T) {
	for text, want := range map[string]float64{"4s": 4, "0.5 S": 0.5, "1_000s": 1000, "-1s": -1} {
		if got, ok := ParseSeconds(text); !ok || got != want {
			t.Errorf("%q is %v, %v; want %v", text, got, ok, want)
		}
	}
	for _, text := range []string{"", "s", "4", "4ms", "50%s", "trues", "d6s", "1 + 2s"} {
		if got, ok := ParseSeconds(text); ok {
			t.Errorf("%q is read as %v seconds", text, got)
		}
	}
}
