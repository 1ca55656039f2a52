package play

import (
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/oddsmith/oddsmith/report/text"
	"github.com/oddsmith/oddsmith/sim"
)

// panel is what takes the menu's place, in at most so many rows, or nil.
func (b *battle) panel(height int) []row {
	switch b.mode {
	case hinting:
		return b.hintPanel(height)
	case examining:
		rows := b.examination()
		return rows[:min(len(rows), max(height, 1))]
	case commanding, picking, removing, walking:
	}
	return nil
}

func (b *battle) hintPanel(height int) []row {
	width := b.game.width
	if len(b.hints) == 0 {
		return []row{rule(width, "Trying each move…")}
	}
	var rows []row
	fewest := b.hints[0].Fights
	for i, h := range b.hints {
		fewest = min(fewest, h.Fights)
		r := item(i == b.cursor, plain, b.moveText(h.Move)).fit(min(width/2, 36)).add(plain, " ").
			join(line(bold, text.Rate(h.Outcomes.Win.Estimate)).fit(17)).add(faint,
			"hp left "+text.Rate(h.Players.HPLeft))
		if h.Usual {
			r = r.add(plain, "  tactics")
		}
		rows = append(rows, r.on(func() tea.Cmd { return b.follow(h.Move) }))
	}
	heading := "Search's move first. Wins as the tactics play on, in " + plural(fewest, "fight") + " or more"
	return append([]row{rule(width, heading)}, window(rows, b.cursor, height-1)...)
}

func (b *battle) moveText(m sim.Move) string {
	switch {
	case m.Kind == sim.EndTurn:
		return "skip"
	case m.Kind == sim.StepTo:
		from := b.units[b.choice.Unit].Square
		if from.Distance(m.Square) > 1 {
			return "walk to " + squareName(m.Square)
		}
		way := [...]string{"up", "", "down"}[m.Square.Y-from.Y+1] + " " +
			[...]string{"left", "", "right"}[m.Square.X-from.X+1]
		return "step " + strings.TrimSpace(way)
	case m.Target < 0 || m.Target == b.choice.Unit:
		return m.Action
	}
	return m.Action + " on " + b.names[m.Target]
}

func (b *battle) examination() []row {
	width, unit, m := b.game.width, b.examined[b.facing], b.matchup
	attack := m.Takes
	if b.facing == 1 {
		attack = m.Deals
	}
	hits := text.Number(attack.Hit.Value, true)
	if attack.Samples > 0 {
		hits = text.Rate(attack.Hit)
	}
	blow := []row{line(plain, text.Sure(attack))}
	if attack.Action != "" {
		blow = []row{
			line(plain, attack.Action), labelled("hits", hits),
			labelled("greatest damage", number(attack.Greatest)), labelled("sure damage", text.Sure(attack)),
		}
	}
	if attack.Samples > 0 {
		blow = append(blow, line(faint, "from "+plural(attack.Samples, "sample")))
	}
	return slices.Concat(
		[]row{rule(width, b.names[unit]+" against "+b.names[b.examined[1-b.facing]])},
		flow(width, []row{labelled("AR", text.Ratio(m)), labelled("MAR", text.Ratio(m.Reversed()))}),
		flow(width, blow),
		flow(width, append(b.unitItems(unit)[1:], b.statItems(b.units[unit], true)...)),
	)
}

func (b *battle) endView() []row {
	width := b.game.width
	length := plural(b.fight.Round(), "round")
	if b.outline.Timeline {
		length = seconds(b.fight.Time())
	}
	rows := []row{b.head()[0], {}, line(bold, b.outcome+", after "+length+"."), {}}
	for side, label := range [...]string{"Players", "Monsters"} {
		var fallen, others []string
		for i, u := range b.units {
			switch {
			case u.Side != sim.Side(side):
			case u.State == sim.Fallen:
				fallen = append(fallen, b.names[i])
			case u.State == sim.Left:
				others = append(others, b.names[i]+" (left)")
			default:
				others = append(others, b.names[i]+" ("+number(u.HP())+" hp)")
			}
		}
		rows = append(rows, line(sideStyles[side], label).add(plain,
			fmt.Sprintf(": %d of %d fell", len(fallen), len(fallen)+len(others))))
		for i, names := range [][]string{fallen, others} {
			rows = append(rows, nameList(width, [...]string{"fallen", "survivors"}[i], names)...)
		}
	}
	var measures []row
	for i, x := range b.fight.Measures() {
		m := b.outline.Figures.Measures[i]
		measures = append(measures, labelled(m.Definition().Label, text.Measure(m, x)))
	}
	if len(measures) > 0 {
		rows = append(append(rows, row{}), flow(width, measures)...)
	}
	if b.ratingTask.running() {
		rows = append(rows, row{}, line(faint, "…"))
	} else if b.rating != "" {
		rows = append(append(rows, row{}), wrappedIn(notable, width, b.rating)...)
	}
	room := b.game.height - 1
	rows = append(rows, rule(width, ""))
	return append(sized(append(rows, b.logView(room-len(rows))...), room),
		keyRow(width, "Esc", "set-up", "[ ]", "scroll the log", "q", "quit"))
}

