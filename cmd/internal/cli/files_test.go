package cli

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"github.com/oddsmith/oddsmith/report"
)

const smallGame = `stats: {hp: {value: 10, min: 1, max: 99}}
actions: {strike: {hit: 50%, damage: d6}}
traits: {arm: {club: {}, axe: {}}}
units: {hero: {actions: [strike]}, orc: {hp: 12, actions: [strike]}}
sheets: [{file: sheet.csv, into: units, like: orc}]
encounters: {duel: {players: hero, monsters: orc}}
goals: {fair: {win: 50%..60%}}
tune: {orc.hp: 5..20}
`

// writers has a command line, up to its value, for each flag that writes a file or a folder.
var writers = map[string]string{
	"analyze --save": "", "match --save": "--win 50% --tolerance 10%", "tune --save": "-n 1M", "check --junit": "",
	"run --out": "", "fight --out": "", "explain --out": "", "analyze --out": "", "check --out": "", "tune --out": "",
	"match --out": "--win 50% --tolerance 10%", "sweep --out": "--vary orc.hp=9,10", "compare --out": "--with orc.hp=9",
	"builds --out": "--unit hero --groups arm", "teams --out": "", "rank --out": "", "rank --save": "--by hp",
	"weights --out": "", "matrix --out": "", "skill --out": "", "report --out": "",
}

func TestEveryFlagThatWritesIsTried(t *testing.T) {
	readOnly := []string{"font", "against"}
	for _, cmd := range commands() {
		flagsOf(cmd).VisitAll(func(f *pflag.Flag) {
			kind, usage := pflag.UnquoteUsage(f)
			touches := kind == "FILE" || kind == "DIR" ||
				regexp.MustCompile(`\b(write|save|files)\b`).MatchString(usage)
			flag := cmd.Name + " --" + f.Name
			_, tried := writers[flag]
			other := slices.Contains(readOnly, f.Name) || f.Name == "force" || f.Name == "watch" ||
				flag == "tune --write"
			if touches && !f.Hidden && !tried && !other {
				t.Errorf("%s may write, and is not among the writers of this test", flag)
			}
		})
	}
}

func TestOnlyOnePackageWritesToDisk(t *testing.T) {
	writing := regexp.MustCompile(`\bos\.(WriteFile|Create|CreateTemp|OpenFile|Rename|Remove|RemoveAll|Truncate)\(`)
	for _, top := range []string{"cmd", "sim", "analysis", "report"} {
		for name, content := range readAll(t, filepath.Join("../../..", top), ".go") {
			allowed := strings.HasSuffix(name, "_test.go") || strings.Contains(filepath.ToSlash(name), "report/files/")
			if call := writing.FindString(content); call != "" && !allowed {
				t.Errorf("%s calls %s); write through package report/files", name, call)
			}
		}
	}
}

// readAll reads the files under a folder whose names end in suffix.
func readAll(t *testing.T, folder, suffix string) map[string]string {
	all := map[string]string{}
	must(t, filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && strings.HasSuffix(path, suffix) {
			var content []byte
			content, err = os.ReadFile(path)
			all[path] = string(content)
		}
		return err
	}))
	return all
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func inSmallGame(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("game.yaml", []byte(smallGame), 0o666))
	must(t, os.WriteFile("sheet.csv", []byte("name,hp\nogre,20\n"), 0o666))
}

func runLine(ctx context.Context, line string) (code int, stdout, stderr string) {
	var out, errs strings.Builder
	code = Main(ctx, strings.Fields(line), Streams{Out: &out, Err: &errs}, Options{})
	return code, out.String(), errs.String()
}

// wantRefused checks that a command says why it will not run, shows no result, and changes no file.
func wantRefused(t *testing.T, line, why string) {
	t.Helper()
	before := readAll(t, ".", "")
	code, stdout, stderr := runLine(t.Context(), line)
	if code != exitBadInput || stdout != "" || !strings.Contains(stderr, why) {
		t.Errorf("%s: exit %d with %q and %q", line, code, stdout, stderr)
	}
	if !maps.Equal(before, readAll(t, ".", "")) {
		t.Errorf("%s changed a file", line)
	}
}

func wantWritten(t *testing.T, line string) {
	t.Helper()
	if code, _, stderr := runLine(t.Context(), line); code > exitMissed {
		t.Fatalf("%s: exit %d with %s", line, code, stderr)
	}
}

