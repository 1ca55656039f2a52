package cluster

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"go.temporal.io/sdk/interceptor"

	"github.com/oddsmith/oddsmith/sim"
)

// brief is the timeout of the tests in which nothing will ever answer.
const brief = 300 * time.Millisecond

func TestNoServer(t *testing.T) {
	t.Parallel()
	mute, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer mute.Close()
	address := mute.Addr().String()
	command(t.Context(), programWith(usualSizes, brief), "run", camp, "--address", address).
		is(t, 3, "no Temporal server answers at "+address, "temporal server start-dev")
	if err := serve(t.Context(), endpointAt(address, "any"), 1, brief, &recorder{}); err == nil ||
		!strings.Contains(err.Error(), "no Temporal server") {
		t.Errorf("a worker gave %v", err)
	}
	// What fights nothing, or solves exactly, needs no server.
	for _, args := range [][]string{{"fight", camp, "--seed", "1"}, {"list", camp}} {
		command(t.Context(), Program(), append(args, "--address", address)...).equals(t, locally(t, args...))
	}
}

func TestNoSuchNamespace(t *testing.T) {
	t.Parallel()
	q := sharedServer(t).newQueue()
	q.command(t.Context(), "run", camp, "--namespace", "typo").is(t, 3, `has no namespace "typo"`)
}

// hasty returns a runner that connects with a long timeout, and then has a short one.
func (q queue) hasty(t *testing.T, out console) *runner {
	t.Helper()
	r := newRunner(q.endpoint(q.name), out)
	r.sizes, r.timeout = tinySizes, ample
	must(t, r.connect(t.Context()))
	t.Cleanup(func() { r.Close() })
	r.timeout = brief
	return r
}

func TestWorkerOfAnotherEngineIsNoWorker(t *testing.T) {
	t.Parallel()
	q := sharedServer(t).newQueue()
	other, s := q.endpoint(q.name), &spy{}
	other.engine++
	work(t, other, 1, s)
	jobs := []sim.Job{{Scenario: sim.Scenario{Game: load(t, camp)}, Fights: 100}}
	_, err := q.hasty(t, &recorder{}).Run(t.Context(), jobs)
	for _, words := range []string{
		fmt.Sprint("no worker of engine ", sim.Engine), "oddsmith-cluster worker --address " + q.address(), q.name,
	} {
		if err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("got %v, want %q", err, words)
		}
	}
	q.work(t, 1, &spy{})
	jobs[0].Seed++ // the first study may not have been ended yet
	if q.run(t, tinySizes, jobs); len(s.taken()) > 0 {
		t.Errorf("the other engine took %v", s.taken())
	}
}

func TestWaitsForWorkersToComeBack(t *testing.T) {
	t.Parallel()
	q := sharedServer(t).newQueue()
	stalled := make(chan struct{})
	stop := q.work(t, 1, &spy{before: func(ctx context.Context, count int, _ taken) {
		if count == 3 {
			close(stalled)
			<-ctx.Done()
		}
	}})
	jobs := []sim.Job{{Scenario: sim.Scenario{Game: load(t, camp)}, Fights: 5000}}
	out := &recorder{}
	r := q.hasty(t, out)
	r.liveness.workerSeen.Store(true) // as after an earlier batch
	var tallies []sim.Tally
	ended := make(chan error, 1)
	go func() {
		var err error
		tallies, err = r.Run(t.Context(), jobs)
		ended <- err
	}()
	<-stalled
	stop()
	out.notes.await(t, "No worker answers")
	q.work(t, 1, &spy{})
	must(t, <-ended)
	sameAsPool(t, jobs, tallies)
	out.notes.await(t, "The study goes on.")
}

// stallAt is the shard in which a stalling worker stops, midway through every study of the tests.
const stallAt = 3

