package sim_test

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/inspect"
	"github.com/oddsmith/oddsmith/sim/internal/check"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
	"github.com/oddsmith/oddsmith/sim/internal/scenario"
)

const campRules = `
name: Camp
params: {pack: 3, unused: 1, rounds: 40}
stats: {hp: 10, attack: {value: 2, min: 1, max: pack * 3}, armor: 0, crit: 5%}
formulas: {blow: attack, morale: 1}
actions:
  swing: {damage: blow}
  strike: {like: swing, when: morale}
  breathe: {damage: 9}
traits:
  weapon: {Short Sword: {attack: +1}, axe: {attack: +3}}
  class: {raider: {weapon: axe}}
  style: {heavy: {attack: armor}, light: {armor: attack}}
units:
  soldier: {hp: 12, actions: [strike]}
  Knight: {like: soldier, hp: 30, weapon: short sword}
  goblin: {like: soldier, class: raider | none}
  dragon: {hp: 200, actions: [breathe]}
encounters:
  Camp Fire:
    about: At night.
    players: [knight, {unit: soldier, count: 2, armor: "max(1, pack)"}]
    waves: [pack goblin, "d4 goblin | soldier, knight"]
    params: {pack: 4}
    fight: {max_rounds: rounds, board: {width: 2 * pack, height: 5}}
  lair: {players: knight, monsters: dragon}
variants:
  wyrm: {dragon.hp: 400}
  hard: {dragon.hp: 400, goblin.attack: 3}
goals: {fair: {by: knight.WEAPON, win: 40%..60%, spread: 0..5%}}
tune: {axe.attack: 0..6}
`

