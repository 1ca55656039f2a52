package sim

import (
	"github.com/oddsmith/oddsmith/sim/internal/engine"
	"github.com/oddsmith/oddsmith/sim/internal/random"
)

// A shift is one worker's time on one job.
type shift struct {
	job         *Job
	fight, base *engine.Fight // base is nil unless the job is paired
	counter     counter
	pair        pairCounter
	detail      *detailCounter
}

func newShift(job *Job, halt func() error) (s *shift, err error) {
	s = &shift{job: job}
	if s.fight, err = job.Scenario.compile(halt); err == nil && job.Base != nil {
		s.base, err = job.Base.compile(halt)
	}
	return s, err
}

// run fights from first up to last, and returns the index at which it stopped.
func (s *shift) run(first, last int64) (index int64, err error) {
	seed, f := random.NewSeed(s.job.Seed), s.fight
	if first < s.job.Detail {
		if s.detail == nil {
			s.detail = newDetailCounter(f)
		}
		f.Watch = s.detail.watch
	}
	for index = first; index < last; index++ {
		if index == s.job.Detail {
			f.Watch = nil
		}
		before := f.Work
		if err := f.Run(seed, index); err != nil {
			return index, err
		}
		if s.base != nil {
			before -= s.fightBase(seed, index)
			if err := s.base.Err(); err != nil {
				return index, err
			}
			s.pair.add(&f.Result, &s.base.Result)
		}
		s.counter.add(&f.Result)
		s.counter.work += f.Work - before
		if f.Watch != nil {
			s.detail.add()
		}
	}
	f.Watch = nil
	return index, nil
}

// fightBase returns the work that it took.
func (s *shift) fightBase(seed random.Seed, index int64) int64 {
	before := s.base.Work
	if s.base.Run(seed, index) == nil {
		s.pair.base.work += s.base.Work - before
	}
	return s.base.Work - before
}

func (s *shift) tally() Tally {
	t := s.counter.tally(len(s.fight.World().Encounter.Waves))
	if s.base != nil {
		t.Pair = s.pair.pair(len(s.base.World().Encounter.Waves))
	}
	if s.detail != nil && s.detail.fights > 0 {
		t.Detail = s.detail.detail()
	}
	return t
}
