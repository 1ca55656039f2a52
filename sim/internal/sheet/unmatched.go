package sheet

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/oddsmith/oddsmith/sim/internal/name"
)

var (
	word       = regexp.MustCompile(`[\pL_][\pL\pM\pN_]*`)
	arithmetic = regexp.MustCompile(`^([\pL_][\pL\pM\pN_]*) *[-+*/] *\S+$`)
	dice       = regexp.MustCompile(`\b\d*[dD]\d+\b`)
)

// isAmount reports whether a cell holds a number, dice, or arithmetic on one of the game's names.
func (r *reader) isAmount(text string) bool {
	m := arithmetic.FindStringSubmatch(text)
	return isNumeric(text) || m != nil && r.knows(name.Fold(m[1]))
}

// areNumbers reports whether at least half of a column's values are amounts.
func (r *reader) areNumbers(texts []string) bool {
	const sample = 200
	amounts, texts := 0, texts[:min(len(texts), sample)]
	for _, text := range texts {
		if r.isAmount(text) {
			amounts++
		}
	}
	return amounts > 0 && 2*amounts >= len(texts)
}

// keyTaking returns the key whose values a column holds: half are its options, actions or the like,
// or one is a tested word.
func (r *reader) keyTaking(texts []string) name.Key {
	counts := map[name.Key]int{}
	for _, text := range texts {
		item := text[:strings.IndexAny(text+",", ",;|")]
		key, _ := r.Word(name.Fold(item))
		counts[key]++
		if key == "tags" || key != "" && 2*counts[key] >= len(texts) {
			return key
		}
	}
	return ""
}

// checkUnmatched refuses each column without a key that may be meant for one, and warns of the others.
func (r *reader) checkUnmatched() {
	var harmless []string
	var first cell
	keyed := slices.ContainsFunc(r.columns, func(c Column) bool { return c.Key != "" && c.Folded != "name" })
	if !keyed && slices.ContainsFunc(r.body,
		func(x row) bool { return r.keys[name.Fold(r.nameOf(x))].Holds == Number }) {
		r.fail(r.header.cell(r.names),
			"the keys run down this column; transpose the table, so that each row is one of %s",
			r.Into)
		return
	}
	for i, title := range r.titles {
		if !r.unmatched(i) {
			continue
		}
		texts := r.texts(i)
		if texts == nil {
			continue
		}
		at, numbers := r.header.cells[min(i, len(r.header.cells)-1)], r.areNumbers(texts)
		shown := fmt.Sprintf("%q", title)
		if title == "" {
			shown = "the untitled column " + letters(i)
		}
		lacking := r.lacking(func(k Key) bool { return k.Holds == Number })
		if lacking == nil && dice.MatchString(texts[0]) {
			lacking = r.lacking(func(k Key) bool { return k.Holds == Formula })
		}
		near, taking := r.nearKey(title, numbers), r.keyTaking(texts)
		if slices.Contains(r.ActionTitles, string(name.Fold(title))) && r.columnOf("actions") < 0 && !numbers {
			taking = "actions"
		}
		switch {
		case near != "":
			r.fail(at, "%s is not a key of %s; did you mean %q? Mend the title, or %s",
				shown, r.Into, near, r.advice(title, near))
		case r.IgnoreRest:
		case numbers && lacking != nil && !isIndex(title, texts):
			r.fail(at, "%s holds numbers but is not a key of %s, and no column gives %s; %s",
				shown, r.Into, listed(lacking), r.advice(title, "KEY"))
		case r.keys[taking].Name != "":
			r.fail(at, "%s is not a key of %s, but holds values for %s; %s",
				shown, r.Into, taking, r.advice(title, string(taking)))
		case harmless == nil:
			harmless, first = []string{shown}, at
		default:
			harmless = append(harmless, shown)
		}
	}
	if harmless != nil {
		r.warnings.Add(r.pos(first), "columns that match no key of %s are left out: %s; write ignore: rest to say so",
			r.Into, listed(harmless))
	}
}

// advice says how to write each reading of a column that matches no key.
func (r *reader) advice(title, key string) string {
	switch {
	case title == "":
		return "give it a title to read it, or write ignore: rest"
	case r.IgnoreRest:
		return fmt.Sprintf("write columns: {%s: %s} to read it, or ignore: [%[1]s, rest]", inYAML(title), key)
	}
	return fmt.Sprintf("write columns: {%s: %s} to read it, or ignore: [%[1]s]", inYAML(title), key)
}

var plainYAML = regexp.MustCompile(`^[\pL\pN][\pL\pM\pN _.%()/+-]*$`)

// inYAML returns a title or a name as it can be pasted into the rules.
func inYAML(text string) string {
	if plainYAML.MatchString(text) {
		return text
	}
	return strconv.Quote(text)
}

// lacking lists the keys of some kind that have no column.
func (r *reader) lacking(kind func(Key) bool) []string {
	return r.keyNames(func(k Key) bool { return kind(k) && r.columnOf(name.Fold(k.Name)) < 0 })
}

// nearKey returns the key without a column that a title misspells, shortens or adds a word to, or "".
func (r *reader) nearKey(title string, numbers bool) string {
	folded := name.Fold(title)
	keys := r.lacking(func(k Key) bool {
		switch k.Holds {
		case Number, Formula, Switch, Map:
			return len(k.Name) > 2 || len(title) > 2 // XP is no misspelling of mp
		case Script:
			return !numbers && strings.HasPrefix(string(folded), "on") // Death is no misspelling of on_death
		case Name, Words, Choices:
			return !numbers && k.Name != "names"
		case Prose:
		}
		return false
	})
	if near, ok := name.Nearest(title, keys); ok {
		return near
	}
	if _, ok := name.Nearest(title, hpTitles); ok && numbers && !r.knows(folded) &&
		slices.Contains(keys, r.keys["hp"].Name) {
		return "hp"
	}
	for _, part := range word.FindAllString(strings.ReplaceAll(string(folded), "_", " "), -1) {
		if key := r.keys[name.Key(part)]; numbers && key.Holds == Number && slices.Contains(keys, key.Name) {
			return key.Name
		}
	}
	return ""
}

// isIndex reports whether a column only numbers the rows.
func isIndex(title string, texts []string) bool {
	first, err := strconv.Atoi(texts[0])
	counts := err == nil && first <= 1 && texts[len(texts)-1] == strconv.Itoa(first+len(texts)-1)
	return slices.Contains(indexTitles, name.Fold(title)) || title == "" && counts
}

// listed joins the first few items.
func listed(items []string) string {
	const few = 8
	if len(items) > few {
		return fmt.Sprintf("%s and %d more", strings.Join(items[:few], ", "), len(items)-few)
	}
	return strings.Join(items, ", ")
}
