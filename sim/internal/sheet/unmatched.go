package sheet

import (
	"cmp"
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
		if count, unit, _ := strings.Cut(item, " "); key == "" && r.keys["monsters"].Holds == Side && isNumeric(count) {
			key, _ = r.Word(name.Fold(unit))
		}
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
	var numeric []int
	var wanted []string
	keyed := slices.ContainsFunc(r.columns, func(c Column) bool { return c.Key != "" && c.Folded != "name" })
	if !keyed && !r.json && slices.ContainsFunc(r.body,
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
		at, numbers := r.titleCell(i), r.areNumbers(texts)
		shown := r.shown(i)
		lacking := r.lacking(func(k Key) bool { return k.Holds == Number })
		if lacking == nil && dice.MatchString(texts[0]) {
			lacking = r.lacking(func(k Key) bool { return k.Holds == Formula })
		}
		near, taking := r.nearKey(title, numbers), r.keyTaking(texts)
		if slices.Contains(r.ActionTitles, string(name.Fold(title))) && r.columnOf("actions") < 0 && !numbers {
			taking = "actions"
		}
		if taking == "monsters" && (r.columnOf("monsters") >= 0 || r.columnOf("waves") >= 0) {
			taking = "players"
		}
		if top, _, nested := strings.Cut(title, "."); r.json && nested {
			near, shown = "", fmt.Sprintf("%q", top)
			if key := r.keyAtEnd(title); numbers && slices.Contains(lacking, key) {
				near, shown = key, fmt.Sprintf("%q", title)
			}
		}
		switch {
		case near != "":
			r.fail(at, "%s is not a key of %s; did you mean %q? Mend the title, or %s",
				shown, r.Into, near, r.advice(title, near))
		case r.IgnoreRest:
		case numbers && lacking != nil && !isIndex(title, texts):
			numeric, wanted = append(numeric, i), lacking
		case r.keys[taking].Name != "" && r.keys[taking].Under == "":
			r.fail(at, "%s is not a key of %s, but holds values for %s; %s",
				r.shown(i), r.Into, taking, r.advice(title, string(taking)))
		case !slices.Contains(harmless, shown):
			harmless, first = append(harmless, shown), cmp.Or(first, at)
		}
	}
	r.refuseNumbers(numeric, wanted)
	if harmless != nil {
		r.warnings.Add(r.pos(first), "columns that match no key of %s are left out: %s; write ignore: rest to say so",
			r.Into, listed(harmless))
	}
}

// shown names a column in a message.
func (r *reader) shown(column int) string {
	if r.titles[column] == "" {
		return "the untitled column " + letters(column)
	}
	return fmt.Sprintf("%q", r.titles[column])
}

// refuseNumbers refuses, in one message, the columns of numbers that may be meant for keys that have none.
func (r *reader) refuseNumbers(columns []int, lacking []string) {
	if columns == nil {
		return
	}
	var shown []string
	for _, i := range columns {
		shown = append(shown, r.shown(i))
	}
	at, title := r.titleCell(columns[0]), r.titles[columns[0]]
	if len(columns) == 1 {
		r.fail(at, "%s holds numbers but is not a key of %s, and no column gives %s; %s",
			shown[0], r.Into, listed(lacking), r.advice(title, "KEY"))
		return
	}
	r.fail(at, "%s hold numbers but are not keys of %s, and no column gives %s; write columns: {%s: KEY} for each "+
		"one to read, and ignore: rest for the others", listed(shown), r.Into, listed(lacking),
		inYAML(cmp.Or(title, "TITLE")))
}

// keyAtEnd returns the key for numbers that a path ends in, as stats.attack does, or "". A list's item is
// taken to have its own.
func (r *reader) keyAtEnd(title string) string {
	key := r.keys[name.Fold(lastKey(title))]
	if key.Holds != Number || listPlace.MatchString(title) {
		return ""
	}
	return key.Name
}

// advice says how to write each reading of a column that matches no key.
func (r *reader) advice(title, key string) string {
	if title == "" {
		return "give it a title to read it, or write ignore: rest"
	}
	return fmt.Sprintf("write columns: {%s: %s} to read it, or %s", inYAML(title), key, r.ignoring(title))
}

// ignoring returns the line that leaves a column out.
func (r *reader) ignoring(title string) string {
	if r.IgnoreRest {
		return fmt.Sprintf("ignore: [%s, rest]", inYAML(title))
	}
	return fmt.Sprintf("ignore: [%s]", inYAML(title))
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
	return r.keyNames(func(k Key) bool { return kind(k) && !k.Added && r.columnOf(name.Fold(k.Name)) < 0 })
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
		case Name, Words, Choices, Side, Waves, Wave:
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
