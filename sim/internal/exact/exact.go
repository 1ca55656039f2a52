// Package exact solves a fight as a Markov chain. Its states are those of a listed program at its
// pauses, and its transitions come from running that down every path, so it has no rules of its own.
// It may depend on engine and what that does.
package exact

import (
	"errors"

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
	queue   []int32   // states within the round that hold mass
	waiting []int32   // those between rounds
	round   int
	dropped float64
	ended   Ended
}

// Ended hears of one way in which a fight ends. The measures are good until it returns.
type Ended func(result combat.Result, measures []float64, chance float64)

// Solve tells of each way in which a fight ends. It gives up when its work passes maxWork.
func Solve(e *engine.Encounter, maxWork int64, ended Ended) (Effort, error) {
	m, err := e.Canonical(lower.Listed)
	if err != nil {
		return Effort{}, err
	}
	defer m.Release()
	w := &flow{chain: newChain(m, e.Halt, maxWork), ended: ended}
	m.Measuring = 1
	err = w.run()
	return Effort{len(w.states), w.work}, err
}

func (w *flow) run() error {
	spawns, err := w.spawns()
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
		case w.waitingMass() < tail:
			return nil
		}
		if err := w.beginRound(); err != nil {
			return err
		}
	}
}

func (w *flow) spread(edges []edge, mass float64) {
	w.mass = append(w.mass, make([]float64, len(w.states)-len(w.mass))...)
	w.work += int64(1 + len(edges)/2)
	for _, e := range edges {
		share := float64(mass * e.chance)
		s := &w.states[e.to]
		switch {
		case share == 0:
			continue
		case s.end != nil:
			w.record(*s.end, nil, share)
			continue
		case w.mass[e.to] > 0:
		case s.betweenRounds:
			w.waiting = append(w.waiting, e.to)
		default:
			w.queue = append(w.queue, e.to)
		}
		w.mass[e.to] += share
	}
}

func (w *flow) take(id int32) float64 {
	mass := w.mass[id]
	w.mass[id] = 0
	return mass
}

func (w *flow) advance(id int32, mass float64) error {
	if w.states[id].unmeasured {
		return w.measure(w.states[id].words, mass)
	}
	// A counter that never stops rising makes states without end, ever less likely.
	if w.states[id].edges == nil && mass < negligible && w.dropped+mass < pruned {
		w.dropped += mass
		return nil
	}
	edges, err := w.edges(id)
	if err == nil {
		w.spread(edges, mass)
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
