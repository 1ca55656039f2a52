package play

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/oddsmith/oddsmith/report/text"
	"github.com/oddsmith/oddsmith/sim"
)

func (b *battle) view() []row {
	if b.outcome != "" {
		return b.endView()
	}
	head := b.head()
	width, room := b.game.width, b.game.height-len(head)-1
	var top, bottom []row
	if b.board != nil {
		top = b.boardView()
		bottom = b.panel(room - len(top))
		if bottom == nil {
			top, bottom = append(top, b.statusBox()...), append(b.handRows(), b.promptLine())
		}
	} else {
		top = append(b.rosters(room/3+1), rule(width, ""))
		bottom = b.panel(room - len(top) - 2)
		if bottom == nil {
			bottom = append(b.menu(room/3), b.handRows()...)
		}
	}
	return slices.Concat(head, sized(slices.Concat(top, b.logView(room-len(top)-len(bottom)), bottom), room),
		[]row{b.keys()})
}

func (b *battle) head() []row {
	when := fmt.Sprint("round ", b.fight.Round())
	if b.outline.Timeline {
		when = seconds(b.fight.Time())
	}
	if waves := len(b.outline.Waves); waves > 1 {
		when = fmt.Sprintf("wave %d of %d, %s", b.fight.Wave()+1, waves, when)
	}
	if b.board != nil {
		when += fmt.Sprintf("  %d against %d", len(b.standing(sim.Players)), len(b.standing(sim.Monsters)))
	}
	// The odds of an earlier position are marked as such until the new ones come.
	odds := line(plain, "Chance to win ").add(bold, b.odds)
	if b.oddsVersion != b.version {
		odds = line(plain, "Chance to win ").add(faint, b.odds+"…")
	}
	if b.tide != "" {
		odds = spread(max(b.game.width, odds.width+len(b.tide)+8), odds, line(plain, "Tide ").add(bold, b.tide))
	}
	return append([]row{spread(b.game.width, line(bold, title(b.outline)).add(plain, "  "+when),
		line(faint, fmt.Sprint("seed ", b.seed))), odds}, b.sideRows()...)
}

// logView ends with the latest sentence, unless it is scrolled back.
func (b *battle) logView(height int) []row {
	var rows []row
	height = max(height, 0)
	sentences := slices.Concat(b.told, b.latest)
	for i := len(sentences) - 1; i >= 0 && len(rows) < height+b.back; i-- {
		rows = append(wrapped(b.game.width, sentences[i]), rows...)
	}
	b.back = min(b.back, max(len(rows)-height, 0))
	rows = rows[:len(rows)-b.back]
	return sized(rows[max(len(rows)-height, 0):], height)
}

func labelled(label, value string) row { return line(faint, label+" ").add(plain, value) }

// outOf is a stat as it is now, and as it spawned.
func (b *battle) outOf(u sim.Unit, stat int) string {
	percent := b.outline.Stats[stat].Percent
	return text.Number(u.Stats[stat], percent) + "/" + text.Number(u.Spawned[stat], percent)
}

func bar(s style, part, whole float64, width int) row {
	full := 0
	if part > 0 {
		full = max(int(float64(width)*part/max(whole, part)+1e-9), 1) // full only if it is, and empty only if it is
	}
	return line(s, strings.Repeat("█", full)).add(faint, strings.Repeat("░", width-full))
}

// rosters show the players beside the present wave.
func (b *battle) rosters(height int) []row {
	var columns [2][]row
	var focus, count [2]int
	half, wave := (b.game.width+1)/2, b.fight.Wave()
	present := func(u sim.Unit) bool {
		return (u.Side == sim.Players || u.Wave == wave) && (!u.Summoned || u.State == sim.Standing)
	}
	count = headCount(b.units, present)
	for i, u := range b.units {
		if !present(u) {
			continue
		}
		if i == b.actor || b.mode == picking && i == b.candidates[b.cursor] {
			focus[u.Side] = len(columns[u.Side])
		}
		r, more := b.rosterRows(i, half-1)
		columns[u.Side] = append(columns[u.Side], r)
		if 2*count[u.Side] <= height && more.width > 0 { // there is room for two rows each
			columns[u.Side] = append(columns[u.Side], line(plain, "  ").join(more))
		}
	}
	rows := beside(half, window(columns[0], focus[0], height), window(columns[1], focus[1], height))
	return sized(rows, min(2*max(count[0], count[1]), height))
}

