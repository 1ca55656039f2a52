package cluster

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/oddsmith/oddsmith/sim"
)

// A ledger adds up the reports of a batch's shards, and knows which fights it still lacks.
type ledger struct {
	line    line
	tallies []sim.Tally
	missing []span // in order
	done    int64
}

// newLedger returns a ledger that adds to tallies, one for each job.
func newLedger(jobs []sim.Job, tallies []sim.Tally) *ledger {
	l := &ledger{line: lineOf(jobs), tallies: tallies}
	if length := l.line.length(); length > 0 {
		l.missing = []span{{0, length}}
	}
	return l
}

// enter adds a report. It refuses one that would count a fight twice, or whose
// tallies are not those of its span.
func (l *ledger) enter(r report) error {
	i, found := slices.BinarySearchFunc(l.missing, r.Done.From, func(s span, from int64) int { return cmp.Compare(s.From, from) })
	if !found {
		i--
	}
	if i < 0 || r.Done.fights() <= 0 || r.Done.To > l.missing[i].To {
		return fmt.Errorf("fights %d to %d were not asked for", r.Done.From, r.Done.To-1)
	}
	tallies, err := unpack[[]sim.Tally](r.Tallies)
	if err != nil {
		return err
	}
	var jobs []int
	for place := r.Done.From; place < r.Done.To; {
		job, n := l.line.jobAt(place), len(jobs)
		end := min(l.line[job], r.Done.To)
		if n == len(tallies) || tallies[n].Fights != end-place {
			return fmt.Errorf("the tallies of fights %d to %d do not add up", r.Done.From, r.Done.To-1)
		}
		jobs, place = append(jobs, job), end
	}
	for n, job := range jobs {
		l.tallies[job].Merge(tallies[n])
	}
	rest := []span{{l.missing[i].From, r.Done.From}, {r.Done.To, l.missing[i].To}}
	rest = slices.DeleteFunc(rest, func(s span) bool { return s.fights() == 0 })
	l.missing = slices.Replace(l.missing, i, i+1, rest...)
	l.done += r.Done.fights()
	return nil
}
