package play

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/oddsmith/oddsmith/report/text"
	"github.com/oddsmith/oddsmith/sim"
)

// A style is the parameters of a terminal's SGR sequence. Bubbletea drops the
// colours under NO_COLOR, so nothing is told by colour alone.
type style string

const (
	plain    style = ""
	bold     style = "1"
	faint    style = "2"
	selected style = "7"
	alarming style = "1;31"
	notable  style = "33"
)

var sideStyles = [2]style{sim.Players: "1;32", sim.Monsters: "1;35"}

// A row is one line of the screen. Text gets in only through add, which makes it safe.
type row struct {
	text  string
	width int
	spots []spot
}

// A spot is the columns in which a click does something.
type spot struct {
	from, to int
	do       callback
}

func line(s style, text string) row { return row{}.add(s, text) }

func (r row) add(s style, words string) row {
	words = text.Safe(words)
	r.width += ansi.StringWidth(words)
	if s != plain && words != "" {
		words = "\x1b[" + string(s) + "m" + words + ansi.ResetStyle
	}
	r.text += words
	return r
}

func (r row) join(more row) row {
	r.spots = slices.Clip(r.spots)
	for _, s := range more.spots {
		r.spots = append(r.spots, spot{r.width + s.from, r.width + s.to, s.do})
	}
	r.text, r.width = r.text+more.text, r.width+more.width
	return r
}

// on makes the whole row a spot.
func (r row) on(do callback) row {
	r.spots = []spot{{0, r.width, do}}
	return r
}

func (r row) click(x int) tea.Cmd {
	for _, s := range r.spots {
		if s.from <= x && x < min(s.to, r.width) {
			return s.do()
		}
	}
	return nil
}

// fit cuts or pads the row to a width.
func (r row) fit(width int) row {
	width = max(width, 0)
	if r.width > width {
		r.text = ansi.Truncate(r.text, width, "…")
		r.width, r.spots = ansi.StringWidth(r.text), slices.Clone(r.spots)
		for i := range r.spots {
			r.spots[i].to = min(r.spots[i].to, width)
		}
	}
	return r.add(plain, strings.Repeat(" ", max(width-r.width, 0)))
}

// spread sets two rows at the ends of a width. The left one gives way.
func spread(width int, left, right row) row {
	return left.fit(width-right.width-1).add(plain, " ").join(right)
}

// rule is a line across a width, with a title in it.
func rule(width int, title string) row {
	r := line(faint, "──")
	if title != "" {
		r = r.add(plain, " ").add(bold, title).add(plain, " ")
	}
	return r.add(faint, strings.Repeat("─", max(width-r.width, 0)))
}

func wrapped(width int, text string) []row { return wrappedIn(plain, width, text) }

func wrappedIn(s style, width int, words string) []row {
	var rows []row
	for part := range strings.SplitSeq(ansi.Wrap(text.Safe(words), max(width, 2), ""), "\n") {
		rows = append(rows, line(s, part))
	}
	return rows
}

// flow sets items side by side, on as many rows as they need.
func flow(width int, items []row) []row {
	var rows []row
	for _, item := range items {
		if last := len(rows) - 1; last >= 0 && rows[last].width+2+item.width <= width {
			rows[last] = rows[last].add(plain, "  ").join(item)
		} else {
			rows = append(rows, item)
		}
	}
	return rows
}

// beside sets columns of one width next to each other.
func beside(width int, columns ...[]row) []row {
	var rows []row
	for i, column := range columns {
		for y, r := range column {
			if y == len(rows) {
				rows = append(rows, row{})
			}
			rows[y] = rows[y].fit(i * width).join(r.fit(width - 1))
		}
	}
	return rows
}

// sized cuts or pads rows to a height.
func sized(rows []row, height int) []row {
	all := make([]row, max(height, 0))
	copy(all, rows)
	return all
}

// window returns at most height rows, that of focus among them, and marks where there are more.
func window(rows []row, focus, height int) []row {
	height = max(height, 1)
	if len(rows) <= height {
		return rows
	}
	first := scrolled(focus, height, len(rows))
	shown := slices.Clone(rows[first : first+height])
	if first > 0 && focus > first {
		shown[0] = line(faint, "  ↑ more")
	}
	if first+height < len(rows) && focus < first+height-1 {
		shown[height-1] = line(faint, "  ↓ more")
	}
	return shown
}

// scrolled returns the first of so many places to show, of all, to have focus near their middle.
func scrolled(focus, shown, all int) int { return max(min(focus-shown/2, all-shown), 0) }

// item is an entry of a list, marked if it is the current one.
func item(current bool, s style, text string) row {
	if current {
		return line(bold, "▸").add(selected, text)
	}
	return line(plain, " ").add(s, text)
}

// keyRow reminds of keys: each pair is a key and what it does. The last pair is always kept.
func keyRow(width int, pairs ...string) row {
	var items []row
	for pair := range slices.Chunk(pairs, 2) {
		items = append(items, line(bold, pair[0]).add(faint, " "+pair[1]))
	}
	for len(flow(width, items)) > 1 {
		items = slices.Delete(items, len(items)-2, len(items)-1)
	}
	return flow(width, items)[0]
}

func render(rows []row, width, height int) string {
	lines := make([]string, min(len(rows), height))
	for i := range lines {
		lines[i] = strings.TrimRight(rows[i].fit(width).text, " ")
	}
	return strings.Join(lines, "\n")
}

func number(x float64) string { return text.Number(x, false) }

func seconds(x float64) string { return number(x) + "s" }

func plural[N int | int64](n N, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return number(float64(n)) + " " + noun
}

// around steps through n places, and comes round at the ends.
func around(at, by, n int) int { return ((at+by)%n + n) % n }
