package sheet

import (
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/diag"
	"github.com/oddsmith/oddsmith/sim/internal/name"
)

// Read reads the tab that spec names, or else the only one that has such a table.
func (b *Workbook) Read(spec Spec, rules Rules) (*Table, diag.List) {
	r := newReader(spec, rules)
	tabs := r.candidates(b)
	if r.problems != nil {
		return nil, r.problems
	}
	if r.Glance != nil {
		r.Glance.Tab = tabs[0].name
		r.Glance.Tabs = namesOf(b.visible())
	} else if len(tabs) > 1 {
		return nil, diag.Errorf(spec.File.Pos,
			"several sheets of %s could hold the %s: %s; choose one, as in sheet: %s",
			b.name, spec.Into, listed(namesOf(tabs)), inYAML(tabs[len(tabs)-1].name))
	}
	g, err := b.grid(tabs[0], MaxRows)
	if err == nil && g.size() > spec.MaxCells {
		err = r.errCells()
	}
	if err != nil {
		return nil, diag.Errorf(spec.File.Pos, "cannot read %s: %v", b.name, err)
	}
	return r.read(g)
}

func namesOf(tabs []tab) (names []string) {
	for _, t := range tabs {
		names = append(names, t.name)
	}
	return names
}

func (b *Workbook) visible() []tab {
	return slices.DeleteFunc(slices.Clone(b.tabs), func(t tab) bool { return t.hidden })
}

// candidates returns the tabs that may be meant, of which there is at least one unless it fails.
func (r *reader) candidates(b *Workbook) []tab {
	if asked := r.Tab.Text; asked != "" {
		i := slices.IndexFunc(b.tabs, func(t tab) bool { return name.Fold(t.name) == name.Fold(asked) })
		if i < 0 {
			r.problems.Add(r.Tab.Pos, "%s has no sheet %q%s", b.name, asked, name.Offer(asked, namesOf(b.tabs)))
			return nil
		}
		return b.tabs[i : i+1]
	}
	visible := b.visible()
	if len(visible) <= 1 {
		return append(visible, b.tabs[0])[:1]
	}
	var used, fitting []tab
	for _, t := range visible {
		if r.Chart && name.Fold("tables."+t.name) == name.Fold(r.Into) {
			return []tab{t}
		}
	}
	for _, t := range visible {
		taken := slices.ContainsFunc(r.OtherTabs, func(other string) bool {
			return name.Fold(other) == name.Fold(t.name)
		})
		if taken && (fitting != nil || r.Chart) {
			continue
		}
		g, err := b.grid(t, 2*MaxHeaderRow)
		if err != nil || !r.Chart && r.hasTable(g) { // one that cannot be read may be the one
			fitting = append(fitting, t)
		}
		if err != nil || len(g.rows) > 0 {
			used = append(used, t)
		}
	}
	if fitting != nil {
		return fitting
	}
	if used != nil {
		return used
	}
	return visible[:1]
}

// hasTable reports whether a grid has a header with rows below it: with several keys, or one and some numbers.
// A page of notes may have "Name" or "Attack" in it too.
func (r *reader) hasTable(g *grid) bool {
	at, _ := r.bestHeader(g.rows)
	if at < 0 || at+1 == len(g.rows) || g.rows[at].filled() == 1 || hasNumber(g.rows[at]) {
		return false
	}
	return r.keysIn(g.rows[at]) > 1 || slices.ContainsFunc(g.rows[at+1].cells, func(c cell) bool {
		return isNumeric(c.text)
	})
}
