package source

import (
	"io/fs"
	"regexp"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v4"
	"pgregory.net/rapid"

	"github.com/oddsmith/oddsmith/configs"
	"github.com/oddsmith/oddsmith/sim/internal/name"
)

// In these files, «old»«new» marks each edit.
var edits = []struct{ settings, text string }{
	{"a.hp=25", "# é\nunits:\n  a:\n    hp:   «20»«25»   # tough\n"},
	{"a.hp=5; b.hp=6", "units: {é: {}, a: {hp: «100»«5»}, b: {hp: «1»«6»}}"},
	{"sword.hp=3; axe.hp=2; bow.hp=10%; dart.hp=-1; mace.hp=4",
		"traits: {w: {sword: {hp: «+2»«+3»}, axe: {hp: «-1»«+2»}, bow: {«»«hp: +10%»}, dart: {hp: «+1»«-1»}, mace: " +
			"{hp: «2»«4»}}}"},
	{"a.hp=max(1, 2)", "units: {a: {hp: «1»«\"max(1, 2)\"»}}"},
	{"a.hp=3; b.hp=4; c.hp=5", "units: {a: {hp: \"«1»«3»\"}, b: {hp: '«2 »«4»'}, c: {hp: “«1, 2»«5»”}}"},
	{"a.hp=3", "units:\n  a:\n    hp: «1 +\n      2»«3» # sum\n"},
	{"a.hp=3", "units:\n  a:\n    hp: «|\n      1 + 2»«3»\n    tags: [x]\n"},
	{"a.hp=3", "units:\n  a: {tags: [x, y,]«»«, hp: 3» , } # note\n"},
	{"a.hp=3", "units:\n  a: {\n    tags: [x]«»«,\n    hp: 3»\n  }\n"},
	{"a.hp=3", "units:\n  a:\n    tags:\n    - x # why«»«\n    hp: 3»\n\n  # next\n  b: {}\n"},
	{"a.hp=3", "units:\n  a:\n    on_hit: |\n      x = 1 # one«»«\n    hp: 3»\n"},
	{"a.hp=3", "units:\n  a:«»« {hp: 3}» # bare\n  b: {}\n"},
	{"a.tags=[z]", "units:\n  a:\n    tags:«\n    - x\n    - y»« [z]»\n"},
	{"fight.max_rounds=3", "units: {}«»«\nfight: {max_rounds: 3}»\n"},
	{"mp.min=1", "stats: {hp: 1, mp: «4»«{value: 4, min: 1}»}"},
	{"stats.hp=7", "stats: {hp: {value: «4»«7», min: 1}}"},
	{"a.cooldown=2.5; b.cooldown=3", "actions: {a: {cooldown: «8s»«2.5s»}, b: {cooldown: «1»«3»}}"},
	{"a.deck.x=6", "actions: {x: {}, y: {}}\nunits:\n  a:\n    deck: «5 x, y»«{x: 6, y: 1}»\n"},
	{"save=d20 >= dc", "formulas:\n  save(bonus, dc): «1»«d20 >= dc»\n"},
	{"t.2=5", "tables: {t: [1, «2»«5»]}"},
	{"level=2", "params: {level: «1»«2»}\nencounters: {e: {params: {level: «4»«2»}}}"},
	{"e.players.1.hp=2", "encounters:\n  e:\n    players:\n      - unit: a«»«\n        hp: 2»\n      - b\n"},
	{"b.hp=2", "units: {a: {hp: &x 1}, b: {hp: «*x»«2»}}"},
	{"b.hp=2", "units: {a: &a {hp: 1}, b: {<<: *a«»«, hp: 2»}}"},
	{"a.hp=2", "units: {a: {hp: &unused «1»«2»}}"},
	{"a.hp=1", "units: {a: {hp: 1}}"},
}

var editMark = regexp.MustCompile(`«([^»]*)»«([^»]*)»`)

