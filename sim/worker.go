package sim

import (
	"cmp"
	"sync"

	"github.com/oddsmith/oddsmith/sim/internal/engine"
	"github.com/oddsmith/oddsmith/sim/internal/random"
	"github.com/oddsmith/oddsmith/sim/internal/scenario"
)

// A shift is one worker's time on one job.
type shift struct {
	job         *Job
	fight, base *engine.Sampler // base is nil unless the job is paired
	log         *baseLog
	counter     counter
	pair        pairCounter
	detail      *detailCounter
}

// A shift holds whole batches, and a study makes thousands.
var shifts = sync.Pool{New: func() any { return new(shift) }}

func newShift(job *Job, log *baseLog, halt func() error) (*shift, error) {
	if job.Scenario.Skill == SkillBest || job.Base != nil && job.Base.Skill == SkillBest {
		return nil, errBestSampled
	}
	e, err := scenario.Scenario(job.Scenario).Plan(halt)
	if err != nil {
		return nil, err
	}
	s, _ := shifts.Get().(*shift)
	*s = shift{job: job, log: log, fight: e.Sampler()}
	measures := e.Game.Figures().Measures
	s.counter.waves = len(e.Waves)
	s.counter.expect(measures)
	if job.Base == nil {
		return s, nil
	}
	e, err = scenario.Scenario(*job.Base).Plan(halt)
	if err != nil {
		return nil, err
	}
	s.base, s.pair.base.waves = e.Sampler(), len(e.Waves)
	s.pair.expect(measures, e.Game.Figures().Measures)
	return s, nil
}

// run fights from first up to last, and returns the index at which it stopped.
func (s *shift) run(first, last int64) (index int64, err error) {
	seed := random.NewSeed(s.job.Seed)
	for index = first; index < last && err == nil; {
		var results []engine.Result
		detailed, before := index < s.job.Detail, s.fight.Work
		if detailed {
			results, err = s.fight.Count(seed, index)
		} else {
			results, err = s.fight.Run(seed, index, int(min(last-index, engine.Batch)))
		}
		results, err = checked(s.fight, results, err)
		if s.base != nil && len(results) > 0 {
			results, err = s.runBase(seed, index, results, err)
		}
		s.counter.add(index, results)
		s.counter.addMeasures(s.fight.Measures(len(results)))
		s.counter.work += s.fight.Work - before
		if detailed && len(results) == 1 {
			s.countDetail()
		}
		index += int64(len(results))
	}
	return index, err
}

// checked cuts the fights just played, which ended in err, at the first whose measures cannot be tallied.
func checked(s *engine.Sampler, results []engine.Result, err error) ([]engine.Result, error) {
	if n, fault := tallyable(s.Game, s.Measures(len(results))); fault != nil {
		return results[:n], fault
	}
	return results, err
}

func (s *shift) countDetail() {
	if s.detail == nil {
		s.detail = newDetailCounter(s.fight)
	}
	s.detail.add()
}

// runBase pairs the fights just played, which ended in err, and returns the same for those that have a pair.
func (s *shift) runBase(seed random.Seed, first int64, results []engine.Result, err error) ([]engine.Result, error) {
	var baseErr error
	baseResults, measures, work, found := s.log.find(first, len(results))
	if !found {
		before := s.base.Work
		baseResults, baseErr = s.base.Run(seed, first, len(results))
		baseResults, baseErr = checked(s.base, baseResults, baseErr)
		measures, work = s.base.Measures(len(baseResults)), s.base.Work-before
		s.log.keep(first, baseResults, measures)
	}
	results = results[:len(baseResults)]
	s.pair.add(first, results, baseResults)
	s.pair.addMeasures(len(results), s.fight.Measures(len(results)), measures)
	s.pair.base.work += work
	s.counter.work += work
	return results, cmp.Or(baseErr, err)
}

// expect tells the engine how much work the job has left, by that of the fights done.
func (s *shift) expect(left span, done int64) {
	all, each := float64(left.last-left.first), float64(s.fight.Work)/float64(done)
	detailed := float64(max(min(s.job.Detail, left.last)-left.first, 0))
	s.fight.Expect(each*(all-detailed), each*detailed)
	if s.base != nil {
		s.base.Expect(float64(s.base.Work)/float64(done)*all, 0)
	}
}

// end returns the shift's tally, and frees it and its machines.
func (s *shift) end() Tally {
	t := s.counter.tally()
	if s.detail != nil {
		t.Detail = s.detail.detail()
	}
	s.fight.Close()
	if s.base != nil {
		t.Pair = s.pair.pair()
		s.base.Close()
	}
	shifts.Put(s)
	return t
}
