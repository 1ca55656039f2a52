package exact

import (
	"math"

	"github.com/oddsmith/oddsmith/sim/internal/combat"
	"github.com/oddsmith/oddsmith/sim/internal/lower"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

const (
	// MaxStates bounds a decision process. It counts two or three for each turn in which a player chooses.
	MaxStates = 4_000_000

	// Tolerance is the most by which a policy's chance to win may fall short of the best.
	Tolerance = 1e-9

	tie = 1e-13 // a smaller difference between two moves may be a rounding error
)

// A policy is the move to take in each state. With few rounds left that may be another than with many.
type policy struct {
	rounds  int     // that it covers. Unless that is all, the chance of a longer fight is within the tolerance
	choices []int32 // by state, with len(undo) rounds left or more

	// undo[k] turns the choices for k+1 rounds left into those for k.
	undo [][]change
}

type change struct {
	state  node
	choice int32
}

// choice is the index of a state's move. A nil policy has no choices to make.
func (p *policy) choice(id node) int32 {
	if p == nil {
		return 0
	}
	return p.choices[id]
}

// enter readies the choices for a round, from 1. Rounds only go forward.
func (p *policy) enter(round int) {
	for p != nil && len(p.undo) > max(p.rounds-round+1, 1) {
		last := len(p.undo) - 1
		for _, c := range p.undo[last] {
			p.choices[c.state] = c.choice
		}
		p.undo = p.undo[:last]
	}
}

// A process is a chain whose every move has been explored, up to some round.
type process struct {
	*chain
	spawns move

	// Both lists are in the order of the round that first reaches a state. One that is within a round comes
	// after all within that round which it leads to: no state recurs before the round ends.
	within, between []node
	reached         []counts // by the end of each round, from 0
	seen            []bool
	horizon         int   // the round up to which it will be explored, unless its states run out
	sizedAt         int64 // the work at which its size was last estimated

	values []float64 // the chance to win, by state
}

type counts struct{ within, between int }

// solveBest finds the policy that wins most often, by value iteration (Bellman, 1957; Puterman, "Markov
// decision processes", 1994). Step k gives the exact values with k rounds left, so max_rounds counts as it
// does in a fight, and a policy that stalls for ever is never taken for one that wins.
func solveBest(c *chain, spawns move) (*policy, error) {
	p := &process{chain: c, spawns: spawns}
	rounds, err := p.explore()
	if err != nil {
		return nil, err
	}
	atLast := 0.0
	if rounds == p.Plan.MaxRounds && p.Plan.Encounter.Fight.AtMaxRounds == rules.AsWin {
		atLast = 1
	}
	return p.iterate(rounds, 1, atLast)
}

// explore finds every state, a round at a time, and returns the rounds that matter. A counter that only rises
// makes states without end, so it stops early once no way of playing has any real chance to get so far.
func (p *process) explore() (rounds int, err error) {
	const firstHorizon = 50
	p.horizon = min(firstHorizon, p.Plan.MaxRounds)
	err = p.visitAll(p.spawns)
	p.reached = append(p.reached, counts{len(p.within), len(p.between)})
	for explored := 0; err == nil && explored < len(p.between) && rounds < p.Plan.MaxRounds; rounds++ {
		if rounds == p.horizon {
			if _, err := p.iterate(rounds, 0, 1); err != nil || p.worth(p.spawns, 0) < Tolerance/10 {
				return rounds, err
			}
			p.horizon = min(2*rounds, p.Plan.MaxRounds)
		}
		for end := len(p.between); err == nil && explored < end; explored++ {
			err = p.expand(p.between[explored])
		}
		p.reached = append(p.reached, counts{len(p.within), len(p.between)})
	}
	return p.Plan.MaxRounds, err
}

func (p *process) expand(id node) error {
	if err := p.checkSize(); err != nil {
		return err
	}
	moves, err := p.movesOf(id)
	for i := 0; err == nil && i < len(moves); i++ {
		err = p.visitAll(moves[i])
	}
	return err
}

// visitAll explores, depth first, all that a move leads to before the next round.
func (p *process) visitAll(m move) error {
	p.seen = append(p.seen, make([]bool, len(p.states)-len(p.seen))...)
	targets, _ := p.edges(m)
	for _, to := range targets {
		if to < 0 || p.seen[to] || p.states[to].is(lower.Ended) {
			continue
		}
		p.seen[to] = true
		if p.states[to].is(lower.NewRound) {
			p.between = append(p.between, to)
			continue
		}
		if err := p.expand(to); err != nil {
			return err
		}
		p.within = append(p.within, to)
	}
	return nil
}

// by counts the states that can be reached by the end of a round.
func (p *process) by(round int) counts { return p.reached[min(round, len(p.reached)-1)] }

// iterate finds the best policy for a fight of so many rounds, given what a win is worth, and what it is worth
// to be still fighting at the end.
func (p *process) iterate(rounds int, win, atLast float64) (*policy, error) {
	best := &policy{rounds: rounds, choices: make([]int32, len(p.states))}
	p.values = make([]float64, len(p.states))
	for id, s := range p.states {
		if s.is(lower.NewRound) {
			p.values[id] = atLast
		} else if s.won {
			p.values[id] = win
		}
	}
	next, logged := make([]float64, len(p.between)), 0
	for left := 1; left <= rounds; left++ {
		var changes []change
		for _, id := range p.within[:p.by(rounds-left+1).within] {
			before := best.choices[id]
			p.values[id], best.choices[id] = p.bestMove(id, before, win)
			if best.choices[id] != before {
				changes = append(changes, change{id, before})
			}
		}
		best.undo, logged = append(best.undo, changes), logged+8*len(changes)
		between, moved := p.between[:p.by(rounds-left).between], 0.0
		for i, id := range between {
			next[i], _ = p.bestMove(id, 0, win)
		}
		for i, id := range between {
			moved, p.values[id] = max(moved, math.Abs(next[i]-p.values[id])), next[i]
		}
		if err := p.withinLimits(); err != nil {
			return nil, err
		} else if p.bytes()+logged > p.limits.bytes {
			return nil, ErrTooLarge
		}
		// No later step moves a value further than this one did.
		if moved*float64(rounds-left) < Tolerance/10 {
			break
		}
	}
	for _, id := range p.within[:p.by(0).within] { // these come before the first round
		p.values[id], _ = p.bestMove(id, 0, win)
	}
	return best, nil
}

// bestMove gives ties to the tactics, and then to the move that was best with fewer rounds left, which is the quicker.
func (p *process) bestMove(id node, before int32, win float64) (value float64, choice int32) {
	s := &p.states[id]
	moves := p.moves[s.first:][:s.moves]
	value = p.worth(moves[0], win)
	if before != 0 {
		if x := p.worth(moves[before], win); x > value+tie {
			value, choice = x, before
		}
	}
	for i := int32(1); i < s.moves; i++ {
		if i == before {
			continue
		}
		if x := p.worth(moves[i], win); x > value+tie {
			value, choice = x, i
		}
	}
	return value, choice
}

func (p *process) worth(m move, win float64) (sum float64) {
	targets, chances := p.edges(m)
	for i, to := range targets {
		if to >= 0 {
			sum += float64(chances[i] * p.values[to])
		} else if p.endings[^to].Outcome == combat.Win {
			sum += float64(chances[i] * win)
		}
	}
	p.work += int64(1 + len(targets)/4)
	return sum
}
