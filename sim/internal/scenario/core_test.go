package scenario

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/oddsmith/oddsmith/sim/internal/check"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// bestiary is a small game with so many more units, which are in no fight. Beast N has N + 1 hp.
func bestiary(tb testing.TB, beasts int) *Game {
	tb.Helper()
	var text strings.Builder
	text.WriteString(`
stats: {hp: 10, attack: 3, aim: 80%}
actions: {strike: {hit: aim, damage: "attack + d4 + if(target is rare, 1, 0)"}}
encounters: {ambush: {players: knight, monsters: 3 goblin}}
units:
  knight: {hp: 30, actions: [strike]}
  goblin: {hp: 7, actions: [strike]}
  "St. Bernard, Old": {like: Beast-7, tags: [rare]}
  "???": {hp: 99}
`)
	for i := range beasts {
		fmt.Fprintf(&text, "  Beast %d: {like: goblin, hp: %d}\n", i, i+1)
	}
	game, err := LoadFS(fstest.MapFS{"g.yaml": {Data: []byte(text.String())}}, "g.yaml")
	if err != nil {
		tb.Fatal(err)
	}
	return game
}

func TestAChangeChecksOnlyTheUnitsThatItMentions(t *testing.T) {
	game := bestiary(t, 40)
	for _, c := range []struct {
		path, value, monsters string
		units                 int // that were checked
		hp, attack            float64
	}{
		{"goblin.hp", "8", "", 2, 8, 3},
		{"goblin.attack", "5", "2 beast 12", 3, 13, 5},
		{"BEAST_3.hp", "50", "beast 3", 3, 50, 3},
		{"ambush.monsters", "beast 20", "", 3, 21, 3},
		{"beast 7.attack", "6", "St. Bernard, Old", 4, 8, 6},
		{"", "", "{unit: beast 1, attack: 2 * 2}", 3, 2, 4},
		{"stats.attack", "1", "???", 44, 99, 1}, // a name without words is found in the whole game
	} {
		s := Scenario{Game: game, Monsters: c.monsters}
		if c.path != "" {
			s.Set = []Setting{{c.path, c.value}}
		}
		g, enc, err := s.Resolve()
		if err != nil {
			t.Fatal(c, err)
		}
		value := func(stat int) float64 {
			e := enc.Waves[0][0].Units[0].Stats[stat]
			if e == nil {
				e = g.Stats[stat].Default
			}
			x, _ := check.Constant(e, enc)
			return x
		}
		if len(g.Units) != c.units || value(rules.HP) != c.hp || value(1) != c.attack {
			t.Errorf("%v: %d units, hp %v, attack %v", c, len(g.Units), value(rules.HP), value(1))
		}
		if whole, err := s.Stage(); err != nil || len(whole.Rules.Units) != 44 {
			t.Errorf("%v: the stage lacks units: %v", c, err)
		}
	}
	_, _, err := Scenario{Game: game, Set: []Setting{{"knight.hp", "5"}}, Monsters: "baest 33"}.Resolve()
	if err == nil || !strings.Contains(err.Error(), `did you mean "Beast 33"?`) {
		t.Errorf("a hint should know every unit: %v", err)
	}
}

func resolveAt(tb testing.TB, game *Game, hp int) {
	if _, _, err := (Scenario{Game: game, Set: []Setting{{"knight.hp", strconv.Itoa(hp)}}}).Resolve(); err != nil {
		tb.Fatal(err)
	}
}

func TestSpareUnitsCostAChangeNothing(t *testing.T) {
	allocations := func(beasts int) float64 {
		game, hp := bestiary(t, beasts), 0
		return testing.AllocsPerRun(20, func() { hp++; resolveAt(t, game, hp) })
	}
	if few, many := allocations(8), allocations(1000); many > few {
		t.Errorf("a change allocates %v times beside 8 spare units, but %v times beside 1,000", few, many)
	}
}

