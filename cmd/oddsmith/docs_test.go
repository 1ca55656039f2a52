package main

import (
	"bytes"
	"cmp"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/oddsmith/oddsmith/configs"
	"github.com/oddsmith/oddsmith/sim"
)

// TestDocs holds README.md and docs/*.md to the program.
//
// Each page has a scratch folder, with a copy of configs/. A block marked
// "yaml title=NAME", or any other language with a title, is written there, and must
// load if it is YAML. In a block marked "console", sh runs each line that starts
// with "$ ", and the lines after it must be its output and errors; a line of "..."
// stands for any lines. To rewrite the output of a page:
//
//	go test ./cmd/oddsmith -run Docs/commands -update
func TestDocs(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("the docs' commands need sh")
	}
	for _, path := range pages(t) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			testPage(t, path)
		})
	}
}

func pages(t *testing.T) []string {
	t.Helper()
	paths, err := filepath.Glob("../../docs/*.md")
	must(t, err)
	return append(paths, "../../README.md")
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	must(t, err)
	return string(content)
}

var (
	fenced = regexp.MustCompile("(?ms)^```([^\n]*)\n(.*?)^```$")
	titled = regexp.MustCompile(`^(\w+) title=(\S+)$`)
	link   = regexp.MustCompile(`\]\(([^)#:\s]*)(?:#([^)]*))?\)`)

	heading     = regexp.MustCompile(`(?m)^#+ (.*)$`)
	punctuation = regexp.MustCompile(`[^\pL\pN _-]`)
)

func testPage(t *testing.T, path string) {
	page, folder := read(t, path), t.TempDir()
	must(t, os.CopyFS(filepath.Join(folder, "configs"), configs.Files))
	write := func(name, content string) string {
		file := filepath.Join(folder, name)
		must(t, os.MkdirAll(filepath.Dir(file), 0o777))
		must(t, os.WriteFile(file, []byte(content), 0o666))
		return file
	}
	// Every file is there from the start, in its first form, as one may include a later one.
	for _, block := range slices.Backward(fenced.FindAllStringSubmatch(page, -1)) {
		if title := titled.FindStringSubmatch(block[1]); title != nil {
			write(title[2], block[2])
		}
	}
	rewritten := fenced.ReplaceAllStringFunc(page, func(block string) string {
		parts := fenced.FindStringSubmatch(block)
		if parts[1] == "console" {
			return "```console\n" + runBlock(t, folder, parts[2]) + "```"
		}
		if title := titled.FindStringSubmatch(parts[1]); title != nil {
			if file := write(title[2], parts[2]); title[1] == "yaml" {
				if _, err := sim.Load(file); err != nil {
					t.Errorf("%s does not load:\n%v", title[2], err)
				}
			}
		}
		return block
	})
	if *update && rewritten != page {
		must(t, os.WriteFile(path, []byte(rewritten), 0o666))
	}
}

