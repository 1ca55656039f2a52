package engine

import (
	"errors"
	"slices"
	"unsafe"

	"github.com/oddsmith/oddsmith/sim/internal/combat"
	"github.com/oddsmith/oddsmith/sim/internal/lower"
	"github.com/oddsmith/oddsmith/sim/internal/opt"
	"github.com/oddsmith/oddsmith/sim/internal/random"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
	"github.com/oddsmith/oddsmith/sim/internal/search"
)

// A Decision is a fight that has paused for a unit to choose. It is good until the fight goes on.
type Decision struct {
	// Options are what the unit may do. The first is what its tactics would, and no other is the same.
	Options []Option
	Actor   int // its address

	m      *Machine
	index  int64       // of the fight
	number int64       // among the fight's decisions, from 1
	dice   random.Seed // of its rollouts
	tried  int         // rollouts, in all

	asked, previewed Snapshot // before and after the tactics have rolled what they need to choose
	counts           []byte   // of a counted fight, which rollouts would add to
	search           search.Search
}

// An Option is an action on a target. The first has no Action if the tactics end the turn.
type Option struct {
	Action *rules.Action
	Target int // an address, or 0 for a whole side
	Reply  lower.Reply
}

// A Chooser returns the index of the option to take, and how much more often it expects that to win than the first.
type Chooser func(*Decision) (option int, gain float64, err error)

// Choices lists those of a fight that has paused in the phase Deciding.
func (m *Machine) Choices() []lower.Choice {
	return unsafe.Slice((*lower.Choice)(unsafe.Pointer(&m.Memory[m.Decision.Choices])), m.Decision.Count)
}

// Side is the actor's.
func (d *Decision) Side() combat.Side { return d.m.sideOf(d.Actor) }

// Machine is the one that has paused. Until the first rollout, its memory holds the fight.
func (d *Decision) Machine() *Machine { return d.m }

// playOn calls the program, and answers its decisions until it ends or pauses for something else.
func (m *Machine) playOn(index int64) error {
	err := m.call(func() int64 { return index })
	for err == nil && m.Mode != opt.Running && m.Phase == lower.Deciding {
		err = m.decide(index)
		if err == nil {
			m.Mode = opt.Resuming
			err = m.call(func() int64 { return index })
		}
	}
	return err
}

// fightDeciding plays the next fight of a batch, for a program that cannot loop over them as it pauses.
func (m *Machine) fightDeciding() error {
	m.Mode, m.Decision, m.decision.number = opt.Running, lower.Decision{}, 0
	m.Ticks.SetBits(m.Memory, 0, 0)
	m.Alarm.SetBits(m.Memory, 0, lower.PollTicks)
	err := m.playOn(m.Registers.First + m.Done)
	if err == nil {
		m.Registers.Work = int64(m.Ticks.Bits(m.Memory, 0) >> lower.TickShift)
		m.Results(int(m.Done) + 1)[m.Done].Work = m.Registers.Work
		m.Done++
	}
	return err
}

// decide leaves the fight ready to go on with the option that the unit's skill takes.
func (m *Machine) decide(index int64) error {
	d := &m.decision
	d.m, d.index, d.number, d.Actor = m, index, d.number+1, int(m.Decision.Unit)
	// Mixed twice, so that no rollout of any decision has the dice of a fight.
	d.dice = random.NewSeed(uint64(random.NewSeed(uint64(m.Seed.Fight(index))).Fight(d.number)))
	watch, stepping := m.Watch, m.Stepping
	spent := m.Ticks.Bits(m.Memory, 0) - m.RoundBegan.Bits(m.Memory, 0)
	m.Watch, m.Stepping = nil, 0
	d.counts = append(d.counts[:0], m.counts()...)
	option, gain, err := d.choose()
	if err != nil {
		return err
	}
	copy(m.counts(), d.counts)
	m.Watch, m.Stepping, m.Decision.Rollout = watch, stepping, 0
	m.RoundBegan.SetBits(m.Memory, 0, m.Ticks.Bits(m.Memory, 0)-spent)
	if option == 0 {
		m.Load(&d.asked)
		m.Decision.Reply = lower.FollowTactics
		return nil
	}
	// The dice that chose the tactics' option stay spent, since the chooser has seen what came of them.
	m.Load(&d.previewed)
	m.Decision.Reply = d.Options[option].Reply
	if usual := d.Options[0]; watch != nil {
		e := Event{Kind: combat.TacticsOverruled, Unit: d.Actor, Other: usual.Target, Amount: gain, Time: m.time()}
		if usual.Action != nil {
			e.Name = usual.Action.Name
		}
		watch(e)
	}
	return nil
}

