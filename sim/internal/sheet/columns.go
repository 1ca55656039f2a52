package sheet

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/oddsmith/oddsmith/sim/internal/name"
)

// Titles that games use for hp, and for a column that only numbers the rows.
var (
	hpTitles    = []string{"hit_points", "hitpoints", "health", "health_points"}
	indexTitles = []name.Key{"id", "no", "no.", "nr", "nr.", "index", "row"}
)

// columnFor returns the key that a title stands for, after renaming.
func (r *reader) columnFor(title string) Column {
	folded := name.Fold(title)
	if renamed, ok := r.renames[folded]; ok {
		title, folded = renamed, name.Fold(renamed)
	}
	if key, ok := r.keys[folded]; ok {
		return Column{Key: key.Name, Folded: folded, holds: key.Holds}
	}
	whole, part, _ := strings.Cut(title, ".")
	if key := r.keys[name.Fold(whole)]; key.Nests && part != "" {
		return Column{Key: key.Name, Folded: name.Fold(whole), Part: strings.TrimSpace(part), holds: Number}
	}
	return Column{}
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
	return slices.IndexFunc(r.columns, func(c Column) bool { return c.Folded == key })
}

// unmatched reports whether a column has no key, and is not listed under ignore.
func (r *reader) unmatched(column int) bool {
	title := name.Fold(r.titles[column])
	return r.columns[column].Key == "" && r.header.cell(column).text != "#" &&
		!slices.ContainsFunc(r.Ignore, func(w Word) bool { return name.Fold(w.Text) == title })
}

// matchColumns gives each column its key.
func (r *reader) matchColumns() {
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
	r.checkRenames()
	for i, title := range r.titles {
		if r.unmatched(i) {
			r.columns[i] = r.columnFor(title)
		}
	}
	hasHP := r.columnOf("hp") >= 0
	for i, title := range r.titles {
		if !hasHP && r.unmatched(i) && r.meansHP(name.Fold(title)) {
			r.columns[i] = r.columnFor("hp")
		}
	}
	r.findNames()
	for i, title := range r.titles {
		if r.Fields && title != "" && r.unmatched(i) && r.keyTaking(r.texts(i)) == "tags" {
			r.columns[i] = Column{Key: title, Folded: name.Fold(title)} // it has a word that "action is" asks about
		}
		if first := slices.Index(r.columns, r.columns[i]); first < i && r.columns[i].Key != "" {
			r.fail(r.header.cell(i), "columns %s and %s both give %s; rename or ignore one",
				letters(first), letters(i), r.columns[i].Key)
		}
	}
}

func (r *reader) checkRenames() {
	titles := slices.DeleteFunc(slices.Clone(r.titles), func(title string) bool { return title == "" })
	for _, rename := range r.Renames {
		title, key := rename.Title, rename.Key
		switch {
		case !slices.ContainsFunc(titles, func(t string) bool { return name.Fold(t) == name.Fold(title.Text) }):
			r.problems.Add(title.Pos, "%s has no column %q%s", r.file.Name, title.Text, name.Offer(title.Text, titles))
		case r.columnFor(title.Text).Key != "":
		case r.Fields && key.Text != "":
			r.keys[name.Fold(key.Text)] = Key{Name: key.Text} // the checker holds it to being read
		default:
			all := r.keyNames(func(Key) bool { return true })
			r.problems.Add(key.Pos, "%q is not a key of %s%s", key.Text, r.Into, name.Suggest(key.Text, all))
		}
	}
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
	r.columns[r.names] = r.columnFor("name")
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
