package workbench

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"testing/fstest"

	"github.com/oddsmith/oddsmith/cmd/internal/workbench/draft"
	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/edit"
)

// newGame is the rules around a dropped sheet: its name, its stats, and its rule of damage.
const newGame = `name: %s

# Every unit has these numbers. Each value here is the default.
stats:
  hp: 10
%s
# A stand-in, so that the units can fight. Put your game's own rule here.
actions:
  strike:
    hit: 80%%
    damage: %s

units:
  %s: {actions: [strike]} # each row of the sheet starts from this

fight:
  order: coin # a flip picks the side that goes first

`

const (
	newGameUnit      = "any fighter"
	newGameEncounter = `

# Who fights whom. Add as many as you like: ambush: {players: knight, monsters: 3 goblin}
encounters:
  duel: {players: {unit: %s}, monsters: {unit: %s}}
`
)

func loadText(file, text string) (*sim.Game, error) {
	return sim.LoadFS(fstest.MapFS{file: {Data: []byte(text)}}, file)
}

// tryNewGame adds a game's own file to a change. Its encounter needs the rows' names, which only a load can give.
func (im *importing) tryNewGame(c draft.Change) (draft.Trial, error) {
	stats, attack, defense := "", "", ""
	for _, stat := range im.sheet.Stats {
		stats += "  " + edit.Quote(stat) + ": 0\n"
		switch usual := edit.UsualStat(stat); {
		case usual == "attack" && attack == "":
			attack = " + " + edit.StatFor(stat)
		case usual == "defense" && defense == "":
			defense = " - target." + edit.StatFor(stat)
		}
	}
	damage := "d6" + attack + defense
	if defense != "" {
		damage = "max(1, " + damage + ")"
	}
	file, sheet := im.draft.File, im.sheet
	sheet.Like, sheet.Stats = newGameUnit, nil
	_, entry, err := edit.AddSheet(im.game, sheet)
	if err != nil {
		return draft.Trial{}, err
	}
	im.shown.Entry = im.entryText(entry)
	title := edit.Quote(strings.TrimSuffix(im.name, path.Ext(im.name)))
	text := fmt.Sprintf(newGame, title, stats, damage, newGameUnit) +
		"sheets:\n  - " + entry
	c.Start = true
	try := func(text string) (draft.Trial, error) {
		with := c
		with.Rewrites = append(slices.Clip(c.Rewrites), draft.Rewrite{File: file, New: []byte(text)})
		return im.draft.Try(with)
	}
	bare, err := try(text)
	if err != nil {
		return bare, err
	}
	outline, err := sim.Scenario{Game: bare.Game}.Outline()
	if err != nil {
		return bare, err
	}
	rows := slices.DeleteFunc(outline.Units, func(unit string) bool { return unit == newGameUnit })
	if len(rows) == 0 {
		return bare, refusef("the sheet has no row that is a unit")
	}
	return try(text + fmt.Sprintf(newGameEncounter, edit.Quote(rows[0]), edit.Quote(rows[min(1, len(rows)-1)])))
}
