// Package probe tries copies of units against each other, outside any fight. It runs the rules'
// own code down every path of chance, or samples it where the paths are too many, so it has
// no rules of its own. It may depend on engine and what that does.
package probe

import (
	"runtime"

	"github.com/oddsmith/oddsmith/sim/internal/combat"
	"github.com/oddsmith/oddsmith/sim/internal/engine"
	"github.com/oddsmith/oddsmith/sim/internal/lower"
	"github.com/oddsmith/oddsmith/sim/internal/random"
)

// A Lab is where the units of one encounter are tried. It is not safe for concurrent use.
type Lab struct {
	*engine.Encounter
	machines map[lower.Variant]*engine.Machine
}

// NewLab returns one that compiles its programs when they are first needed.
func NewLab(e *engine.Encounter) *Lab {
	return &Lab{e, map[lower.Variant]*engine.Machine{}}
}

// Effort bounds a probe.
type Effort struct {
	Paths int          // the most ways to list; beyond them it draws half as many samples
	Halt  func() error // as engine.Encounter.Halt
}

const (
	workPerPath  = 500 // what a path may cost on average before there are to be fewer
	leastSamples = 30
)

// A trial is some units in a lab. After its first failure it runs nothing.
type trial struct {
	*Lab
	effort Effort
	err    error
	work   int64

	m     *engine.Machine
	setUp func()                               // writes the units into m
	ready map[*engine.Machine]*engine.Snapshot // as setUp left each machine
	watch func(engine.Event)
}

func (l *Lab) trial(effort Effort, setUp func()) trial {
	return trial{Lab: l, effort: effort, setUp: setUp, ready: map[*engine.Machine]*engine.Snapshot{}}
}

// rearrange says that setUp would now write something else.
func (t *trial) rearrange() { clear(t.ready) }

// reset puts the units back as they were set up, and reports whether the trial can go on.
func (t *trial) reset(variant lower.Variant) bool {
	if t.err == nil && t.machines[variant] == nil {
		t.m, t.err = t.Canonical(variant)
		if t.err == nil {
			t.machines[variant] = t.m
			runtime.AddCleanup(t.Lab, (*engine.Machine).Release, t.m)
		}
	}
	if t.err != nil {
		return false
	}
	t.m = t.machines[variant]
	if ready := t.ready[t.m]; ready != nil {
		t.m.Load(ready)
		return true
	}
	t.m.Top = int64(t.m.Stack)
	t.setUp()
	t.ready[t.m] = new(engine.Snapshot)
	t.m.Save(t.ready[t.m])
	return t.err == nil
}

// run runs one of the program's entries for a unit against the other side's, and returns its answer.
func (t *trial) run(entry lower.Entry, side combat.Side, index, part int) float64 {
	if t.err != nil {
		return 0
	}
	m, halt := t.m, t.Halt
	m.Entry, m.Unit, m.Other = entry, int64(m.Records[side]), int64(m.Records[1-side])
	m.Index, m.Part, m.Answer, m.Watch, t.Halt = int64(index), int64(part), 0, t.watch, t.effort.Halt
	work, err := m.Run()
	m.Watch, t.Halt, t.work, t.err = nil, halt, t.work+work+8, err
	runtime.KeepAlive(t.Lab)
	return m.Answer
}

// sample resets the trial, with the draws of that number.
func (t *trial) sample(n int) bool {
	if !t.reset(lower.ProbeSampled) {
		return false
	}
	m, key := t.m, random.NewSeed(0).Fight(int64(n))
	m.Stream.SetBits(m.Memory, 0, uint64(key.Stream(lower.FightLabel)))
	for side, unit := range m.Records {
		m.UnitStream.SetBits(m.Memory, unit, uint64(key.Stream(lower.UnitLabel(side, 0))))
	}
	return true
}

// list runs try down every path, and reports false, with no failure left behind, if they are too many or one fails.
func (t *trial) list(try func(), found func(weight float64), limit int64) bool {
	if !t.reset(lower.ProbeListed) {
		return false
	}
	paths := &t.m.Paths
	paths.Begin()
	for range t.effort.Paths {
		try()
		if t.err != nil || paths.TooWide != 0 || t.work > limit && paths.Depth > 0 {
			break
		}
		found(paths.Mass)
		if !paths.Next() {
			return true
		}
		t.reset(lower.ProbeListed)
	}
	t.err = nil
	return false
}

// explore runs try down every path from a reset, and hands each one's weight to
// found. If the paths are too many, it calls forget and draws samples in their
// place, whose number it returns. Weights are in proportion to chances.
func (t *trial) explore(try func(), found func(weight float64), forget func()) (samples int) {
	limit := t.work + int64(t.effort.Paths)*workPerPath
	if t.err != nil || t.list(try, found, limit) {
		return 0
	}
	forget()
	for ; (samples < leastSamples || samples < t.effort.Paths/2 && t.work < limit) && t.sample(samples); samples++ {
		try()
		found(1)
	}
	return samples
}

// once runs try from a reset, on fixed draws if it makes any, and reports whether it does.
func (t *trial) once(try func()) (drew bool) {
	if !t.reset(lower.ProbeListed) {
		return false
	}
	paths := &t.m.Paths
	paths.Begin()
	try()
	if paths.Depth == 0 && paths.TooWide == 0 {
		return false
	}
	t.err = nil
	if t.sample(0) {
		try()
	}
	return true
}

// mean is that of a value over the ways it can roll, and the samples behind it if it had to be sampled.
func (t *trial) mean(x func() float64) (mean float64, samples int) {
	var last, sum, total float64
	samples = t.explore(func() { last = x() },
		func(weight float64) { sum, total = sum+float64(weight*last), total+weight },
		func() { sum, total = 0, 0 })
	return share(sum, total), samples
}

func share(part, whole float64) float64 {
	if whole <= 0 {
		return 0
	}
	return part / whole
}
