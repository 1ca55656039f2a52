package sheet

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/oddsmith/oddsmith/sim/internal/diag"
	"github.com/oddsmith/oddsmith/sim/internal/name"
)

// Titles that games use for hp, and for a column that only numbers the rows.
var (
	hpTitles    = []string{"hit_points", "hitpoints", "health", "health_points"}
	indexTitles = []name.Key{"id", "no", "no.", "nr", "nr.", "index", "row"}
)

var (
	listPlace = regexp.MustCompile(`\.\d+\b`)
	waveTitle = regexp.MustCompile(`^waves?[_.]?(\d+)$`)
)

// renamed returns what columns calls a title. There a * stands for any place in a list, and a key that
// has parts takes those of a JSON object.
func (r *reader) renamed(title string) (string, bool) {
	folded := name.Fold(title)
	if key, ok := r.renames[folded]; ok || !strings.Contains(title, ".") {
		return key, ok
	}
	if pattern := r.patternFor(title); pattern != "" {
		return r.renames[pattern], true
	}
	dot := strings.LastIndexByte(title, '.')
	whole := r.renames[name.Fold(title[:dot])]
	return whole + title[dot:], r.keys[name.Fold(whole)].Nests && !isDigits(title[dot+1:])
}

func (r *reader) isRenamed(title string) bool {
	_, renamed := r.renamed(title)
	return renamed
}

// patternFor returns the first title under columns that has a * for some of this one's list places, or "".
func (r *reader) patternFor(title string) name.Key {
	for _, rename := range r.Renames {
		if strings.Contains(rename.Title.Text, ".*") && standsFor(rename.Title.Text, title) {
			return name.Fold(rename.Title.Text)
		}
	}
	return ""
}

func standsFor(pattern, title string) bool {
	return slices.EqualFunc(strings.Split(pattern, "."), strings.Split(title, "."), func(want, key string) bool {
		return want == "*" && isDigits(key) || name.Fold(want) == name.Fold(key)
	})
}

// lastKey returns the end of a title that is a path.
func lastKey(title string) string { return title[strings.LastIndexByte(title, '.')+1:] }

// renamedBelow returns the key of the first rename whose title goes on from this one, or "".
func (r *reader) renamedBelow(title string) string {
	for _, rename := range r.Renames {
		if strings.HasPrefix(string(name.Fold(rename.Title.Text)), string(name.Fold(title))+".") {
			return rename.Key.Text
		}
	}
	return ""
}

// columnFor returns the key that a title stands for, after renaming.
func (r *reader) columnFor(title string) Column {
	if key, ok := r.renamed(title); ok {
		return r.columnOfKey(key)
	}
	column := r.columnOfKey(title)
	if r.grid != nil && r.json && (isDigits(column.Part) || strings.Contains(column.Part, ".")) {
		return Column{} // it lies deeper than any part
	}
	return column
}

// columnOfKey returns the column for a key, or for a part of one.
func (r *reader) columnOfKey(written string) Column {
	folded := name.Fold(written)
	if key, ok := r.keys[folded]; ok && key.Under != "" {
		return Column{Key: key.Under, Folded: name.Key(key.Under), Part: key.Name, holds: key.Holds}
	} else if ok {
		return Column{Key: key.Name, Folded: folded, holds: key.Holds}
	}
	if r.keys["waves"].Holds == Waves && waveTitle.MatchString(string(folded)) {
		return Column{Key: "waves", Folded: "waves", holds: Wave}
	}
	whole, part, _ := strings.Cut(written, ".")
	if key := r.keys[name.Fold(whole)]; key.Nests && part != "" {
		return Column{Key: key.Name, Folded: name.Fold(whole), Part: strings.TrimSpace(part), holds: Number}
	}
	return Column{}
}

// path is the column's key, with its part.
func (c *Column) path() string { return strings.TrimSuffix(c.Key+"."+c.Part, ".") }

// isList reports whether the column gives items of a list, as several may.
func (c *Column) isList() bool {
	return c.holds == Words || c.holds == Side || c.holds == Wave || c.holds == Choices && c.Folded == "actions"
}

func (r *reader) meansHP(title name.Key) bool {
	return slices.Contains(hpTitles, string(title)) && r.keys["hp"].Holds == Number && !r.knows(title)
}

func (r *reader) knows(word name.Key) bool {
	_, known := r.Word(word)
	return known
}

// columnOf returns the first column for a key, or -1.
func (r *reader) columnOf(key name.Key) int {
	under := name.Key(r.keys[key].Under)
	return slices.IndexFunc(r.columns, func(c Column) bool {
		return c.Folded == key || under != "" && c.Folded == under && name.Fold(c.Part) == key
	})
}