func TestEdited(t *testing.T) {
	for _, c := range edits {
		if !strings.HasPrefix(c.text, "stats") {
			c.text = "stats: {hp: 1}\n" + c.text
		}
		for way, save := range savings {
			if way == "no-break spaces" {
				continue // new text has plain ones
			}
			before, want := save(editMark.ReplaceAllString(c.text, "$1")), save(editMark.ReplaceAllString(c.text, "$2"))
			tree := mustLoad(t, before)
			files, problems := tree.Edited(changed(t, tree, c.settings).Root)
			if got := string(files[0].Data); problems != nil || got != want {
				t.Errorf("%s in %s: %v\ngot  %q\nwant %q", c.settings, way, problems, got, want)
				break
			}
		}
	}
}

func TestEditedAcrossFiles(t *testing.T) {
	const text = `include: [base.yaml, more.json]
stats: {hp: {min: 1}}
units: {a: {mp: «1»«2»}}
-- base.yaml --
stats: {hp: «5»«6», mp: 0}
units: {a: {hp: «1»«3», mp: 9}, b: {«»«hp: 4»}}
-- more.json --
{"units": {"c": {"hp": «1»«"2d6"»«»«, "mp": 7»}}}
`
	tree := mustLoad(t, editMark.ReplaceAllString(text, "$1"))
	files, problems := tree.Edited(changed(t, tree, "a.mp=2; a.hp=3; b.hp=4; stats.hp=6; c.hp=2d6; c.mp=7").Root)
	got := string(files[0].Data)
	for _, f := range files[1:] {
		got += "-- " + f.Name + " --\n" + string(f.Data)
	}
	if want := editMark.ReplaceAllString(text, "$2"); problems != nil || got != want {
		t.Errorf("%v\ngot:\n%s\nwant:\n%s", problems, got, want)
	}
}

