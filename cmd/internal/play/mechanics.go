package play

import (
	"fmt"
	"slices"
	"strings"

	"github.com/oddsmith/oddsmith/report/text"
	"github.com/oddsmith/oddsmith/sim"
)

// This file has the parts of the screen that only some games need.

// objectives says how the fight can be decided while both sides stand. It is empty if it cannot.
func (b *battle) objectives() string {
	o := b.outline
	var aims []string
	if o.AtMaxRounds != sim.Timeout {
		limit := plural(o.MaxRounds, "round")
		if o.Timeline {
			limit = seconds(float64(o.MaxRounds))
		}
		aims = append(aims, fmt.Sprintf("After %s it is a %s.", limit, o.AtMaxRounds))
	}
	if o.WinIf != "" {
		aims = append(aims, "Win if "+o.WinIf+".")
	}
	if o.LoseIf != "" {
		aims = append(aims, "Lose if "+o.LoseIf+".")
	}
	return strings.Join(aims, " ")
}

// objectiveRows hold the objectives, if there is room to keep them on the screen.
func (b *battle) objectiveRows() []row {
	const leastHeight, mostRows = 24, 2
	aims := b.objectives()
	rows := wrappedIn(faint, b.game.width, aims)
	if aims != "" && b.game.height >= leastHeight && len(rows) <= mostRows {
		return rows
	}
	return nil
}

// sideRows are the objectives and the shared stats. The monsters' are shown once they have changed.
func (b *battle) sideRows() []row {
	var shared []row
	for side, owner := range [...]string{sim.Players: "Party's ", sim.Monsters: "Monsters' "} {
		at := slices.IndexFunc(b.units, func(u sim.Unit) bool { return u.Side == sim.Side(side) })
		for i, stat := range b.outline.Stats {
			if at >= 0 && stat.Shared && (side == 0 || b.units[at].Stats[i] != b.units[at].Spawned[i]) {
				shared, owner = append(shared, labelled(owner+stat.Name, b.outOf(b.units[at], i))), ""
			}
		}
	}
	return append(b.objectiveRows(), flow(b.game.width, shared)...)
}

// gains are the stats that a unit spawned without and has come by, such as a block or an announced intent.
func (b *battle) gains(unit int) (items []row) {
	u := b.units[unit]
	for i, stat := range b.outline.Stats {
		if u.Spawned[i] == 0 && u.Stats[i] != 0 && !stat.Shared && !slices.Contains(b.resources(unit), i) {
			items = append(items, labelled(stat.Name, text.Number(u.Stats[i], stat.Percent)))
		}
	}
	return items
}

// holdsCards reports whether the player who acts, or last did, has a deck.
func (b *battle) holdsCards() bool { return len(b.units[b.player].Cards) > 0 }

// handRows are that player's hand, with the cards that it cannot play, and the sizes of its piles.
func (b *battle) handRows() []row {
	if !b.holdsCards() {
		return nil
	}
	var hand []string
	var pile, discards, exhausted int
	for _, c := range b.units[b.player].Cards {
		pile, discards, exhausted = pile+c.Pile, discards+c.Discards, exhausted+c.Exhausted
		if c.Hand > 1 {
			hand = append(hand, fmt.Sprint(c.Hand, " ", c.Action))
		} else if c.Hand == 1 {
			hand = append(hand, c.Action)
		}
	}
	if hand == nil {
		hand = []string{"empty"}
	}
	return flow(b.game.width, []row{
		line(faint, "Hand ").add(bold, strings.Join(hand, ", ")),
		line(faint, fmt.Sprintf("draw pile %d, discards %d, exhausted %d", pile, discards, exhausted)),
	})
}
