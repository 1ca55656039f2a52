package sim

import (
	"fmt"
	"sync"

	"github.com/oddsmith/oddsmith/sim/internal/engine"
)

// A baseLog keeps the fights of a base that several jobs are paired with, so that each is fought once.
// A nil one keeps nothing. It is safe for concurrent use.
type baseLog struct {
	span
	mutex    sync.Mutex
	results  []engine.Result // with no work, for a fight that is not yet known
	measures []float64       // those of each fight in turn; nil until one is known
}

// baseLogs returns one for each job.
func baseLogs(jobs []Job) []*baseLog {
	const mostFights = 200_000 // in all logs: 13 MB, and 1.6 MB for each measure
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
			log := &baseLog{span: all, results: make([]engine.Result, n)}
			for _, i := range sharing {
				logs[i] = log
			}
			room -= n
		}
	}
	return logs
}

// find returns n fights from an index on, and their work, if it has them all.
func (l *baseLog) find(first int64, n int) (results []engine.Result, measures []float64, work int64, found bool) {
	if l == nil {
		return nil, nil, 0, false
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	at, each := int(first-l.first), len(l.measures)/len(l.results)
	results = l.results[at:][:n]
	for i := range results {
		if results[i].Work == 0 {
			return nil, nil, 0, false
		}
		work += results[i].Work
	}
	return results, l.measures[at*each:][:n*each], work, true
}

// keep leaves what is known alone, since another worker may be reading it.
func (l *baseLog) keep(first int64, results []engine.Result, measures []float64) {
	if l == nil || len(results) == 0 {
		return
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	each := len(measures) / len(results)
	if l.measures == nil {
		l.measures = make([]float64, each*len(l.results))
	}
	for i, r := range results {
		if at := int(first-l.first) + i; l.results[at].Work == 0 {
			l.results[at] = r
			copy(l.measures[at*each:], measures[i*each:][:each])
		}
	}
}
