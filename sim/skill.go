package sim

import "github.com/oddsmith/oddsmith/sim/internal/combat"

// A Skill is how a side chooses its actions. A choice is a usable action that the unit's tactics name, with a
// candidate as its target. The tactics' if, at and weights do not bind it; when, costs, uses, cooldowns and range do.
type Skill = combat.Skill

// The skills. The empty Skill is SkillTactics. Under the last two, whatever the tactics would do is a choice too,
// and wins ties.
const (
	SkillRandom  = combat.SkillRandom  // each choice is as likely
	SkillTactics = combat.SkillTactics // as the file says
	SkillSearch  = combat.SkillSearch  // what wins most rollouts, in which the tactics play on with fresh dice
	SkillBest    = combat.SkillBest    // what wins most often, found by solving the fight; for the players only
)

// A Ban keeps the players' units of one name, its Unit, from using an Action, by choice or by a script.
type Ban = combat.Ban

// TacticsOverruled is the kind of event that comes before a choice of search's or best's which the tactics would not
// have made. They would have had Unit use the action Name on Other or, with no Name, end its turn. Amount is
// how much more of a search's rollouts the choice won, and 0 under best.
const TacticsOverruled = combat.TacticsOverruled

var errBestSampled = Problems{
	{Message: "best play is solved, and cannot be sampled; use search, which estimates good play"},
}
