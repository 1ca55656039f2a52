package sim

import (
	"cmp"

	"github.com/oddsmith/oddsmith/sim/internal/engine"
	"github.com/oddsmith/oddsmith/sim/internal/random"
	"github.com/oddsmith/oddsmith/sim/internal/scenario"
)

// A shift is one worker's time on one job.
type shift struct {
	job         *Job
	fight, base *engine.Fight // base is nil unless the job is paired
	counter     counter
	pair        pairCounter
	detail      *detailCounter
	watcher     func(engine.Event)

	results, baseResults [engine.Batch]engine.Result
}

func newShift(job *Job, halt func() error) (s *shift, err error) {
	s = &shift{job: job}
	if s.fight, err = scenario.Scenario(job.Scenario).Compile(halt); err != nil {
		return nil, err
	}
	s.counter.waves = len(s.fight.World().Encounter.Waves)
	if job.Base != nil {
		if s.base, err = scenario.Scenario(*job.Base).Compile(halt); err != nil {
			return nil, err
		}
		s.pair.base.waves = len(s.base.World().Encounter.Waves)
	}
	return s, nil
}

// run fights from first up to last, and returns the index at which it stopped.
func (s *shift) run(first, last int64) (index int64, err error) {
	seed := random.NewSeed(s.job.Seed)
	for index = first; index < last && err == nil; {
		watched, before := index < s.job.Detail, s.fight.Work
		n := int(min(last-index, engine.Batch))
		if watched {
			n, err = s.watch(seed, index)
		} else {
			n, err = s.fight.RunBatch(seed, index, s.results[:n])
		}
		if s.base != nil {
			n, err = s.runBase(seed, index, n, err)
		}
		s.counter.add(index, s.results[:n])
		s.counter.work += s.fight.Work - before
		if watched && n == 1 {
			s.detail.add()
		}
		index += int64(n)
	}
	return index, err
}

// watch is RunBatch for one fight in detail.
func (s *shift) watch(seed random.Seed, index int64) (int, error) {
	if s.detail == nil {
		s.detail = newDetailCounter(s.fight)
		s.watcher = s.detail.watch
	}
	s.fight.Watch = s.watcher
	err := s.fight.Run(seed, index)
	if s.fight.Watch, s.results[0] = nil, s.fight.Result; err != nil {
		return 0, err
	}
	return 1, nil
}

// runBase pairs the n fights just played, which ended in err, and returns the same for the pairs.
func (s *shift) runBase(seed random.Seed, first int64, n int, err error) (int, error) {
	before := s.base.Work
	n, baseErr := s.base.RunBatch(seed, first, s.baseResults[:n])
	s.pair.add(first, s.results[:n], s.baseResults[:n])
	s.pair.base.work += s.base.Work - before
	s.counter.work += s.base.Work - before
	return n, cmp.Or(baseErr, err)
}

func (s *shift) tally() Tally {
	t := s.counter.tally()
	if s.base != nil {
		t.Pair = s.pair.pair()
	}
	if s.detail != nil && s.detail.fights > 0 {
		t.Detail = s.detail.detail()
	}
	return t
}
