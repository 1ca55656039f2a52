package name

import "strings"

var signs = strings.NewReplacer("≤", "<=", "≥", ">=", "≠", "!=", "…", "..")

// PlainValue is [Plain] for a formula, which also spells out the signs that take two keys.
func PlainValue(text string) string {
	if isASCII(text) {
		return text
	}
	return signs.Replace(Plain(text))
}

// Offer is [Suggest], but lists the candidates if none is close and they are few.
func Offer(written string, candidates []string) string {
	const few = 20
	hint := Suggest(written, candidates)
	if hint == "" && len(candidates) > 0 && len(candidates) <= few {
		return "; choose from " + strings.Join(candidates, ", ")
	}
	return hint
}
