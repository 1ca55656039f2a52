package source

import (
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/name"
)

// readWorkbook reads the sheet that an entry of sheets names. Without a name it
// reads the first that is not hidden and has a header, since notes often come first.
func (t *table) readWorkbook(saved File) *grid {
	b := t.books[saved.Name]
	if b == nil {
		var err error
		if b, err = openBook(saved.Data); err != nil {
			t.fail(t.spec.file.Pos, "cannot read %s: %v", saved.Name, err)
			return nil
		}
		t.books[saved.Name] = b
	}
	tabs, visible := b.tabs()
	if asked := t.spec.tab; asked != nil {
		i := slices.IndexFunc(tabs, func(tab string) bool { return name.Fold(tab) == name.Fold(asked.Text) })
		if i < 0 {
			t.fail(asked.Pos, "%s has no sheet %q%s", saved.Name, asked.Text, offer(asked.Text, tabs))
			return nil
		}
		return t.readTab(b, saved.Name, tabs[i])
	}
	if visible <= 1 {
		return t.readTab(b, saved.Name, tabs[0])
	}
	for _, tab := range tabs[:visible] {
		g := t.readTab(b, saved.Name, tab)
		if g == nil {
			return nil
		}
		if at, _ := t.bestHeader(g.rows); at >= 0 && g.rows[at].filled() > 1 {
			t.warnings.Add(t.spec.file.Pos, "%s has %d sheets, of which %q is read; choose one with sheet: NAME", saved.Name, visible, tab)
			return g
		}
	}
	t.fail(t.spec.file.Pos, "no sheet of %s has a header with keys of %s; name one, as in sheet: %s", saved.Name, t.spec.into, tabs[0])
	return nil
}

func (t *table) readTab(b *book, file, tab string) *grid {
	g, err := b.grid(file, tab)
	if err != nil {
		t.fail(t.spec.file.Pos, "cannot read %s: %v", file, err)
		return nil
	}
	for _, r := range g.rows {
		t.room -= len(r.cells)
	}
	if t.room < 0 {
		t.fail(t.spec.file.Pos, "%s", tooManyValues)
		return nil
	}
	return g
}
