package cluster

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/oddsmith/oddsmith/sim"
)

// A shard is fights for one core. It stops early at MostWork, so that a cost that
// was misjudged makes no long activity.
type shard struct {
	pricedSpan
	MostWork int64
}

// A report is what came of a shard: a fault of the rules, or else tallies.
type report struct {
	Done    span         // the shard's fights, or the first of them
	Work    int64        // that they took
	Tallies []byte       `json:",omitempty"` // packed, one for each job that Done touches
	Fault   sim.Problems `json:",omitempty"`
}

const (
	// workPerByte is charged for the tally of each job but a shard's first. It stands
	// for setting the job up, and keeps a report of many small jobs to some 100 kB.
	workPerByte = 1500

	// A job's first step is this many fights if nothing is known of their cost, and
	// else this small a part of the shard's work, since it may be unlike the last job.
	firstStep = 32
)

// fight fights a shard of jobs on the calling goroutine's core.
func (sh shard) fight(ctx context.Context, jobs []sim.Job) (report, error) {
	r := report{Done: span{sh.From, sh.From}}
	var tallies []sim.Tally
	numbering, cost := numberingOf(jobs), sh.Cost
	for r.Done.To < sh.To && (len(tallies) == 0 || r.Work < sh.MostWork) {
		index := numbering.jobAt(r.Done.To)
		job := jobs[index]
		job.First += r.Done.To - numbering.start(index)
		job.Fights = min(numbering[index], sh.To) - r.Done.To
		tally, err := fightWithin(ctx, job, sh.MostWork-r.Work, cost)
		if fault, ok := errors.AsType[sim.Problems](err); ok {
			return report{Fault: fault}, nil
		}
		if err != nil {
			return report{}, err
		}
		r.Done.To, r.Work, cost = r.Done.To+tally.Fights, r.Work+tally.Work, costOf(tally)
		if len(tallies) > 0 {
			text, _ := json.Marshal(tally) // if it fails, so does pack
			r.Work += workPerByte * int64(len(text))
		}
		tallies = append(tallies, tally)
		if tally.Fights < job.Fights {
			break
		}
	}
	var err error
	r.Tallies, err = pack(tallies)
	if size := base64.StdEncoding.EncodedLen(len(r.Tallies)); size > mostPayload {
		return report{Fault: tooLarge("one shard's tallies", size)}, nil
	}
	return r, err
}

// fightWithin fights a job's first fights, at least one, until it has done them all
// or about that much work. cost is a guess at the work of one.
func fightWithin(ctx context.Context, job sim.Job, work int64, cost float64) (sim.Tally, error) {
	var sum sim.Tally
	step := float64(firstStep)
	if cost > 0 {
		step = max(float64(work)/firstStep/cost, 1)
	}
	// Each step sets the scenario up anew, so there are few, and no small one to end with.
	for sum.Fights < job.Fights && step >= 1 && (sum.Fights == 0 || sum.Work < work-work/4) {
		part := job
		part.First, part.Fights = job.First+sum.Fights, min(int64(step), job.Fights-sum.Fights)
		tallies, err := sim.Pool{Workers: 1}.Run(ctx, []sim.Job{part})
		if err != nil {
			return sim.Tally{}, err
		}
		sum.Merge(tallies[0])
		step = float64(work-sum.Work) / costOf(sum)
	}
	return sum, nil
}

func costOf(t sim.Tally) float64 { return max(float64(t.Work)/float64(t.Fights), 1) }

func tooLarge(what string, size int) sim.Problems {
	return sim.Problems{{Message: fmt.Sprintf(
		"%s take %.2f MB when compressed, and Temporal can carry %.2f MB; leave out what the study does not need, "+
			"or run it with oddsmith",
		what, float64(size)/1e6, mostPayload/1e6)}}
}
