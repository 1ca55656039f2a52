package cluster

import (
	"cmp"
	"encoding/base64"
	"slices"

	"github.com/oddsmith/oddsmith/sim"
)

// sizes bound the shards of a workflow. They never change a result.
type sizes struct {
	LeastWork, MostWork int64 // of a shard
	Window              int   // shards in flight
	PerRun              int   // shards before the workflow continues as new
}

// A shard costs the server some 25 ms, and up to six events. The server allows a
// run 2,000 pending activities, and warns at 10,240 events.
var usualSizes = sizes{LeastWork: sim.WorkPerSecond / 4, MostWork: 3 * sim.WorkPerSecond, Window: 256, PerRun: 1500}

// spread is the least number of shards for what is left of a batch. Shards so
// shrink towards the end, and the workers finish together.
const spread = 24

// A pricedSpan is fights, and the work that each is thought to take. 0 is unknown.
type pricedSpan struct {
	span
	Cost float64
}

// A schedule holds the fights that no shard has yet, and is all that one run of the
// workflow hands to the next.
type schedule struct {
	Sizes sizes
	Left  []pricedSpan // in order

	LargestReport int          // in bytes, so far
	Fault         sim.Problems // the first in order so far; all that is left comes before it
}

func scheduleOf(spans []span, sizes sizes) schedule {
	s := schedule{Sizes: sizes}
	for _, fights := range spans {
		s.Left = append(s.Left, pricedSpan{span: fights})
	}
	return s
}

// cut takes the next shard from the front. Where the cost is unknown it gives a whole
// pricedSpan and little work to do on it: that finishes a small batch, and prices a large one.
func (s *schedule) cut() shard {
	first := &s.Left[0]
	next := shard{pricedSpan: *first, MostWork: s.Sizes.LeastWork}
	if first.Cost > 0 {
		var left float64
		for _, st := range s.Left {
			left += float64(st.Cost * float64(st.fights()))
		}
		work := min(max(left/spread, float64(s.Sizes.LeastWork)), float64(s.Sizes.MostWork))
		next.To = min(first.From+max(int64(work/first.Cost), 1), first.To)
		next.MostWork = 2 * int64(work)
	}
	first.From = next.To
	if first.fights() == 0 {
		s.Left = s.Left[1:]
	}
	return next
}

// learn takes back what a shard left undone, and prices the fights that follow it by its own.
func (s *schedule) learn(sh shard, r report) {
	s.LargestReport = max(s.LargestReport, base64.StdEncoding.EncodedLen(len(r.Tallies)))
	i := s.after(r.Done.To)
	if r.Done.To < sh.To {
		s.Left = slices.Insert(s.Left, i, pricedSpan{span: span{r.Done.To, sh.To}})
	}
	if i < len(s.Left) {
		s.Left[i].Cost = float64(max(r.Work, 1)) / float64(r.Done.fights())
	}
}

// after returns the index of the first pricedSpan that starts at a place or later.
func (s *schedule) after(place int64) int {
	i, _ := slices.BinarySearchFunc(s.Left, place, func(st pricedSpan, place int64) int {
		return cmp.Compare(st.From, place)
	})
	return i
}
