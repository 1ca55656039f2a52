package play

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/sim"
)

func TestAGameOfAttackTheMonsters(t *testing.T) {
	s := shipped(t, "attack-the-monsters", "")
	s.Set = []sim.Setting{{Path: "monster.type", Value: "animal"}}
	p := sit(t, s, 3)
	p.keys("Ada enter right right enter") // from any, by none, to the sword
	p.sees("Ada's turn", "sword", "Chance to win 100%", "in 4 fights")
	p.playOut("enter")
	// 7 attack against no defense fells 30 hp in five blows.
	p.sees("Victory, after 5 rounds.", "Players: 0 of 1 fell", "Monsters: 1 of 1 fell", "is killed by Ada")
	if strings.Contains(p.screen(), "Generalship") {
		t.Error("a duel is rated")
	}
	p.keys("esc")
	p.sees("set-up", "seed 4")
	if !slices.Equal(p.history,
		[]string{"Attack the Monsters: duel, seed 3, round 5: victory."}) {
		t.Errorf("history: %q", p.history)
	}
}

func TestAGameOfMarcoAndLuis(t *testing.T) {
	s := shipped(t, "marco-and-luis", "")
	s.Monsters = "spiny, boo"
	p := sit(t, s, 1)
	p.keys("enter enter")
	p.sees("jump         costs 1 fp", "syrup        2 uses left", "fp █████ 8/8")
	p.keys("1 1") // which the tactics would never do
	p.sees("marco takes 1 damage", "is foiled", "19/20", "fp ████░ 7/8", "luis's turn")
	p.keys("h")
	p.sees("hammer on spiny", "jump on spiny", "skip")
	if strings.Contains(p.screen(), "jump on boo") {
		t.Errorf("Luis may jump on Boo:\n%s", p.screen())
	}
	p.keys("esc 1 l") // a command works from within a list
	p.sees("Look at")
	p.keys("l")
	p.playOut("h enter")
	p.sees("Victory", "Monsters: 2 of 2 fell")
}

func TestAGameOfSCombat(t *testing.T) {
	p := sit(t, shipped(t, "scombat", ""), 3)
	p.keys("a")
	p.sees("the players win", "GO fights these 6 players and 6 monsters")
	p.keys("g b")
	p.sees("Tide ", "rest point", "vulnerability", "quickness", "critical_luck", "weapon_high 15/15")
	p.playOut("enter")
	p.sees("Generalship ", " of 6 fell")
	if p.bells != p.battle.fight.Round()-1 {
		t.Errorf("%d bells in %d rounds", p.bells, p.battle.fight.Round())
	}
}

func TestHandingOverGivesTheFightOfTheSeed(t *testing.T) {
	for _, s := range []sim.Scenario{
		shipped(t, "attack-the-monsters", ""), shipped(t, "marco-and-luis", "campaign"),
		shipped(t, "scombat", "veterans"), shipped(t, "lantern-road", "fen"),
	} {
		for seed := range uint64(2) {
			want, err := analysis.Replay(t.Context(), s, analysis.ReplayOptions{Seed: seed})
			if err != nil {
				t.Fatal(err)
			}
			p := sit(t, s, seed)
			p.clickOn("[GO]")
			p.keys("h esc l esc t")
			if ending, _ := p.battle.fight.Ending(); ending != want.Ending ||
				!reflect.DeepEqual(p.battle.units, want.End) {
				t.Errorf("%s, seed %d: %+v, but fight gives %+v", want.Encounter, seed, ending, want.Ending)
			}
		}
	}
}

const yard = `
stats: {hp: {value: 50, min: 1, max: 99}, armor: {value: 10, min: 1, max: 20}}
formulas: {rest_point: 30% * max_hp}
actions:
  hit: {damage: 9..12}
  rest: {target: self, when: hp < max_hp, heal: 1}
  walk: {move: toward}
units:
  hero: {actions: [hit, rest, walk]}
  ogre: {hp: 99, armor: 20, actions: [hit]}
fight: {board: {map: [".P#M", "...."]}}
encounters: {a: {players: hero, monsters: ogre}}`

