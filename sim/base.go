package sim

import (
	"fmt"
	"slices"
	"sync"

	"github.com/oddsmith/oddsmith/sim/internal/engine"
)

// A baseLog keeps the fights of a base that several jobs are paired with, so that each is fought once.
// A nil one keeps nothing. It is safe for concurrent use.
type baseLog struct {
	span
	mutex   sync.Mutex
	results []engine.Result
	works   []int64 // 0 for a fight that is not yet known
}

// baseLogs returns one for each job.
func baseLogs(jobs []Job) []*baseLog {
	const mostFights = 200_000 // in all logs: 13 MB
	byBase := map[string][]int{}
	for i, job := range jobs {
		if job.Base != nil {
			key := fmt.Sprintf("%#v %d", *job.Base, job.Seed)
			byBase[key] = append(byBase[key], i)
		}
	}
	logs, room := make([]*baseLog, len(jobs)), int64(mostFights)
	for _, sharing := range byBase {
		all := span{jobs[sharing[0]].First, 0}
		for _, i := range sharing {
			all = span{min(all.first, jobs[i].First), max(all.last, jobs[i].First+jobs[i].Fights)}
		}
		if n := all.last - all.first; len(sharing) > 1 && n <= room {
			log := &baseLog{span: all, results: make([]engine.Result, n), works: make([]int64, n)}
			for _, i := range sharing {
				logs[i] = log
			}
			room -= n
		}
	}
	return logs
}

// find returns n fights from an index on, and their work, if it has them all.
func (l *baseLog) find(first int64, n int) (results []engine.Result, work int64, found bool) {
	if l == nil {
		return nil, 0, false
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	works := l.works[first-l.first:][:n]
	if slices.Contains(works, 0) {
		return nil, 0, false
	}
	for _, each := range works {
		work += each
	}
	return l.results[first-l.first:][:n], work, true
}

// keep leaves what is known alone, since another worker may be reading it.
func (l *baseLog) keep(first int64, results []engine.Result, works []int64) {
	if l == nil {
		return
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	for i, r := range results {
		if at := first - l.first + int64(i); l.works[at] == 0 {
			l.results[at], l.works[at] = r, works[i]
		}
	}
}
