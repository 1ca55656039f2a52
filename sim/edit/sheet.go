package edit

import (
	"slices"
	"strings"
	"unicode"

	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/internal/name"
	"github.com/oddsmith/oddsmith/sim/internal/scenario"
	"github.com/oddsmith/oddsmith/sim/internal/sheet"
	"github.com/oddsmith/oddsmith/sim/internal/source"
)

// A Glance is a sheet that no rules read yet: its Tabs and the Tab that is shown, its Rows, and its Columns.
type Glance = sheet.Glance

// A Guess is a column's Title, the key that is its Own by that title, the Key to read it as, and whether it
// holds Numbers. A column without a Key is left out.
type Guess = sheet.Guess

// GlanceAt shows a file that could become a sheet of the game, and lists the keys that a column could be.
// An empty tab is the likeliest.
func GlanceAt(g *sim.Game, file string, content []byte, tab, into string) (Glance, []string, error) {
	glance, keys, found := scenario.TreeOf(g).Glance(source.File{Asked: file, Name: file, Data: content}, tab, into)
	return glance, keys, scenario.Public(found)
}

// StatFor returns a name for a new stat that a column gives, or "" if its title has none.
func StatFor(title string) string {
	words := strings.FieldsFunc(name.Lower(name.Plain(title)), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
	if len(words) == 0 || !unicode.IsLetter([]rune(words[0])[0]) {
		return ""
	}
	return strings.Join(words, "_")
}

// UsualStat says which of "hp", "attack", "defense", "speed" and a few more a stat's name means, or "".
func UsualStat(stat string) string { return sheet.UsualTitle(stat) }

// A Sheet is an entry of sheets to write.
type Sheet struct {
	File, Tab, Into, Like string
	Columns               []Guess
	Numbered              bool     // rows of one name are told apart by numbers
	Stats                 []string // that are new
	ListIgnored           bool     // name every column that is left out, and not just those with a key of their own
}

// AddSheet returns the game's files that gain the entry and its stats, and the entry as it is written.
// Nothing is stored, or checked.
func AddSheet(g *sim.Game, s Sheet) ([]sim.Edit, string, error) {
	var entry, columns *source.Node
	for _, key := range [][2]string{{"file", s.File}, {"sheet", s.Tab}, {"into", s.Into}, {"like", s.Like}} {
		if key[1] != "" {
			entry = entry.With(key[0], source.Word(key[1]))
		}
	}
	ignore, rest := &source.Node{Kind: source.List}, false
	for _, c := range s.Columns {
		read := func(other Guess) bool { return other.Key != "" && name.Fold(other.Title) == name.Fold(c.Title) }
		switch {
		case c.Key == "" && c.Title != "" && (c.Own != "" || s.ListIgnored) && !slices.ContainsFunc(s.Columns, read):
			ignore.Items = append(ignore.Items, source.Word(c.Title))
		case c.Key == "":
			rest = true
		case name.Fold(c.Key) != name.Fold(c.Title) && c.Title != "":
			columns = columns.With(c.Title, source.Word(c.Key))
		}
	}
	if columns != nil {
		entry = entry.With("columns", columns)
	}
	switch {
	case rest && ignore.Items == nil:
		entry = entry.With("ignore", source.Word("rest"))
	case rest:
		ignore.Items = append(ignore.Items, source.Word("rest"))
		fallthrough
	case ignore.Items != nil:
		entry = entry.With("ignore", ignore)
	}
	if s.Numbered {
		entry = entry.With("duplicates", source.Word("number"))
	}
	return scenario.WithSheet(g, entry, s.Stats)
}

// Quote returns a text as YAML that is read back as that text, even within brackets.
func Quote(text string) string {
	list := (&source.Node{Kind: source.List, Items: []*source.Node{source.Word(text)}}).String()
	return list[1 : len(list)-1]
}