func TestTheBoardByKeysAndMouse(t *testing.T) {
	p := sit(t, written(t, yard), 1)
	p.keys("g")
	p.sees(" +  (O)█▒▒▒ #W#█", "rest point 15", "vulnerability 0", "(hit)")
	for _, step := range [][2]string{
		{"right", "An obstacle is in the way"}, {"e", "No monster is next to hero"},
		{"5", "No action can be used on hero"},
		{"l", "ogre: huge, the heaviest armor, healthy"}, {"esc r right enter r", " +  (O)█ +  #W#█"},
		{"g", "    (O)█    #W#█"},
		{"right", "hero moves 1 square to 3,1"}, {"right", "hero hits ogre"}, {"5", "regaining 1 hp"},
		{"e", "greatest damage 12  sure damage 9 at 100%"}, {"", "armor 20/20"}, {"space", "armor 10/10"},
		{"enter", "round 5"},
	} {
		p.keys(step[0])
		p.sees(step[1])
	}
	before := p.battle.units[1].HP()
	p.clickOn("#W#")
	if p.battle.units[1].HP() > before-9 {
		t.Error("a click on the ogre is no attack")
	}
	p.keys("esc g c")
	p.sees("Capitulated")
}

func TestALargeBoardScrolls(t *testing.T) {
	p := sit(t, shipped(t, "scombat", "war"), 1)
	p.keys("g")
	p.keys(strings.Repeat("shift+left shift+up ", 10))
	p.sees("columns 1-20 of 40, rows 1-12 of 20")
	p.keys(strings.Repeat("shift+right shift+down ", 10))
	p.sees("columns 21-40 of 40, rows 9-20 of 20")
	p.send(tea.WindowSizeMsg{Width: 170, Height: 40})
	if strings.Contains(p.screen(), "columns") {
		t.Errorf("it scrolls where it fits:\n%s", p.screen())
	}
}

func TestGradesAndBandsAreTheOriginals(t *testing.T) {
	for x := 1.0; x <= 99; x++ {
		if grade(x, 99) != int(x)/20 || x <= 20 && grade(x, 20) != int(x-1)/4 {
			t.Errorf("%v is in grades %d and %d", x, grade(x, 99), grade(x, 20))
		}
	}
	for hp, want := range map[float64]int{120: 0, 81: 0, 80: 1, 61: 1, 60: 2, 40: 3, 20: 4, 6: 4, 5: 5} {
		if got := bandOf(sim.Unit{Stats: []float64{hp}, Spawned: []float64{100}}); got != bands[want] {
			t.Errorf("%v of 100 hp is %q", hp, got.words)
		}
	}
}

func TestTheSetUpReachesTheFight(t *testing.T) {
	for _, encounter := range []string{"skirmish", "war"} { // the second has a board of its own
		p := sit(t, shipped(t, "scombat", encounter), 1)
		p.fill(0, "count", 0, "4")
		p.fill(1, "count", 0, "10")
		p.fill(1, "strength", 0, "8")
		p.fill(1, "strength", 1, "30")
		p.fill(fightColumn, "board width", 0, "2")
		p.fill(fightColumn, "board height", 0, "5")
		p.keys("g")
		p.sees("14 units do not fit")
		p.fill(fightColumn, "board width", 0, "8")
		p.fill(fightColumn, "obstacles", 0, "25")
		p.fill(fightColumn, "bravery", 0, "7")
		p.keys("g")
		b := p.battle
		strong := headCount(b.units, func(u sim.Unit) bool { return u.Spawned[1] == 8 })
		if len(b.units) != 14 || strong[sim.Monsters] != 3 || b.board.Width != 8 || len(b.board.Obstacles) != 10 ||
			b.outline.Params[3].Value != 7 {
			t.Errorf("%s: %d units, %v strong, board %+v, params %v", encounter, len(b.units), strong, b.board,
				b.outline.Params)
		}
		p.keys("esc r")
		if !reflect.DeepEqual(p.setup.scenario(), p.options.Scenario) {
			t.Errorf("RESTART leaves %+v", p.setup.scenario())
		}
	}
	p := sit(t, shipped(t, "marco-and-luis", "campaign"), 1)
	p.fill(1, "count", 0, "1")
	p.keys("g")
	if len(p.battle.units) != 3 || len(p.battle.outline.Waves) != 5 {
		t.Errorf("with a first wave of one: %d units, %d waves", len(p.battle.units), len(p.battle.outline.Waves))
	}
}