// unmatched reports whether a column has no key, and is not listed under ignore.
func (r *reader) unmatched(column int) bool {
	return r.columns[column].Key == "" && r.header.cell(column).text != "#" && !r.ignored(r.titles[column])
}

// ignored reports whether ignore lists a title or, in JSON, a key that it is under and that columns does not read.
func (r *reader) ignored(title string) bool {
	folded, renamed := name.Fold(title), r.isRenamed(title)
	return slices.ContainsFunc(r.Ignore, func(w Word) bool {
		return name.Fold(w.Text) == folded ||
			r.json && !renamed && strings.HasPrefix(string(folded), string(name.Fold(w.Text))+".")
	})
}

// readTitles makes room for every column, and gives each its title.
func (r *reader) readTitles() {
	width := len(r.header.cells)
	for _, x := range r.body {
		width = max(width, len(x.cells))
	}
	r.titles, r.columns = make([]string, width), make([]Column, width)
	for i, c := range r.header.cells {
		r.titles[i] = titleOf(c)
	}
	// In a list, rest is the word too, unless a column has that title.
	isRest := func(text string) bool { return name.Fold(text) == "rest" }
	r.IgnoreRest = r.IgnoreRest || !slices.ContainsFunc(r.titles, isRest) &&
		slices.ContainsFunc(r.Ignore, func(w Word) bool { return isRest(w.Text) })
}

// matchColumns gives each column its key.
func (r *reader) matchColumns() {
	r.readTitles()
	r.checkRenames()
	for i, title := range r.titles {
		if r.unmatched(i) {
			r.columns[i] = r.columnFor(title)
		}
	}
	for i := range r.columns {
		if r.columns[i].Key != "" && (r.isDisplaced(i) || r.predatesKey(i)) {
			r.columns[i] = Column{}
		}
	}
	if r.byName {
		r.columns[0] = r.columnOfKey("name")
	}
	hasHP := r.columnOf("hp") >= 0
	for i, title := range r.titles {
		if !hasHP && r.unmatched(i) && r.meansHP(name.Fold(title)) {
			r.columns[i] = r.columnOfKey("hp")
		}
	}
	r.findNames()
	for i, title := range r.titles {
		if r.Fields && title != "" && r.unmatched(i) && r.keyTaking(r.texts(i)) == "tags" {
			r.columns[i] = Column{Key: title, Folded: name.Fold(title)} // it has a word that "action is" asks about
		}
		r.checkRepeated(i)
	}
}

// isDisplaced reports whether a column has its key only by its title, and columns gives that key to another.
func (r *reader) isDisplaced(column int) bool {
	title := r.titles[column]
	if r.isRenamed(title) || r.columns[column].isList() || r.renamedBelow(title) != "" {
		return false
	}
	return slices.ContainsFunc(r.Renames, func(other Rename) bool {
		return r.columnOfKey(other.Key.Text) == r.columns[column] && !r.ignored(other.Title.Text)
	})
}

var (
	comparison = regexp.MustCompile(`(?i)\sis\s|[<>=]`)
	counted    = regexp.MustCompile(`^\d[\d.,]* ?\pL`)
)

// predatesKey reports whether a column has the title of an added key, but no value that the key could take, or
// was left out by ignore: rest before there was such a key. The sheet then keeps the meaning that it had.
func (r *reader) predatesKey(column int) bool {
	c, title := r.columns[column], r.titles[column]
	if r.isRenamed(title) || !r.keys[c.Folded].Added || c.Part != "" || c.holds == Script {
		return false
	}
	texts := r.texts(column)
	fits := texts == nil || slices.ContainsFunc(texts, func(text string) bool {
		if c.holds == Switch {
			return areSwitches([]string{text})
		}
		if c.holds == Map {
			return strings.Contains(text, ":")
		}
		if c.holds == Formula {
			return comparison.MatchString(text) || !r.IgnoreRest && r.knows(name.Fold(text))
		}
		return c.holds == Number && r.isAmount(text) || counted.MatchString(text) ||
			slices.ContainsFunc(append(splitOutside(text, ",;|\n"), word.FindAllString(text, -1)...), r.isValueWord)
	})
	why := "holds no values for the key %s, and is left out"
	switch couldBeOlder := !r.json && name.Fold(r.Into) != "encounters"; {
	case fits && texts != nil && r.IgnoreRest && couldBeOlder:
		why = "is left out by ignore: rest, which is older than the key %s"
	case fits:
		return false
	}
	r.warnings.Add(r.pos(r.header.cell(column)), "%q "+why+"; %s", title, c.Key, r.advice(title, c.Key))
	r.Ignore = append(slices.Clip(r.Ignore), Word{Text: title})
	return true
}

