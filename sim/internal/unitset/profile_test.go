package unitset_test

import (
	"math"
	"strings"
	"testing"

	"github.com/oddsmith/oddsmith/sim/internal/check"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
	"github.com/oddsmith/oddsmith/sim/internal/source"
	"github.com/oddsmith/oddsmith/sim/internal/unitset"
)

func game(t *testing.T, text string) *rules.Game {
	t.Helper()
	root, err := source.Text("game.yaml", text)
	if err != nil {
		t.Fatal(err)
	}
	g, _, err := check.Game(root)
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func TestMeanOfAStatThatReadsARolledOne(t *testing.T) {
	for formula, want := range map[string]float64{
		"bag":                 2.5,
		"bag * bag":           (1 + 4 + 9 + 16) / 4.0,
		"players.bag + size":  2.5 + 1.5,
		"bag + 1000d1000 - 1": 2.5 + 500_500 - 1, // too many outcomes to list

		"max(total(2, size), 3)": (3 + 4) / 2.0,
		// Of size 1, the 2 in 2 or 3 is rolled again. Of size 2, neither 3 nor 4 is.
		"reroll(size + d2, 2)": ((2.5+3)/2 + 3.5) / 2,
	} {
		g := game(t, "stats: {hp: 1, bag: {value: d4, shared: true}, size: d2, it: '"+formula+"'}\nunits: {a: {}}")
		it := &rules.Expr{Op: rules.StatValue, Index: g.Index.Symbols["it"].Index}
		got, err := unitset.NewProfile(g, check.Open(g), g.Units[0], false, nil).Value(it)
		if err != nil || math.Abs(got-want) > 1e-6 {
			t.Errorf("the mean of %s is %v, not %v (%v)", formula, want, got, err)
		}
	}
}

func TestAlwaysHoldsOnlyWhatEveryDrawHas(t *testing.T) {
	const traits = `
stats: {hp: 1}
traits:
  weapon: {bow: {}, staff: {}}
  race: {elf: {weapon: bow}, dwarf: {weapon: staff}}
  class: {mage: {weapon: staff}, ranger: {weapon: bow}, monk: {}}
`
	for unit, want := range map[string]string{
		"{race: elf}":                           "bow elf",
		"{race: elf, class: mage}":              "staff elf mage",
		"{race: elf, class: any}":               "elf", // a mage has a staff
		"{race: elf, class: ranger | monk}":     "bow elf",
		"{race: any, class: ranger}":            "bow ranger",
		"{class: ranger | monk}":                "",
		"{race: elf, class: any, weapon: bow}":  "bow elf",
		"{weapon: 2 any, class: mage | ranger}": "bow staff",
	} {
		g := game(t, traits+"units: {a: "+unit+"}")
		var names []string
		for _, o := range unitset.Always(g, g.Units[0]) {
			names = append(names, g.Groups[o.Group].Options[o.Index].Name)
		}
		if got := strings.Join(names, " "); got != want {
			t.Errorf("%s always has %q, not %q", unit, want, got)
		}
	}
}
