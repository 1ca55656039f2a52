package play

import (
	"cmp"
	"fmt"
	"slices"

	tea "charm.land/bubbletea/v2"

	"github.com/oddsmith/oddsmith/sim"
)

const (
	leastColumn, widestColumn = 26, 40
	noticeRows                = 3
)

func (s *setup) view() []row {
	width, height := s.game.width, s.game.height
	// A narrow terminal shows the columns around the one in focus.
	shown := min(width/leastColumn, len(s.columns))
	first, each := scrolled(s.focus.column, shown, len(s.columns)), min((width+1)/shown, widestColumn)
	body := height - 4 - noticeRows
	var columns [][]row
	for i := first; i < first+shown; i++ {
		columns = append(columns, s.column(i, each-2, body))
	}
	notice, tone := cmp.Or(s.notice, s.outline.EncounterAbout, s.outline.About), plain
	if s.faulty {
		tone = alarming
	} else if s.notice != "" {
		tone = notable
	}
	return slices.Concat(
		[]row{spread(width, line(bold, title(s.outline)).add(plain, "  set-up"),
			line(faint, fmt.Sprint("seed ", s.seed)))},
		sized(beside(each, columns...), body),
		[]row{rule(width, "")},
		sized(wrappedIn(tone, width, notice), noticeRows),
		[]row{s.buttons(), s.keys()},
	)
}

func title(o *sim.Outline) string {
	if o.Name == "" {
		return o.Encounter
	}
	return o.Name + ": " + o.Encounter
}

func (s *setup) column(column, width, height int) []row {
	var rows []row
	shares := false
	for i, e := range s.columns[column] {
		if e.heading {
			rows = append(rows, line(sideStyles[column], e.label))
			continue
		}
		shares = shares || len(e.fields) > 1
		var values row
		for j, f := range e.fields {
			cell := s.cell(f, place{column, i, j})
			if j > 0 {
				cell = row{}.fit(5 - cell.width).join(cell)
			}
			values = values.join(cell)
		}
		label := line(plain, e.label)
		if room := width - min(label.width, width/2) - 1; values.width > room {
			values = values.fit(room)
		}
		rows = append(rows, spread(width, label, values))
	}
	head := rule(width, [...]string{"Players", "Monsters", "Fight"}[column])
	if shares {
		head = spread(width, rule(width-12, [...]string{"Players", "Monsters"}[column]), line(faint, "level share"))
	}
	focus := 0
	if s.focus.column == column {
		focus = s.focus.entry
	}
	return append([]row{head}, window(rows, focus, height-1)...)
}

// cell shows a field. A click takes it in focus, and each further one turns it.
func (s *setup) cell(f *field, at place) row {
	text, tone := f.text(), faint
	if f.value != "" {
		tone = bold
	}
	switch {
	case at == s.focus && (f == s.name || s.typed != ""):
		text = cmp.Or(s.typed, f.value) + "_"
	case text == "":
		text = "-"
	}
	return item(at == s.focus, tone, text).on(func() tea.Cmd {
		s.take()
		if s.focus == at {
			s.turn(1)
		}
		s.focus = at
		return nil
	})
}

func (s *setup) buttons() row {
	var r row
	for _, label := range []string{"ANALYZE", "MATCH", "RESTART", "GO"} {
		r = r.join(line(plain, "[").add("1;4", label[:1]).add(bold, label[1:]).add(plain, "]").on(func() tea.Cmd {
			s.take()
			return s.command(label[:1])
		})).add(plain, " ")
	}
	return r
}

func (s *setup) keys() row {
	width := s.game.width
	switch {
	case s.field() == s.name:
		return keyRow(width, "Type", "a name, if you like", "Enter", "next", "↑↓ Tab", "move", "Ctrl-C", "quit",
			"?", "keys")
	case s.typed != "":
		return keyRow(width, "Enter", "take this value", "Esc", "drop it")
	}
	return keyRow(width, "Enter", "go", "←→", "change", "↑↓ Tab", "move", "0-9", "type", "a m r g", "buttons", "q",
		"quit", "?", "keys")
}
