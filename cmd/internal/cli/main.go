// Package cli is the command line that the programs share. It only wires: workspace
// loads the game, analysis measures it and report presents the result.
//
// A command is one file with a [Command], and a line in commands.go; run.go is
// the pattern. Loading, the shared flags, progress, printing, --out, --watch, help,
// completion and exit codes all follow from that.
//
// The package depends on workspace, the libraries, play and workbench, and never on a cluster.
package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/inconshreveable/mousetrap"
	"github.com/spf13/pflag"

	"github.com/oddsmith/oddsmith/sim"
)

// Streams are a program's standard input, output and error.
type Streams struct {
	In       io.Reader
	Out, Err io.Writer
}

// Options extend the command line. The zero Options are those of oddsmith itself.
type Options struct {
	Name     string    // of the program; empty is "oddsmith"
	Commands []Command // beside the usual ones

	// Flags, unless nil, adds flags to every command.
	Flags func(*pflag.FlagSet)

	// Runner, unless nil, makes the Runner that takes the place of the local pool. It
	// is called once, before a command that takes a game. The Runner reports to
	// [Call.Progress], and must not connect before its first job, as some commands have
	// none. If it is an [io.Closer], it is closed at the end.
	Runner func(*Call) (sim.Runner, error)
}

// Exit runs the process's command line, and ends the process with its exit code.
func Exit(options Options) {
	ctx, stop := signal.NotifyContext(context.Background(), stopSignals()...)
	context.AfterFunc(ctx, stop) // so that a second Ctrl-C kills
	// A closed pipe becomes an error of the write, so that files are still finished.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	args, clicked := os.Args[1:], mousetrap.StartedByExplorer()
	if clicked { // on Windows, with the name of any file that was dropped on the program
		args = append([]string{"workbench"}, args...)
	}
	code := Main(ctx, args, Streams{os.Stdin, os.Stdout, os.Stderr}, options)
	if clicked && code != exitDone { // the window would close on the message
		fmt.Fprintln(os.Stderr, "Press Enter to close this window.")
		_, _ = fmt.Scanln()
	}
	os.Exit(code)
}

// stopSignals include the closing of the terminal, so that files are not left half written, except under nohup.
func stopSignals() []os.Signal {
	if signal.Ignored(syscall.SIGHUP) {
		return []os.Signal{os.Interrupt, syscall.SIGTERM}
	}
	signal.Notify(make(chan os.Signal, 1), syscall.SIGHUP) // it can come twice, from the system and the shell
	return []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP}
}

// Main runs a command line, without the program's name, and returns its exit code.
func Main(ctx context.Context, args []string, streams Streams, options Options) int {
	options.Name = cmp.Or(options.Name, "oddsmith")
	options.Commands = slices.Concat(commands(), options.Commands)
	c := &Call{Streams: streams, program: options}
	root := c.root()
	// These three are other names of commands. The list is never nil, which would stand for os.Args.
	args = append([]string{}, args...)
	if len(args) > 0 {
		args[0] = cmp.Or(map[string]string{"-h": "help", "--help": "help", "--version": "version"}[args[0]], args[0])
	}
	root.SetArgs(args)
	var said strings.Builder // by cobra: help and completions
	root.SetOut(&said)
	root.SetErr(io.Discard)
	err := root.ExecuteContext(ctx)
	if err == nil && said.Len() > 0 {
		err = c.print(said.String())
	}
	return c.finish(err)
}
