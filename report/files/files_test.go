package files

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"
)

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func put(path, content string) error { return os.WriteFile(path, []byte(content), 0o666) }

func read(path string) string {
	content, _ := os.ReadFile(path)
	return string(content)
}

func wantNames(t *testing.T, folder string, want ...string) {
	t.Helper()
	entries, err := os.ReadDir(folder)
	must(t, err)
	var got []string
	for _, entry := range entries {
		got = append(got, entry.Name())
	}
	if !slices.Equal(got, want) {
		t.Errorf("%s holds %q, want %q", folder, got, want)
	}
}

func wantRefusal(t *testing.T, err error, reason Reason) {
	t.Helper()
	if refused, ok := errors.AsType[*RefusedError](err); !ok || refused.Reason != reason {
		t.Errorf("got %v, want reason %d", err, reason)
	}
}

var index = []byte("{\n  \"format\": 1\n}\n")

func named(names ...string) (files []File) {
	for _, name := range names {
		files = append(files, File{name, []byte("abc")})
	}
	return files
}

func TestTheIndexHasTheChecksums(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, Guard{}.WriteFolder(t.Context(), ".", index, named("a.csv")))
	// The digest of "abc" is the first example of FIPS 180-2.
	var got struct {
		Format int
		Files  map[string]string
	}
	must(t, json.Unmarshal([]byte(read(Index)), &got), Guard{}.CheckFolder(".", Patterns{"*.csv"}))
	if got.Format != 1 || got.Files["a.csv"] != "ba7816bf8f01cfea" {
		t.Errorf("the index is %s", read(Index))
	}
	must(t, put(Index, strings.Replace(read(Index), "1", "2", 1)))
	wantRefusal(t, Guard{}.CheckFolder(".", nil), Foreign)
}

func TestWhichStaleFilesAreRemoved(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, Guard{}.WriteFolder(t.Context(), "out", index, named("edited", "input", "locked", "stale")))
	must(t, put("out/edited", "x"), os.Chmod("out/locked", 0o444), put("out/foreign", "abc"))
	must(t, put("outside", "abc"), put("out/"+Index,
		strings.Replace(read("out/"+Index), `"stale"`, `"../outside": "ba7816bf8f01cfea", "stale"`, 1)))
	must(t, Guard{Inputs: []string{"out/input"}, Force: true}.WriteFolder(t.Context(), "out", index, named("new")))
	wantNames(t, "out", "edited", "foreign", "input", "locked", "new", Index)
	wantNames(t, ".", "out", "outside")
}

func TestOneRefusalKeepsEveryFileOut(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, put("b", "mine"))
	wantRefusal(t, Guard{}.WriteFolder(t.Context(), ".", index, named("a", "b")), Foreign)
	wantRefusal(t, Guard{}.Create(t.Context(), named("a", "b")), Exists)
	wantRefusal(t, Guard{[]string{"b"}, true}.WriteFolder(t.Context(), ".", index, named("a", "b")), Input)
	stopped, stop := context.WithCancel(t.Context())
	stop()
	if err := (Guard{}).WriteFolder(stopped, ".", index, named("a")); !errors.Is(err, context.Canceled) {
		t.Errorf("stopped: %v", err)
	}
	wantNames(t, ".", "b")
}

func TestWhichSingleFilesAreReplaced(t *testing.T) {
	t.Chdir(t.TempDir())
	file := File{"saved", []byte("a: 1\n")}
	must(t, put("saved", ""), Guard{}.WriteFile(t.Context(), file, YAML))
	must(t, put("saved", strings.ReplaceAll(read("saved"), "\n", "\r\n")), Guard{}.WriteFile(t.Context(), file, XML))
	must(t, Guard{}.CheckFile("saved"), os.Chmod("saved", 0o444))
	wantRefusal(t, Guard{}.CheckFile("saved"), ReadOnly)
	wantRefusal(t, Guard{Force: true}.CheckFile("."), Folder)
	must(t, Guard{}.WriteFile(t.Context(), File{os.DevNull, nil}, YAML))
	wantNames(t, ".", "saved")
}

func TestWritingFollowsALinkAndKeepsPermissions(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("links need privileges there")
	}
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("file", []byte("old"), 0o600), os.Symlink("file", "link"))
	must(t, Guard{Force: true}.WriteFile(t.Context(), File{"link", []byte("new\n")}, YAML))
	if info, _ := os.Stat("file"); !strings.HasPrefix(read("file"), "new\n# ") || info.Mode().Perm() != 0o600 {
		t.Errorf("the file has %q and mode %v", read("file"), info.Mode())
	}
}

func TestEditKeepsOwnerAndHardLinks(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, put("alone", "old text"), put("linked", "old text"), os.Link("linked", "twin"))
	_ = os.Chown("alone", 1234, 4321) // only root can
	before, _ := os.Stat("alone")
	old, fresh := []byte("old text"), []byte("new")
	must(t, Edit(t.Context(), []Change{{"alone", old, fresh, ""}, {"linked", old, fresh, ""}}))
	after, _ := os.Stat("alone")
	oldUser, oldGroup := owner(before)
	if user, group := owner(after); user != oldUser || group != oldGroup {
		t.Errorf("the owner went from %d:%d to %d:%d", oldUser, oldGroup, user, group)
	}
	if read("alone") != "new" || read("twin") != "new" {
		t.Errorf("the files have %q and %q", read("alone"), read("twin"))
	}
	wantNames(t, ".", "alone", "linked", "twin")

	stale := Change{"linked", old, bytes.ToUpper(old), ""}
	wantRefusal(t, Edit(t.Context(), []Change{{"alone", fresh, old, "copy"}, stale}), Changed)
	wantNames(t, ".", "alone", "linked", "twin")
	if read("alone") != "new" {
		t.Error("half of a change was written")
	}
}

func TestACopyIsNeverOverAnother(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, put("a.xlsx", "1"), put("b", "1"))
	for _, step := range []string{"12", "23"} {
		must(t, Edit(t.Context(), []Change{{"a.xlsx", []byte(step[:1]), []byte(step[1:]), CopyName("a.xlsx")}}))
	}
	late := Change{"a.xlsx", []byte("3"), []byte("4"), "a.bak.xlsx"}
	if err := Edit(t.Context(), []Change{{"b", []byte("1"), []byte("2"), "b.bak"}, late}); err == nil {
		t.Error("a copy was replaced")
	}
	if got := read("a.bak.xlsx") + read("a.bak2.xlsx") + read("a.xlsx") + read("b"); got != "1231" {
		t.Errorf("the files hold %q", got)
	}
	wantNames(t, ".", "a.bak.xlsx", "a.bak2.xlsx", "a.xlsx", "b")
}