// stallingWorker is a process that prints each shard as it takes it, and stalls in
// one until its input is closed.
func stallingWorker(address, taskQueue string) {
	to := endpointAt(address, taskQueue)
	to.options.Interceptors = []interceptor.ClientInterceptor{&spy{before: func(_ context.Context, count int,
		sh taken) {
		_ = json.NewEncoder(os.Stdout).Encode(sh)
		if count == stallAt {
			_, _ = io.Copy(io.Discard, os.Stdin)
		}
	}}}
	fmt.Fprintln(os.Stderr, serve(context.Background(), to, 1, ample, loud{}))
	os.Exit(1)
}

type loud struct{ console }

func (loud) Notef(format string, args ...any) { fmt.Fprintf(os.Stderr, format+"\n", args...) }

// A stalled study has a client and one worker, each a process, and is midway.
type stalled struct {
	queue
	line           []string
	worker, client *process
}

func stall(t *testing.T, s *server, line []string) *stalled {
	t.Helper()
	st := &stalled{queue: s.newQueue(), line: line}
	st.worker = startAs(t, "stalling worker", s.address(), st.name)
	st.worker.stderr.await(t, "Working for")
	st.client = st.startClient(t)
	await(t, "the worker to stall", func() bool { return len(st.taken(t)) == stallAt || st.client.ended() })
	if st.client.ended() {
		t.Fatalf("%s ended too soon: %s", line[0], st.client.wait(t))
	}
	return st
}

func (st *stalled) startClient(t *testing.T) *process {
	return startAs(t, "client", st.args(st.line...)...)
}

func (st *stalled) taken(t *testing.T) (shards []taken) {
	for line := range strings.Lines(st.worker.stdout.String()) {
		var sh taken
		must(t, json.Unmarshal([]byte(line), &sh))
		shards = append(shards, sh)
	}
	return shards
}

// repeatsNothing checks that the shards that were finished before the stall are not among the later ones.
func repeatsNothing(t *testing.T, shards []taken) {
	t.Helper()
	for _, sh := range shards[stallAt:] {
		if slices.ContainsFunc(shards[:stallAt-1],
			func(done taken) bool { return done.Workflow == sh.Workflow && done.From == sh.From }) {
			t.Errorf("%+v was finished before", sh)
		}
	}
}

func TestWorkerKilledMidway(t *testing.T) {
	long(t)
	t.Parallel()
	s := sharedServer(t)
	spies := map[*stalled]*spy{}
	for _, line := range studies {
		st := stall(t, s, line)
		st.worker.kill()
		spies[st] = &spy{}
		st.work(t, 1, spies[st])
	}
	for st, second := range spies {
		st.client.wait(t).equals(t, locally(t, st.line...))
		shards := append(st.taken(t), second.taken()...)
		repeatsNothing(t, shards)
		lost := shards[stallAt-1]
		lost.Attempt++
		if !slices.Contains(shards, lost) {
			t.Errorf("%+v is not among %v", lost, shards)
		}
	}
}

func TestClientAndServerKilledMidway(t *testing.T) {
	long(t)
	t.Parallel()
	s := ownServer(t, filepath.Join(t.TempDir(), "temporal.db"))
	var all []*stalled
	for _, line := range studies {
		st := stall(t, s, line)
		st.client.kill()
		all = append(all, st)
	}
	// This client lives through the outage.
	survivor := stall(t, s, studies["run"])
	s.kill()
	survivor.client.stderr.await(t, "does not answer. Waiting for it.")
	must(t, s.start())
	for _, st := range all {
		st.client = st.startClient(t)
	}
	all = append(all, survivor)
	for _, st := range all {
		st.worker.stdin.Close()
	}
	for _, st := range all {
		st.client.wait(t).equals(t, locally(t, st.line...))
		repeatsNothing(t, st.taken(t))
	}
}

func TestServerComesBackEmpty(t *testing.T) {
	long(t)
	t.Parallel()
	s := ownServer(t, "")
	st := stall(t, s, studies["run"])
	s.kill()
	must(t, s.start())
	st.worker.stdin.Close()
	st.client.wait(t).equals(t, locally(t, st.line...))
	st.client.stderr.await(t, "The server has lost the study")
}
