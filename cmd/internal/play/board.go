package play

import (
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/oddsmith/oddsmith/report/text"
	"github.com/oddsmith/oddsmith/sim"
)

// directions are the arrows, and the number pad with its lock on or off.
var directions = map[string]sim.Square{
	"7": {X: -1, Y: -1}, "8": {Y: -1}, "9": {X: 1, Y: -1}, "4": {X: -1}, "5": {}, "6": {X: 1}, "1": {X: -1, Y: 1},
	"2": {Y: 1}, "3": {X: 1, Y: 1},
	"home": {X: -1, Y: -1}, "up": {Y: -1}, "pgup": {X: 1, Y: -1}, "left": {X: -1}, "begin": {}, ".": {},
	"right": {X: 1},
	"end":   {X: -1, Y: 1}, "down": {Y: 1}, "pgdown": {X: 1, Y: 1},
}

const (
	squareWidth = 4 // armor, size, armor, health
	belowBoard  = 8 // rows: the status box, the least of the log, the menu and the keys
)

// viewport is the squares that fit the terminal.
func (b *battle) viewport() (left, top, columns, rows int) {
	if b.board == nil {
		return 0, 0, 0, 0
	}
	columns, rows = min(b.game.width/squareWidth, b.board.Width),
		min(max(b.game.height-len(b.head())-2-belowBoard, 1), b.board.Height)
	return scrolled(b.centre.X, columns, b.board.Width), scrolled(b.centre.Y, rows, b.board.Height), columns, rows
}

// keepInView scrolls only when a square comes near the edge, so that the board mostly holds still.
func (b *battle) keepInView(at sim.Square) {
	left, top, columns, rows := b.viewport()
	if at.X <= left || at.X >= left+columns-1 {
		b.centre.X = at.X
	}
	if at.Y <= top || at.Y >= top+rows-1 {
		b.centre.Y = at.Y
	}
}

func (b *battle) pan(way sim.Square) {
	left, top, columns, rows := b.viewport()
	b.centre = sim.Square{X: left + columns/2 + 3*way.X, Y: top + rows/2 + 2*way.Y}
}

func (b *battle) unitAt(at sim.Square) int {
	return slices.IndexFunc(b.units, func(u sim.Unit) bool { return u.State == sim.Standing && u.Square == at })
}

// actOn is a direction key, or a click on a square.
func (b *battle) actOn(at sim.Square) tea.Cmd {
	b.message = ""
	if b.mode == walking {
		b.mode = commanding
	}
	switch unit := b.unitAt(at); {
	case b.mode == removing:
		b.spot = at
		return b.remove()
	case unit >= 0:
		return b.touch(unit)
	case b.choice == nil:
	case slices.Contains(b.choice.Steps, at):
		return b.play(sim.Move{Kind: sim.StepTo, Square: at})
	case slices.Contains(b.board.Obstacles, at):
		b.message = "An obstacle is in the way. To remove obstacles, press r."
	case len(b.choice.Steps) == 0:
		b.message = b.names[b.choice.Unit] + " cannot move now."
	default:
		b.centre = at
	}
	return nil
}

// steer is a direction key. It steps or attacks or, where a move has several steps, begins to choose a square.
func (b *battle) steer(way sim.Square) tea.Cmd {
	from := b.units[b.choice.Unit].Square
	to := sim.Square{X: from.X + way.X, Y: from.Y + way.Y}
	isFar := func(at sim.Square) bool { return b.board.Distance(from, at) > 1 }
	if b.unitAt(to) >= 0 || !slices.ContainsFunc(b.choice.Steps, isFar) {
		return b.actOn(to)
	}
	b.mode, b.spot = walking, from
	b.moveSpot(way)
	return nil
}

func (b *battle) pressWalking(key string) tea.Cmd {
	switch {
	case key != "enter" && key != "space":
		b.moveSpot(directions[key])
	case b.unitAt(b.spot) >= 0 || slices.Contains(b.choice.Steps, b.spot):
		return b.actOn(b.spot)
	default:
		b.message = b.names[b.choice.Unit] + " cannot get there in this move."
	}
	return nil
}

// spotText says what is on the square under the cursor.
func (b *battle) spotText() string {
	parts := []string{squareName(b.spot)}
	for _, t := range b.board.Terrain {
		if slices.Contains(t.Squares, b.spot) {
			parts = append(parts, text.Terrain(t))
		}
	}
	if unit := b.unitAt(b.spot); unit >= 0 {
		parts = append(parts, b.looks(unit))
	} else if !slices.Contains(b.choice.Steps, b.spot) {
		parts = append(parts, "out of reach")
	}
	return strings.Join(parts, "  ")
}

func squareName(at sim.Square) string { return fmt.Sprintf("%d,%d", at.X+1, at.Y+1) }

// inBlast reports whether a square lies in the area of the action whose target is being picked.
func (b *battle) inBlast(at sim.Square) bool {
	return b.mode == picking && b.aimed.Area > 0 &&
		b.board.Distance(b.units[b.candidates[b.cursor]].Square, at) <= b.aimed.Area
}

