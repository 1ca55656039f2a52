// Package exact solves a fight as a Markov chain or, for best play, as a Markov decision process. Its states are
// those of a listed program at its pauses, and its transitions come from running that down every path, so it has
// no rules of its own. It may depend on engine and what that does.
package exact

import (
	"errors"
	"math"

	"github.com/oddsmith/oddsmith/sim/internal/combat"
	"github.com/oddsmith/oddsmith/sim/internal/engine"
	"github.com/oddsmith/oddsmith/sim/internal/lower"
	"github.com/oddsmith/oddsmith/sim/internal/opt"
)

// An Effort is what solving took.
type Effort struct {
	States int
	Work   int64
}

// ErrTooLarge is returned when the work or the memory runs out.
var ErrTooLarge = errors.New("too many states")

// The mass left out is at most tail + pruned, which is under 1e-12.
const (
	tail       = 1e-13 // still fighting when the rounds stop
	pruned     = 5e-13 // in states that are never explored
	negligible = 1e-19 // the most that such a state may hold
)

// A flow moves the mass of all fights through the chain, a round at a time.
type flow struct {
	*chain
	mass    []float64 // by state
	queue   []node    // states within the round that hold mass
	waiting []node    // those between rounds
	round   int
	policy  *policy // nil unless the players choose
	dropped float64
	ended   Ended
}

// Ended hears of one way in which a fight ends. The measures are good until it returns.
type Ended func(result combat.Result, measures []float64, chance float64)

// Solve tells of each way in which a fight ends. It gives up when its work passes maxWork.
func Solve(e *engine.Encounter, maxWork int64, ended Ended) (Effort, error) {
	c, err := open(e, maxWork)
	if err != nil {
		return Effort{}, err
	}
	defer c.Release()
	w := &flow{chain: c, ended: ended}
	err = w.run()
	return Effort{len(w.states) + len(w.endings), w.work}, err
}

// open returns an empty chain, whose machine must be released.
func open(e *engine.Encounter, maxWork int64) (*chain, error) {
	m, err := e.Canonical(lower.Listed)
	if err != nil {
		return nil, err
	}
	m.Measuring = 1
	l := limits{work: maxWork, bytes: 400 << 20, states: math.MaxInt32}
	if m.Decides() {
		l.bytes, l.states = 1000<<20, MaxStates
	}
	return newChain(m, e.Halt, l), nil
}

func (w *flow) run() error {
	spawns, err := w.spawns()
	if err == nil && w.Decides() {
		w.policy, err = solveBest(w.chain, spawns)
	}
	if err != nil {
		return err
	}
	w.spread(spawns, 1)
	for {
		if err := w.drain(); err != nil {
			return err
		}
		switch {
		case w.round == w.Plan.MaxRounds:
			return w.timeOutAll()
		case w.waitingMass() < tail || w.policy != nil && w.round == w.policy.rounds:
			return nil
		}
		if err := w.beginRound(); err != nil {
			return err
		}
	}
}

func (w *flow) spread(m move, mass float64) {
	targets, chances := w.edges(m)
	w.mass = append(w.mass, make([]float64, len(w.states)-len(w.mass))...)
	w.work += int64(1 + len(targets)/2)
	for i, to := range targets {
		share := float64(mass * chances[i])
		switch {
		case share == 0:
			continue
		case to < 0:
			w.record(w.endings[^to], nil, share)
			continue
		case w.mass[to] > 0:
		case w.states[to].is(lower.NewRound):
			w.waiting = append(w.waiting, to)
		default:
			w.queue = append(w.queue, to)
		}
		w.mass[to] += share
	}
}

func (w *flow) take(id node) float64 {
	mass := w.mass[id]
	w.mass[id] = 0
	return mass
}

func (w *flow) advance(id node, mass float64) error {
	if w.states[id].is(lower.Ended) {
		return w.measure(w.store.unpack(uint32(id)), mass)
	}
	// A counter that never stops rising makes states without end, ever less likely.
	if w.states[id].moves == 0 && mass < negligible && w.dropped+mass < pruned {
		w.dropped += mass
		return nil
	}
	moves, err := w.movesOf(id)
	if err == nil {
		w.spread(moves[w.policy.choice(id)], mass)
	}
	return err
}

// drain ends, because no state recurs within a round.
func (w *flow) drain() error {
	for i := 0; i < len(w.queue); i++ { //nolint:intrange // the queue grows
		if err := w.advance(w.queue[i], w.take(w.queue[i])); err != nil {
			return err
		}
	}
	w.queue = w.queue[:0]
	return nil
}

func (w *flow) beginRound() error {
	w.round++
	w.policy.enter(w.round)
	waiting, masses := w.waiting, make([]float64, len(w.waiting))
	w.waiting = nil
	for i, id := range waiting {
		masses[i] = w.take(id)
	}
	for i, id := range waiting {
		if err := w.advance(id, masses[i]); err != nil {
			return err
		}
	}
	return nil
}

func (w *flow) waitingMass() float64 {
	total := 0.0
	for _, id := range w.waiting {
		total += w.mass[id]
	}
	return total
}

func (w *flow) timeOutAll() error {
	for _, id := range w.waiting {
		end, err := w.timeOut(id)
		if err == nil && w.Mode == opt.Running {
			w.record(end, nil, w.take(id))
		} else if err == nil {
			err = w.measure(w.save(nil), w.take(id))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// measure finishes a fight that has ended in the present round. The measures may read that, so they are not kept.
func (w *flow) measure(from []uint64, mass float64) error {
	w.Paths.Begin()
	w.Rounds = int64(w.round)
	err := w.chain.run(from, opt.Resuming)
	if err == nil {
		w.record(w.Results(1)[0], w.Measures(1), mass)
	}
	return err
}

func (w *flow) record(end combat.Result, measures []float64, mass float64) {
	end.Rounds = w.round
	w.ended(end, measures, mass)
	w.work += 4
}
