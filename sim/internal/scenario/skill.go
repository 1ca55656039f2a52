package scenario

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/combat"
	"github.com/oddsmith/oddsmith/sim/internal/name"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
	"github.com/oddsmith/oddsmith/sim/option"
)

// The rollouts that a search gives each choice, on average.
const (
	DefaultRollouts = 32
	MaxRollouts     = 100_000
)

// Play checks how the scenario's sides choose, and fills in the defaults. game holds the names that bans may use.
func (s Scenario) Play(game *rules.Game) (combat.Play, error) {
	p := combat.Play{
		Skills:   [2]combat.Skill{cmp.Or(s.Skill, combat.SkillTactics), cmp.Or(s.MonsterSkill, combat.SkillTactics)},
		Rollouts: cmp.Or(s.Rollouts, DefaultRollouts), Bans: s.Bans,
	}
	refuse := func(about option.Name, format string, args ...any) (combat.Play, error) {
		return p, option.Suggest(Problems{{Message: fmt.Sprintf(format, args...)}}, about)
	}
	switch players, monsters := p.Skills[combat.Players], p.Skills[combat.Monsters]; {
	case !slices.Contains(combat.Skills[:], players):
		return refuse(option.Skill, "unknown skill %q; choose random, tactics, search or best", players)
	case !slices.Contains(combat.Skills[:], monsters) || monsters == combat.SkillBest:
		return refuse(option.MonsterSkill, "the monsters' skill cannot be %q; choose random, tactics or search",
			monsters)
	case players == combat.SkillBest && monsters == combat.SkillSearch:
		return refuse(option.Skill, "best play can be solved only against monsters that do not search; "+
			"let the players search too")
	case p.Rollouts < 1 || p.Rollouts > MaxRollouts:
		return refuse(option.Rollouts, "a search takes from 1 to %d rollouts, not %d", MaxRollouts, p.Rollouts)
	}
	for _, ban := range s.Bans {
		if !slices.ContainsFunc(game.Units, func(u *rules.Unit) bool { return u.Key == name.Fold(ban.Unit) }) {
			return p, Problems{{Message: fmt.Sprintf("a ban names the unknown unit %q", ban.Unit)}}
		}
		if !slices.ContainsFunc(game.Actions, func(a rules.Action) bool { return a.Key == name.Fold(ban.Action) }) {
			return p, Problems{{Message: fmt.Sprintf("a ban names the unknown action %q", ban.Action)}}
		}
	}
	return p, nil
}
