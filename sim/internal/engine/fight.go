package engine

import (
	"math"
	"runtime"
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/board"
	"github.com/oddsmith/oddsmith/sim/internal/combat"
	"github.com/oddsmith/oddsmith/sim/internal/lower"
	"github.com/oddsmith/oddsmith/sim/internal/opt"
	"github.com/oddsmith/oddsmith/sim/internal/random"
)

// A Fight is played a step at a time, and can be copied between any two.
type Fight struct {
	*Encounter

	// Watch, unless nil, hears every event.
	Watch func(Event)

	m     *Machine
	index int64
	err   error
}

// Begin spawns the fight with an index. No trigger has run yet. The error is a diag.List.
func (e *Encounter) Begin(seed random.Seed, index int64) (*Fight, error) {
	e.Plan = e.Roomier(math.MaxInt) // what has been told cannot be played again
	p, _ := e.sampling(lower.Told)
	m, err := e.machine(p)
	if err != nil {
		return nil, err
	}
	f := &Fight{Encounter: e, m: m, index: index}
	runtime.AddCleanup(f, (*Machine).Release, m)
	m.Seed, m.Registers.First, m.Top = seed, index, int64(m.Stack)
	m.Alarm.SetBits(m.Memory, 0, lower.PollTicks)
	f.call(opt.Running, true)
	return f, f.err
}

func (f *Fight) call(mode int64, stepping bool) {
	m := f.m
	m.Mode, m.Stepping = mode, 0
	if stepping {
		m.Stepping = 1
	}
	if f.Watch != nil {
		m.Watch = func(e Event) {
			e.Unit, e.Other = f.indexOf(e.Unit), f.indexOf(e.Other)
			f.Watch(e)
		}
	}
	m.Entry = lower.EntryFight
	f.err = m.playOn(f.index)
	m.Watch = nil // or the machine would keep the fight from being collected
	runtime.KeepAlive(f)
}

// Step plays the start or end of a wave, round or turn, or one action.
func (f *Fight) Step() {
	if !f.Ended() {
		f.call(opt.Resuming, true)
	}
}

// Finish plays the rest of the fight.
func (f *Fight) Finish() error {
	if !f.Ended() {
		f.call(opt.Resuming, false)
	}
	return f.err
}

// Ended reports whether the fight is over.
func (f *Fight) Ended() bool {
	defer runtime.KeepAlive(f)
	return f.err != nil || f.m.Mode == opt.Running
}

// Err is the failure that stopped the fight: a diag.List, or what Halt returned.
func (f *Fight) Err() error { return f.err }

// Result sums up the fight, once it has ended.
func (f *Fight) Result() Result {
	defer runtime.KeepAlive(f)
	return f.m.Results(1)[0]
}

// Measures are its measures then, each NaN where its when failed.
func (f *Fight) Measures() []float64 {
	defer runtime.KeepAlive(f)
	return slices.Clone(f.m.Measures(1))
}

// Time is the time since the fight began, as formulas read it.
func (f *Fight) Time() float64 {
	defer runtime.KeepAlive(f)
	return f.m.time()
}

func (f *Fight) read(p lower.Place) int {
	defer runtime.KeepAlive(f)
	return p.Int(f.m.Memory, 0)
}

// Round is the number of rounds begun.
func (f *Fight) Round() int { return f.read(f.m.Round) }

// Wave is the present wave, from 0.
func (f *Fight) Wave() int { return f.read(f.m.Wave) }

// Work counts the effort so far, as a Sampler does.
func (f *Fight) Work() int64 { return int64(f.read(f.m.Ticks)) >> lower.TickShift }

// Unborn reports whether a unit's on_start has yet to run.
func (f *Fight) Unborn(u Unit) bool { return f.m.Phase == lower.Spawned && u.Wave == f.Wave() }

func (f *Fight) indexOf(unit int) int {
	if unit == 0 {
		return -1
	}
	return f.m.Serial.Int(f.m.Memory, unit)
}

// addresses returns those of every unit spawned so far, by index.
func (f *Fight) addresses() []int {
	all := slices.AppendSeq(slices.Collect(f.m.Side(combat.Players, true)), f.m.Side(combat.Monsters, true))
	slices.SortFunc(all, func(a, b int) int { return f.indexOf(a) - f.indexOf(b) })
	return all
}

// Units returns every unit spawned so far, in the order of their spawning.
func (f *Fight) Units() []Unit {
	defer runtime.KeepAlive(f)
	var units []Unit
	for _, at := range f.addresses() {
		units = append(units, f.m.UnitAt(at))
	}
	return units
}

