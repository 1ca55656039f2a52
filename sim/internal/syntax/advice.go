package syntax

import (
	"fmt"
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/name"
)

// borrowed holds what to write for the signs and words of other languages.
var borrowed = map[name.Key]string{
	"&&": `write "and"`, "&": `write "and"`,
	"||": `write "or"`, "|": `write "or" in a condition, or one_of(a, b) to draw a value`,
	"!": `write "not"`, "=": "write == to compare", "<>": "write !=", "=>": "write >=", "=<": "write <=",
	"**": "write ^ for a power", "//": "write floor(a / b) to divide, or # to start a comment",
	"%": "% follows a number, as in 30%; write mod(a, b) for a remainder",
	"?": "write if(condition, a, b)", "~": "write 3..8 for a range", "to": "write 3..8 for a range",
	"if": "write if(condition, a, b)", "then": "write if(condition, a, b), or if condition { ... } in a script",
	"x":  "write * to multiply",
	"\"": "names are written without quotes", "'": "names are written without quotes",
	"where": "where follows a side, as in count(enemies where target.hp < 5)",
}

// IsTimeUnit reports whether a word after a number makes it a length of time.
func IsTimeUnit(word string) bool {
	return slices.Contains([]string{"s", "sec", "secs", "second", "seconds", "ms"}, name.Lower(word))
}

// advice says what was probably meant by a token that cannot stand where it does.
func (p *parser) advice() string {
	t, last := p.token, p.last
	startsValue := t.class == word || t.class == number || t.class == dice || t.Key == "("
	switch {
	case t.class == word && last.Key == "if":
		return "write if(condition, a, b)"
	case t.Key == "%" && last.Key == ")":
		return "% follows only a number; write (...) / 100 for a percent, or mod(a, b) for a remainder"
	case t.Key == "!" && (last.class == dice || last.Key == ")" || last.Key == "!"):
		return "write exploding dice as 3d6!, or total(n, d6!) for a count that is a formula"
	case last.class == number && t.class == word && IsTimeUnit(t.Text):
		return "write seconds as 1.5s, as the whole value of lasts, every or cooldown"
	case t.Key == "at":
		return "a tactic's pick comes before its condition: ACTION at lowest target.hp if CONDITION"
	case borrowed[t.Key] != "":
		return borrowed[t.Key]
	case t.Key == "," && last.class == number && isDigit(p.text, t.At+1):
		return "write a number with no comma, as 1200 or 1.5"
	case t.Key == "[" && last.Key == "]":
		return "write both keys in one bracket, as in effect[a, b]"
	case last.percent && t.class == number:
		return borrowed["%"]
	case t.class == dice && (last.class == number || last.class == word || last.Key == ")"):
		return "write 2d6 with no space, or dice(n, 6) for a count that is a formula"
	case t.class == word && last.class == word && !isConnective(t.Key) && !isConnective(last.Key):
		return fmt.Sprintf("write %s_%s if that is one name, or put an operator between the two", last.Text, t.Text)
	case startsValue && !isConnective(t.Key) && (last.class == number || last.class == dice || last.Key == ")") &&
		!p.linesCount:
		return "put an operator such as * or + before it"
	}
	return ""
}
