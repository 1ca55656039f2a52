// Package exact solves a fight as a Markov chain. Its states are the engine's
// snapshots, and its transitions come from running the engine's own steps down
// every path, so it has no rules of its own. It may depend on engine and random.
package exact

import (
	"errors"

	"github.com/oddsmith/oddsmith/sim/internal/engine"
)

// A Solution is a fight's figures.
type Solution struct {
	Outcomes  [4]float64
	Rounds    map[int]float64
	HPLeft    [2]float64
	Survivors [2]float64
	Beaten    map[int]float64 // by the number of waves beaten
	States    int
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
	result  Solution
	ended   func(engine.Result, float64)
}

// Solve gives up when the fight's Work passes maxWork.
func Solve(f *engine.Fight, maxWork int64) (*Solution, error) {
	return Watch(f, maxWork, func(engine.Result, float64) {})
}

// Watch is Solve, and tells of each way in which the fight ends, with its chance.
func Watch(f *engine.Fight, maxWork int64, ended func(engine.Result, float64)) (*Solution, error) {
	w := &flow{chain: newChain(f, maxWork), ended: ended}
	w.result.Rounds, w.result.Beaten = map[int]float64{}, map[int]float64{}
	spawns, err := w.spawns()
	if err != nil {
		return nil, err
	}
	w.spread(spawns, 1)
	for {
		if err := w.drain(); err != nil {
			return nil, err
		}
		if w.round == f.MaxRounds() {
			w.timeOut()
		}
		if w.waitingMass() < tail {
			return w.solution(), nil
		}
		if err := w.beginRound(); err != nil {
			return nil, err
		}
	}
}

func (w *flow) spread(edges []edge, mass float64) {
	w.mass = append(w.mass, make([]float64, len(w.states)-len(w.mass))...)
	w.fight.Work += int64(1 + len(edges)/2)
	for _, e := range edges {
		share := float64(mass * e.chance)
		s := &w.states[e.to]
		switch {
		case share == 0:
			continue
		case s.end != nil:
			w.record(s.end, share)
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

func (w *flow) timeOut() {
	for _, id := range w.waiting {
		w.fight.Load(w.states[id].snapshot)
		end := w.fight.Standing()
		w.record(&end, w.take(id))
	}
}

func (w *flow) record(end *engine.Result, mass float64) {
	ending := *end
	ending.Rounds = w.round
	w.ended(ending, mass)
	r := &w.result
	r.Outcomes[end.Outcome] += mass
	r.Rounds[w.round] += mass
	r.Beaten[end.Beaten] += mass
	for side := range 2 {
		r.HPLeft[side] += float64(mass * end.HPLeft[side])
		r.Survivors[side] += float64(mass * float64(end.Survivors[side]))
	}
	w.fight.Work += 4
}

// solution scales the figures to a total of 1, so that a sure outcome is exactly that.
func (w *flow) solution() *Solution {
	r := &w.result
	total := r.Outcomes[0] + r.Outcomes[1] + r.Outcomes[2] + r.Outcomes[3]
	for _, figures := range [][]float64{r.Outcomes[:], r.HPLeft[:], r.Survivors[:]} {
		for i := range figures {
			figures[i] /= total
		}
	}
	for _, chances := range []map[int]float64{r.Rounds, r.Beaten} {
		for n := range chances {
			if chances[n] /= total; len(chances) == 1 {
				chances[n] = 1
			}
		}
	}
	r.States = len(w.states)
	return r
}
