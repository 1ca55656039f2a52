package cli

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/spf13/pflag"

	"github.com/oddsmith/oddsmith/sim"
)

func flagsOf(cmd Command) *pflag.FlagSet { return new(Call).subcommand(cmd, nil).Flags() }

func TestEveryExampleParses(t *testing.T) {
	for _, cmd := range commands() {
		if cmd.Summary == "" || len(cmd.Examples) == 0 {
			t.Errorf("%s needs a summary and an example", cmd.Name)
		}
		for _, example := range cmd.Examples {
			flags, words := flagsOf(cmd), shellWords(example)
			err := flags.Parse(words[1:])
			if err == nil {
				err = cmd.checkArgs(flags.Args())
			}
			if words[0] != cmd.Name || err != nil {
				t.Errorf("%s: %q: %v", cmd.Name, example, err)
			}
		}
	}
}

// shellWords splits a command line at spaces outside quotes, up to any pipe or redirection.
func shellWords(line string) (words []string) {
	quoted := false
	for word := range strings.FieldsFuncSeq(line, func(r rune) bool {
		quoted = quoted != (r == '"' || r == '\'')
		return r == ' ' && !quoted
	}) {
		if word == "|" || word == ">" {
			break
		}
		words = append(words, strings.Trim(word, `"'`))
	}
	return words
}

func TestEveryFlagIsInTheDocs(t *testing.T) {
	page, err := os.ReadFile("../../../docs/commands.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, cmd := range commands() {
		if !bytes.Contains(page, []byte("`"+cmd.Name)) {
			t.Errorf("docs/commands.md lacks %s", cmd.Name)
		}
		flagsOf(cmd).VisitAll(func(f *pflag.Flag) {
			if !f.Hidden && !bytes.Contains(page, []byte("--"+f.Name)) {
				t.Errorf("docs/commands.md lacks %s --%s", cmd.Name, f.Name)
			}
		})
	}
}

// scriptedRunner is a Runner that a program brings, which fights and then returns its own error.
type scriptedRunner struct {
	then   func() error
	closed bool
}

func (r *scriptedRunner) Run(ctx context.Context, jobs []sim.Job) ([]sim.Tally, error) {
	jobs[0].Fights = 100
	tallies, err := sim.Pool{}.Run(ctx, jobs)
	return tallies, errors.Join(err, r.then())
}

func (r *scriptedRunner) Close() error { r.closed = true; return nil }

func runWith(ctx context.Context, runner sim.Runner, args ...string) (code int, stdout, stderr string) {
	var out, errs strings.Builder
	args = append([]string{"run", "attack-the-monsters", "-n", "1000"}, args...)
	code = Main(ctx, args, Streams{Out: &out, Err: &errs}, Options{
		Name:   "other",
		Flags:  func(f *pflag.FlagSet) { f.String("extra", "", "") },
		Runner: func(*Call) (sim.Runner, error) { return runner, nil },
	})
	return code, out.String(), errs.String()
}

func TestAProgramsOwnRunnerAndFlags(t *testing.T) {
	runner := &scriptedRunner{then: func() error { return errors.New("no workers") }}
	code, stdout, stderr := runWith(t.Context(), runner, "--extra", "x")
	if code != exitFailed || stdout != "" || stderr != "other: no workers\n" || !runner.closed {
		t.Errorf("exit %d, closed %v, with %q and %q", code, runner.closed, stdout, stderr)
	}
}

func TestInterruptPrintsWhatWasFinished(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	code, stdout, _ := runWith(ctx, &scriptedRunner{then: func() error { interrupt(); return ctx.Err() }}, "--json")
	if code != exitInterrupted || !strings.Contains(stdout, `"partial": true`) ||
		!strings.Contains(stdout, `"fights": 100,`) {
		t.Errorf("exit %d with %s", code, stdout)
	}
}

type failingWriter struct{ error }

func (w failingWriter) Write([]byte) (int, error) { return 0, w.error }

func TestFaultsOfStandardOutput(t *testing.T) {
	for fault, want := range map[error]int{
		syscall.EPIPE: exitDone, io.ErrClosedPipe: exitDone, syscall.ENOSPC: exitFailed,
	} {
		var stderr strings.Builder
		code := Main(t.Context(), []string{"version"}, Streams{Out: failingWriter{fault}, Err: &stderr}, Options{})
		if code != want || (stderr.Len() == 0) != (want == exitDone) {
			t.Errorf("%v: exit %d with %q", fault, code, stderr.String())
		}
	}
}
