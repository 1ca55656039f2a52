package cluster

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/oddsmith/oddsmith/sim"
)

// A collector adds up the reports of a batch's shards, and knows which fights it still lacks.
type collector struct {
	numbering numbering
	tallies   []sim.Tally
	missing   []span // in order
	done      int64
}

// newCollector returns a collector that adds to tallies, one for each job.
func newCollector(jobs []sim.Job, tallies []sim.Tally) *collector {
	c := &collector{numbering: numberingOf(jobs), tallies: tallies}
	if length := c.numbering.length(); length > 0 {
		c.missing = []span{{0, length}}
	}
	return c
}

// add takes in a report. It refuses one that would count a fight twice, or whose
// tallies are not those of its span.
func (c *collector) add(r report) error {
	i, found := slices.BinarySearchFunc(c.missing, r.Done.From, func(s span, from int64) int {
		return cmp.Compare(s.From, from)
	})
	if !found {
		i--
	}
	if i < 0 || r.Done.fights() <= 0 || r.Done.To > c.missing[i].To {
		return fmt.Errorf("fights %d to %d were not asked for", r.Done.From, r.Done.To-1)
	}
	tallies, err := unpack[[]sim.Tally](r.Tallies)
	if err != nil {
		return err
	}
	var jobs []int
	for place := r.Done.From; place < r.Done.To; {
		job, n := c.numbering.jobAt(place), len(jobs)
		end := min(c.numbering[job], r.Done.To)
		if n == len(tallies) || tallies[n].Fights != end-place {
			return fmt.Errorf("the tallies of fights %d to %d do not add up", r.Done.From, r.Done.To-1)
		}
		jobs, place = append(jobs, job), end
	}
	for n, job := range jobs {
		c.tallies[job].Merge(tallies[n])
	}
	rest := []span{{c.missing[i].From, r.Done.From}, {r.Done.To, c.missing[i].To}}
	rest = slices.DeleteFunc(rest, func(s span) bool { return s.fights() == 0 })
	c.missing = slices.Replace(c.missing, i, i+1, rest...)
	c.done += r.Done.fights()
	return nil
}
