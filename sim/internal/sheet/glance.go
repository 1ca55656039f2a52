package sheet

import (
	"cmp"
	"slices"
	"strings"

	"github.com/oddsmith/oddsmith/sim/internal/diag"
	"github.com/oddsmith/oddsmith/sim/internal/name"
)

// A Glance is a sheet before the rules say how to read it, with guesses for a person to correct.
type Glance struct {
	Tabs []string // of a workbook, or the keys of a JSON file that hold tables
	Tab  string

	Columns []Guess
	Rows    [][]string
}

// A Guess is what a column may be.
type Guess struct {
	Title   string
	Own     string // the key that its title gives it unasked, if any
	Key     string // Own, or else one that it is likely meant for
	Numbers bool   // it holds amounts, and does not just number the rows
}

// alikeTitles are what designers call one stat, the usual name first. They serve only for guesses.
var alikeTitles = []string{
	"hp hit_points hitpoints health health_points life max_hp maxhp",
	"attack atk att attack_power strength str power damage dmg",
	"defense defence def armor armour arm ac armor_class",
	"speed spd agility agi",
	"mp mana magic_points max_mp",
	"magic mag intelligence int",
}

// glanceAtKeys takes the keys of a JSON file that hold tables for its tabs, where it has several.
func (r *reader) glanceAtKeys(root jsonValue) {
	tables := root.tables()
	if len(tables) < 2 || root.holdsObjects() && r.hasKeys(root) {
		return
	}
	r.Tab.Text = cmp.Or(r.Tab.Text, tables[max(slices.IndexFunc(tables, r.hasKeys), 0)].key)
	r.Glance.Tabs, r.Glance.Tab = keysOf(tables), r.Tab.Text
}

func (r *reader) glance() diag.List {
	if !r.json {
		at, _ := r.bestHeader(r.rows)
		if at < 0 || hasNumber(r.rows[at]) || r.rows[at].filled() == 1 { // no title is known yet
			at = slices.IndexFunc(r.rows, func(x row) bool { return x.filled() > 1 && !hasNumber(x) })
		}
		if at < 0 || at+1 == len(r.rows) {
			return diag.Errorf(diag.Pos{File: r.file}, "the sheet has no table: a row of titles, with rows below it")
		}
		r.header, r.body = r.rows[at], r.rows[at+1:]
	}
	r.readTitles()
	guesses := make([]Guess, len(r.titles))
	for i, title := range r.titles {
		r.columns[i] = r.columnFor(title)
		if r.byName && i == 0 {
			r.columns[i] = r.columnOfKey("name")
		}
		texts := r.texts(i)
		numbers := r.areNumbers(texts) && !isIndex(title, texts)
		guesses[i] = Guess{Title: title, Own: r.columns[i].path(), Numbers: numbers}
		if slices.Contains(r.columns[:i], r.columns[i]) && !r.columns[i].isList() {
			r.columns[i] = Column{}
		}
	}
	r.guessKeys(guesses)
	for i := range guesses {
		guesses[i].Key = r.columns[i].path()
	}
	r.Glance.Columns = guesses
	for _, x := range r.body {
		texts := make([]string, len(guesses))
		for i := range texts {
			texts[i] = x.cell(i).text
		}
		r.Glance.Rows = append(r.Glance.Rows, texts)
	}
	return nil
}

// guessKeys gives keys to the columns that have none: first the names, then by other words for a stat, and last by
// spelling and by what they hold.
func (r *reader) guessKeys(guesses []Guess) {
	give := func(guess func(i int, g Guess) string) {
		for i, g := range guesses {
			if r.columns[i].Key != "" || g.Title == "" {
				continue
			}
			if key := guess(i, g); key != "" && r.columnOf(name.Fold(key)) < 0 {
				r.columns[i] = r.columnOfKey(key)
			}
		}
	}
	give(func(i int, _ Guess) string {
		if texts := r.texts(i); texts != nil && !r.areNumbers(texts) {
			return "name"
		}
		return ""
	})
	give(func(_ int, g Guess) string {
		title := lastKey(g.Title)
		lacking := r.lacking(func(k Key) bool { return k.Holds == Number && g.Numbers })
		for _, key := range lacking {
			if name.Fold(key) == name.Fold(title) {
				return key
			}
		}
		for _, key := range lacking {
			if usual := UsualTitle(key); usual != "" && usual == UsualTitle(title) {
				return key
			}
		}
		return ""
	})
	give(func(i int, g Guess) string {
		if near := r.nearKey(g.Title, g.Numbers); near != "" {
			return near
		}
		return string(r.keyTaking(r.texts(i)))
	})
}

// UsualTitle returns the usual name of the stat that a title means, or "".
func UsualTitle(title string) string {
	for _, titles := range alikeTitles {
		if words := strings.Fields(titles); slices.Contains(words, string(name.Fold(title))) {
			return words[0]
		}
	}
	return ""
}
