package inspect_test

import (
	"math"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/inspect"
	"github.com/oddsmith/oddsmith/sim/option"
)

func crypt(t *testing.T) sim.Scenario {
	t.Helper()
	g, err := sim.LoadFS(fstest.MapFS{"game.yaml": {Data: []byte(`
params: {level: 1}
stats: {hp: 5, rating: 1, price: 0, size: 1, area: size * size, bulk: 0}
formulas: {worth: rating * 2}
actions: {strike: {damage: 1}}
traits:
  weapon: {club: {price: +1}, axe: {price: +4, rating: +1, tags: [armed]}}
  class: {raider: {weapon: axe}}
units:
  base: {actions: [strike], tags: [undead]}
  hero: {actions: [strike], weapon: any}
  zombie: {like: base, rating: 2, hp: 2d6}
  lich: {like: base, rating: 9, size: d4, bulk: 1000d1000}
  wolf: {actions: [strike], tags: [beast], rating: 3}
  beast: {actions: [strike], tags: [odd]}
  "Orc, Elder": {actions: [strike], class: raider, rating: 4}
  man where none goes: {actions: [strike]}
encounters:
  crypt: {players: {unit: hero, price: 10}, monsters: zombie, params: {level: 3}}`)}}, "game.yaml")
	if err != nil {
		t.Fatal(err)
	}
	return sim.Scenario{Game: g}
}

func TestSetsByTagOptionAndCondition(t *testing.T) {
	s := crypt(t)
	for set, want := range map[string]string{
		"undead":                             "zombie|lich but base",
		"beast":                              "beast but ", // a name beats a tag
		"undead, base":                       "base|zombie|lich but ",
		"axe":                                "Orc, Elder but ",
		"armed, wolf":                        "Orc, Elder|wolf but ",
		"undead, wolf where rating <= level": "zombie|wolf but base",
		"wolf,orc, elder WHERE min(rating, 9) == 5": "Orc, Elder but ",
		"where hp == 7":                          "zombie but base",
		"all where self is beast and worth > 5":  "wolf but base",
		"all where weapon is axe":                "Orc, Elder but base",
		"man where none goes, wolf where hp > 0": "man where none goes|wolf but ",
		"undead where rating > 99":               " but base",
	} {
		units, templates, err := inspect.Units(s, option.From, set, true)
		if got := strings.Join(units, "|") + " but " + strings.Join(templates, "|"); err != nil || got != want {
			t.Errorf("%s gives %s and %v, want %s", set, got, err, want)
		}
	}
	for set, want := range map[string]string{
		"undeed":                     `did you mean "undead"`,
		"club":                       "no unit always has club",
		"undead where ratng < 3":     `did you mean "rating"`,
		"undead where self is beest": `did you mean "beast"`,
		"undead where d6 > rating":   "dice",
		"undead where target.hp > 1": "no target",
		"undead where":               "<from>",
		"rating <= 5":                "follows the word where",
		"wolf,,lich":                 "missing",
		"all where 1 / price > 1":    "for zombie",
	} {
		if _, _, err := inspect.Units(s, option.From, set, true); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %s", set, err, want)
		}
	}
}

func TestAUnitIsReadAtItsMeans(t *testing.T) {
	s := crypt(t)
	read := func(text string) *inspect.UnitFormula {
		f, err := inspect.NewUnitFormula(s, option.By, text)
		if err != nil {
			t.Fatal(err)
		}
		return f
	}
	for text, want := range map[string]float64{
		"area":        (1 + 4 + 9 + 16) / 4.0, // one roll, read twice
		"size * size": 2.5 * 2.5,
		"bulk":        500_500, // too many ways to list
	} {
		if got, err := read(text).OfUnit("Lich"); err != nil || math.Abs(got-want) > 1e-9 {
			t.Errorf("%s is %v and %v, want %v", text, got, err, want)
		}
	}
}
