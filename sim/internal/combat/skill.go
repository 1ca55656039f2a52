package combat

// A Skill is a way of choosing actions.
type Skill string

// The skills.
const (
	SkillRandom  Skill = "random"
	SkillTactics Skill = "tactics"
	SkillSearch  Skill = "search"
	SkillBest    Skill = "best"
)

// Skills lists them, from the weakest.
var Skills = [...]Skill{SkillRandom, SkillTactics, SkillSearch, SkillBest}

// LooksAhead reports whether a skill needs more than the present state, so that a fight must pause at each choice.
func (s Skill) LooksAhead() bool { return s == SkillSearch || s == SkillBest }

// Overrules reports whether a skill chooses in place of the tactics.
func (s Skill) Overrules() bool { return s == SkillRandom || s.LooksAhead() }

// A Ban keeps the players' units of one name from using an action.
type Ban struct{ Unit, Action string }

// A Play says how the sides of a fight choose. In the zero Play both follow their tactics.
type Play struct {
	Skills   [2]Skill // by Side
	Rollouts int      // of a search, for each choice on average
	Bans     []Ban
}
