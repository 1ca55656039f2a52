package cluster

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/activity"
	"google.golang.org/protobuf/proto"

	"github.com/oddsmith/oddsmith/cmd/internal/cli"
	"github.com/oddsmith/oddsmith/sim"
)

const camp = "testdata/camp.yaml"

// studies are command lines of several shards each.
var studies = map[string][]string{
	"run":   {"run", camp, "siege", "--by", "knight.weapon", "-n", "2500"},
	"sweep": {"sweep", camp, "--vary", "knight.hp=20..22", "--vary", "goblin.attack=1,2", "-n", "1500", "--json"},
	"match": {
		"match", camp, "--win", "60%", "--tolerance", "10%", "--from", "goblin,wolf", "--size", "2..3", "-n", "1000",
	},
}

func TestSameBytesAsLocally(t *testing.T) {
	t.Parallel()
	q := sharedServer(t).newQueue()
	q.work(t, 2, &spy{})
	lines := map[string][]string{
		"precision": {"run", camp, "--precision", "1.5%", "--json"},
		"compare":   {"compare", camp, "--with", "knight.hp=35", "-n", "1000"},
		"measures":  {"compare", camp, "siege", "--with", "knight.hp=35", "--figure", "pace", "-n", "2500", "--json"},
		"goals":     {"match", camp, "--goal", "rounds_to_win=5..9", "--from", "goblin,wolf", "--size", "2..3", "-n", "1000"},
		"matrix":    {"matrix", camp, "--units", "knight.weapon", "-n", "500", "--json"},
		"builds":    {"builds", camp, "--unit", "knight", "--groups", "weapon", "-n", "200", "--json"},
		"teams":     {"teams", camp, "--size", "2", "--mirror", "-n", "20"},
		"rank":      {"rank", camp, "--by", "hp", "-n", "200"},
		"skill":     {"skill", camp, "-n", "30", "--rollouts", "4", "--json"},
		"search":    {"run", camp, "-n", "300", "--skill", "search", "--monster-skill", "random", "--rollouts", "4"},
		"built in":  {"run", "scombat", "-n", "20", "--monsters", "4 monster", "--seed", "18446744073709551615"},
	}
	maps.Copy(lines, studies)
	for name, args := range lines {
		t.Run(name, func(t *testing.T) {
			got, want := q.command(t.Context(), args...), locally(t, args...)
			if got.equals(t, want); got.stderr != want.stderr {
				t.Errorf("standard error is %q, and locally %q", got.stderr, want.stderr)
			}
		})
	}
}

func TestWorkersReadNoFiles(t *testing.T) {
	t.Parallel()
	q := sharedServer(t).newQueue()
	q.work(t, 1, &spy{})
	folder := t.TempDir()
	must(t, os.CopyFS(folder, os.DirFS("testdata")))
	write(t, folder, "bestiary.csv", "name,hp,attack\nbear,22,4\n")
	other := load(t, write(t, folder, "wild.yaml",
		"include: [camp.yaml]\nsheets: [{file: bestiary.csv, into: units, like: wolf}]\n"))
	must(t, os.RemoveAll(folder))
	base := &sim.Scenario{Game: load(t, camp)}
	q.run(t, usualSizes, []sim.Job{
		{Scenario: sim.Scenario{Game: other, Monsters: "bear"}, Base: base, Seed: 3, First: 7, Fights: 200},
	})
}

func TestFinishedStudyNeedsNoWorker(t *testing.T) {
	t.Parallel()
	q := sharedServer(t).newQueue()
	stop := q.work(t, 2, &spy{})
	args := []string{"run", camp, "--precision", "1.5%"} // several batches
	first := q.command(t.Context(), args...)
	stop()
	q.command(t.Context(), args...).equals(t, first)
}

// interrupt runs a study until the worker, which has one core, takes its fourth
// shard, and then presses Ctrl-C. The worker goes on when release is called.
func interrupt(t *testing.T, q queue, args []string) (partial outcome, s *spy, release func()) {
	t.Helper()
	ctx, ctrlC := context.WithCancel(t.Context())
	defer ctrlC()
	held, release := context.WithCancel(t.Context())
	s = &spy{before: func(shard context.Context, count int, _ taken) {
		for count == 4 && sleep(held, heartbeatEvery/2) == nil {
			activity.RecordHeartbeat(shard)
		}
	}}
	q.work(t, 1, s)
	return command(ctx, impatientProgram(3, ctrlC), q.args(args...)...), s, release
}

