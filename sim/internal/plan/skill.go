package plan

import (
	"github.com/oddsmith/oddsmith/sim/internal/combat"
	"github.com/oddsmith/oddsmith/sim/internal/name"
)

// Skills are the terms that say how each side chooses.
type Skills struct {
	Overrules, LooksAhead [2]bool

	// Bans says that some action may be banned. It holds for all players who look ahead, so that a study
	// of what they can do without needs one program.
	Bans bool
}

func (c *copier) skills() (s Skills) {
	play := c.Encounter.Play
	for side, skill := range play.Skills {
		s.Overrules[side], s.LooksAhead[side] = skill.Overrules(), skill.LooksAhead()
		c.flags(s.Overrules[side], s.LooksAhead[side])
	}
	s.Bans = len(play.Bans) > 0 || s.LooksAhead[combat.Players]
	c.flags(s.Bans)
	return s
}

// Banned returns the ranks of the actions that the build may not use.
func (b *Build) Banned() (ranks []int) {
	for _, ban := range b.Plan.Encounter.Play.Bans {
		if b.Monster || b.Unit.Key != name.Fold(ban.Unit) {
			continue
		}
		for _, action := range sorted(b.Plan.Reached.Actions) {
			if b.Plan.Game.Actions[action].Key == name.Fold(ban.Action) {
				ranks = append(ranks, b.Plan.ActionRank(action))
			}
		}
	}
	return ranks
}
