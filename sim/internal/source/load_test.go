package source

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/oddsmith/oddsmith/sim/internal/diag"
)

// store holds text as game.yaml, and what follows each "-- name --" line in it as that file.
func store(text string) Store {
	files := map[string]string{"game.yaml": text}
	if strings.Contains(text, "\n-- ") {
		archive := txtar.Parse([]byte(text))
		files["game.yaml"] = string(archive.Comment)
		for _, f := range archive.Files {
			files[f.Name] = string(f.Data)
		}
	}
	return filesOf(files)
}

func filesOf(texts map[string]string) Store {
	files := fstest.MapFS{}
	for name, text := range texts {
		files[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return In(files)
}

func mustLoad(t testing.TB, text string) *Tree {
	t.Helper()
	tree, problems := Load(store(text), "game.yaml")
	if problems != nil {
		t.Fatalf("%v\nin:\n%s", problems, text)
	}
	return tree
}

// wantProblems checks that there is one problem for each line of want, and that it begins so.
func wantProblems(t *testing.T, problems diag.List, want string) {
	t.Helper()
	wanted := strings.Split(want, "\n")
	problems = problems.Tidy()
	if len(problems) != len(wanted) {
		t.Fatalf("got:\n%v\nwant:\n%s", problems, want)
	}
	for i, p := range problems {
		if got := p.Flat().String(); !strings.HasPrefix(got, wanted[i]) {
			t.Errorf("got:\n%s\nwant:\n%s", got, wanted[i])
		}
	}
}

func TestLoad(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{"empty", "# nothing\n", "{}"},
		{"scalars are text", "a: [010, no, ~, 1e3, 0x10]", `{a: [010, no, "~", 1e3, 0x10]}`},
		{"document marks", "%YAML 1.1\n---\na: 1\n...\n---\n", "{a: 1}"},
		{"YAML 1.2", "# note\n%YAML 1.2\n---\na: 1\n...\n", "{a: 1}"},
		{"JSON's null is no value", `{"fight": null, "a": "null", "units": {"k": null, "j": {"hp": null}}}`,
			`{a: "null", units: {k: {}, j: {}}}`},
		{"so is YAML's, for what is only shown", "{name: null, names: ~, a: null}", `{a: "null"}`},
		{"alias", "a: &x {b: 1}\nc: *x", "{a: {b: 1}, c: {b: 1}}"},
		{"own keys beat <<, and the earlier map the later",
			"a: &a {x: 1, y: 1}\nb: &b {y: 2, z: 2}\nc: {w: 0, <<: [*a, *b], X: 3}",
			"{a: {x: 1, y: 1}, b: {y: 2, z: 2}, c: {w: 0, X: 3, y: 1, z: 2}}"},
		{"maps merge, lists replace, the first spelling stays", `include: [base.yaml]
units: {GOBLIN: {hp: 2, actions: [c]}, orc: {}}
-- base.yaml --
units: {Goblin: {hp: 1, attack: 3, actions: [a, b]}}`, "{units: {Goblin: {hp: 2, attack: 3, actions: [c]}, orc: {}}}"},
		{"a stat's two forms merge",
			"include: base.yaml\nstats: {hp: {min: 1}, mp: 7}\n-- base.yaml --\n" +
				"stats: {hp: 10, mp: {value: 5, start: 0}}",
			"{stats: {hp: {value: 10, min: 1}, mp: {value: 7, start: 0}}}"},
		{"an empty heading adds nothing", "include: base.yaml\nunits:\n-- base.yaml --\nunits: {a: {}}",
			"{units: {a: {}}}"},
		{"own encounters first", "include: base.yaml\nencounters: {mine: {}}\n-- base.yaml --\n" +
			"encounters: {a: {}, b: {}}",
			"{encounters: {mine: {}, a: {}, b: {}}}"},
		{"a file that two include is read once", `include: [mods/a.yaml, 'Mods\B.yaml']
-- mods/a.yaml --
{include: ../base.yaml, params: {x: 2}}
-- mods/b.yaml --
{include: ../base.yaml, params: {y: 2}}
-- base.yaml --
params: {x: 1, y: 1}`, "{params: {x: 2, y: 2}}"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := mustLoad(t, c.text).Root.String(); got != c.want {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
		})
	}
}

func TestRefusedFiles(t *testing.T) {
	for _, c := range []struct{ text, want string }{
		{"a: 1\nb: {x: 1, x: 2}\na: 2",
			"game.yaml:2:11: duplicate key \"x\"\ngame.yaml:3:1: duplicate key \"a\", first written on line 1"},
		{"Spiked Maul: 1\nspiked-maul: 2",
			`game.yaml:2:1: duplicate key "spiked-maul": it is the same name as "Spiked Maul"`},
		{"a: {hp: 1,200, mp: 1,200}", "game.yaml:1:22: YAML splits a value in { } at each comma"},
		{"a: !!int 3", `game.yaml:1:4: YAML reads "!!int" as a tag`},
		{"when: !asleep", `game.yaml:1:7: YAML reads "!asleep" as a tag`},
		{"when: ! asleep", `game.yaml:1:7: YAML reads "!" as a tag`},
		{"a:\n\tb: 1", "game.yaml:2:1: this line is indented with a tab"},
		{"a:\n  b: 1\n\tc: 1", "game.yaml:3:1: this line is indented with a tab"},
		{"a:\n  b: 1\n  \tc: 1", "game.yaml:3:3: this line is indented with a tab"},
		{"a: |\n\tx = 1", "game.yaml:2:1: this line is indented with a tab"},
		{"a:\n  hp:10\n  mp: 3", "game.yaml:2:5: a key needs a space after its colon"},
		{"a:\n  mp: 3\n  hp:10\nb: 1", "game.yaml:3:5: a key needs a space after its colon"},
		{"a: 1\nb\nc: 2", "game.yaml:2:1: this line needs a key and a colon"},
		{"about: Note: this", "game.yaml:1:12: a key cannot start here"},
		{"a:\n    b: 1\n  c: 2", "game.yaml:3:3: this does not line up"},
		{"a: {b: 1\nc: 2", "game.yaml:1:4: this bracket is not closed"},
		{"a: {hp: growth[level]}", "game.yaml:1:15: inside { } or [ ], YAML ends a value at a bracket"},
		{"a: 'b\nc: 2", "game.yaml:1:4: this quote is not closed"},
		{"a: - 1", "game.yaml:1:4: a list cannot start here"},
		{"a: *2", "game.yaml:1:4: YAML reads a value that starts with *"},
		{"a: %5", "game.yaml:1:4: YAML does not let a value start this way"},
		{`include: "rules\magic.yaml"`, "game.yaml:1:16: in double quotes a backslash"},
		{"a: &a [*a]", "game.yaml:1:8: the alias *a stands inside"},
		{"a: {<<: 3}", "game.yaml:1:5: << takes a map"},
		{"a: {[b]: 3}", "game.yaml:1:5: a key must be a name"},
		{"{a: 1, a: 2}", "game.yaml:1:8: duplicate key"},
		{"# note\n {a: 1, b: [}", "game.yaml:2:13: a value is missing here"},
		{"a: [\n\n", "game.yaml:1:5: a value is missing here"},
		{"a: 1\n---\nb: 2", "game.yaml:2:1: a second YAML document"},
		{"```yaml\na: 1\n```", "game.yaml:1:1: this is a code fence"},
		{"- a", "game.yaml:1:1: a rules file is a map"},
		{"a: b\x1b[31m", "game.yaml:1:5: control character U+001B"},
		{"a: ééé\xe9", "game.yaml:1:7: the text is not UTF-8 from here on; save the file as UTF-8"},
		{"\xff\xfe\x00\x00a\x00\x00\x00", "game.yaml:1:1: the text is not UTF-8"},
		{"// exported\n{\n  \"a\": 1,\n  \"b\": 2\n}", "game.yaml:1:1: neither JSON nor YAML has this kind of comment"},
		{"{\n  \"a\": \"//\", // why\n  \"b\": 2\n}", "game.yaml:2:14: neither JSON nor YAML"},
		{"{\n  /* why */\n  \"b\": 2\n}", "game.yaml:2:3: neither JSON nor YAML"},
		{"include: [bsae.yaml]\n-- base.yaml --",
			`game.yaml:1:11: cannot read bsae.yaml: there is no such file; did you mean "base.yaml"?`},
		{"include: [a]\n-- a/b.yaml --", "game.yaml:1:11: cannot read a: it is a folder"},
		{"include: {a: b}", "game.yaml:1:10: include takes the names of files"},
		{"include: a.yaml\n-- a.yaml --\ninclude: ./game.yaml",
			"a.yaml:1:10: these files include each other in a circle: game.yaml -> a.yaml -> game.yaml"},
	} {
		t.Run(c.want, func(t *testing.T) {
			_, problems := Load(store(c.text), "game.yaml")
			wantProblems(t, problems, c.want)
		})
	}
}

func TestLimits(t *testing.T) {
	laughs, deep, chain := "a0: &a0 [x, x]\n", "a0: &a0 x\n", "include: 0.yaml\n"
	for i := range 120 {
		laughs += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
		deep += fmt.Sprintf("a%d: &a%[1]d [*a%d]\n", i+1, i)
	}
	for i := range MaxFiles {
		chain += fmt.Sprintf("-- %d.yaml --\ninclude: %d.yaml\n", i, i+1)
	}
	for _, c := range []struct{ text, want string }{
		{laughs, "game.yaml:18:18: aliases stand for more than 1000000 values"},
		{"a: &a " + strings.Repeat("x", 1<<16) + "\nb: [" + strings.Repeat("*a,", 300) + "]",
			"game.yaml:2:773: aliases stand for more than 16 MB"},
		{deep, "game.yaml:101:14: maps and lists are nested more than 100 deep"},
		{"a: " + strings.Repeat("[", 100_000), "game.yaml:1:104: maps and lists are nested"},
		{"a:\n" + strings.Repeat("- ", 100_000), "game.yaml:2:201: maps and lists are nested"},
		{"a: [" + strings.Repeat("1,", MaxValues) + "]",
			"game.yaml:1:1: the game's files hold more than 3500000 keys and values"},
		{strings.Repeat(" ", MaxFileBytes+1), "cannot read game.yaml: it is larger than 32 MB"},
		{chain, "998.yaml:1:10: the game has more than 1000 files"},
	} {
		t.Run(c.want, func(t *testing.T) {
			_, problems := Load(store(c.text), "game.yaml")
			wantProblems(t, problems, c.want)
		})
	}
}

func TestPosAt(t *testing.T) {
	// The place of each scalar's "here" is found again by searching the file.
	for _, c := range []struct {
		text  string
		style Style
	}{
		{"k: 1 + here", Plain},
		{"k: &anchor é + here", Plain},
		{"k: 2\u00a0×\u200b 3 − 1 ≤ here", Plain},
		{"k: " + strings.Repeat("é + ", 100) + "here", Plain},
		{`k: "é + here"`, Quoted},
		{`k: "\"\u00e9\t\n\x41 here"`, Quoted},
		{"k: 'it''s here'", Quoted},
		{"k: “a, here”", Quoted},
		{"k: | # note\n  a = 1\n\n  if b {\n    é here }\n", Literal},
		{"k: >\n  one line here\n", Literal},
		{"k: >-\n  a\n  b here\n", Folded},
		{"k:\n  a = 1\n  here = 2\n", Folded},
		{"k: \"a\n  b here\"\n", Folded},
	} {
		n := mustLoad(t, c.text).Root.Get("k")
		want := n.Pos.File.At(strings.Index(c.text, "here"))
		if got := n.PosAt(strings.Index(n.Text, "here")); got != want || n.Style != c.style {
			t.Errorf("%q: got %v in style %d, want %v in style %d", c.text, got, n.Style, want, c.style)
		}
	}
}
