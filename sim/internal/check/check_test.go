package check

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/oddsmith/oddsmith/sim/internal/diag"
	"github.com/oddsmith/oddsmith/sim/internal/name"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
	"github.com/oddsmith/oddsmith/sim/internal/source"
)

func parse(tb testing.TB, text string) *source.Node {
	tb.Helper()
	root, err := source.Text("game.yaml", text)
	if err != nil {
		tb.Fatal(err)
	}
	return root
}

// withStats gives a game that declares no stats some usual ones.
func withStats(tb testing.TB, text string) *source.Node {
	root := parse(tb, text)
	if root.Kind == source.Map && root.Get("stats") == nil && !strings.Contains(text, "# no stats") {
		root = root.With("stats", parse(tb, "{hp: 10, attack: 3, armor: 1, level: 1, mana: 5, crit: 5%}"))
	}
	return root
}

func sound(tb testing.TB, text string) *rules.Game {
	tb.Helper()
	game, _, err := Game(withStats(tb, text))
	if err != nil {
		tb.Fatal(err)
	}
	return game
}

var remark = regexp.MustCompile("## (error|warning) `([^`]*)` ([^#]*)")

// TestProblems checks the games in testdata, which have --- between them. Each
// problem must be written on its line, as ## error `text at the caret` part of the message.
func TestProblems(t *testing.T) {
	files, err := filepath.Glob("testdata/*.yaml")
	if err != nil || len(files) == 0 {
		t.Fatal("no test files", err)
	}
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		above := 0
		for text := range strings.SplitSeq(string(data), "\n---\n") {
			t.Run(fmt.Sprintf("%s:%d", filepath.Base(file), above+1), func(t *testing.T) {
				text := strings.Repeat("\n", above) + text + "\n"
				_, warnings, err := Game(withStats(t, text))
				faults, _ := errors.AsType[diag.List](err)
				expect(t, text, "error", faults.Tidy())
				expect(t, text, "warning", warnings.Tidy())
			})
			above += strings.Count(text, "\n") + 2
		}
	}
}

func expect(t *testing.T, text, kind string, found diag.List) {
	for i, line := range strings.Split(text, "\n") {
		for _, want := range remark.FindAllStringSubmatch(line, -1) {
			if want[1] != kind {
				continue
			}
			at := slices.IndexFunc(found, func(p diag.Problem) bool {
				return int(p.Pos.Line) == i+1 && strings.HasPrefix(text[p.Pos.Offset():], want[2]) &&
					strings.Contains(p.Message, strings.TrimSpace(want[3]))
			})
			if at < 0 {
				t.Errorf("line %d lacks its %s", i+1, want[0])
				continue
			}
			found = slices.Delete(found, at, at+1)
		}
	}
	if len(found) > 0 {
		t.Errorf("unexpected %s: %v", kind, found)
	}
}

func TestModifierKinds(t *testing.T) {
	for _, c := range []struct {
		modifier string
		percent  bool
		value    float64
	}{
		{"attack: +2", false, 2},
		{"attack: -10%", true, -0.1},
		{"attack: +12.3 %", true, 0.123},
		{"attack: -boost", true, -0.2},
		{"attack: points", false, 4},
		{"attack: percent(points / 8)", true, 0.5},
		{"attack: -percent(boost)", true, -0.2},
		{"attack: flat(50% * points)", false, 2},
		{"crit: +30%", false, 0.3},
		{"crit: boost * 2", false, 0.4},
		{"crit: percent(100%)", true, 1},
	} {
		g := sound(t, "params: {boost: 20%, points: 4}\ntraits: {perk: {one: {"+c.modifier+"}}}")
		m := g.Groups[0].Options[0].Modifiers[0]
		if value, _ := Constant(m.Value, Open(g)); m.Percent != c.percent || value != c.value {
			t.Errorf("%s: percent %v of %v, want %v of %v", c.modifier, m.Percent, value, c.percent, c.value)
		}
	}
}