func TestCleared(t *testing.T) {
	const text = `include: [base.yaml]
sheets: [{file: u.csv, into: units}]
units:
  a:
«    hp: 1
»«»    mp: 2
-- base.yaml --
stats: {hp: 5, mp: 0}
units: {b: {«hp: 3, »«»mp: 9}, d: {hp: 1«, mp: 2»«»}}
-- u.csv --
name,hp,mp
c,«7»«»,8
`
	tree := mustLoad(t, editMark.ReplaceAllString(text, "$1"))
	tree, problems := tree.Cleared([]string{"a.hp", "b.hp", "c.hp", "d.mp"})
	if problems != nil {
		t.Fatal(problems)
	}
	got := string(tree.Files[0].Data)
	for _, f := range tree.Files[1:] {
		got += "-- " + f.Name + " --\n" + string(f.Data)
	}
	if want := editMark.ReplaceAllString(text, "$2"); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func TestEveryShippedValueCanBeEdited(t *testing.T) {
	games, _ := fs.Glob(configs.Files, "*.yaml")
	for _, game := range games {
		tree, problems := Load(In(configs.Files), game)
		if problems != nil {
			t.Fatal(problems)
		}
		for _, place := range tree.Draft().Places() {
			if place.Site.Style == Cell || place.Path.key(2) == "like" || place.Path.sideDepth() > 0 {
				continue // a sheet may give the like, and anchors may share a side
			}
			files, problems := tree.Edited(changed(t, tree, place.Path.String()+"=max(1, 2)").Root)
			if problems != nil {
				t.Fatalf("%s in %s: %v", place.Path, game, problems)
			}
			// A param or a key of fight is also written in each encounter that has its own.
			longest := len(place.Value.String())
			for _, encounter := range tree.Root.Get("encounters").entries() {
				if own := encounter.Value.At(place.Path); own != nil {
					longest = max(longest, len(own.String()))
				}
			}
			kept := regexp.MustCompile(`"?max\(1, 2\)"?`).Split(string(files[0].Data), -1)
			before, dropped := string(tree.Files[0].Data), len(tree.Files[0].Data)-len(strings.Join(kept, ""))
			indents := 8 * strings.Count(place.Value.Text, "\n") // of a block's lines
			if len(kept) < 2 || !strings.HasPrefix(before, strings.TrimRight(kept[0], " ")) ||
				!strings.HasSuffix(before, kept[len(kept)-1]) ||
				place.Value.Kind == Scalar && dropped > (len(kept)-1)*2*(longest+2)+indents {
				t.Errorf("%s in %s: more than the value changed, in\n%s", place.Path, game, files[0].Data)
			}
		}
	}
}

func TestRefusedEdits(t *testing.T) {
	for _, c := range []struct{ settings, text, want string }{
		{"a.hp=2", "units: {a: {hp: &x 1}, b: {hp: *x}}", "game.yaml:1:20: writing this would also change units.b.hp"},
		{"a.hp=2", "units: {a: &a {hp: 1}, b: {<<: *a}}", "game.yaml:1:20: writing this would also change units.b.hp"},
		{"b.hp=2", "units: {a: &a {hp: 1}, b: *a}",
			"game.yaml:1:20: cannot write units.b.hp: it is part of a value that is shared"},
		{"a.hp=2", savedAs(utf16LE)("units: {a: {hp: 1}} #") + "\x00\xd8 \x00", // half of a surrogate pair
			"game.yaml:1:17: cannot write units.a.hp: the file has characters that would not survive"},
	} {
		t.Run(c.want, func(t *testing.T) {
			tree := mustLoad(t, c.text)
			_, problems := tree.Edited(changed(t, tree, c.settings).Root)
			wantProblems(t, problems, c.want)
		})
	}
}

func TestOverlay(t *testing.T) {
	tree := mustLoad(t, pathRules)
	save := func(settings string) []byte {
		root := changed(t, tree, settings).Root
		return tree.Overlay("../game.yaml", WithFirst(root, "saved", root.At(Path{"encounters", "knight"})), 1)
	}
	const want = `include: [../game.yaml]

encounters:
  saved: {players: knight, waves: [2 goblin, axe]}
  camp: {params: {level: 3}}

params:
  level: 3

tables:
  growth: [1, 5, 4]
`
	if got := strings.Replace(string(save("level=3; growth.2=5")), `"../game.yaml"`, "../game.yaml", 1); got != want {
		t.Errorf("got:\n%s", got)
	}
	if got := save("jump.cost={}"); got != nil {
		t.Errorf("an overlay cannot drop the cost in mana, yet got:\n%s", got)
	}
}

func TestWrittenValuesReadBack(t *testing.T) {
	text := rapid.StringOf(rapid.RuneFrom([]rune("ab1 \n-+.,:#?'\"\\[]{}&*!|>%@<é")))
	var value func(depth int) *rapid.Generator[*Node]
	value = func(depth int) *rapid.Generator[*Node] {
		return rapid.Custom(func(t *rapid.T) *Node {
			n := &Node{Kind: Kind(rapid.IntRange(int(Scalar), min(int(Map), int(Scalar)+2*depth)).Draw(t, "kind"))}
			if n.Kind == Scalar {
				return Word(text.Draw(t, "text"))
			}
			for _, child := range rapid.SliceOfN(value(depth-1), 0, 3).Draw(t, "children") {
				if n.Kind == List {
					n.Items = append(n.Items, child)
				} else {
					n = n.With(text.Draw(t, "key")+"k", child)
				}
			}
			return n
		})
	}
	rapid.Check(t, func(t *rapid.T) {
		root := (*Node)(nil).With("k", value(3).Draw(t, "value"))
		for _, written := range []string{root.String(), string(Format(root))} {
			read, err := Text("", written)
			if err != nil || diff(root, read, nil) != nil {
				t.Fatalf("%s\nread as %v, %v", written, read, err)
			}
			var document yaml.Node
			err = yaml.Unmarshal([]byte(written), &document)
			if err != nil || !slices.Equal(scalarsOf(&document), textsOf(root)) {
				t.Fatalf("%s\nthe YAML library reads %q, %v", written, scalarsOf(&document), err)
			}
		}
	})
}

// scalarsOf and textsOf list keys and values in order, less the blanks at their ends, which mean nothing to the rules.
func scalarsOf(y *yaml.Node) (texts []string) {
	if y.Kind == yaml.ScalarNode {
		return []string{strings.TrimSpace(y.Value)}
	}
	for _, child := range y.Content {
		texts = append(texts, scalarsOf(child)...)
	}
	return texts
}

func textsOf(n *Node) (texts []string) {
	n.eachText("", func(_ name.Key, text string) { texts = append(texts, strings.TrimSpace(text)) })
	return texts
}