// Name is drawn from a stream of its own, so names never change a fight.
func (f *Fight) Name(index int, u Unit) string {
	def := u.Build.Unit
	if len(def.Names) == 0 {
		return def.Name
	}
	stream := random.Key(f.read(f.m.Key)).Stream(lower.UnitLabel(0, index) + lower.NameLabel)
	return def.Names[stream.Below(len(def.Names))]
}

// Board returns the board's size and obstacles, or zeros if there is none.
func (f *Fight) Board() (width, height int, obstacles []board.Square) {
	defer runtime.KeepAlive(f)
	ground := &f.m.Ground
	for y := range ground.Height {
		for x := range ground.Width {
			if at := (board.Square{X: x, Y: y}); ground.At(at) == board.Obstacle {
				obstacles = append(obstacles, at)
			}
		}
	}
	return ground.Width, ground.Height, obstacles
}

// A Snapshot is a copy of a machine's state, for any machine with the same program and plan.
type Snapshot struct {
	parts     []span // of the memory
	bytes     []byte // of each part in turn
	mode, top int64
	phase     lower.Phase
}

type span struct{ from, to int }

// Size is its bytes.
func (s *Snapshot) Size() int { return len(s.bytes) }

// Save copies the state into a snapshot, whose room it reuses. It leaves out the records that are not in use.
func (m *Machine) Save(s *Snapshot) {
	s.parts, s.bytes, s.mode, s.top, s.phase = s.parts[:0], s.bytes[:0], m.Mode, m.Top, m.Phase
	for _, part := range [...]span{
		{m.State, max(m.End[combat.Players].Int(m.Memory, 0), m.StateEnd)},
		{m.Records[combat.Monsters], m.End[combat.Monsters].Int(m.Memory, 0)},
		{m.Stack, int(m.Top)},
		{m.Board, m.Board + m.Floor.Size},
		{m.Occupants[0], m.Occupants[1]},
	} {
		if part.from >= part.to {
			continue
		}
		s.bytes = append(s.bytes, m.Memory[part.from:part.to]...)
		if last := len(s.parts) - 1; last >= 0 && s.parts[last].to == part.from {
			s.parts[last].to = part.to
		} else {
			s.parts = append(s.parts, part)
		}
	}
}

// Load returns to a snapshot.
func (m *Machine) Load(s *Snapshot) {
	rest := s.bytes
	for _, part := range s.parts {
		rest = rest[copy(m.Memory[part.from:part.to], rest):]
	}
	m.Mode, m.Top, m.Phase = s.mode, s.top, s.phase
}

// Save copies the fight, between two steps.
func (f *Fight) Save() *Snapshot {
	defer runtime.KeepAlive(f)
	s := new(Snapshot)
	f.m.Save(s)
	return s
}

// Load returns the fight to a snapshot. The work that was counted stays.
func (f *Fight) Load(s *Snapshot) {
	defer runtime.KeepAlive(f)
	f.m.Load(s)
	f.m.RoundBegan.SetBits(f.m.Memory, 0, f.m.Ticks.Bits(f.m.Memory, 0))
	f.err = nil
}

// Branch gives the rest of the fight the draws of another, and leaves it to the tactics.
func (f *Fight) Branch(seed random.Seed, index int64) {
	defer runtime.KeepAlive(f)
	m, key := f.m, seed.Fight(index)
	f.index, m.Decision.Rollout = noIndex, 1
	m.Key.SetBits(m.Memory, 0, uint64(key))
	m.Stream.SetBits(m.Memory, 0, uint64(key.Stream(lower.FightLabel)))
	for _, side := range [2]combat.Side{combat.Players, combat.Monsters} {
		for unit := range m.Side(side, true) {
			m.UnitStream.SetBits(m.Memory, unit,
				uint64(key.Stream(lower.UnitLabel(0, f.indexOf(unit))+lower.ActionLabel)))
		}
	}
}

// Toll is the share of the monsters that have fallen, less that of the players.
func (f *Fight) Toll() float64 {
	defer runtime.KeepAlive(f)
	fallen := func(side combat.Side) float64 {
		all, fell := 0.0, 0.0
		for unit := range f.m.Side(side, true) {
			all++
			if f.m.StateAt(unit) == combat.Fallen {
				fell++
			}
		}
		return fell / max(all, 1)
	}
	return fallen(combat.Monsters) - fallen(combat.Players)
}
