package exact

import (
	"github.com/oddsmith/oddsmith/sim/internal/engine"
	"github.com/oddsmith/oddsmith/sim/internal/lower"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// A Policy is best play, in a form that a told fight can follow. It never changes.
type Policy struct {
	rounds  int
	reached *rules.Reached    // by the plan that was solved
	steps   map[uint64][]step // by engine.Machine.Situation; those for more rounds come first
}

// A step is what to do with some number of rounds left, or fewer.
type step struct{ left, reply int32 }

// SolvePolicy is Solve for the choices, and not for the figures.
func SolvePolicy(e *engine.Encounter, maxWork int64) (*Policy, error) {
	c, err := open(e, maxWork)
	if err != nil {
		return nil, err
	}
	defer c.Release()
	c.situations = map[node]uint64{}
	spawns, err := c.spawns()
	if err != nil {
		return nil, err
	}
	best, err := solveBest(c, spawns)
	if err != nil {
		return nil, err
	}
	p := &Policy{rounds: best.rounds, reached: e.Reached, steps: map[uint64][]step{}}
	owners := map[uint64]node{}
	note := func(id node, choice int32, left int) {
		situation, decides := c.situations[id]
		if _, owned := owners[situation]; decides && !owned { // states may differ in what no player could see
			owners[situation] = id
		}
		if decides && owners[situation] == id {
			reply := c.moves[c.states[id].first+choice].reply
			p.steps[situation] = append(p.steps[situation], step{int32(left), reply})
		}
	}
	for id, choice := range best.choices {
		note(node(id), choice, best.rounds)
	}
	for left := len(best.undo) - 1; left > 0; left-- {
		for _, undone := range best.undo[left] {
			note(undone.state, undone.choice, left)
		}
	}
	return p, nil
}

// Reply is the best answer to the decision at which a machine has paused. It reports false if
// no way of choosing leads there with any real chance.
func (p *Policy) Reply(m *engine.Machine) (reply lower.Reply, known bool) {
	left := p.rounds - m.Round.Int(m.Memory, 0) + 1
	for _, s := range p.steps[m.Situation(p.reached)] {
		if int(s.left) >= left {
			reply, known = lower.Reply(s.reply), left > 0
		}
	}
	return reply, known
}

// Choose is the engine.Chooser of best play. Where a human has led the fight off its map, it searches.
func (p *Policy) Choose(d *engine.Decision) (option int, gain float64, err error) {
	if reply, known := p.Reply(d.Machine()); known {
		return d.Find(reply), 0, nil
	}
	return d.Search()
}
