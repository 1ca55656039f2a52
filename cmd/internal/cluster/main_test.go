package cluster

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/interceptor"

	"github.com/oddsmith/oddsmith/cmd/internal/cli"
	"github.com/oddsmith/oddsmith/sim"
)

// roleVariable makes the test binary a program for the tests to start.
const roleVariable = "ODDSMITH_TEST_ROLE"

func TestMain(m *testing.M) {
	measureTinySizes()
	switch os.Getenv(roleVariable) {
	case "program":
		cli.Exit(Program())
	case "client":
		cli.Exit(programWith(tinySizes, usualTimeout))
	case "stalling worker":
		stallingWorker(os.Args[1], os.Args[2])
	}
	// No setting of the user's may lead a test to their cluster.
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "TEMPORAL_") {
			os.Unsetenv(name)
		}
	}
	os.Setenv("TEMPORAL_CONFIG_FILE", os.DevNull)
	if _, err := exec.LookPath("temporal"); err != nil {
		fmt.Println("Skipping the tests that need a server: the temporal program is not on the PATH.")
	}
	m.Run()
	shared.kill()
}

// long marks a test that takes too long to be run after every edit.
func long(t *testing.T) {
	t.Helper()
	if os.Getenv("ODDSMITH_LONG_TESTS") == "" {
		t.Skip("set ODDSMITH_LONG_TESTS=1 to run this")
	}
}

// tinySizes make a study of a moment into one of many shards and several runs. A
// shard is a thousand of camp's fights, however the engine counts their work.
var tinySizes sizes

func measureTinySizes() {
	game, err := sim.Load(camp)
	if err != nil {
		log.Fatal(err)
	}
	tallies, err := sim.Pool{}.Run(context.Background(), []sim.Job{{Scenario: sim.Scenario{Game: game}, Fights: 1000}})
	if err != nil {
		log.Fatal(err)
	}
	tinySizes = sizes{LeastWork: tallies[0].Work, MostWork: tallies[0].Work, Window: 4, PerRun: 6}
}

