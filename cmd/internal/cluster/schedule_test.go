package cluster

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/oddsmith/oddsmith/sim"
)

// However a batch is cut, and in whatever order its shards come back, the tallies are the pool's.
func TestAnyCutAddsUp(t *testing.T) {
	t.Parallel()
	game := load(t, camp)
	for seed := range 12 {
		rapid.Custom(func(rt *rapid.T) bool {
			jobs := rapid.SliceOfN(rapid.Custom(func(rt *rapid.T) sim.Job {
				job := sim.Job{
					Scenario: sim.Scenario{
						Game: game, Encounter: rapid.SampledFrom([]string{"ambush", "siege"}).Draw(rt, "encounter"),
					},
					First:  rapid.Int64Range(0, 50).Draw(rt, "first"),
					Fights: rapid.Int64Range(0, 200).Draw(rt, "fights"),
					Detail: rapid.Int64Range(0, 100).Draw(rt, "detail"),
				}
				if rapid.Bool().Draw(rt, "paired") {
					job.Base = &sim.Scenario{Game: game}
				}
				return job
			}), 1, 5).Draw(rt, "jobs")
			l := newCollector(jobs, make([]sim.Tally, len(jobs)))
			least := rapid.Int64Range(tinySizes.LeastWork/20, tinySizes.LeastWork).Draw(rt, "work")
			s := scheduleOf(l.missing, sizes{LeastWork: least, MostWork: 4 * least})
			var inFlight []shard
			for len(s.Left)+len(inFlight) > 0 {
				for len(s.Left) > 0 && len(inFlight) < 5 {
					inFlight = append(inFlight, s.cut())
				}
				i := rapid.IntRange(0, len(inFlight)-1).Draw(rt, "next")
				r, err := inFlight[i].fight(t.Context(), jobs)
				must(t, err)
				must(t, l.add(r))
				if l.add(r) == nil {
					t.Fatal("a report was entered twice")
				}
				s.learn(inFlight[i], r)
				inFlight = slices.Delete(inFlight, i, i+1)
			}
			if sameAsPool(t, jobs, l.tallies); len(l.missing) > 0 {
				t.Fatalf("%v is missing", l.missing)
			}
			return true
		}).Example(seed)
	}
}

func TestShardsAreSizedByWork(t *testing.T) {
	t.Parallel()
	const cost = 1000
	s := schedule{Sizes: usualSizes, Left: []pricedSpan{{span{0, 600 * sim.WorkPerSecond / cost}, cost}}} // ten minutes
	var seconds []float64
	for len(s.Left) > 0 {
		seconds = append(seconds, float64(s.cut().fights())*cost/sim.WorkPerSecond)
	}
	if n := len(seconds); seconds[0] != 3 || seconds[n/2] != 3 || seconds[n-2] != 0.25 || n > 280 {
		t.Errorf("want shards of 3 s that shrink to 0.25 s at the end, got %v", seconds)
	}
}

func TestShardStopsWhereItsCostWasMisjudged(t *testing.T) {
	t.Parallel()
	game := load(t, camp)
	jobs := []sim.Job{
		{Scenario: sim.Scenario{Game: game}, Fights: 10},
		{Scenario: sim.Scenario{Game: game, Players: "40 knight", Monsters: "40 ogre"}, Fights: 1e9},
	}
	sh := shard{pricedSpan{span: span{0, numberingOf(jobs).length()}}, 20 * tinySizes.LeastWork}
	r, err := sh.fight(t.Context(), jobs)
	must(t, err)
	if r.Done.To <= 10 || r.Work < sh.MostWork/2 {
		t.Fatalf("stopped at %v with work %d, short of %d", r.Done, r.Work, sh.MostWork)
	}
	// The report's own work also has a charge for the size of its tallies.
	jobs[1].Fights = r.Done.To - jobs[0].Fights
	fought, err := sim.Pool{}.Run(t.Context(), jobs)
	must(t, err)
	if work := fought[0].Work + fought[1].Work; work < sh.MostWork/2 || work > 2*sh.MostWork {
		t.Errorf("fought %v with work %d, want about %d", r.Done, work, sh.MostWork)
	}
}

func TestCollectorRefusesWrongCounts(t *testing.T) {
	t.Parallel()
	for _, fights := range [][]int64{{}, {5}, {4, 3}, {5, 4}} {
		var tallies []sim.Tally
		for _, n := range fights {
			tallies = append(tallies, sim.Tally{Fights: n})
		}
		packed, err := pack(tallies)
		must(t, err)
		l := newCollector([]sim.Job{{Fights: 10}, {Fights: 10}}, make([]sim.Tally, 2))
		if err := l.add(report{Done: span{5, 13}, Tallies: packed}); err == nil || l.done > 0 {
			t.Errorf("tallies of %v fights were taken for 5 and 3", fights)
		}
	}
}

func TestWorkerRefusesBatchOfAnotherEngine(t *testing.T) {
	t.Parallel()
	packed, err := pack(batch{Engine: sim.Engine + 1})
	must(t, err)
	_, err = (&shardWorker{engine: sim.Engine}).open(packed)
	if want := fmt.Sprintf("for engine %d", sim.Engine+1); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %q", err, want)
	}
}
