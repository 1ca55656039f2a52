package promises

import (
	"errors"
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "add what is new to the golden files")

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
	return strings.ReplaceAll(string(content), "\r\n", "\n")
}

func lines(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == '\n' })
}

// broken returns the promised lines that are not among the present ones.
func broken(promised, present []string) []string {
	return slices.DeleteFunc(slices.Clone(promised), func(line string) bool { return slices.Contains(present, line) })
}

// keep holds the present lines to the golden file of that name, each of whose lines is a
// promise. New lines are allowed. Even -update only adds them, so it cannot hide a break.
func keep(t *testing.T, name string, present []string, advice string) {
	t.Helper()
	path := filepath.Join("testdata", "golden", name+".txt")
	var promised []string
	if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
		promised = lines(read(t, path))
	} else if !*update {
		t.Fatalf("%s is missing; write it with: make promises", path)
	}
	if gone := broken(promised, present); len(gone) > 0 {
		t.Fatalf("%s promises these, and they no longer hold. %s\n%s", path, advice, strings.Join(gone, "\n"))
	}
	if *update {
		slices.Sort(present)
		must(t, os.MkdirAll(filepath.Dir(path), 0o777))
		must(t, os.WriteFile(path, []byte(strings.Join(slices.Compact(present), "\n")+"\n"), 0o666))
	}
}

const addInstead = "Put them back, and add the new beside them."
