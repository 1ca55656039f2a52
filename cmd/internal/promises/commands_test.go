package promises

import (
	"bytes"
	"context"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/oddsmith/oddsmith/cmd/internal/cli"
	"github.com/oddsmith/oddsmith/cmd/internal/cluster"
)

// call runs a command line, in which a word that starts with @ is a file of testdata/format1.
func call(ctx context.Context, program cli.Options, line string, more ...string) (code int, stdout, stderr string) {
	args := strings.Fields(line)
	for i, word := range args {
		if name, ok := strings.CutPrefix(word, "@"); ok {
			args[i] = fixture(name + ".yaml")
		}
	}
	var out, errs bytes.Buffer
	code = cli.Main(ctx, append(args, more...), cli.Streams{In: strings.NewReader(""), Out: &out, Err: &errs}, program)
	return code, out.String(), errs.String()
}

var (
	commandInHelp = regexp.MustCompile(`(?m)^  ([a-z]+) +[A-Z]`)
	flagInHelp    = regexp.MustCompile(`(?m)^  (?:(-\w), |    )(--[\w-]+)( \S)?`)
)

// usage has a line for each command of a program, and for each of its flags.
func usage(t *testing.T, program cli.Options) (all []string) {
	_, overview, _ := call(t.Context(), program, "help")
	for _, command := range commandInHelp.FindAllStringSubmatch(overview, -1) {
		name := command[1]
		all = append(all, name)
		_, help, _ := call(t.Context(), program, "help "+name)
		for _, flag := range flagInHelp.FindAllStringSubmatch(help, -1) {
			value := ""
			if flag[3] != "" {
				value = " VALUE"
			}
			for _, spelling := range flag[1:3] {
				if spelling != "" {
					all = append(all, name+" "+spelling+value)
				}
			}
		}
	}
	return all
}

func TestCommandsAndFlags(t *testing.T) {
	t.Parallel()
	keep(t, "flags", usage(t, cli.Options{}), addInstead)
	keep(t, "flags-cluster", usage(t, cluster.Program()), addInstead)
}

func TestExitCodes(t *testing.T) {
	t.Parallel()
	for line, want := range map[string]int{
		"run @attack-the-monsters --exact":                            0,
		"check @tuned":                                                0,
		"check @attack-the-monsters":                                  1,
		"fight @attack-the-monsters --find timeout -n 10":             1,
		"match @attack-the-monsters --win 1% --size 1":                1,
		"run @attack-the-monsters --set player.hp=nonsense":           2,
		"run @attack-the-monsters --no-such-flag":                     2,
		"run @no-such-game":                                           2,
		"no-such-command":                                             2,
		"run @tuned --out " + filepath.Join("doc.go", "not-a-folder"): 3,
	} {
		if code, _, stderr := call(t.Context(), cli.Options{}, line); code != want {
			t.Errorf("%s exits with %d, want %d\n%s", line, code, want, stderr)
		}
	}
	interrupted, cancel := context.WithCancel(t.Context())
	cancel()
	if code, _, stderr := call(interrupted, cli.Options{}, "run @attack-the-monsters"); code != 130 {
		t.Errorf("an interrupted run exits with %d, want 130\n%s", code, stderr)
	}
}