func TestValuesOfFormulas(t *testing.T) {
	for text, want := range map[string]float64{
		"010": 10, "1_000 + 1e3 + .5": 2000.5, "-2 ^ 2": -4, "2 ^ 3 ^ 2": 512, "2 ^ -1": 0.5, "10 - 4 - 3": 3,
		"12 / 2 / 3": 2, "30% - 10% * 2 < 11%": 1, "not 1 == 2": 1, "1 or 0 and 0": 1, "not 0 and 0": 0,
		"TRUE + True":                   2,
		"7\u00a0\u2212\u00a02 \u00d7 3": 1, "8 \u2013 1 * 2": 6, "2 \u2264 3": 1, "MAX(1, 2)": 2, "Größe * GRÖSSE": 9,
		"力 + hit_points": 11,
	} {
		g := sound(t, fmt.Sprintf("params: {Größe: 3, 力: 5, Hit Points: 6}\nformulas: {f: '%s'}", text))
		if got, ok := Constant(g.Formulas[0].Body, Open(g)); !ok || got != want {
			t.Errorf("%s = %v, want %v", text, got, want)
		}
	}
}

func TestLike(t *testing.T) {
	g := sound(t, `
actions:
  cleave: {like: slash, tags: [wide], let: {a: 1, roll: d12}}
  slash: {tags: [edged], let: {roll: d6}, damage: roll, uses: 2}
units:
  chief: {like: orc, hp: 30, tags: [boss], actions: []}
  orc: {hp: 12, attack: 4, tags: [green], actions: [slash, cleave], on_start: hp += 1}
encounters: {camp: {players: {unit: chief, attack: 9, tags: [hero]}, monsters: orc}}`)
	cleave, slash := g.Actions[0], g.Actions[1]
	if cleave.Damage.Index != 1 || slash.Damage.Index != 0 || cleave.Uses.Number != 2 {
		t.Error("an inherited formula must read the heir's own lets")
	}
	chief, orc, hero := g.Units[0], g.Units[1], g.Encounters[0].Players[0].Units[0]
	got := fmt.Sprint(cleave.Tags, slash.Tags, hero.Tags, chief.Tags, orc.Tags, len(hero.Tactics), len(orc.Tactics),
		hero.Stats[0].Number, hero.Stats[1].Number, chief.Stats[1].Number, orc.Stats[0].Number,
		hero.Triggers[rules.OnStart] != nil)
	if want := "[edged wide] [edged] [green boss hero] [green boss] [green] 0 2 30 9 4 12 true"; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestEncountersMergeTheirFight(t *testing.T) {
	g := sound(t, `
units: {a: {}}
fight: {order: {initiative: d20}, board: {width: 9, height: 5}, on_start: hp += 1}
encounters:
  wider: {players: a, monsters: a, fight: {board: {width: 20}, order: {each_round: true}}}
  drawn: {players: a, monsters: a, fight: {board: {map: [p . ., . . M]}, order: {delay: 2}}}
  open: {players: a, monsters: a, fight: {board: none, order: coin}}`)
	wider, drawn, open := g.Encounters[0].Fight, g.Encounters[1].Fight, g.Encounters[2].Fight
	for what, holds := range map[string]bool{
		"the file's is left alone": g.Fight.Board.Width.Number == 9 && !g.Fight.EachRound,
		"sizes merge":              wider.Board.Width.Number == 20 && wider.Board.Height.Number == 5,
		"the order merges": wider.Order == rules.Initiative && wider.EachRound &&
			wider.OrderValue.Op == rules.Dice,
		"a map replaces sizes": drawn.Board.Width == nil &&
			fmt.Sprintf("%c", drawn.Board.Map) == "[[P . .] [. . M]]",
		"a delay replaces a roll": drawn.Order == rules.Timeline && drawn.OrderValue.Number == 2,
		"none and coin replace":   open.Board == nil && open.Order == rules.Coin && open.OrderValue == nil,
		"triggers stay":           open.Triggers[rules.OnStart] != nil,
	} {
		if !holds {
			t.Errorf("not so: %s", what)
		}
	}
}

func TestMembers(t *testing.T) {
	const game = `
params: {pack: 4}
units: {goblin: {}, Cave Troll: {}, Will-o'-Wisp: {}, 2 Headed Dog: {}, "Dragon, Red": {}, troll: {}}
encounters: {e: {players: goblin, monsters: %q}}`
	for text, want := range map[string]string{
		"3 GOBLIN | cave-troll, troll": "3 [goblin Cave Troll] 0 [troll] ",
		"2x cave troll, 2 x goblin":    "2 [Cave Troll] 2 [goblin] ",
		"cave troll":                   "0 [Cave Troll] ",
		"pack will-o’-wisp":            "4 [Will-o'-Wisp] ",
		"max(1, pack - 1) goblin":      "3 [goblin] ",
		"2 headed dog, 3 2 headed dog": "0 [2 Headed Dog] 3 [2 Headed Dog] ",
		"2 Dragon, Red":                "2 [Dragon, Red] ",
	} {
		enc, got := sound(t, fmt.Sprintf(game, text)).Encounters[0], ""
		for _, m := range enc.Waves[0] {
			var names []string
			for _, u := range m.Units {
				names = append(names, u.Name)
			}
			count, _ := Constant(m.Count, enc)
			got += fmt.Sprint(count, names, " ")
		}
		if got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

// A file's names must win over the language's keys and functions, or the next one added would break it.
func TestEveryUnreservedWordIsFreeAsAStat(t *testing.T) {
	words := slices.Concat(allKeys(), rules.Aims,
		keysOf(functions)(), keysOf(commands)(),
		[]string{"percent", "flat", "step", "first", "random", "default", "x", "to", "then", "elif"})
	for _, word := range words {
		if among(reserved, name.Key(word)) {
			continue
		}
		text := strings.ReplaceAll(`
stats: {hp: 5, W: 1}
traits: {perk: {keen: {W: +1}}}
statuses: {up: {W: +1}}
actions: {blow: {cost: {W: 1}, pick: lowest target.W, damage: "max(W, 1)", do: "W += W; if W { damage(target, W) }"}}
units: {a: {W: 2, actions: [blow if W > 0]}}
encounters: {e: {players: {unit: a, W: 3}, monsters: a}}`, "W", word)
		if _, _, err := Game(parse(t, text)); err != nil {
			t.Errorf("a stat called %s: %v", word, err)
		}
	}
}

func TestAChangeMayLeaveRulesIdle(t *testing.T) {
	const game = `
params: {boost: %s}
stats: {hp: 5, armor: 0}
traits: {perk: {tough: {armor: +boost}}}
actions: {jab: {k: 2, damage: %s}}
units: {a: {armor: %d, tags: [%s], actions: [jab if target is slow]}}`
	original := sound(t, fmt.Sprintf(game, "20%", "action.k", 5, "slow"))
	changed := parse(t, fmt.Sprintf(game, "0.5", "1", 0, ""))
	if _, _, err := Game(changed); err == nil {
		t.Fatal("as a file of its own, this has mistakes")
	}
	g, _, err := Changed(changed, original)
	if err != nil {
		t.Fatal(err)
	}
	if !g.Groups[0].Options[0].Modifiers[0].Percent {
		t.Error("a percent param that is set to 0.5 must stay a percent")
	}
	if _, _, err := Changed(parse(t, fmt.Sprintf(game, "0", "1, dammage: 3", 1, "slow")), original); err == nil {
		t.Error("a mistyped key must still be refused")
	}
}

func TestACountFromOutsideIsCheckedAsTheFilesIs(t *testing.T) {
	root := withStats(t, "tables: {pack: [1, 2, 3]}\nunits: {wolf: {}}")
	g, _, err := Game(root)
	if err != nil {
		t.Fatal(err)
	}
	for count, want := range map[string]string{
		"pack[2, 9]": "pack takes one key", "chance(30)": "write 30%", "d6 > 9": "always false",
		"pack[2]": "", "chance(30%)": "", "d6 + 1": "",
	} {
		side := parse(t, fmt.Sprintf("{unit: wolf, count: %q}", count))
		_, _, err := Sides(root, g, g, [2]*source.Node{1: side})
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("count: %s gives %v, want %q", count, err, want)
		}
	}
}