func rulesGame(t *testing.T, text string) *sim.Game {
	t.Helper()
	g, err := sim.LoadFS(fstest.MapFS{"game.yaml": {Data: []byte(text)}}, "game.yaml")
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func outlineOf(t *testing.T, s sim.Scenario) *sim.Outline {
	t.Helper()
	o, err := s.Outline()
	if err != nil {
		t.Fatal(err)
	}
	return o
}

func TestOutlineDescribesTheEncounter(t *testing.T) {
	got := outlineOf(t, sim.Scenario{Game: rulesGame(t, campRules)})
	inf := math.Inf(1)
	want := &sim.Outline{
		Name: "Camp", Hash: got.Hash,
		Params: []sim.Param{{"pack", 4, false}, {"unused", 1, false}, {"rounds", 40, false}},
		Stats: []sim.Stat{
			{Name: "hp", Min: -inf, Max: inf}, {Name: "attack", Min: 1, Max: 12}, {Name: "armor", Min: -inf, Max: inf},
			{Name: "crit", Min: -inf, Max: inf, Percent: true},
		},
		Groups: []sim.Group{
			{"weapon", []string{"Short Sword", "axe"}}, {"class", []string{"raider"}},
			{"style", []string{"heavy", "light"}},
		},
		Units:      []string{"soldier", "Knight", "goblin", "dragon"},
		Variants:   []string{"wyrm", "hard"},
		Encounters: []string{"Camp Fire", "lair"},
		Goals: []sim.Goal{{"fair", "", "Camp Fire", []string{"Camp Fire"}, nil, []string{"Knight.weapon"}, "",
			[]sim.Bound{{sim.FigureWin, 0.4, 0.6, 0}, {sim.FigureSpread, 0, 0.05, 0}}}},
		Knobs:     []sim.Knob{{"axe.attack", 0, 6, 1, false}},
		Encounter: "Camp Fire", EncounterAbout: "At night.", MaxRounds: 40, Width: 8, Height: 5,
		AtMaxRounds: sim.Timeout, Skill: sim.SkillTactics, MonsterSkill: sim.SkillTactics, Rollouts: 32,
		Players: []sim.Member{
			{[]string{"Knight"}, 1, []string{"weapon"}, "knight"},
			{[]string{"soldier"}, 2, nil, `{unit: soldier, count: 2, armor: "max(1, pack)"}`},
		},
		Waves: [][]sim.Member{
			{{[]string{"goblin"}, 4, []string{"weapon", "class"}, "pack goblin"}},
			{{[]string{"goblin", "soldier"}, -1, []string{"weapon", "class"}, "d4 goblin | soldier"},
				{[]string{"Knight"}, 1, []string{"weapon"}, "knight"}},
		},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func TestAMembersTextGivesTheSameMember(t *testing.T) {
	s := sim.Scenario{Game: rulesGame(t, campRules)}
	o := outlineOf(t, s)
	members := slices.Concat(o.Players, o.Waves[1])
	texts := strings.Join(each(members, func(m sim.Member) string { return m.Text }), ", ")
	for _, s.Monsters = range []string{texts, "[" + texts + "]"} {
		if got := outlineOf(t, s).Waves; !reflect.DeepEqual(got, [][]sim.Member{members}) {
			t.Errorf("%s gave %+v", s.Monsters, got)
		}
	}
}

func TestGiftsAndNudgesChangeOneSide(t *testing.T) {
	g := rulesGame(t, campRules)
	// Each member's hp, with the first letter of its weapon if it has just one.
	describe := func(s sim.Scenario) string {
		game, enc, err := scenario.Scenario(s).Resolve()
		if err != nil {
			return err.Error()
		}
		return fmt.Sprint(each(append([][]rules.Member{enc.Players}, enc.Waves...), func(side []rules.Member) []string {
			return each(side, func(m rules.Member) string {
				u := m.Units[len(m.Units)-1]
				hp, _ := check.Constant(u.Stats[rules.HP], enc)
				if choices := u.Choices[0]; choices != nil && choices[0].Among[0].Option != rules.None {
					return fmt.Sprint(hp, game.Groups[0].Options[choices[0].Among[0].Option].Name[:1])
				}
				return fmt.Sprint(hp)
			})
		}))
	}
	var running sync.WaitGroup
	for _, c := range []struct{ unit, option, players, monsters, want string }{
		{"Soldier", "AXE", "", "", "[[30S 14a] [12] [12 30S]]"},
		{"players.soldier", "axe", "", "", "[[30S 14a] [12] [12 30S]]"},
		{"monsters.soldier", "axe", "", "", "[[30S 12] [12] [14a 30S]]"},
		{"knight", "none", "", "", "[[32 12] [12] [12 30S]]"},
		{"goblin", "axe", "", "", "[[30S 12] [14a] [12 30S]]"},
		{"soldier", "axe", "knight", "", "[[30S] [12] [14a 30S]]"},
		{"soldier", "axe", "knight, goblin", "goblin", "[[32a 14a] [12]]"},
		{"Monsters.soldier", "axe", "knight", "goblin, dragon", "[[30S] [14a 200]]"},
		{"dragon", "none", "", "{unit: dragon, hp: 2 * pack, tags: [old], blow: 3}", "[[30S 12] [10]]"},
		{"players.goblin", "axe", "", "", "no players.goblin takes part in this fight"},
	} {
		s := sim.Scenario{
			Game: g, Players: c.players, Monsters: c.monsters,
			Give:  []sim.Gift{{Unit: c.unit, Group: "weapon", Option: c.option}},
			Nudge: []sim.Nudge{{Unit: c.unit, Stat: "hp", By: 2}},
		}
		running.Go(func() {
			if got := describe(s); got != c.want {
				t.Errorf("%v: got %s", c, got)
			}
		})
	}
	running.Wait()
	if got, want := describe(sim.Scenario{Game: g}), "[[30S 12] [12] [12 30S]]"; got != want {
		t.Errorf("the game itself is now %s, not %s", got, want)
	}
	got, err := inspect.SubjectOf(sim.Scenario{Game: g, Monsters: "goblin, knight, dragon"}, "MONSTERS.Soldier")
	want := inspect.Subject{
		Name: "monsters.soldier", Unit: "soldier", Side: sim.Monsters, Units: []string{"goblin", "Knight"},
	}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Error(got, err)
	}
}

func TestAGiftThatAnotherRulesOut(t *testing.T) {
	g := rulesGame(t, `
stats: {hp: 1}
traits:
  weapon: {axe: {}, staff: {}, bow: {}}
  kit: {heavy: {weapon: axe | none}}
  class: {knight: {kit: heavy}, mage: {weapon: staff}, rogue: {}}
units: {hero: {class: any}, free: {weapon: any}}
encounters: {e: {players: [hero, free], monsters: hero}}`)
	for gifts, want := range map[string]string{
		"hero class mage, hero weapon staff":        "[]",
		"hero class mage, hero weapon axe":          "[hero weapon axe]",
		"hero weapon none, hero class mage":         "[hero weapon none]",
		"hero class knight, hero weapon none":       "[]",
		"hero class knight, hero weapon bow":        "[hero weapon bow]",
		"hero class rogue, hero weapon bow":         "[]",
		"free class mage, free weapon axe":          "[]",
		"monsters.hero class mage, hero weapon axe": "[]",
		"players.hero class mage, hero weapon axe":  "[hero weapon axe]",
	} {
		s := sim.Scenario{Game: g}
		for gift := range strings.SplitSeq(gifts, ",") {
			words := strings.Fields(gift)
			s.Give = append(s.Give, sim.Gift{Unit: words[0], Group: words[1], Option: words[2]})
		}
		found, err := inspect.Overriding(s)
		got := each(found, func(g sim.Gift) string { return g.Unit + " " + g.Group + " " + g.Option })
		if err != nil || fmt.Sprint(got) != want {
			t.Errorf("%s: got %v, %v", gifts, got, err)
		}
	}
}

func TestPlainSidesDoNotCheckTheFileAgain(t *testing.T) {
	g := rulesGame(t, campRules)
	loaded, _, _ := scenario.Scenario{Game: g}.Resolve()
	game, _, err := scenario.Scenario{Game: g, Players: "2 goblin",
		Monsters: "{unit: dragon, hp: 5, weapon: any}"}.Resolve()
	if err != nil || game != loaded {
		t.Error("the rules were made anew", err)
	}
}

func TestFaultsOfAScenario(t *testing.T) {
	g := rulesGame(t, campRules)
	for want, s := range map[string]sim.Scenario{
		`unknown encounter "liar"; did you mean "lair"?`:                 {Encounter: "liar"},
		`the game has Camp Fire, lair`:                                   {Encounter: "zzz"},
		`<monsters>:1:3: unknown unit "goblins"; did you mean "goblin"?`: {Monsters: "3 goblins"},
		`unknown weapon "ax"; did you mean "axe"?`: {
			Give: []sim.Gift{{Unit: "knight", Group: "weapon", Option: "ax"}},
		},
		`no dragon takes part`: {
			Give: []sim.Gift{{Unit: "dragon", Group: "weapon", Option: "axe"}},
		},
		`unknown stat "atack"`: {
			Nudge: []sim.Nudge{{Unit: "knight", Stat: "atack", By: 1}},
		},
		`attack reads armor, which reads attack`: {
			Players: "{unit: knight, style: [heavy, light]}",
		},
		`a stat cannot depend on itself`: {
			Players: "{unit: knight, armor: attack}",
			Give:    []sim.Gift{{Unit: "knight", Group: "style", Option: "heavy"}},
		},
		`blow reads itself`: {
			Players: "{unit: knight, blow: target.blow}",
		},
		`cannot both roll and read the target`: {
			Players: "{unit: knight, morale: d6 > target.hp}",
		},
	} {
		s.Game = g
		_, _, err := scenario.Scenario(s).Resolve()
		//nolint:errorlint // it must be Problems itself
		if _, ok := err.(sim.Problems); !ok || !strings.Contains(err.Error(), want) {
			t.Errorf("want %s, got %v", want, err)
		}
	}
}

func TestAGameWithNoEncounterNeedsBothSides(t *testing.T) {
	s := sim.Scenario{Game: rulesGame(t, "stats: {hp: 1}\nunits: {rat: {}}\nfight: {max_rounds: 7}")}
	if o := outlineOf(t, s); o.Encounter != "" || o.Players != nil {
		t.Errorf("an encounter from nowhere: %+v", o)
	}
	s.Players = "rat"
	if _, _, err := scenario.Scenario(s).Resolve(); err == nil {
		t.Error("one side is no fight")
	}
	s.Monsters = "2 rat"
	if o := outlineOf(t, s); o.Encounter == "" || o.MaxRounds != 7 || o.Waves[0][0].Count != 2 {
		t.Errorf("got %+v", o)
	}
}

func TestGiftsOfAGroup(t *testing.T) {
	s := sim.Scenario{Game: rulesGame(t, campRules)}
	got, err := inspect.Gifts(s, "KNIGHT.Weapon")
	if want := []sim.Gift{{Unit: "Knight", Group: "weapon", Option: "Short Sword"},
		{Unit: "Knight", Group: "weapon", Option: "axe"}}; err != nil || !reflect.DeepEqual(got, want) {
		t.Error(got, err)
	}
	for path, want := range map[string]string{
		"dragon.weapon": "no dragon takes part", "knight.hp": "is a stat", "weapon": "UNIT.GROUP",
	} {
		if _, err := inspect.Gifts(s, path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: want %s, got %v", path, want, err)
		}
	}
}

func TestAChangeThatCannotMatterIsWarnedOf(t *testing.T) {
	g := rulesGame(t, campRules)
	for path, idle := range map[string]bool{
		"unused": true, "dragon.hp": true, "breathe.damage": true, "stats.hp": true, "heavy.attack": true,
		"knight.armor": true, "lair.fight.max_rounds": true,
		"pack": false, "rounds": false, "soldier.hp": false, "swing.damage": false, "axe.attack": false,
		"stats.attack": false, "blow": false,
	} {
		warnings := outlineOf(t, sim.Scenario{Game: g, Set: []sim.Setting{{Path: path, Value: "3"}}}).Idle
		if warned := strings.Contains(sim.Problems(warnings).Error(), "cannot affect Camp Fire"); warned != idle {
			t.Errorf("%s: warnings are %v", path, warnings)
		}
	}
	for variant, want := range map[string]int{"wyrm": 1, "hard": 0} {
		if warnings := outlineOf(t, sim.Scenario{Game: g, Variants: []string{variant}}).Idle; len(warnings) != want {
			t.Errorf("%s: warnings are %v", variant, warnings)
		}
	}
}

func each[From, To any](items []From, convert func(From) To) (converted []To) {
	for _, item := range items {
		converted = append(converted, convert(item))
	}
	return converted
}

// A change is fought without the game's spare rows, and the unchanged game with them. Paired comparisons
// need the two to draw alike.
func TestSpareRowsDoNotChangeAFight(t *testing.T) {
	var rows [4]string
	for i := range 20 {
		rows[0] += fmt.Sprintf("    blade %d: {attack: +%[1]d}\n", i)
		rows[1] += fmt.Sprintf("  hex %d: {turns: 2, attack: -%[1]d}\n", i)
		rows[2] += fmt.Sprintf("  spell %d: {hit: 60%%, damage: d4 + attack, apply: hex %[1]d}\n", i)
		rows[3] += fmt.Sprintf("  beast %d: {weapon: blade %[1]d | blade 5, actions: [spell %[1]d | spell 1]}\n", i)
	}
	g := rulesGame(t, "stats: {hp: 30, attack: 3}\ntraits:\n  weapon:\n"+rows[0]+"statuses:\n"+rows[1]+
		"actions:\n"+rows[2]+"units:\n"+rows[3]+"encounters: {e: {players: beast 3, monsters: beast 4}}")
	tallies, err := (&sim.Pool{}).Run(t.Context(), []sim.Job{
		{Scenario: sim.Scenario{Game: g}, Seed: 1, Fights: 300},
		{Scenario: sim.Scenario{Game: g, Set: []sim.Setting{{Path: "stats.hp", Value: "30"}}}, Seed: 1, Fights: 300},
	})
	if err != nil {
		t.Fatal(err)
	}
	if !reflect.DeepEqual(tallies[0], tallies[1]) {
		t.Errorf("with the rows: %+v\nwithout: %+v", tallies[0], tallies[1])
	}
}
