package scenario

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"
)

func TestChangesAreHeldToTheFilesRules(t *testing.T) {
	game, err := LoadFS(fstest.MapFS{"units.csv": {Data: []byte("name,hp,crit\nrat,3,10%\n")}, "g.yaml": {Data: []byte(`
sheets: [{file: units.csv, into: units}]
params: {boost: 20%, stun: 1, need: 10}
stats: {hp: 10, power: 4, aim: 0.8, crit: 5%, bonus: 0%, level: 1, might: 2 * level}
formulas: {die: d12}
statuses: {weak: {power: -50%, turns: stun}}
traits: {perk: {tough: {hp: +boost}, big: {hp: +10%}}}
actions:
  strike: {hit: aim, damage: "(power + might) * (1 + bonus + chance(crit)) * (d20 >= need) * (die > 6)", apply: weak}
units: {hero: {actions: [strike], perk: any}, orc: {actions: [strike]}}
encounters: {e: {players: hero, monsters: orc}}
variants: {halved: {weak.power: 75%}, bigger: {big.hp: 30%}}`)}}, "g.yaml")
	if err != nil {
		t.Fatal(err)
	}
	for change, want := range map[string]string{
		"orc.hp=+5":                    "the whole of hp",
		"rat.hp=-10%":                  "the whole of hp",
		"stats.power=-10%":             "the whole of power",
		"orc.power=150%":               "only a fraction",
		"hero.crit=15":                 "write 15% or 1500%",
		"hero.crit=2":                  "write 2% or 200%",
		"stats.crit=15":                "write 15% or 1500%",
		"hero.aim=80":                  "write 80% or 8000%",
		"boost=30":                     "write 30% or 3000%",
		"stun=0.5":                     "write 0 or 1",
		"strike.hit=d20 + power":       "compare the roll",
		"strike.damage=10d6 >= 4":      "total(10, d6 >= 4)",
		"hero.on_wave_end=level += 1":  "from stats to formulas",
		"variant=halved":               "write +75% to add it, or -25%",
		"side={unit: orc, aim: 80}":    "write 80% or 8000%",
		"side={unit: orc, crit: 15}":   "write 15% or 1500%",
		"side={unit: orc, hp: +5}":     "the whole of hp",
		"side={unit: orc, hp: 50%}":    "only a fraction",
		"side={unit: orc, count: 1.5}": "write 1 or 2",

		// What a sweep passes through.
		"hero.hp=0": "", "hero.power=-3": "", "hero.power=+7": "", "hero.aim=2": "", "hero.crit=-5%": "",
		"hero.crit=0.3": "", "hero.crit=1": "", "hero.bonus=2": "", "boost=3": "", "weak.power=25%": "",
		"stun=0": "", "need=21": "", "need=1": "", "die=d6": "", "strike.damage=1": "", "variant=bigger": "",
		"side={unit: orc, aim: 95%, crit: 1.2, hp: 2d6}": "",
	} {
		s := Scenario{Game: game}
		switch path, value, _ := strings.Cut(change, "="); path {
		case "variant":
			s.Variants = []string{value}
		case "side":
			s.Monsters = value
		default:
			s.Set = []Setting{{path, value}}
		}
		_, _, err := s.Resolve()
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", change, err, want)
		}
	}
}

func TestAPercentIsWrittenBackAsOne(t *testing.T) {
	const text = "params: {boost: %s}\nstats: {hp: 1, crit: {value: %s, min: 0}}\n"
	files := fstest.MapFS{"g.yaml": {Data: fmt.Appendf(nil, text, "20%", "5%")}}
	game, err := LoadFS(files, "g.yaml")
	if err != nil {
		t.Fatal(err)
	}
	edits, err := game.Edits([]Setting{{"boost", "0.3"}, {"stats.crit", "0.07"}})
	if err != nil || string(edits[0].After) != fmt.Sprintf(text, "30%", "7%") {
		t.Errorf("got %+v, %v", edits, err)
	}
}