func BenchmarkResolve(b *testing.B) {
	for _, beasts := range []int{8, 3000} {
		game := bestiary(b, beasts)
		b.Run(fmt.Sprintf("value/spare=%d", beasts), func(b *testing.B) {
			for hp := 1; b.Loop(); hp++ {
				resolveAt(b, game, hp)
			}
		})
		for kind, member := range map[string]string{"number": "hp: %d", "formula": "hp: 2d6 + %d"} {
			b.Run(fmt.Sprintf("side-%s/spare=%d", kind, beasts), func(b *testing.B) {
				for hp := 1; b.Loop(); hp++ {
					s := Scenario{Game: game, Monsters: fmt.Sprintf("{unit: beast 5, "+member+"}", hp)}
					if _, _, err := s.Resolve(); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}

// Among spare rows of every kind, changed rules must reach just what they reach in the whole game.
func TestTheCoreHoldsAllThatAFightReaches(t *testing.T) {
	var rows [4]string
	for i := range 20 {
		rows[0] += fmt.Sprintf("    blade %d: {attack: +%[1]d}\n", i)
		rows[1] += fmt.Sprintf("  hex %d: {turns: 2, attack: -%[1]d}\n", i)
		rows[2] += fmt.Sprintf("  spell %d: {hit: 60%%, damage: d4 + attack, apply: hex %[1]d}\n", i)
		rows[3] += fmt.Sprintf("  beast %d: {weapon: blade %[1]d, actions: [spell %[1]d]}\n", i)
	}
	text := "stats: {hp: 30, attack: 3}\ntraits:\n  perk: {quick: {hp: +9}, slow: {}}\n  weapon:\n" + rows[0] +
		"statuses:\n" + rows[1] + "actions:\n" + rows[2] + "units:\n" + rows[3] +
		"encounters: {e: {players: {unit: beast 3, perk: any}, monsters: beast 4}}"
	game, err := LoadFS(fstest.MapFS{"g.yaml": {Data: []byte(text)}}, "g.yaml")
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		path, value, gift string
		want              string // units, actions, statuses, perks and weapons
	}{
		{"beast 3.hp", "31", "", "2 2 2 2 2"},
		{"beast 3.actions", "[spell 9 | spell 1]", "", "2 4 4 2 2"},
		{"e.monsters", "beast 2", "blade 7", "3 3 3 2 4"},
		{"beast 4.weapon", "any", "", "2 2 2 2 20"},
		{"beast 4.weapon", "{blade 1: 2, none: 1}", "", "2 2 2 2 3"},
	} {
		s := Scenario{Game: game, Set: []Setting{{c.path, c.value}}}
		if c.gift != "" {
			s.Give = []Gift{{Unit: "beast 3", Group: "weapon", Option: c.gift}}
		}
		g, enc, err := s.Resolve()
		whole, wholeErr := s.Stage()
		if err != nil || wholeErr != nil {
			t.Fatal(err, wholeErr)
		}
		got := fmt.Sprint(len(g.Units), len(g.Actions), len(g.Statuses), len(g.Groups[0].Options),
			len(g.Groups[1].Options))
		if got != c.want {
			t.Errorf("%v: checked %s", c, got)
		}
		if got, want := inReach(g, enc), inReach(whole.Rules, whole.Encounter); !slices.Equal(got, want) {
			t.Errorf("%v: the core reaches %v, and the whole game %v", c, got, want)
		}
	}
}

func inReach(g *rules.Game, enc *rules.Encounter) (names []string) {
	reached := rules.Reach(g, enc)
	for trait := range reached.Traits {
		names = append(names, trait.Name)
	}
	for i := range reached.Actions {
		names = append(names, g.Actions[i].Name)
	}
	for i := range reached.Statuses {
		names = append(names, g.Statuses[i].Name)
	}
	return slices.Sorted(slices.Values(names))
}
