package analysis

import (
	"context"
	"errors"
	"slices"

	"github.com/oddsmith/oddsmith/analysis/internal/lists"
	"github.com/oddsmith/oddsmith/analysis/internal/stats"
	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/inspect"
)

// An ActionWorth says what an expert loses when one action of one unit is banned.
type ActionWorth struct {
	Unit    string   `json:"unit"`
	Action  string   `json:"action"`
	Without Estimate `json:"without"` // the change in the win rate
	Fights  int64    `json:"fights"`
	Exact   bool     `json:"exact"`
	Need    Need     `json:"need"`
}

// A Need is a verdict on an [ActionWorth]. It allows for all the actions that were tested.
type Need string

// The needs.
const (
	NeedEssential Need = "essential" // without it, a quarter or more of the wins are lost
	NeedUseful    Need = "useful"    // some are
	NeedSlight    Need = "slight"    // at most 2 points are
	NeedNone      Need = "none"      // none is, or the expert wins more without it
	NeedUnsure    Need = "unsure"
)

// banActions pairs the expert's fights with the same ones in which an action is banned.
func (k *skillStudy) banActions(ctx context.Context) error {
	bans, err := inspect.Bans(k.scenario)
	if err != nil {
		return err
	}
	trials := make([]*trial, len(bans))
	for i, ban := range bans {
		trials[i] = &trial{scenario: k.expert.scenario, base: &k.expert.scenario}
		trials[i].scenario.Bans = append(slices.Clip(k.scenario.Bans), ban)
	}
	if k.Expert == sim.SkillBest {
		err = k.solveBans(ctx, trials)
	} else {
		err = k.sampleBans(ctx, trials)
	}
	for i, t := range trials {
		if !t.begun() {
			continue
		}
		k.Actions = append(k.Actions, ActionWorth{
			Unit: bans[i].Unit, Action: bans[i].Action, Without: t.change(sim.FigureWin, 1).usual,
			Fights: t.tally.Fights, Exact: t.solved(),
			Need: needOf(t.change(sim.FigureWin, len(trials)).safe, k.expert.result().Outcomes.Win.Estimate),
		})
	}
	lists.SortBy(k.Actions, func(a ActionWorth) float64 { return stats.Rounded(a.Without.Value) })
	return err
}

func (k *skillStudy) solveBans(ctx context.Context, trials []*trial) error {
	err := inParallel(k.options.cores(), len(trials), func(i int) (err error) {
		t := trials[i]
		t.solution, err = sim.Solve(ctx, t.scenario, sim.SolveOptions{})
		t.baseSolution = k.expert.solution
		if errors.Is(err, sim.ErrTooLarge) {
			return nil
		}
		return err
	})
	for _, t := range unsolved(trials) {
		if ban := t.scenario.Bans[len(t.scenario.Bans)-1]; err == nil {
			what := ban.Action + " of " + ban.Unit
			k.Skipped = append(k.Skipped, Skip{what, "the fight is too large to solve without it"})
		}
	}
	return err
}

func (k *skillStudy) sampleBans(ctx context.Context, trials []*trial) error {
	o := k.options
	o.Exact = false
	if !o.usualEffort() || k.Expert != sim.SkillSearch {
		return measure(ctx, o, trials, banBudget)
	}
	// A search does less work where it is sure to win, so a ban may cost far more than the expert's own fights did.
	left := min(banBudget.usual(o), k.work(expertSeconds)-float64(k.expert.tally.Work))
	guess := max(k.expert.workPerFight(), k.rolloutWork*float64(k.Rollouts)/2) * float64(len(trials)+1)
	for n := max(min(int64(left/guess/4), pilotFights), 1); ; {
		if err := sample(ctx, o, trials, n); err != nil || len(trials) == 0 {
			return err
		}
		base := float64(trials[0].tally.Pair.Base.Work) / float64(n) // which is fought once for all
		each := workPerFight(trials) - float64(base*float64(len(trials)-1))
		afforded := min(int64(left/each), banBudget.most)
		if n >= pilotFights || afforded <= 2*n {
			return sample(ctx, o, trials, afforded)
		}
		n *= 2 // a few fights are a poor guide to the cost of many
	}
}

// needOf judges the change in a win rate that a ban makes.
func needOf(change, win Estimate) Need {
	const slight, essential = 0.02, 0.25
	switch {
	case change.Low > -stats.Negligible*10:
		return NeedNone
	case change.High < 0 && -change.High >= essential*win.High:
		return NeedEssential
	case change.Low >= -slight:
		return NeedSlight
	case change.High < 0:
		return NeedUseful
	}
	return NeedUnsure
}