func programWith(sizes sizes, timeout time.Duration) cli.Options {
	program := Program()
	usual := program.Runner
	program.Runner = func(c *cli.Call) (sim.Runner, error) {
		made, err := usual(c)
		if r, ok := made.(*runner); ok {
			r.sizes, r.timeout = sizes, timeout
		}
		return made, err
	}
	return program
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func await(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(ample); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

// An outcome is all that a command line gives.
type outcome struct {
	code           int
	stdout, stderr string
}

func (o outcome) String() string {
	return fmt.Sprintf("exit code %d\n%s%s", o.code, o.stdout, o.stderr)
}

// is checks the exit code, and for words on standard error.
func (o outcome) is(t testing.TB, code int, words ...string) {
	t.Helper()
	if o.code != code {
		t.Fatalf("want exit code %d, got %s", code, o)
	}
	for _, w := range words {
		if !strings.Contains(o.stderr, w) {
			t.Errorf("want %q on standard error, got %s", w, o)
		}
	}
}

// equals checks for the result of the local program. Notes on the cluster's troubles may differ.
func (o outcome) equals(t testing.TB, local outcome) {
	t.Helper()
	if local.stdout == "" || o.code != local.code || o.stdout != local.stdout {
		t.Errorf("on the cluster: %s\nlocally: %s", o, local)
	}
}

func command(ctx context.Context, program cli.Options, args ...string) outcome {
	ctx, cancel := context.WithTimeout(ctx, ample)
	defer cancel()
	var stdout, stderr text
	code := cli.Main(ctx, args, cli.Streams{In: strings.NewReader(""), Out: &stdout, Err: &stderr}, program)
	return outcome{code, stdout.String(), stderr.String()}
}

func locally(t testing.TB, args ...string) outcome {
	return command(t.Context(), cli.Options{}, args...)
}

// A queue is a test's own part of a server.
type queue struct {
	*server
	name string
}

var queues atomic.Int64

func (s *server) newQueue() queue { return queue{s, fmt.Sprint("test-", queues.Add(1))} }

func (s *server) endpoint(taskQueue string) endpoint { return endpointAt(s.address(), taskQueue) }

func endpointAt(address, taskQueue string) endpoint {
	options := client.Options{HostPort: address, Namespace: client.DefaultNamespace}
	return endpoint{options: options, taskQueue: taskQueue, engine: sim.Engine, flags: []string{"--address", address}}
}

func (q queue) args(args ...string) []string {
	return slices.Concat(args, []string{"--address", q.address(), "--task-queue", q.name})
}

// command runs a command line in tiny shards, and never takes a slow machine for a dead cluster.
func (q queue) command(ctx context.Context, args ...string) outcome {
	return command(ctx, programWith(tinySizes, ample), q.args(args...)...)
}

// run is one call of a Runner. It checks the tallies against those of the local pool.
func (q queue) run(t *testing.T, sizes sizes, jobs []sim.Job) {
	t.Helper()
	out := &recorder{}
	r := newRunner(q.endpoint(q.name), out)
	r.sizes, r.timeout = sizes, ample
	defer r.Close()
	ctx, cancel := context.WithTimeout(t.Context(), 3*ample)
	defer cancel()
	got, err := r.Run(ctx, jobs)
	must(t, err)
	sameAsPool(t, jobs, got)
	if total := numberingOf(jobs).length(); !slices.IsSorted(out.done) || out.done[len(out.done)-1] != total ||
		out.total != total {
		t.Errorf("progress went through %v of %d, want a rise to %d", out.done, out.total, total)
	}
}

func sameAsPool(t *testing.T, jobs []sim.Job, got []sim.Tally) {
	t.Helper()
	want, err := sim.Pool{}.Run(t.Context(), jobs)
	if err != nil || len(got) != len(want) {
		t.Fatalf("%d tallies, and the pool has %d: %v", len(got), len(want), err)
	}
	for i := range want {
		a, _ := json.Marshal(got[i])
		b, _ := json.Marshal(want[i])
		if jobs[i].Fights > 0 && string(a) != string(b) {
			t.Fatalf("job %d has the tally\n%s\nbut the pool's is\n%s", i, a, b)
		}
	}
}

// A recorder is a console that remembers.
type recorder struct {
	notes text
	done  []int64
	total int64
}

func (r *recorder) Notef(format string, args ...any) { fmt.Fprintf(&r.notes, format+"\n", args...) }

func (r *recorder) Progress(done, total int64) { r.done, r.total = append(r.done, done), total }

// A taken shard is one that a worker was given.
type taken struct {
	Workflow string
	From     int64
	Attempt  int32
}

// A spy sees each shard that a worker takes, before it is fought.
type spy struct {
	interceptor.InterceptorBase
	before func(ctx context.Context, count int, shard taken) // may be nil

	mu     sync.Mutex
	shards []taken
}

func (s *spy) taken() []taken {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.shards)
}

func (s *spy) InterceptActivity(
	_ context.Context, next interceptor.ActivityInboundInterceptor,
) interceptor.ActivityInboundInterceptor {
	return &spiedActivity{interceptor.ActivityInboundInterceptorBase{Next: next}, s}
}

type spiedActivity struct {
	interceptor.ActivityInboundInterceptorBase
	spy *spy
}

func (a *spiedActivity) ExecuteActivity(ctx context.Context, in *interceptor.ExecuteActivityInput) (any, error) {
	info := activity.GetInfo(ctx)
	this := taken{info.WorkflowExecution.ID, in.Args[0].(shard).From, info.Attempt}
	a.spy.mu.Lock()
	a.spy.shards = append(a.spy.shards, this)
	count := len(a.spy.shards)
	a.spy.mu.Unlock()
	if a.spy.before != nil {
		a.spy.before(ctx, count, this)
	}
	return a.Next.ExecuteActivity(ctx, in)
}

// work runs a worker in this process until the test ends, or stop is called.
func work(t *testing.T, to endpoint, cores int, s *spy) (stop func()) {
	t.Helper()
	to.options.Interceptors = []interceptor.ClientInterceptor{s}
	ctx, cancel := context.WithCancel(t.Context())
	out := &recorder{}
	var worker sync.WaitGroup
	worker.Go(func() {
		if err := serve(ctx, to, cores, ample, out); err != nil {
			t.Error(err)
		}
	})
	stop = func() {
		cancel()
		worker.Wait()
	}
	t.Cleanup(stop)
	out.notes.await(t, "Working for")
	return stop
}

func (q queue) work(t *testing.T, cores int, s *spy) (stop func()) {
	t.Helper()
	return work(t, q.endpoint(q.name), cores, s)
}

func write(t testing.TB, folder, name, content string) string {
	t.Helper()
	path := filepath.Join(folder, name)
	must(t, os.WriteFile(path, []byte(content), 0o666))
	return path
}

func load(t testing.TB, path string) *sim.Game {
	t.Helper()
	game, err := sim.Load(path)
	must(t, err)
	return game
}
