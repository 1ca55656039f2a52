package replay

import (
	"fmt"
	"math"

	"github.com/oddsmith/oddsmith/report/internal/doc"
	"github.com/oddsmith/oddsmith/sim"
)

// clause tells one event on its own, without the full stop.
func (n *Narrator) clause(e sim.Event) string {
	who, other := n.name(e.Unit), n.name(e.Other)
	amount, value := doc.Number(e.Amount), doc.Number(e.Value)
	switch e.Kind {
	case sim.WaveBegan:
		return fmt.Sprintf("Wave %s arrives", value)
	case sim.RoundBegan:
		if !n.Timeline {
			return fmt.Sprintf("Round %s", value)
		}
	case sim.TurnSkipped:
		return fmt.Sprintf("%s cannot act (%s)", who, e.Name)
	case sim.TacticsOverruled:
		return n.overruling(e)
	case sim.ActionUsed:
		return n.use(e)
	case sim.UseCancelled:
		return fmt.Sprintf("%s tries %s, but it comes to nothing", who, e.Name)
	case sim.AttackHit:
		return fmt.Sprintf("%s hits %s with %s", who, other, e.Name)
	case sim.AttackMissed:
		if e.Other == e.Unit {
			return fmt.Sprintf("%s tries %s and fails", who, e.Name)
		}
		return fmt.Sprintf("%s misses %s with %s", who, other, e.Name)
	case sim.AttackCancelled:
		return fmt.Sprintf("%s tries %s on %s, but is foiled", who, e.Name, other)
	case sim.Healed:
		return fmt.Sprintf("%s regains %s hp%s (now %s)", who, amount, n.source(e), value)
	case sim.StatChanged:
		return n.change(e)
	case sim.CostPaid:
		return who + " spends " + n.cost(e)
	case sim.StatusApplied:
		return n.application(e)
	case sim.StatusResisted:
		return fmt.Sprintf("%s is immune to the status %s", who, e.Name)
	case sim.StatusTicked:
		return fmt.Sprintf("%s's status %s ticks", who, e.Name)
	case sim.StacksLost:
		return fmt.Sprintf("%s loses %s of %s (%s left)", who, doc.Plural(int(e.Amount), "stack"), e.Name, value)
	case sim.StatusEnded:
		return fmt.Sprintf("%s loses the status %s", who, e.Name)
	case sim.UnitFell:
		if n.units[e.Unit].FallenTurns {
			return who + " is struck down" + n.other("by", e)
		}
		return who + " is killed" + n.other("by", e)
	case sim.UnitRevived:
		if e.Other == e.Unit {
			return fmt.Sprintf("%s gets up with %s hp", who, value)
		}
		return fmt.Sprintf("%s is revived%s with %s hp", who, n.other("by", e), value)
	case sim.UnitLeft:
		return who + " leaves the fight"
	case sim.UnitSummoned:
		return n.summons(e)
	case sim.CardExhausted:
		return fmt.Sprintf("%s's card %s is exhausted", who, e.Name)
	case sim.CardAdded:
		return fmt.Sprintf("%s gets the card %s%s, on its discards", who, e.Name, n.other("from", e))
	case sim.DiscardsShuffled:
		return fmt.Sprintf("%s shuffles %s into a new draw pile", who, doc.Plural(int(e.Amount), "discard"))
	case sim.OptionEquipped:
		return who + " equips " + optionText(e)
	case sim.OptionDeclined:
		return fmt.Sprintf("%s finds %s, which is no better", who, optionText(e))
	case sim.ObjectiveMet:
		if sim.Side(e.Value) == sim.Monsters {
			return "The players meet their objective (win_if)"
		}
		return "The players fail their objective (lose_if)"
	case sim.TurnBegan, sim.FallenTurnBegan, sim.RoundEnded: // these go without saying
	case sim.Damaged, sim.DamageTyped, sim.UnitMoved, sim.CardDrawn, sim.CardDiscarded: // and these are told in runs
	}
	return ""
}

func (n *Narrator) change(e sim.Event) string {
	way, size := "rises", max(e.Amount, -e.Amount)
	if e.Amount < 0 {
		way = "drops"
	}
	if size != 1 {
		way += " by " + n.stat(e.Name, size).String()
	}
	return fmt.Sprintf("%s%s %s to %s", n.owner(e), e.Name, way, n.stat(e.Name, e.Value))
}

func (n *Narrator) application(e sim.Event) string {
	text := fmt.Sprintf("%s gets the status %s%s", n.name(e.Unit), e.Name, n.other("from", e))
	if e.InSeconds {
		text += fmt.Sprintf(" for %ss", doc.Number(e.Value))
	} else if e.Value > 0 {
		text += " for " + doc.Plural(int(e.Value), "turn")
	}
	if e.Amount > 1 {
		text += fmt.Sprintf(" (now %s)", doc.Plural(int(e.Amount), "stack"))
	}
	return text
}

func optionText(e sim.Event) string {
	if e.Name == "none" {
		return "no " + e.Group
	}
	return e.Name
}

func (n *Narrator) summons(e sim.Event) string {
	text := fmt.Sprintf("%s summons %s", n.name(e.Other), n.name(e.Unit))
	if n.Board && e.Square.X >= 0 {
		text += " at " + squareName(e.Square)
	}
	return fmt.Sprintf("%s (%s hp)", text, doc.Number(n.units[e.Unit].SpawnedHP()))
}

func (n *Narrator) overruling(e sim.Event) string {
	usual := "end its turn"
	if e.Name != "" {
		usual = "use " + e.Name + n.other("on", e)
	}
	if e.Other == e.Unit {
		usual += " on itself"
	}
	why := "best play differs"
	if e.Amount > 0 {
		points := doc.Number(math.Round(1000*e.Amount) / 10)
		why = fmt.Sprintf("search differs, and won %s points more of its rollouts", points)
	}
	return fmt.Sprintf("! %s's tactics would %s; %s", n.name(e.Unit), usual, why)
}

// source says where damage or healing came from.
func (n *Narrator) source(e sim.Event) string {
	from := n.other("from", e)
	switch {
	case e.Name == "":
		return from
	case from == "":
		return " from " + e.Name
	}
	return from + "'s " + e.Name
}

// squareName counts columns and rows from 1, as the board's chart does.
func squareName(s sim.Square) string { return fmt.Sprintf("%d,%d", s.X+1, s.Y+1) }
