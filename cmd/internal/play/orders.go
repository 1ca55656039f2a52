package play

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/report/text"
	"github.com/oddsmith/oddsmith/sim"
)

// A mode is what the keys mean just now. Any but commanding holds the fight up.
type mode int

const (
	commanding mode = iota
	picking         // a unit
	hinting
	examining
	removing // obstacles
	walking  // to a square that is being chosen
)

// orders are what the human is in the middle of.
type orders struct {
	mode       mode
	message    string         // the answer to the latest key
	action     int            // in the choice's offers; one past them ends the turn
	lastAction map[int]string // by unit
	cursor     int            // among the candidates, or the hints

	purpose    string
	candidates []int
	picked     func(unit int) tea.Cmd // nil if picking is only looking
	aimed      sim.Offer              // whose target is being picked, if any's is

	examined [2]int // the monster and the player
	matchup  analysis.Matchup
	facing   int // which of the two is shown

	spot, centre sim.Square // the cursor for removing or walking, and the middle of the view
}

var ways = map[string]int{"up": -1, "left": -1, "shift+tab": -1, "down": 1, "right": 1, "tab": 1}

func (b *battle) press(key string) tea.Cmd {
	b.message = ""
	if b.adjust(key) {
		return nil
	}
	switch {
	case key == "q":
		return tea.Quit
	case b.outcome != "":
		// Enter is left out: it is also what the last blow was struck with.
		if key == "esc" {
			b.game.leaveBattle()
		}
		return nil
	case b.mode == examining && key == "space":
		b.facing = 1 - b.facing
		return nil
	case b.mode == examining, b.mode != commanding && key == "esc":
		return b.resume()
	case (b.mode == picking || b.mode == hinting || b.mode == walking) && b.overrides(key):
		return tea.Batch(b.resume(), b.command(key))
	case b.mode == picking:
		return b.pressPicking(key)
	case b.mode == hinting:
		return b.pressHinting(key)
	case b.mode == removing:
		return b.pressRemoving(key)
	case b.mode == walking:
		return b.pressWalking(key)
	}
	return b.command(key)
}

// overrides reports whether a key drops the open list, to do what it always does. The key that opened a list closes it.
func (b *battle) overrides(key string) bool {
	own := key == "h" && b.mode == hinting || key == "l" && b.mode == picking && b.picked == nil
	return !own && b.choice != nil && slices.Contains([]string{"c", "e", "h", "l", "r", "s", "t"}, key)
}

// adjust handles the keys that only change how the fight is shown.
func (b *battle) adjust(key string) bool {
	g := b.game
	onOff := map[bool]string{true: "on.", false: "off."}
	switch key {
	case "+", "=", "f1", "f4", "f6", "-", "f2", "f3", "f5":
		by := 1
		if slices.Contains([]string{"-", "f2", "f3", "f5"}, key) {
			by = -1
		}
		g.speed = min(max(g.speed+by, 0), len(pauses)-1)
		b.message = fmt.Sprintf("Speed %d of %d.", g.speed+1, len(pauses))
	case "g":
		g.grid = !g.grid
	case "b":
		g.bell = !g.bell
		b.message = "The bell between rounds is " + onOff[g.bell]
	case "n":
		g.noise = (g.noise + 1) % noise(len(noiseNames))
		b.message = "Noise: " + noiseNames[g.noise] + "."
	case "[":
		b.back += 3
	case "]":
		b.back = max(b.back-3, 0)
	case "shift+up", "shift+down", "shift+left", "shift+right":
		b.pan(directions[strings.TrimPrefix(key, "shift+")])
	default:
		return false
	}
	return true
}

func (b *battle) wheel(way string, y int) {
	if _, _, _, rows := b.viewport(); b.outcome == "" && y <= len(b.head())+rows && b.board != nil {
		b.pan(directions[way])
	} else {
		b.back = max(b.back-directions[way].Y, 0)
	}
}

// resume closes a panel.
func (b *battle) resume() tea.Cmd {
	b.hintTask.stop()
	b.mode = commanding
	return b.advance()
}

func (b *battle) command(key string) tea.Cmd {
	switch key {
	case "esc":
		b.game.leaveBattle()
	case "c":
		b.capitulated = true
		return b.finish("Capitulated")
	case "t":
		b.handed, b.choice = !b.handed, nil
		return b.advance()
	case "l":
		return b.pick("Look at", slices.Concat(b.nearest(b.standing(sim.Monsters)), b.standing(sim.Players)), nil)
	case "r":
		if b.board != nil {
			b.mode, b.spot = removing, b.units[max(b.actor, 0)].Square
			b.moveSpot(sim.Square{})
		}
	default:
		if b.choice != nil {
			return b.order(key)
		}
		if key == "space" || key == "enter" {
			return b.advance()
		}
	}
	return nil
}

// order handles the keys of a player's turn.
func (b *battle) order(key string) tea.Cmd {
	entries := len(b.choice.Offers) + 1
	if way, steers := directions[key]; steers && b.board != nil {
		return b.steer(way)
	}
	if n, err := strconv.Atoi(key); err == nil && n >= 1 && n <= entries {
		return b.choose(n - 1)
	}
	switch key {
	case "enter", "space":
		return b.choose(b.action)
	case "s":
		return b.choose(entries - 1)
	case "e":
		return b.pickExamined()
	case "h":
		return b.findHints()
	}
	b.action = around(b.action, ways[key], entries)
	return nil
}