// runBlock runs a block's commands, and returns it with their output as it is now.
func runBlock(t *testing.T, folder, block string) string {
	t.Helper()
	var now []string
	for rest := lines(block); len(rest) > 0; {
		command, ok := strings.CutPrefix(rest[0], "$ ")
		if !ok {
			t.Fatalf("a console block must start with a command, not %q", rest[0])
		}
		now, rest = append(now, rest[0]), rest[1:]
		for strings.HasSuffix(command, `\`) && len(rest) > 0 {
			command, now, rest = command+"\n"+rest[0], append(now, rest[0]), rest[1:]
		}
		end := slices.IndexFunc(rest, func(line string) bool { return strings.HasPrefix(line, "$ ") })
		if end < 0 {
			end = len(rest)
		}
		want := lines(strings.Join(rest[:end], "\n"))
		got, code := runLine(t, folder, command)
		switch {
		case code > 1 && (len(want) == 0 || want[len(want)-1] == gap):
			t.Errorf("$ %s\nexits with %d, which the page does not show:\n%s", command, code, strings.Join(got, "\n"))
		case matches(want, got):
		case *update:
			want = refit(want, got)
		default:
			t.Errorf("$ %s\nprints:\n%s\n\nbut the page has:\n%s", command, strings.Join(got, "\n"),
				strings.Join(want, "\n"))
		}
		now = append(now, want...)
		if end > 0 && rest[end-1] == "" {
			now = append(now, "")
		}
		rest = rest[end:]
	}
	return strings.Join(now, "\n") + "\n"
}

func runLine(t *testing.T, folder, command string) (output []string, code int) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "sh", "-c",
		strings.Replace(command, "go run ./cmd/oddsmith ", "oddsmith ", 1))
	cmd.Dir, cmd.Env = folder, append(os.Environ(), "GORACE=atexit_sleep_ms=0")
	text, err := cmd.CombinedOutput()
	if _, exited := errors.AsType[*exec.ExitError](err); !exited {
		must(t, err)
	}
	return lines(string(bytes.TrimLeft(text, "\n"))), cmd.ProcessState.ExitCode()
}

// lines splits text, without the spaces at the ends of lines, which editors strip.
func lines(text string) []string {
	var all []string
	for line := range strings.Lines(strings.TrimRight(text, " \n")) {
		all = append(all, strings.TrimRight(line, " \n"))
	}
	return all
}

// gap stands for any lines.
const gap = "..."

func isGap(line string) bool { return strings.TrimSpace(line) == gap }

func matches(want, got []string) bool {
	for ; len(want) > 0 && !isGap(want[0]); want, got = want[1:], got[1:] {
		if len(got) == 0 || got[0] != want[0] {
			return false
		}
	}
	if len(want) == 0 {
		return len(got) == 0
	}
	for skip := range len(got) + 1 {
		if matches(want[1:], got[skip:]) {
			return true
		}
	}
	return false
}

// refit replaces each run of lines between gaps with the lines of got that are most like it.
func refit(want, got []string) []string {
	if !slices.ContainsFunc(want, isGap) {
		return got
	}
	var fitted []string
	for first := true; len(want) > 0; first = false {
		size := slices.IndexFunc(want, isGap)
		last := size < 0
		if last {
			size = len(want)
		}
		taken, start := min(size, len(got)), 0
		switch {
		case last:
			start = len(got) - taken
		case !first:
			for at := range len(got) - taken + 1 {
				if likeness(want[:taken], got[at:]) > likeness(want[:taken], got[start:]) {
					start = at
				}
			}
		}
		fitted, got, want = append(fitted, got[start:start+taken]...), got[start+taken:], want[size:]
		if !last {
			fitted, want = append(fitted, want[0]), want[1:]
		}
	}
	return fitted
}

// likeness counts the words that lines share with those in the same places of other.
func likeness(lines, other []string) (shared int) {
	for i, line := range lines {
		for word := range strings.FieldsSeq(line) {
			if slices.Contains(strings.Fields(other[i]), word) {
				shared++
			}
		}
	}
	return shared
}

func TestGapsInDocs(t *testing.T) {
	got := []string{"title", "a 1", "b 2", "c 3", "end"}
	for _, c := range []struct {
		want    string
		matches bool
		refit   string
	}{
		{"title|...|end", true, "title|...|end"},
		{"...|b 2|...", true, "...|b 2|..."},
		{"...|b 9|...", false, "...|b 2|..."},
		{"...|c 3", false, "...|end"},
		{"a 1|...", false, "title|..."},
		{"title", false, "title|a 1|b 2|c 3|end"},
	} {
		want := strings.Split(c.want, "|")
		if matches(want, got) != c.matches {
			t.Errorf("%q: matches is not %v", c.want, c.matches)
		}
		if fitted := strings.Join(refit(want, got), "|"); fitted != c.refit {
			t.Errorf("%q is refitted as %q, want %q", c.want, fitted, c.refit)
		}
	}
}

func TestLinksInDocs(t *testing.T) {
	prose := func(path string) string { return fenced.ReplaceAllString(read(t, path), "") }
	for _, path := range pages(t) {
		for _, found := range link.FindAllStringSubmatch(prose(path), -1) {
			target, anchor := filepath.Join(filepath.Dir(path), cmp.Or(found[1], filepath.Base(path))), found[2]
			if _, err := os.Stat(target); err != nil || anchor != "" && !hasAnchor(prose(target), anchor) {
				t.Errorf("%s has the dead link %s", filepath.Base(path), found[0][1:])
			}
		}
	}
}

// hasAnchor names headings as GitHub does.
func hasAnchor(page, anchor string) bool {
	return slices.ContainsFunc(heading.FindAllStringSubmatch(page, -1), func(h []string) bool {
		return strings.ReplaceAll(strings.ToLower(punctuation.ReplaceAllString(h[1], "")), " ", "-") == anchor
	})
}