func (b *battle) rosterRows(unit, width int) (health, more row) {
	u := b.units[unit]
	touch := func() tea.Cmd { return b.touch(unit) }
	if u.State != sim.Standing {
		return line(faint, " "+b.names[unit]).fit(width*2/5).add(faint,
			" "+[...]string{sim.Fallen: "fallen", sim.Left: "left"}[u.State]), row{}
	}
	name, tone := b.names[unit], sideStyles[u.Side]
	if isHidden(u) {
		name, tone = "("+name+")", faint
	} else if len(u.Statuses) > 0 {
		name += "*"
	}
	health = item(unit == b.actor, tone, name).fit(width*2/5).add(plain, " ").
		join(bar(bandOf(u).style, u.HP(), u.SpawnedHP(), width/4)).add(plain, " "+b.outOf(u, 0))
	var details []row
	for _, stat := range b.resources(unit) {
		details = append(details, line(faint, b.outline.Stats[stat].Name+
			" ").join(bar("36", u.Stats[stat], u.Spawned[stat], 5)).add(plain, " "+b.outOf(u, stat)))
	}
	for _, status := range statuses(u) {
		details = append(details, line(notable, status))
	}
	details = append(details, b.gains(unit)...)
	if options := traits(u); len(options) > 0 {
		details = append(details, line(faint, strings.Join(options, ", ")))
	}
	if rows := flow(math.MaxInt, details); len(rows) > 0 {
		more = rows[0]
	}
	return health.on(touch), more
}

// resources are the stats besides hp that pay for the actions of a unit, as far as its side has shown them.
func (b *battle) resources(unit int) []int {
	var stats []int
	for payer, spent := range b.spending {
		for _, stat := range spent {
			if stat != 0 && !b.outline.Stats[stat].Shared && b.units[payer].Side == b.units[unit].Side &&
				(payer == unit || b.units[unit].Spawned[stat] > 0) {
				stats = append(stats, stat)
			}
		}
	}
	slices.Sort(stats)
	return slices.Compact(stats)
}

// statItems has each stat but hp that a unit spawned with or, with all, has come by.
func (b *battle) statItems(u sim.Unit, all bool) []row {
	var items []row
	for i, stat := range b.outline.Stats {
		if i > 0 && !stat.Shared && (u.Spawned[i] != 0 || all && u.Stats[i] != 0) {
			items = append(items, labelled(stat.Name, b.outOf(u, i)))
		}
	}
	for _, status := range statuses(u) {
		items = append(items, line(notable, status))
	}
	return items
}

func (b *battle) unitItems(unit int) []row {
	u := b.units[unit]
	items := []row{line(sideStyles[u.Side], b.names[unit]), labelled("hp", b.outOf(u, 0))}
	if options := traits(u); len(options) > 0 {
		items = append(items, line(plain, strings.Join(options, ", ")))
	}
	return items
}

func (b *battle) statusBox() []row {
	const height = 3
	first := flow(b.game.width, append(b.unitItems(b.player), b.status...))
	return sized(append(first, flow(b.game.width, b.statItems(b.units[b.player], false))...), height)
}

// turnText says whose turn it is.
func (b *battle) turnText() string {
	switch {
	case b.choice != nil && !b.holdsCards() && (b.choice.Actions > 1 || b.board != nil):
		return b.names[b.choice.Unit] + ", " + plural(b.choice.Actions, "action") + " left"
	case b.choice != nil:
		return b.names[b.choice.Unit] + "'s turn"
	case b.handed:
		return "The file's tactics are playing"
	}
	return ""
}

// entries are the menu: each offer, and then the end of the turn.
func (b *battle) entries(long bool) []row {
	var rows []row
	for i := range len(b.choice.Offers) + 1 {
		text, notes, tone := "skip", "", plain
		if b.holdsCards() {
			text = "end turn"
		}
		if i < len(b.choice.Offers) {
			o := b.choice.Offers[i]
			text, notes = o.Action, b.offerNotes(o)
			if o.Hindrance != sim.Usable {
				tone = faint
			}
			if !long && o.Hindrance != sim.Usable {
				text = "(" + text + ")"
			}
		}
		r := item(i == b.action, tone, text)
		if long {
			r = line(faint, fmt.Sprintf("%2d", i+1)).join(r.fit(max(r.width+1, 14))).add(faint, notes)
		}
		rows = append(rows, r.on(func() tea.Cmd { return b.choose(i) }))
	}
	return rows
}

