package cluster

import (
	"slices"

	"github.com/oddsmith/oddsmith/sim"
)

// A numbering counts the fights of a batch through, job after job. It holds the place
// where each job ends. The order is the one in which a [sim.Pool] ranks failures.
type numbering []int64

// A span is the places of a numbering from From to To-1.
type span struct{ From, To int64 }

func (s span) fights() int64 { return s.To - s.From }

func numberingOf(jobs []sim.Job) numbering {
	n := make(numbering, len(jobs))
	var end int64
	for i, job := range jobs {
		end += max(job.Fights, 0)
		n[i] = end
	}
	return n
}

func (n numbering) length() int64 { return n.start(len(n)) }

func (n numbering) start(job int) int64 {
	if job == 0 {
		return 0
	}
	return n[job-1]
}

// jobAt returns the job that has the fight at a place.
func (n numbering) jobAt(place int64) int {
	job, _ := slices.BinarySearch(n, place+1)
	return job
}