func TestTheSetUpNeverShowsAChoiceThatTheMemberReplaces(t *testing.T) {
	p := sit(t, written(t, `
stats: {hp: 10}
actions: {hit: {damage: 1}}
traits: {perk: {stout: {hp: +1}, quick: {hp: +2}, lucky: {hp: +3}}}
units: {hero: {actions: [hit], perk: stout}, rat: {actions: [hit]}}
encounters: {a: {players: {unit: hero, perk: [quick, lucky]}, monsters: rat}}`), 1)
	if screen := p.screen(); !regexp.MustCompile(`perk\W+\(file\)`).MatchString(screen) {
		t.Errorf("want the perk left to the file:\n%s", screen)
	}
}

func TestTheSetUpShowsWhatFollowsFromAParam(t *testing.T) {
	p := sit(t, written(t, `
params: {level: 2}
stats: {hp: 10}
actions: {hit: {damage: 1}}
units: {hero: {actions: [hit]}, rat: {like: hero}}
fight: {board: {width: 4 * level, height: 3}}
encounters: {a: {players: hero, monsters: {unit: rat, count: level + 1}}}`), 1)
	shows := func(count, width string) {
		t.Helper()
		if want := `board width +` + width + `\b`; !regexp.MustCompile(want).MatchString(p.screen()) ||
			p.setup.columns[1][1].fields[0].text() != count {
			t.Errorf("want %s rats on a board %s wide:\n%s", count, width, p.screen())
		}
	}
	p.fill(fightColumn, "level", 0, "4")
	shows("5", "16")
	p.keys("backspace")
	shows("3", "8")
}

func TestGoFightsThePartiesJustDrawn(t *testing.T) {
	s := written(t, `
stats: {hp: {value: 10..30, min: 1, max: 60}}
actions: {strike: {hit: 50%, damage: d10}}
units: {hero: {actions: [strike]}, thug: {like: hero}}
encounters: {e: {players: hero, monsters: thug}}`)
	// hps are those of the fight that the keys begin. The second study takes the second seed.
	hps := func(keys string, shown ...string) (hero, thug float64) {
		p := sit(t, s, 7)
		p.fill(fightColumn, "match value", 0, "3")
		p.keys(keys)
		p.sees(shown...)
		p.keys("g")
		return p.battle.units[0].SpawnedHP(), p.battle.units[1].SpawnedHP()
	}
	drawn, err := s.Start(8, 0)
	if err != nil {
		t.Fatal(err)
	}
	if hero, thug := hps("a a", "Classic"); hero != drawn.Units()[0].HP() || thug != drawn.Units()[1].HP() {
		t.Errorf("ANALYZE leads to %v hp against %v, but drew %v", hero, thug, drawn.Units())
	}
	hero, thug := hps("a m", "Matched.", "to 1 for the monsters")
	s.Players, s.Monsters = fmt.Sprintf("{unit: hero, hp: %v}", hero), fmt.Sprintf("{unit: thug, hp: %v}", thug)
	solved, err := sim.Solve(t.Context(), s, sim.SolveOptions{})
	if err != nil || hero != drawn.Units()[0].HP() || math.Abs(solved.Outcomes[sim.Win]-0.25) > 0.02 {
		t.Errorf("MATCH leads to %v hp against %v: %+v, %v", hero, thug, solved, err)
	}
}