func impatientProgram(shards int, act func()) cli.Options {
	program := programWith(tinySizes, ample)
	usual := program.Runner
	program.Runner = func(c *cli.Call) (sim.Runner, error) {
		r, err := usual(c)
		r.(*runner).out = &impatient{c, shards, act}
		return r, err
	}
	return program
}

// An impatient user acts on seeing some shards done.
type impatient struct {
	console
	shards int
	act    func()
}

func (i *impatient) Progress(int64, int64) {
	if i.shards--; i.shards == 0 {
		i.act()
	}
}

// fightsOnce checks that no shard was given out again but to a worker that failed it.
func fightsOnce(t *testing.T, shards []taken) {
	t.Helper()
	seen := map[taken]bool{}
	for _, sh := range shards {
		if seen[sh] {
			t.Errorf("%+v was fought twice", sh)
		}
		seen[sh] = true
	}
}

func TestInterruptAndResume(t *testing.T) {
	t.Parallel()
	q := sharedServer(t).newQueue()
	args := []string{"run", camp, "-n", "8000", "--json"}
	partial, s, release := interrupt(t, q, args)
	partial.is(t, 130, "run the same command again",
		"temporal workflow cancel --address "+q.address()+" --workflow-id "+s.taken()[0].Workflow)
	var result struct {
		Partial bool
		Fights  int
	}
	must(t, json.Unmarshal([]byte(partial.stdout), &result))
	if !result.Partial || result.Fights == 0 || result.Fights >= 8000 {
		t.Errorf("want some of the fights, marked as partial; got %+v", result)
	}
	release()
	q.command(t.Context(), args...).equals(t, locally(t, args...))
	fightsOnce(t, s.taken())
}

func TestCancelledStudyStartsAfresh(t *testing.T) {
	t.Parallel()
	q := sharedServer(t).newQueue()
	args := []string{"run", camp, "-n", "8000"}
	partial, s, release := interrupt(t, q, args)
	advice := regexp.MustCompile(`temporal (workflow cancel .*)`).FindStringSubmatch(partial.stderr)
	if advice == nil {
		t.Fatal(partial)
	}
	if said, err := exec.CommandContext(t.Context(), "temporal",
		strings.Fields(advice[1])...).CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", advice[0], err, said)
	}
	release()
	q.command(t.Context(), args...).equals(t, locally(t, args...))
	if again := s.taken()[1:]; !slices.ContainsFunc(again, func(sh taken) bool { return sh.From == 0 }) {
		t.Errorf("the first shard is not among %v", again)
	}
}

func TestCancellingEndsTheCommand(t *testing.T) {
	t.Parallel()
	q := sharedServer(t).newQueue()
	s := &spy{}
	q.work(t, 1, s)
	cancel := func() { must(t, q.client.CancelWorkflow(t.Context(), s.taken()[0].Workflow, "")) }
	command(t.Context(), impatientProgram(1, cancel), q.args("run", camp, "-n", "1e9")...).is(t, 3,
		"cancelled on the cluster")
}

func TestFaultInRules(t *testing.T) {
	t.Parallel()
	q := sharedServer(t).newQueue()
	// The shards that come first in order are made to finish last.
	s := &spy{before: func(ctx context.Context, count int, _ taken) {
		if count == 2 || count == 3 {
			_ = sleep(ctx, 200*time.Millisecond)
		}
	}}
	q.work(t, 4, s)
	for _, args := range [][]string{
		{"run", camp, "--set", "luck=15000", "-n", "1e9"},
		{"sweep", camp, "--vary", "luck=1000000000,5000,1", "-n", "2000"},
	} {
		want := locally(t, args...)
		want.is(t, 2, "tactics.yaml:5:")
		for range 2 { // the second time, after a workflow that failed
			before := len(s.taken())
			if got := q.command(t.Context(), args...); got != want {
				t.Errorf("on the cluster: %s\nlocally: %s", got, want)
			}
			if !slices.ContainsFunc(s.taken()[before:], func(sh taken) bool { return sh.From == 0 }) {
				t.Error("the study did not start afresh")
			}
		}
	}
}

// noise is a comment that does not compress to less than about size bytes.
func noise(seed byte, size int) string {
	bytes := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{seed}).Read(bytes) // never fails
	return "# " + base64.StdEncoding.EncodeToString(bytes) + "\n"
}

func heavyGame(t *testing.T, seed byte, size int) string {
	t.Helper()
	folder := t.TempDir()
	must(t, os.CopyFS(folder, os.DirFS("testdata")))
	return write(t, folder, "heavy.yaml", "include: [camp.yaml]\n"+noise(seed, size))
}

