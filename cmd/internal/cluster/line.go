package cluster

import (
	"slices"

	"github.com/oddsmith/oddsmith/sim"
)

// A line numbers the fights of a batch through, job after job. It holds the place
// where each job ends. The order is the one in which a [sim.Pool] ranks failures.
type line []int64

// A span is the places of a line from From to To-1.
type span struct{ From, To int64 }

func (s span) fights() int64 { return s.To - s.From }

func lineOf(jobs []sim.Job) line {
	l := make(line, len(jobs))
	var end int64
	for i, job := range jobs {
		end += max(job.Fights, 0)
		l[i] = end
	}
	return l
}

func (l line) length() int64 { return l.start(len(l)) }

func (l line) start(job int) int64 {
	if job == 0 {
		return 0
	}
	return l[job-1]
}

// jobAt returns the job that has the fight at a place.
func (l line) jobAt(place int64) int {
	job, _ := slices.BinarySearch(l, place+1)
	return job
}