func TestNoFlagLosesAFile(t *testing.T) {
	for writer, more := range writers {
		t.Run(writer, func(t *testing.T) {
			inSmallGame(t)
			command, flag, _ := strings.Cut(writer, " ")
			to := fmt.Sprintf("%s game.yaml -n 200 %s %s ", command, more, flag)
			if flag == "--out" {
				tryFolder(t, command, to)
			} else {
				tryFile(t, to)
			}
		})
	}
}

func tryFile(t *testing.T, to string) {
	must(t, os.MkdirAll("deep/er", 0o777))
	must(t, os.Link("game.yaml", "hard"))
	must(t, os.Symlink("sheet.csv", "soft"))
	must(t, os.Symlink("deep/er", "jump"))
	whole, err := filepath.Abs("game.yaml")
	must(t, err)
	for _, input := range []string{
		"game.yaml", "./sheet.csv", whole, "hard", "soft", "new/../game.yaml", "jump/../../soft",
	} {
		wantRefused(t, to+input+" --force", "never replaced")
	}
	wantRefused(t, to+"out/result.json --out out", "one of the files of --out")

	must(t, os.WriteFile("mine", []byte("a week of work\n"), 0o666))
	wantRefused(t, to+"mine", "--force")
	wantWritten(t, to+"mine --force")
	wantWritten(t, to+"mine")
	written := readAll(t, ".", "mine")["mine"]
	if strings.Contains(written, "a week") {
		t.Errorf("--force left %q", written)
	}
	for _, edited := range []string{"\n" + written, written + "# more\n", strings.Replace(written, "e", "E", 1)} {
		must(t, os.WriteFile("mine", []byte(edited), 0o666))
		wantRefused(t, to+"mine", "--force")
	}
}

func tryFolder(t *testing.T, command, to string) {
	wantWritten(t, to+"out")
	names := report.Folder{Page: reportPage}.Names(command)
	for path := range readAll(t, "out", "") {
		if !names.Match(strings.TrimPrefix(filepath.ToSlash(path), "out/")) {
			t.Errorf("%s is not among the names that report/folder.go lists, so it is not checked before the fights",
				path)
		}
	}
	must(t, os.WriteFile("out/result.json", []byte("{}"), 0o666))
	wantRefused(t, to+"out", "--force")
	must(t, os.Remove("out/result.json"))
	must(t, os.Link("sheet.csv", "out/result.json"))
	wantRefused(t, to+"out --force", "never replaced")
}

func TestASecondGameIsAnInputToo(t *testing.T) {
	inSmallGame(t)
	must(t, os.Link("sheet.csv", "results.csv"))
	wantRefused(t, "compare attack-the-monsters --against game.yaml --out . --force", "never replaced")
}

func TestOutputThatTheGameReadsIsKept(t *testing.T) {
	inSmallGame(t)
	wantWritten(t, "tune game.yaml --save tuned.yaml")
	must(t, os.WriteFile("top.yaml", []byte("include: [tuned.yaml]\n"), 0o666))
	wantRefused(t, "tune top.yaml --save tuned.yaml", "never replaced")
}

func TestWriteIsRefusedBeforeTheSearch(t *testing.T) {
	inSmallGame(t)
	wantRefused(t, "tune game.yaml --write --save s.yaml", "one of the two")
	must(t, os.Chmod("game.yaml", 0o444))
	wantRefused(t, "tune game.yaml --write --force", "game.yaml is read-only")
}

func TestASecondOutRemovesOnlyStaleFiles(t *testing.T) {
	inSmallGame(t)
	wantWritten(t, "run game.yaml -n 100 --out .")
	must(t, os.WriteFile("summary.csv", []byte("edited"), 0o666))
	wantWritten(t, "fight game.yaml --out .")
	want := []string{"events.csv", "fighters.csv", "game.yaml", "result.json", "sheet.csv", "summary.csv"}
	if got := slices.Sorted(maps.Keys(readAll(t, ".", ""))); !slices.Equal(got, want) {
		t.Errorf("the folder holds %q", got)
	}
}

// An interrupter ends a context as soon as anything is printed.
type interrupter context.CancelFunc

func (stop interrupter) Write(p []byte) (int, error) { stop(); return len(p), nil }

func TestAnInterruptionSaysWhatWasNotWritten(t *testing.T) {
	inSmallGame(t)
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	var stderr strings.Builder
	args := strings.Fields("check game.yaml --junit goals.xml")
	code := Main(ctx, args, Streams{Out: interrupter(stop), Err: &stderr}, Options{})
	if code != exitInterrupted || !strings.Contains(stderr.String(), "Nothing was written to goals.xml.") {
		t.Errorf("exit %d with %q", code, stderr.String())
	}
	if left := readAll(t, ".", ""); len(left) != 2 {
		t.Errorf("the folder holds %q", left)
	}
}
