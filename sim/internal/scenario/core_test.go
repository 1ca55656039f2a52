package scenario

import (
	"fmt"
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