// counts are the rows of a counted fight.
func (m *Machine) counts() []byte {
	if m.Variant != lower.Counted {
		return nil
	}
	return m.Memory[m.Binding.Counts:][:len(m.Plan.Kinds)*m.CountsSize()]
}

func (d *Decision) choose() (option int, gain float64, err error) {
	if err := d.list(); err != nil {
		return 0, 0, err
	}
	if chooser := d.m.encounter.Choosers[d.Side()]; chooser != nil {
		return chooser(d)
	}
	if d.m.Plan.Encounter.Play.Skills[d.Side()] == combat.SkillBest {
		return 0, 0, errors.New("best play has not been solved for this fight")
	}
	return d.Search()
}

// list asks the tactics what they would do, and lists the options.
func (d *Decision) list() error {
	m := d.m
	m.Save(&d.asked)
	if err := d.resume(lower.Preview); err != nil {
		return err
	}
	m.Save(&d.previewed)
	usual, seen := Option{Reply: lower.DoNothing}, m.Decision
	if seen.Action >= 0 {
		usual = Option{m.actionNumbered(1 + int(seen.Action)), int(seen.Target), lower.FollowTactics}
	}
	d.Options = append(d.Options[:0], usual)
	for i, c := range m.Choices() {
		if seen.Listed != 0 && c.Action == seen.Action && c.Target == seen.Target {
			d.Options[0].Reply = lower.Reply(i) // which rolls nothing before the use, as the other options do not
			continue
		}
		d.Options = append(d.Options, Option{m.actionNumbered(1 + int(c.Action)), int(c.Target), lower.Reply(i)})
	}
	return nil
}

func (d *Decision) resume(reply lower.Reply) error {
	d.m.Mode, d.m.Decision.Reply = opt.Resuming, reply
	return d.m.call(func() int64 { return d.index })
}

// Search is the Chooser of a side that searches.
func (d *Decision) Search() (option int, gain float64, err error) {
	best, err := d.search.Choose(len(d.Options), d.m.Plan.Encounter.Play.Rollouts, d.Wins)
	return best.Option, best.Gain(), err
}

// Wins plays a rollout: the option, and then the rest of the fight by both sides' tactics, on the dice with some
// number. It reports whether the actor's side won.
func (d *Decision) Wins(option, dice int) (bool, error) {
	const haltEvery = 64
	m := d.m
	d.tried++
	if halt := m.encounter.Halt; halt != nil && d.tried%haltEvery == 0 {
		if err := halt(); err != nil {
			return false, err
		}
	}
	m.Load(&d.previewed)
	m.RoundBegan.SetBits(m.Memory, 0, m.Ticks.Bits(m.Memory, 0))
	m.Decision.Rollout, m.Decision.Key = 1, uint64(d.dice.Fight(int64(dice)))
	if err := d.resume(d.Options[option].Reply); err != nil {
		return false, err
	}
	return m.Results(int(m.Done) + 1)[m.Done].Outcome == [...]combat.Outcome{combat.Win, combat.Loss}[d.Side()], nil
}

// Find returns the index of the option that takes a choice of the list, or the first for any other reply.
func (d *Decision) Find(reply lower.Reply) int {
	return max(slices.IndexFunc(d.Options, func(o Option) bool { return o.Reply == reply }), 0)
}
