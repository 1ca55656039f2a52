package cluster

import (
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
)

// A process is a program that a test started.
type process struct {
	cmd            *exec.Cmd
	stdin          io.Closer
	stdout, stderr text
	done           chan struct{}
}

// tieToParent makes a process end with the tests, where the system can.
var tieToParent = func(*exec.Cmd) {}

func startProcess(cmd *exec.Cmd) (p *process, err error) {
	p = &process{cmd: cmd, done: make(chan struct{})}
	cmd.Stdout, cmd.Stderr = &p.stdout, &p.stderr
	tieToParent(cmd)
	p.stdin, err = cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	go func() {
		defer close(p.done)
		_ = cmd.Wait() // the exit code is in cmd.ProcessState
	}()
	return p, nil
}

// startAs starts the test binary in one of the roles that TestMain knows.
func startAs(t testing.TB, role string, args ...string) *process {
	t.Helper()
	self, err := os.Executable()
	must(t, err)
	cmd := exec.Command(self, args...)
	cmd.Env = append(os.Environ(), roleVariable+"="+role, "GORACE=atexit_sleep_ms=0")
	p, err := startProcess(cmd)
	must(t, err)
	t.Cleanup(p.kill)
	return p
}

func (p *process) ended() bool {
	select {
	case <-p.done:
		return true
	default:
		return false
	}
}

// kill gives the process no chance to tidy up.
func (p *process) kill() {
	_ = p.cmd.Process.Kill() // it may have ended
	<-p.done
}

func (p *process) wait(t testing.TB) outcome {
	t.Helper()
	await(t, strings.Join(p.cmd.Args[1:], " ")+" to end", p.ended)
	return outcome{p.cmd.ProcessState.ExitCode(), p.stdout.String(), p.stderr.String()}
}

// text is output that may be read while it is written.
type text struct {
	mu sync.Mutex
	b  strings.Builder
}

func (x *text) Write(p []byte) (int, error) {
	x.mu.Lock()
	defer x.mu.Unlock()
	return x.b.Write(p)
}

func (x *text) String() string {
	x.mu.Lock()
	defer x.mu.Unlock()
	return x.b.String()
}

func (x *text) await(t testing.TB, part string) {
	t.Helper()
	await(t, "the words: "+part, func() bool { return strings.Contains(x.String(), part) })
}
