package scenario

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/oddsmith/oddsmith/sim/internal/combat"
	"github.com/oddsmith/oddsmith/sim/internal/engine"
	"github.com/oddsmith/oddsmith/sim/internal/exact"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
	"github.com/oddsmith/oddsmith/sim/option"
)

// ErrTooLarge is sim.ErrTooLarge.
var ErrTooLarge = errors.New("too large to solve exactly")

// tooLarge is ErrTooLarge in other words.
type tooLarge string

func (e tooLarge) Error() string { return string(e) }
func (tooLarge) Unwrap() error   { return ErrTooLarge }

// tooLarge finishes a sentence that says what is too large.
func (s Scenario) tooLarge(subject string) error {
	if s.Skill == combat.SkillBest {
		const advice = " too large to solve for best play; use search, which estimates good play"
		return option.Suggest(tooLarge(subject+advice), option.Skill)
	}
	return tooLarge(subject + " " + ErrTooLarge.Error())
}

// The work after which solving gives up, unless it is told another: about 3 seconds, and a minute for best play.
const (
	solvingWork = 300_000_000
	bestWork    = 6_000_000_000
)

// PlanSolved is Plan for a fight that is to be solved. It also returns the work to allow, where maxWork is 0.
func (s Scenario) PlanSolved(halt func() error, maxWork int64) (*engine.Encounter, int64, error) {
	e, err := s.Plan(halt)
	switch {
	case err != nil:
		return nil, 0, err
	case slices.Contains(e.Encounter.Play.Skills[:], combat.SkillSearch):
		return nil, 0, tooLarge("a fight in which a side searches cannot be solved exactly")
	case !e.CanList():
		return nil, 0, s.tooLarge("a fight on a large or random board is")
	case maxWork > 0:
		return e, maxWork, nil
	case s.Skill == combat.SkillBest:
		return e, bestWork, nil
	}
	return e, solvingWork, nil
}

// Unsolved words an error of package exact.
func (s Scenario) Unsolved(err error) error {
	if errors.Is(err, exact.ErrTooLarge) {
		return s.tooLarge("this fight" + s.totalsClause() + " can go so many ways that it is")
	}
	return Public(err)
}

func (s Scenario) totalsClause() string {
	if names := s.MeasuresOfTotals(); names != nil {
		return ", with the totals that its measures read (" + strings.Join(names, ", ") + "),"
	}
	return ""
}

// MeasuresOfTotals names the measures that read a unit's totals, each of whose values is one more state to solve.
func (s Scenario) MeasuresOfTotals() (names []string) {
	game, _, err := s.Resolve()
	if err != nil {
		return nil
	}
	for _, m := range game.Measures {
		reads := false
		for _, e := range []*rules.Expr{m.Value, m.When} {
			rules.Walk(e, func(e *rules.Expr) { reads = reads || e.Op == rules.UnitTotal })
		}
		if reads {
			names = append(names, m.Name)
		}
	}
	return names
}

// Policy solves best play. The game keeps the latest, since a fight that is resumed asks again.
func (s Scenario) Policy(halt func() error) (*exact.Policy, error) {
	key := fmt.Sprintf("%#v", s)
	if latest := s.Game.policy.Load(); latest != nil && latest.key == key {
		return latest.Policy, nil
	}
	e, maxWork, err := s.PlanSolved(halt, 0)
	if err != nil {
		return nil, err
	}
	policy, err := exact.SolvePolicy(e, maxWork)
	if err != nil {
		return nil, s.Unsolved(err)
	}
	s.Game.policy.Store(&solvedPolicy{key, policy})
	return policy, nil
}

type solvedPolicy struct {
	key string
	*exact.Policy
}

// PlanTold is PlanShown for fights that are told, which unlike sampled ones can follow best play.
func (s Scenario) PlanTold(halt func() error) (*engine.Encounter, error) {
	e, err := s.PlanShown(halt)
	if err != nil || s.Skill != combat.SkillBest {
		return e, err
	}
	policy, err := s.Policy(halt)
	if err == nil {
		e.Choosers[combat.Players] = policy.Choose
	}
	return e, err
}
