package analysis

import (
	"cmp"
	"context"
	"slices"

	"github.com/oddsmith/oddsmith/analysis/internal/stats"
	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/inspect"
)

// PlayOptions are the options of the figures for a fight that a human plays. Their
// fights are bounded by counted work, so equal positions give equal figures.
type PlayOptions struct {
	// Seed may be the fight's own: the figures never use its draws.
	Seed uint64

	// Fights, unless 0, is the number of fights behind each figure, however long they take.
	Fights int64
}

// What a player can be asked to wait for.
var (
	oddsBudget = budget{seconds: 0.25, most: 10_000}
	hintBudget = budget{seconds: 1, most: 10_000}
)

func (o PlayOptions) rollouts(ctx context.Context, p sim.Position, b budget, moves []sim.Move) ([]sim.Rollout, error) {
	own := Options{Seed: o.Seed, Fights: o.Fights}
	if err := own.check(); err != nil {
		return nil, err
	}
	r := sim.RolloutOptions{Seed: own.fresh(0).Seed, Fights: o.Fights, Moves: moves}
	if r.Fights == 0 {
		r.Fights, r.Work = b.most, int64(b.seconds*sim.WorkPerSecond)
	}
	return p.Rollouts(ctx, r)
}

// LiveOdds says how a fight ends from a position, if the file's tactics play the rest of it.
func LiveOdds(ctx context.Context, p sim.Position, o PlayOptions) (Result, error) {
	rollouts, err := o.rollouts(ctx, p, oddsBudget, nil)
	if err != nil {
		return Result{}, err
	}
	return Sampled(rollouts[0].Tally), nil
}

// A Hint says how a fight ends if a move is made, and the file's tactics play the rest.
type Hint struct {
	Move sim.Move
	Result
}

// Hints rates each legal move of a position on the same draws: the best win rate
// first and, among equals, the most hp left. It is empty unless a player is to act.
// An action that moves is rated once, on the target that it picks, beside each free step.
func Hints(ctx context.Context, p sim.Position, o PlayOptions) ([]Hint, error) {
	f, err := p.Resume(ctx)
	if err != nil {
		return nil, err
	}
	choice, open := f.Choice()
	if !open {
		return nil, nil
	}
	moves := legalMoves(choice)
	rollouts, err := o.rollouts(ctx, p, hintBudget, moves)
	if err != nil {
		return nil, err
	}
	hints := make([]Hint, len(moves))
	for i, m := range moves {
		hints[i] = Hint{m, Sampled(rollouts[i].Tally)}
	}
	slices.SortStableFunc(hints, func(a, b Hint) int {
		return cmp.Or(cmp.Compare(b.Outcomes.Win.Count, a.Outcomes.Win.Count),
			cmp.Compare(b.Players.HPLeft.Value, a.Players.HPLeft.Value))
	})
	return hints, nil
}

func legalMoves(c sim.Choice) []sim.Move {
	var moves []sim.Move
	for _, o := range c.Offers {
		targets := o.Targets
		if len(targets) > 1 && (o.Moves || o.Most == len(targets)) {
			targets = []int{-1}
		}
		for _, target := range targets {
			moves = append(moves, sim.Move{Kind: sim.UseAction, Action: o.Action, Target: target})
		}
	}
	for _, to := range c.Steps {
		moves = append(moves, sim.Move{Kind: sim.StepTo, Square: to})
	}
	return append(moves, sim.Move{Kind: sim.EndTurn})
}

// pursuitTurns is how soon a monster must be able to reach a player to count against it.
const pursuitTurns = 3

// Vulnerability sums the attack ratios of the monsters whose latest target is that
// player of [sim.Fight.Units], and that can reach it within 3 turns. It is infinite if
// the player cannot hurt one of them. Its ends differ only if a ratio rests on samples.
func Vulnerability(ctx context.Context, f *sim.Fight, player int) (Estimate, error) {
	if units := f.Units(); player < 0 || player >= len(units) || units[player].Side != sim.Players {
		return Estimate{}, refuse("vulnerability is a player's, and unit %d of the fight is none", player)
	}
	var sum Estimate
	for _, monster := range inspect.Pursuers(f, player, pursuitTurns) {
		m, err := matchupOf(ctx, inspect.SpecimenOf(f, player), inspect.SpecimenOf(f, monster), quickProbe, false)
		if err != nil {
			return Estimate{}, err
		}
		ratio := m.Reversed().Ratio
		sum = Estimate{Value: sum.Value + ratio.Value, Low: sum.Low + ratio.Low, High: sum.High + ratio.High}
	}
	return sum, nil
}

// A Rating is a human's generalship. A score is 100 times the share of the monsters
// that fell less the share of the players, and so lies from -100 to 100.
type Rating struct {
	Estimate // Score less Par

	Score  float64  // the human's
	Par    Estimate // the mean score of the file's tactics, from the same start
	Fights int64    // behind Par
}

// fewestRated is the fewest monsters against which a fight is rated.
const fewestRated = 6

// Generalship rates a fight that began at start, and left its units as end has them.
// It is nil unless there were more than 5 monsters.
func Generalship(ctx context.Context, start sim.Position, end []sim.Unit, o PlayOptions) (*Rating, error) {
	var all, fallen [2]float64
	for _, u := range end {
		if all[u.Side]++; u.State == sim.Fallen {
			fallen[u.Side]++
		}
	}
	if all[sim.Monsters] < fewestRated {
		return nil, nil
	}
	rollouts, err := o.rollouts(ctx, start, hintBudget, nil)
	if err != nil {
		return nil, err
	}
	toll := rollouts[0].Toll
	r := &Rating{
		Score:  100 * (fallen[sim.Monsters]/all[sim.Monsters] - fallen[sim.Players]/max(all[sim.Players], 1)),
		Fights: toll.Count(),
	}
	r.Par = stats.Clamp(stats.Around(100*toll.Mean(), 100*sampleOf(toll).Interval(2, 1).Margin()), -100, 100)
	r.Estimate = Estimate{Value: r.Score - r.Par.Value, Low: r.Score - r.Par.High, High: r.Score - r.Par.Low}
	return r, nil
}
