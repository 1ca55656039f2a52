package sim

import (
	"context"
	"errors"
	"math"
	"runtime"
	"sync"

	"github.com/oddsmith/oddsmith/sim/internal/scenario"
)

// A Pool is the [Runner] that uses this machine. The zero Pool uses every core.
type Pool struct {
	Workers int

	// Progress, unless nil, hears now and then how many of a call's fights are
	// done, and last when the call ends. Calls do not overlap.
	Progress func(done, total int64)
}

const (
	rangeWork = WorkPerSecond / 100 // the size of the ranges that workers take

	// A worker moves on to another job after this much, so that an interrupted call has some of each.
	shiftWork = WorkPerSecond / 4
)

// Run implements [Runner]. If several fights fail, the error is that of the
// first job's first, however many workers there are.
func (p Pool) Run(ctx context.Context, jobs []Job) ([]Tally, error) {
	b := &batch{ctx: ctx, progress: p.Progress, jobs: jobs, tallies: make([]Tally, len(jobs)), failed: len(jobs)}
	for _, job := range jobs {
		if job.First < 0 || job.Fights < 0 || job.Fights > math.MaxInt64-job.First {
			return nil, errors.New("sim: a job's fight indexes must lie from 0 to 2^63")
		}
		b.left, b.total = append(b.left, span{job.First, job.First + job.Fights}), b.total+job.Fights
	}
	b.logs = baseLogs(jobs)
	workers := p.Workers
	if workers <= 0 {
		workers = runtime.GOMAXPROCS(0)
	}
	var wg sync.WaitGroup
	for range min(int64(workers), b.total+int64(len(jobs))) {
		wg.Go(b.work)
	}
	wg.Wait()
	b.advance(0)
	switch {
	case b.done < b.total && ctx.Err() != nil:
		return b.tallies, ctx.Err()
	case b.err != nil:
		return nil, scenario.Public(b.err)
	default:
		return b.tallies, nil
	}
}

// A batch is one call of Run.
type batch struct {
	ctx      context.Context
	progress func(done, total int64)
	jobs     []Job
	logs     []*baseLog // by job

	mutex       sync.Mutex
	left        []span // by job: the fights that no worker has taken
	begun, turn int    // jobs that have had a worker; which of them gets the next
	tallies     []Tally
	done, total int64

	err      error
	failed   int // the job that gave err
	failedAt int64
}

type span struct{ first, last int64 }

func (b *batch) work() {
	for job := b.nextJob(); job >= 0; job = b.nextJob() {
		s, err := newShift(&b.jobs[job], b.logs[job], b.ctx.Err)
		if err != nil {
			b.fail(job, -1, err)
			continue
		}
		for size, done := int64(1), int64(0); b.ctx.Err() == nil && (s.counter.work < shiftWork || len(b.jobs) == 1); {
			r := b.take(job, size)
			if r.first >= r.last {
				break
			}
			stopped, err := s.run(r.first, r.last)
			if b.advance(stopped - r.first); err != nil {
				b.fail(job, stopped, err)
				break
			}
			done += r.last - r.first
			size = max(1, min(8*done, rangeWork/(1+s.counter.work/done)))
			s.expect(b.remaining(job), done)
		}
		tally := s.end()
		b.mutex.Lock()
		b.tallies[job].Merge(tally)
		b.mutex.Unlock()
	}
}

// nextJob prefers a job that no worker has compiled yet. It returns -1 when none is left.
func (b *batch) nextJob() int {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.ctx.Err() != nil {
		return -1
	}
	if b.begun < b.failed {
		b.begun++
		return b.begun - 1
	}
	for range b.begun {
		job := b.turn % b.begun
		b.turn = job + 1
		if job <= b.failed && b.left[job].first < b.left[job].last {
			return job
		}
	}
	return -1
}

func (b *batch) take(job int, size int64) span {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if job > b.failed {
		return span{}
	}
	left := &b.left[job]
	taken := span{left.first, left.first + min(size, left.last-left.first)}
	left.first = taken.last
	return taken
}

func (b *batch) remaining(job int) span {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return b.left[job]
}

func (b *batch) advance(fights int64) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.done += fights
	if b.progress != nil {
		b.progress(b.done, b.total)
	}
}

// fail ends the job and those after it. Earlier fights go on, as one of them may fail too.
func (b *batch) fail(job int, index int64, err error) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.left[job].last = b.left[job].first
	if job < b.failed || job == b.failed && index < b.failedAt {
		b.err, b.failed, b.failedAt = err, job, index
	}
}