// nameList takes two rows at most, and counts the names that they cannot hold.
func nameList(width int, label string, names []string) []row {
	const indent, most = 12, 2
	var items []row
	for _, name := range names {
		items = append(items, line(plain, name))
	}
	rows := flow(width-indent, items)
	for shown := len(items) - 1; len(rows) > most; shown-- {
		rows = flow(width-indent, append(items[:shown], line(faint, fmt.Sprintf("and %d more", len(names)-shown))))
	}
	for i, r := range rows {
		rows[i], label = line(faint, "  "+label).fit(indent).join(r), ""
	}
	return rows
}

var (
	setupKeys = []string{
		"↑ ↓", "another value", "Tab", "level, share, next column", "← →", "change it; Shift by ten", "0-9",
		"type a number or formula",
		"Backspace", "the file's own value", "click", "choose, then change",
		"a", "ANALYZE new parties", "m", "MATCH them to the value", "r", "RESTART the set-up", "g Enter", "GO",
		"q Ctrl-C", "quit",
	}
	menuKeys  = []string{"↑ ↓", "choose", "Enter 1-9", "take an action or target", "click", "an action or a unit"}
	boardKeys = []string{
		"arrows", "move, or attack", "1-9", "the same, as a number pad", "Home End", "diagonals, with PgUp PgDn", "5 .",
		"act on yourself: rest",
		"Tab Enter", "choose, take an action", "click", "a square or a unit", "Shift-arrow", "scroll the board", "r",
		"remove obstacles", "g", "grid",
	}
	fightKeys = []string{
		"s", "skip the rest of the turn", "l", "look, for free", "e", "examine; costs the turn", "h",
		"hint: rate each move", "t", "hand over to the tactics",
		"+ -", "faster, slower", "Space", "cut a pause short", "[ ]", "scroll the log", "b", "bell between rounds", "n",
		"noise level",
		"c", "capitulate", "Esc", "back to the set-up", "q Ctrl-C", "quit",
	}
)

func (g *game) help() []row {
	keys, notes := setupKeys, wrapped(g.width, "A stat's level goes to that share of the units, and the rest roll. "+
		"ANALYZE draws the parties and gives their odds. MATCH changes the monsters until the simulated odds are "+
		"the match value to 1 in their favour. "+
		"GO fights those very parties, unless a value has changed since.")
	switch {
	case g.battle != nil && g.battle.board != nil:
		keys, notes = slices.Concat(boardKeys, fightKeys), legend()
	case g.battle != nil:
		keys, notes = slices.Concat(menuKeys, fightKeys), wrapped(g.width,
			"The chance to win is that of the file's tactics, from this position on. A * marks a unit with a status.")
	}
	var items []row
	for pair := range slices.Chunk(keys, 2) {
		items = append(items, line(bold, pair[0]).fit(12).add(plain, pair[1]))
	}
	if g.width >= 76 || len(items) > g.height-2 {
		half := (len(items) + 1) / 2
		items = beside(min(g.width/2, 42), items[:half], items[half:])
	}
	rows := slices.Concat([]row{rule(g.width, "Keys")}, items, []row{{}}, notes)
	return append(sized(rows, g.height-1), keyRow(g.width, "Any key", "back"))
}

func legend() []row {
	sizes := func(side sim.Side) string { return strings.Join(strings.Split(sizeMarks[side], ""), " ") }
	armor, health := line(faint, "Armor, least to most  "), line(faint, "Health, by fifths     ")
	for _, marks := range armorMarks {
		armor = armor.add(plain, marks[:1]+"O"+marks[1:]+" ")
	}
	for _, b := range bands {
		health = health.add(b.style, b.mark+" ")
	}
	return []row{
		line(faint, "Size, least to most   ").add(sideStyles[sim.Players],
			"players "+sizes(sim.Players)).add(sideStyles[sim.Monsters], "   monsters "+sizes(sim.Monsters)),
		armor, health.add(faint, fmt.Sprintf(" the last is %d hp or less", lastHP)),
	}
}