func TestRulesTooLargeToSend(t *testing.T) {
	t.Parallel()
	m := startMock(t, nil)
	got := command(t.Context(), Program(), "run", heavyGame(t, 1, 2<<20), "--address", m.address)
	got.is(t, 2, "the rules, with their includes and sheets, take 2.", "Temporal can carry 1.90 MB")
}

// The two games do not fit one payload, and would fill a history if each shard carried its own.
func TestRulesNearTheLimit(t *testing.T) {
	long(t)
	t.Parallel()
	q := sharedServer(t).newQueue()
	s := &spy{}
	q.work(t, 2, s)
	var jobs []sim.Job
	for seed := range byte(2) {
		jobs = append(jobs, sim.Job{
			Scenario: sim.Scenario{Game: load(t, heavyGame(t, seed, 1_830_000))}, Fights: 30_000,
		})
	}
	q.run(t, sizes{LeastWork: tinySizes.LeastWork, MostWork: tinySizes.MostWork, Window: usualSizes.Window,
		PerRun: usualSizes.PerRun}, jobs)
	if n := len(s.taken()); n < 55 {
		t.Errorf("only %d shards", n)
	}
}

// checkHistory returns the number of shards that a workflow finished, and holds its runs to the server's limits.
func (q queue) checkHistory(t *testing.T, id string) (shards, runs int) {
	t.Helper()
	histories, _ := q.runs(t, id)
	for _, events := range histories {
		var size, pending int
		for _, event := range events {
			size += proto.Size(event)
			switch event.GetEventType() {
			case enums.EVENT_TYPE_ACTIVITY_TASK_SCHEDULED:
				pending++
			case enums.EVENT_TYPE_ACTIVITY_TASK_COMPLETED:
				pending, shards = pending-1, shards+1
			default:
			}
			if pending > usualSizes.Window || proto.Size(event) > 512<<10 {
				t.Fatalf("event %d has %d bytes, with %d shards pending", event.GetEventId(),
					proto.Size(event), pending)
			}
		}
		if len(events) > 10_240 || size > 10<<20 { // where the server starts to warn
			t.Errorf("a run has %d events in %d bytes", len(events), size)
		}
	}
	return shards, len(histories)
}

func TestThousandsOfShards(t *testing.T) {
	long(t)
	t.Parallel()
	q := sharedServer(t).newQueue()
	s := &spy{}
	q.work(t, 16, s)
	oneFightEach := usualSizes
	oneFightEach.LeastWork, oneFightEach.MostWork = 1, 1
	q.run(t, oneFightEach, []sim.Job{{Scenario: sim.Scenario{Game: load(t, camp)}, Fights: 2600, Detail: 100}})
	if shards, runs := q.checkHistory(t, s.taken()[0].Workflow); shards <= 2500 || runs < 2 {
		t.Errorf("%d shards in %d runs", shards, runs)
	}
}

func TestTenThousandJobs(t *testing.T) {
	long(t)
	t.Parallel()
	q := sharedServer(t).newQueue()
	s := &spy{}
	q.work(t, 2, s)
	base := &sim.Scenario{Game: load(t, camp), Unmeasured: true} // histograms would pass the server's warning
	jobs := make([]sim.Job, 10_000)
	for i := range jobs {
		jobs[i] = sim.Job{Scenario: *base, Base: base, Seed: uint64(i), Fights: 32}
		jobs[i].Scenario.Set = []sim.Setting{
			{Path: "knight.hp", Value: fmt.Sprint(1 + i%100)}, {Path: "goblin.hp", Value: fmt.Sprint(1 + i/100)},
		}
	}
	q.run(t, usualSizes, jobs)
	if shards, _ := q.checkHistory(t, s.taken()[0].Workflow); shards > len(jobs)/20 {
		t.Errorf("%d shards: small jobs should share one", shards)
	}
}

func TestRunsPastTheirRetention(t *testing.T) {
	long(t)
	t.Parallel()
	q := sharedServer(t).newQueue()
	s := &spy{}
	q.work(t, 2, s)
	jobs := []sim.Job{{Scenario: sim.Scenario{Game: load(t, camp)}, Fights: 20_000, Detail: 5000}}
	q.run(t, tinySizes, jobs)
	all := s.taken()
	_, runs := q.runs(t, all[0].Workflow)
	q.forget(t, all[0].Workflow, runs[0])
	q.run(t, tinySizes, jobs)
	if again := len(s.taken()) - len(all); again == 0 || again >= len(all) {
		t.Errorf("%d of %d shards were fought again, want those of the first of %d runs", again, len(all), len(runs))
	}
}