// Random keys, clicks and sizes never panic, overflow the terminal, or let a name steer it.
func TestAnyInputIsSafe(t *testing.T) {
	hostile := written(t, `
name: "\e]0;title\a"
about: "\e[2J"
stats: {hp: 30, 気力: 3}
actions: {斬る: {damage: d6, cost: {気力: 1}, apply: 毒}, 休む: {target: self, heal: 1}, 薙ぐ: {target: enemies, damage: 3}}
statuses: {毒: {turns: 2}}
units: {侍: {names: ["\e[2J宮本武蔵宮本武蔵宮本武蔵👩‍👩‍👧"], actions: [斬る, 薙ぐ, 休む]}}
fight: {max_rounds: 20}
encounters: {a: {players: 9 侍, monsters: 2 侍}, b: {players: 侍, monsters: 0 侍}}`)
	words := strings.Fields("enter enter enter g g esc tab space backspace up down left right home pgdown " +
		"shift+left 1 2 5 9 l e s r h ? [ ] n + - c t")
	random := rand.New(rand.NewPCG(3, 4))
	for _, s := range []sim.Scenario{
		hostile, written(t, yard), shipped(t, "marco-and-luis", ""), shipped(t, "scombat", ""),
	} {
		p := sit(t, s, 1)
		p.send(tea.PasteMsg{Content: "\x1b[2J\n"})
		for range 300 {
			switch n := random.IntN(20); {
			case n == 0:
				p.send(tea.WindowSizeMsg{Width: 30 + random.IntN(90), Height: 14 + random.IntN(20)})
			case n == 1:
				p.send(tea.MouseWheelMsg{Y: random.IntN(p.height), Button: tea.MouseWheelUp})
			case n < 5:
				p.send(tea.MouseClickMsg{X: random.IntN(p.width), Y: random.IntN(p.height), Button: tea.MouseLeft})
			case n < 9 && p.battle == nil && !p.helping:
				p.setup.focus = place{}
				p.keys("down r g")
			default:
				p.keys(words[random.IntN(len(words))])
			}
			if view := p.View().Content; strings.Contains(view, "\x1b[2J") ||
				strings.ContainsAny(p.screen(), "\x1b\a") {
				t.Fatalf("the screen steers the terminal: %q", view)
			}
		}
		if len(p.history) < 2 {
			t.Errorf("only %d fights were tried", len(p.history))
		}
	}
}

func TestRunLeavesTheTerminalAsItWas(t *testing.T) {
	for keys, want := range map[string]error{"gq": nil, "g\x03": context.Canceled} {
		var out bytes.Buffer
		history, err := Run(t.Context(), strings.NewReader(keys), &out, Options{
			Scenario: written(t, yard), Study: analysis.Options{Seed: 5},
		})
		if !errors.Is(err, want) || len(history) != 1 || !strings.Contains(history[0], "seed 5") {
			t.Errorf("%q: %q, %v", keys, history, err)
		}
		for _, mode := range []ansi.DECMode{
			ansi.ModeAltScreenSaveCursor, ansi.ModeMouseButtonEvent, ansi.ModeBracketedPaste,
		} {
			if set := fmt.Sprintf("\x1b[?%d", mode); strings.LastIndex(out.String(),
				set+"h") > strings.LastIndex(out.String(), set+"l") {
				t.Errorf("%q leaves mode %d set", keys, mode)
			}
		}
	}
}

func TestTheSetUpFitsEveryWidth(t *testing.T) {
	p := sit(t, shipped(t, "deckbuilder", "climb"), 1)
	for width := 80; width <= 130; width++ {
		p.send(tea.WindowSizeMsg{Width: width, Height: 24})
		if screen := p.screen(); strings.Contains(screen, "…") {
			t.Fatalf("at %d columns it is cut:\n%s", width, screen)
		}
	}
}
