package engine

import (
	"encoding/binary"
	"errors"
	"math"
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/combat"
	"github.com/oddsmith/oddsmith/sim/internal/lower"
	"github.com/oddsmith/oddsmith/sim/internal/plan"
	"github.com/oddsmith/oddsmith/sim/internal/random"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// Batch is the most fights that a Sampler plays at once.
const Batch = lower.Batch

// A Result is the end of a fight.
type Result = combat.Result

// A Sampler plays whole fights, and allocates nothing for one. Each variant is compiled when it is first needed.
type Sampler struct {
	*Encounter

	// Work counts effort over all fights, in steps of roughly ten nanoseconds.
	Work int64

	machines [lower.Counted + 1]*Machine
	family   *family         // of the plain one
	err      error           // of Expect, for the next Run
	last     *Machine        // that played
	taken    []*rules.Tactic // by counted machines that have been replaced
}

// Sampler returns one that must be closed.
func (e *Encounter) Sampler() *Sampler { return &Sampler{Encounter: e} }

// Close frees its machines for other plans.
func (s *Sampler) Close() {
	if s.family != nil {
		shelf := &s.programs.shelves[lower.Plain]
		shelf.Lock()
		s.family.work += s.Work
		shelf.Unlock()
	}
	for _, m := range s.machines {
		m.Release()
	}
}

func (s *Sampler) use(p *program) (err error) {
	s.machines[p.Variant].Release()
	s.machines[p.Variant], err = s.machine(p)
	return err
}

// Expect says how much work is to come for Run and for Count, so that what will repay compiling is compiled
// at once. If there is enough, the rest is played with every number folded in.
func (s *Sampler) Expect(plain, counted float64) {
	const maxCost = 2000 // of the plan's own code, which a general program's may far exceed
	m := s.machines[lower.Plain]
	if m != nil && !m.program.isFolded() && plain >= foldedWork*float64(min(m.Cost(), maxCost)) {
		s.err = s.use(s.folded(lower.Plain, s.family).wanted())
	}
	for variant, work := range [...]float64{lower.Plain: plain, lower.Counted: counted} {
		if m := s.machines[variant]; m != nil {
			m.program.expect(work)
		}
	}
}

// Run plays n fights from an index on, and returns their results, which are good until
// the next call. If one fails, it returns those before it.
func (s *Sampler) Run(seed random.Seed, first int64, n int) ([]Result, error) {
	if s.err != nil {
		return nil, s.err
	}
	return s.run(lower.Plain, seed, first, n)
}

func (s *Sampler) run(variant lower.Variant, seed random.Seed, first int64, n int) ([]Result, error) {
	if s.machines[variant] == nil {
		p, f := s.sampling(variant)
		if err := s.use(p); err != nil {
			return nil, err
		}
		if variant == lower.Plain {
			s.family = f
		}
	}
	m := s.machines[variant]
	s.Drawer.Forget()
	m.Seed, m.Registers.First, m.Fights, m.Done = seed, first, int64(n), 0
	var err error
	for err == nil && m.Done < m.Fights {
		m.Registers.Work, m.Top = 0, int64(m.Stack)
		if m.Decides() {
			err = m.fightDeciding()
		} else {
			err = m.call(func() int64 { return first + m.Done })
		}
		s.Work += m.Registers.Work
		if errors.Is(err, ErrNoRoom) {
			m, err = s.makeRoom(m)
		}
		if err == nil && s.Halt != nil && m.Done < m.Fights {
			err = s.Halt()
		}
	}
	s.last = m
	return m.Results(int(m.Done)), err
}

// makeRoom moves a batch to a machine with room for more summons, where its last fight will begin again.
func (s *Sampler) makeRoom(full *Machine) (*Machine, error) {
	s.Plan = s.Roomier(5 * full.Plan.Spare)
	p, f := s.sampling(full.Variant)
	m, err := s.machine(p)
	if err != nil {
		return full, err
	}
	if full.Variant == lower.Counted {
		s.taken = slices.Collect(s.Taken)
	}
	if full.Variant == lower.Plain {
		s.family = f
	}
	p.steps.Store(max(p.steps.Load(), full.program.steps.Load()))
	done := int(full.Done)
	copy(m.Results(done), full.Results(done))
	copy(m.Measures(done), full.Measures(done))
	m.Seed, m.Registers.First, m.Fights, m.Done = full.Seed, full.Registers.First, full.Fights, full.Done
	s.machines[full.Variant] = m
	full.Release()
	return m, nil
}

// Measures returns the game's measures, in order, for each of the first n fights that Run or Count last
// played. One whose when failed is NaN.
func (s *Sampler) Measures(n int) []float64 {
	if n == 0 {
		return nil
	}
	return s.last.Measures(n)
}

// Count is Run for one fight, whose counts then stand until the next.
func (s *Sampler) Count(seed random.Seed, index int64) ([]Result, error) {
	if m := s.machines[lower.Counted]; m != nil {
		for _, side := range [2]combat.Side{combat.Players, combat.Monsters} {
			for unit := range m.Side(side, true) {
				clear(s.Counts(m.BuildAt(unit).Kind).row[:m.TacticMark(0)])
			}
		}
	}
	return s.run(lower.Counted, seed, index, 1)
}

// Units yields the kind and the last state of each unit of the fight that was counted.
func (s *Sampler) Units(yield func(*plan.Kind, combat.State) bool) {
	m := s.machines[lower.Counted]
	for _, side := range [2]combat.Side{combat.Players, combat.Monsters} {
		for unit := range m.Side(side, true) {
			if !yield(m.BuildAt(unit).Kind, m.StateAt(unit)) {
				return
			}
		}
	}
}

// Counts are what the units of a kind did.
type Counts struct {
	m   *Machine
	row []byte
}

// Counts returns those of the fight that was counted.
func (s *Sampler) Counts(k *plan.Kind) Counts {
	m := s.machines[lower.Counted]
	return Counts{m, m.Memory[m.Binding.Counts+k.Index*m.CountsSize():]}
}

func (c Counts) word(at int) uint64 { return binary.LittleEndian.Uint64(c.row[at:]) }

// Damage is the hp that others lost to them, and that they lost.
func (c Counts) Damage() (dealt, taken float64) {
	return math.Float64frombits(c.word(lower.CountDealt)), math.Float64frombits(c.word(lower.CountTaken))
}

// Healing is the hp that they restored to anyone, and that was restored to them.
func (c Counts) Healing() (healed, regained float64) {
	return math.Float64frombits(c.word(lower.CountHealed)), math.Float64frombits(c.word(lower.CountRegained))
}

// Action counts the action with an index.
func (c Counts) Action(index int) (uses, attacks, hits int) {
	at := c.m.ActionCounts(c.m.Plan.ActionRank(index))
	return int(c.word(at + lower.CountUses)), int(c.word(at + lower.CountAttacks)), int(c.word(at + lower.CountHits))
}

// Taken yields each tactic that was taken in any fight counted so far, at least once.
func (s *Sampler) Taken(yield func(*rules.Tactic) bool) {
	for _, tactic := range s.taken {
		if !yield(tactic) {
			return
		}
	}
	m := s.machines[lower.Counted]
	for _, k := range s.Kinds {
		for key, tactics := range s.TacticsOf(k) {
			for i := range tactics {
				if s.Counts(k).row[m.TacticMark(m.Tactic(key)+i)] != 0 && !yield(&tactics[i]) {
					return
				}
			}
		}
	}
}