// checkRepeated refuses a second column for a key, unless the key is a list or, in JSON, no entry has both.
func (r *reader) checkRepeated(i int) {
	column := r.columns[i]
	for other := 0; other < i && column.Key != ""; other++ {
		switch {
		case r.columns[other] != column:
		case column.holds == Wave && waveNumber(r.titles[other]) > waveNumber(r.titles[i]):
			r.fail(r.header.cell(i), "%q comes after %q; put the waves in their order", r.titles[i], r.titles[other])
			return
		case column.isList():
		case !r.json || column.Folded == "name" ||
			slices.ContainsFunc(r.body, func(x row) bool { return x.cell(i).text != "" && x.cell(other).text != "" }):
			r.fail(r.header.cell(i), "columns %s and %s both give %s; rename or ignore one",
				r.columnName(other), r.columnName(i), column.path())
			return
		}
	}
}

func waveNumber(title string) int {
	n, _ := strconv.Atoi(waveTitle.ReplaceAllString(string(name.Fold(title)), "$1")) // else renamed, and in no order
	return n
}

func (r *reader) checkRenames() {
	titles := slices.DeleteFunc(slices.Concat(r.titles, r.paths), func(title string) bool { return title == "" })
	present := map[name.Key]bool{}
	for _, title := range titles {
		present[name.Fold(title)], present[r.patternFor(title)] = true, true
	}
	for _, rename := range r.Renames {
		title, key := rename.Title, rename.Key
		switch {
		case len(r.problems) > diag.MaxProblems:
		case !present[name.Fold(title.Text)]:
			r.problems.Add(title.Pos, "%s has no column %q%s", r.file.Name, title.Text, offer(title.Text, titles))
		case r.columnOfKey(key.Text).Key == "" && (!r.Chart || key.Text == ""):
			all := r.keyNames(func(Key) bool { return true })
			r.problems.Add(key.Pos, "%q is not a key of %s%s", key.Text, r.Into, name.Suggest(key.Text, all))
		}
	}
}

// offer suggests the title that was meant. A list's first place is often taken to be 0.
func offer(written string, titles []string) string {
	fromOne := strings.NewReplacer("[0]", ".1", ".0", ".1").Replace(written)
	if fromOne != written && slices.Contains(titles, fromOne) {
		return fmt.Sprintf("; the places in a list count from 1, as in %s", fromOne)
	}
	return name.Offer(written, titles)
}

func (r *reader) keyNames(wanted func(Key) bool) (names []string) {
	for _, folded := range slices.Sorted(maps.Keys(r.keys)) {
		if key := r.keys[folded]; wanted(key) {
			names = append(names, key.Name)
		}
	}
	return names
}

// findNames takes the name column, or else the first that is in use, unless that plainly holds something else.
func (r *reader) findNames() {
	r.names = r.columnOf("name")
	if r.names >= 0 {
		return
	}
	r.names = 0
	for i, title := range r.titles {
		if r.columns[i].Key != "" || r.unmatched(i) && (title != "" || r.texts(i) != nil) {
			r.names = i
			break
		}
	}
	first, title, texts := r.columns[r.names], r.titles[r.names], r.texts(r.names)
	r.columns[r.names] = r.columnOfKey("name")
	numbers := r.areNumbers(texts)
	other := -1 // a column that could have the names, where the first has numbers
	for i := len(r.titles) - 1; i >= 0 && numbers && !r.IgnoreRest; i-- {
		if words := r.texts(i); r.titles[i] != "" && r.unmatched(i) && words != nil && !r.areNumbers(words) {
			other = i
		}
	}
	switch at := r.header.cell(r.names); {
	case name.Fold(r.Into) == "traits."+name.Fold(title):
	case first.Key != "" && (numbers || r.keyTaking(texts) == first.Folded):
		r.fail(at, `the rows have no names: the first column gives %s; add a column "name", or write %s`,
			first.Key, "columns: {TITLE: name} for the one that has them")
	case other >= 0:
		r.fail(at, "the rows could be named by %q or by these numbers; write columns: {%s: name} or {%s: name}",
			r.titles[other], inYAML(r.titles[other]), inYAML(cmp.Or(title, "TITLE")))
	}
}

// texts returns the values of a column.
func (r *reader) texts(column int) (texts []string) {
	for _, x := range r.body {
		if text := name.PlainValue(x.cell(column).text); !isBlank(text) && !r.isComment(x) {
			texts = append(texts, text)
		}
	}
	return texts
}