func (b *battle) offerNotes(o sim.Offer) string {
	var notes []string
	for _, cost := range o.Costs {
		stat := b.outline.Stats[cost.Stat]
		notes = append(notes, "costs "+text.Number(cost.Amount, stat.Percent)+" "+stat.Name)
	}
	if o.Uses > 0 {
		notes = append(notes, plural(o.Uses, "use")+" left")
	}
	if o.Most > 1 {
		notes = append(notes, plural(o.Most, "target"))
	}
	if o.Hindrance != sim.Usable {
		notes = append(notes, hindranceText(o))
	}
	return strings.Join(notes, ", ")
}

// menu is the foot of a fight without a board. It keeps one height, so that the log holds still.
func (b *battle) menu(height int) []row {
	heading, focus := b.turnText(), b.action
	var rows []row
	switch {
	case b.mode == picking:
		heading, focus = b.purpose, b.cursor
		for i, unit := range b.candidates {
			text := b.names[unit] + "  " + b.outOf(b.units[unit], 0) + " hp"
			if b.picked == nil {
				text = b.looks(unit)
			}
			rows = append(rows, line(faint, fmt.Sprintf("%2d", i+1)).join(item(i == b.cursor, plain,
				text)).on(func() tea.Cmd { return b.touch(unit) }))
		}
	case b.choice != nil:
		rows = b.entries(true)
	}
	return sized(append([]row{rule(b.game.width, heading)}, window(rows, focus, height-1)...), height)
}

// promptLine is the menu of a fight on a board.
func (b *battle) promptLine() row {
	switch {
	case b.mode == removing:
		return line(notable, "Removing obstacles.")
	case b.mode == walking:
		return line(notable, "Walk to ").add(plain, b.spotText())
	case b.mode == picking && b.aimed.Area > 0:
		return line(notable, b.purpose+" ").add(plain, b.names[b.candidates[b.cursor]]).
			add(faint, "  also catches ").add(plain, cmp.Or(strings.Join(b.caught(), ", "), "nobody"))
	case b.mode == picking:
		return line(notable, b.purpose+" ").add(plain, b.looks(b.candidates[b.cursor]))
	case b.choice == nil:
		return line(notable, b.turnText())
	}
	r, entries := line(notable, b.turnText()+":"), b.entries(false)
	for first := 0; ; first++ { // the first entries make way for the current one
		shown := r
		for _, entry := range entries[first:] {
			shown = shown.add(plain, " ").join(entry)
		}
		if first == b.action || shown.spots[b.action-first].to <= b.game.width {
			return shown
		}
	}
}

func (b *battle) keys() row {
	width := b.game.width
	switch {
	case b.message != "":
		return line(notable, b.message)
	case b.mode == picking && b.picked == nil:
		return keyRow(width, "arrows", "another", "Esc", "back")
	case b.mode == picking, b.mode == hinting:
		return keyRow(width, "arrows", "choose", "Enter", "do it", "Esc", "back")
	case b.mode == examining:
		return keyRow(width, "Space", "flip to "+b.names[b.examined[1-b.facing]], "Enter", "go on")
	case b.mode == walking:
		return keyRow(width, "arrows", "choose a square", "Enter or click", "go", "Esc", "back")
	case b.mode == removing:
		return keyRow(width, "arrows", "move", "Enter or click", "remove", "r", "done")
	case b.handed:
		return keyRow(width, "t", "take the side back", "+ -", "speed", "Esc", "set-up", "?", "keys")
	case b.board != nil:
		return keyRow(width, "arrows 1-9", "move, attack", "Tab Enter", "action", "s", "skip", "h", "hint", "t",
			"tactics", "?", "keys")
	}
	return keyRow(width, "↑↓", "choose", "Enter", "do it", "h", "hint", "t", "tactics", "e", "examine", "Esc", "set-up",
		"?", "keys")
}