// choose takes an entry of the menu, and asks for its target if that matters.
func (b *battle) choose(entry int) tea.Cmd {
	if entry == len(b.choice.Offers) {
		if b.holdsCards() {
			b.note(b.names[b.choice.Unit] + " ends the turn.")
		} else {
			b.note(b.names[b.choice.Unit] + " skips the rest of the turn.")
		}
		return b.play(sim.Move{Kind: sim.EndTurn})
	}
	b.action = entry
	o := b.choice.Offers[entry]
	use := func(target int) tea.Cmd {
		return b.play(sim.Move{Kind: sim.UseAction, Action: o.Action, Target: target})
	}
	switch {
	case o.Hindrance != sim.Usable:
		b.message = "Cannot use " + o.Action + ": " + hindranceText(o) + "."
		return nil
	case o.Most == len(o.Targets) && o.Area == 0: // a blast is shown first, even with one candidate
		return use(-1)
	}
	cmd := b.pick(o.Action+" on", b.nearest(o.Targets), use)
	b.aimed = o
	return cmd
}

func hindranceText(o sim.Offer) string {
	if o.Hindrance == sim.Cooling && o.Seconds > 0 {
		return "ready in " + seconds(o.Seconds)
	}
	return [...]string{
		sim.UsedUp: "no uses left", sim.Cooling: "ready in " + plural(o.Cooldown, "turn"), sim.TooDear: "too costly",
		sim.Forbidden: "not allowed now", sim.NoTarget: "no target", sim.Faulty: "its rule fails here",
		sim.NotInHand: "not in hand",
	}[o.Hindrance]
}

// nearest sorts units by their distance from the player, on a board.
func (b *battle) nearest(units []int) []int {
	return slices.SortedStableFunc(slices.Values(units), func(i, j int) int { return b.distance(i) - b.distance(j) })
}

func (b *battle) distance(unit int) int {
	if b.board == nil {
		return 1
	}
	return b.board.Distance(b.units[b.player].Square, b.units[unit].Square)
}

func (b *battle) pick(purpose string, candidates []int, picked func(int) tea.Cmd) tea.Cmd {
	if len(candidates) > 0 {
		b.mode, b.purpose, b.candidates, b.picked, b.cursor = picking, purpose, candidates, picked, 0
		b.aimed = sim.Offer{}
		b.keepInView(b.units[candidates[0]].Square)
	}
	return nil
}

func (b *battle) pressPicking(key string) tea.Cmd {
	n, _ := strconv.Atoi(key)
	switch {
	case key == "enter" || key == "space" || key == "l" && b.picked == nil:
		if b.picked == nil {
			return b.resume()
		}
		return b.picked(b.candidates[b.cursor])
	case n >= 1 && n <= len(b.candidates) && b.board == nil:
		return b.touch(b.candidates[n-1])
	}
	b.cursor = around(b.cursor, ways[key], len(b.candidates))
	b.keepInView(b.units[b.candidates[b.cursor]].Square)
	return nil
}

// touch is a click on a unit, or a step into it: it is picked, or acted on, or else looked at.
func (b *battle) touch(unit int) tea.Cmd {
	b.message = ""
	if at := slices.Index(b.candidates, unit); b.mode == picking && at >= 0 {
		b.cursor = at
		if b.picked != nil {
			return b.picked(unit)
		}
		return nil
	}
	if b.mode == commanding && b.choice != nil {
		offers := b.choice.Offers
		for _, o := range slices.Concat(offers[b.action:min(b.action+1, len(offers))], offers) {
			if !o.Moves && slices.Contains(o.Targets, unit) {
				return b.play(sim.Move{Kind: sim.UseAction, Action: o.Action, Target: unit})
			}
		}
		if unit == b.choice.Unit {
			b.message = "No action can be used on " + b.names[unit] + " now. To stand still, press s."
			return nil
		}
	}
	b.message = b.looks(unit)
	return nil
}

func (b *battle) pressHinting(key string) tea.Cmd {
	switch {
	case key == "h":
		return b.resume()
	case len(b.hints) == 0:
	case key == "enter" || key == "space":
		return b.follow(b.hints[b.cursor].Move)
	default:
		b.cursor = around(b.cursor, ways[key], len(b.hints))
	}
	return nil
}

func (b *battle) follow(hint sim.Move) tea.Cmd {
	if hint.Kind == sim.EndTurn {
		return b.choose(len(b.choice.Offers))
	}
	return b.play(hint)
}

func (b *battle) pickExamined() tea.Cmd {
	near := slices.DeleteFunc(b.standing(sim.Monsters), func(i int) bool { return b.distance(i) > 1 })
	if len(near) == 0 {
		b.message = "No monster is next to " + b.names[b.choice.Unit] + ". To look from afar, press l."
	}
	if len(near) == 1 {
		return b.examine(near[0])
	}
	return b.pick("Spend the turn to examine", near, b.examine)
}

func (b *battle) examine(monster int) tea.Cmd {
	player := b.choice.Unit
	m, err := analysis.AttackRatio(b.game.ctx, b.fight, player, monster)
	if err != nil {
		b.mode, b.message = commanding, "Cannot examine it: "+text.Safe(err.Error())
		return nil
	}
	b.mode, b.examined, b.matchup, b.facing = examining, [2]int{monster, player}, m, 0
	b.note(b.names[player] + " spends the turn examining " + b.names[monster] + ".")
	return b.playThen(sim.Move{Kind: sim.EndTurn})
}