// caught names the units that this action would take beside its target.
func (b *battle) caught() (names []string) {
	target := b.candidates[b.cursor]
	for i, u := range b.units {
		if i != target && u.State == sim.Standing && b.inBlast(u.Square) &&
			(b.aimed.FriendlyFire || u.Side == b.units[target].Side) {
			names = append(names, b.names[i])
		}
	}
	return names
}

func (b *battle) pressRemoving(key string) tea.Cmd {
	switch key {
	case "r":
		return b.resume()
	case "enter", "space":
		return b.remove()
	}
	b.moveSpot(directions[key])
	return nil
}

func (b *battle) moveSpot(way sim.Square) {
	b.spot = sim.Square{
		X: min(max(b.spot.X+way.X, 0), b.board.Width-1), Y: min(max(b.spot.Y+way.Y, 0), b.board.Height-1),
	}
	b.keepInView(b.spot)
}

func (b *battle) remove() tea.Cmd {
	if _, err := b.fight.Play(sim.Move{Kind: sim.RemoveObstacle, Square: b.spot}); err != nil {
		b.message = "There is no obstacle there."
		return nil
	}
	b.board, b.choice = b.fight.Board(), nil // the choice is asked anew, with the steps that this opens
	b.version++
	return nil
}

// marked is the square that the keys are about.
func (b *battle) marked() (at sim.Square, found bool) {
	switch {
	case b.mode == removing, b.mode == walking:
		return b.spot, true
	case b.mode == picking:
		return b.units[b.candidates[b.cursor]].Square, true
	case b.mode == examining:
		return b.units[b.examined[0]].Square, true
	case b.mode == hinting && len(b.hints) > 0:
		if m := b.hints[b.cursor].Move; m.Kind == sim.StepTo {
			return m.Square, true
		} else if m.Kind == sim.UseAction && m.Target >= 0 {
			return b.units[m.Target].Square, true
		}
	}
	return sim.Square{}, false
}

func (b *battle) boardView() []row {
	left, top, columns, height := b.viewport()
	things := map[sim.Square]row{}
	mark, isMarked := b.marked()
	tone := func(at sim.Square, s style) style {
		if isMarked && at == mark {
			return "1;7;33"
		} else if b.inBlast(at) {
			return "7;31"
		}
		return s
	}
	for _, at := range b.board.Obstacles {
		things[at] = line(tone(at, faint), "▒▒▒")
	}
	grades := b.grades()
	for i, u := range b.units {
		if s := sideStyles[u.Side]; u.State == sim.Standing {
			if isHidden(u) {
				s += ";" + faint + ";3"
			}
			if i == b.actor {
				s += ";" + selected
			}
			band := bandOf(u)
			things[u.Square] = line(tone(u.Square, s), grades.glyph(u)).add(band.style, band.mark)
		}
	}
	letters, width := map[sim.Square]string{}, columns*squareWidth
	var legend []string
	for _, t := range b.board.Terrain {
		legend = append(legend, text.Terrain(t))
		for _, at := range t.Squares {
			letters[at] = t.Letter
		}
	}
	rows := []row{rule(width, b.beyond(left, top, columns, height))}
	for y := top; y < top+height; y++ {
		var r row
		for x := left; x < left+columns; x++ {
			at := sim.Square{X: x, Y: y}
			thing, found := things[at]
			if !found {
				s, mark := b.ground(at, letters[at])
				thing = line(tone(at, s), mark)
			}
			r = r.join(thing.fit(squareWidth).on(func() tea.Cmd { return b.actOn(at) }))
		}
		if width < b.game.width && left+columns == b.board.Width {
			r = r.add(faint, "│")
		}
		rows = append(rows, r)
	}
	return append(rows, rule(width, strings.Join(legend, "   ")))
}

// ground is an empty square: its terrain's letter, if it has one, and a mark if it is in a blast or in reach.
func (b *battle) ground(at sim.Square, letter string) (style, string) {
	s, mark := faint, " "
	switch {
	case b.inBlast(at):
		mark = "*"
	case b.choice != nil && (b.game.grid || b.mode == walking) && b.mode != picking &&
		slices.Contains(b.choice.Steps, at):
		s, mark = sideStyles[sim.Players], "+"
	case letter != "":
		s = "36"
	case b.game.grid:
		mark = "·"
	}
	switch {
	case letter == "":
		return s, " " + mark + " "
	case mark == " ":
		return s, " " + letter + " "
	}
	return s, " " + letter + mark
}

// beyond says which part of the board is shown, and how many monsters lie outside it.
func (b *battle) beyond(left, top, columns, rows int) string {
	if columns == b.board.Width && rows == b.board.Height {
		return ""
	}
	var out [4]int
	for _, i := range b.standing(sim.Monsters) {
		at := b.units[i].Square
		if way := slices.Index([]bool{at.X < left, at.X >= left+columns, at.Y < top, at.Y >= top+rows},
			true); way >= 0 {
			out[way]++
		}
	}
	var hidden []string
	for way, n := range out {
		if n > 0 {
			hidden = append(hidden, fmt.Sprint([...]string{"←", "→", "↑", "↓"}[way], n))
		}
	}
	text := fmt.Sprintf("columns %d-%d of %d, rows %d-%d of %d", left+1, left+columns, b.board.Width, top+1, top+rows,
		b.board.Height)
	if len(hidden) > 0 {
		text += "; monsters " + strings.Join(hidden, " ")
	}
	return text
}
