package play

import (
	"strings"
	"testing"
	"testing/fstest"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/configs"
	"github.com/oddsmith/oddsmith/sim"
)

// A player drives a game as bubbletea would, but with no pauses and on one goroutine.
type player struct {
	*testing.T
	*game
	bells int
}

func shipped(t *testing.T, name, encounter string) sim.Scenario {
	t.Helper()
	game, err := sim.LoadFS(configs.Files, name+".yaml")
	if err != nil {
		t.Fatal(err)
	}
	return sim.Scenario{Game: game, Encounter: encounter}
}

func written(t *testing.T, rules string) sim.Scenario {
	t.Helper()
	game, err := sim.LoadFS(fstest.MapFS{"game.yaml": {Data: []byte(rules)}}, "game.yaml")
	if err != nil {
		t.Fatal(err)
	}
	return sim.Scenario{Game: game}
}

func sit(t *testing.T, s sim.Scenario, seed uint64) *player {
	t.Helper()
	g, err := newGame(t.Context(), Options{Scenario: s, Study: analysis.Options{Seed: seed, Fights: 4, Workers: 1}})
	if err != nil {
		t.Fatal(err)
	}
	g.timer = func(_ time.Duration, then func(time.Time) tea.Msg) tea.Cmd {
		return func() tea.Msg { return then(time.Time{}) }
	}
	return &player{T: t, game: g}
}

// send handles a message, and all that follows from it. Slow work waits for the
// fight to halt, by when most of it has been called off.
func (p *player) send(msg tea.Msg) {
	p.Helper()
	_, cmd := p.Update(msg)
	for cmds := []tea.Cmd{cmd}; len(cmds) > 0; {
		cmd, cmds = cmds[len(cmds)-1], cmds[:len(cmds)-1]
		if cmd == nil {
			continue
		}
		switch msg := cmd().(type) {
		case tea.BatchMsg:
			cmds = append(cmds, msg...)
		case tea.RawMsg:
			p.bells++
		default:
			_, cmd = p.Update(msg)
			cmds = append(cmds, cmd)
		}
	}
	if p.err != nil {
		p.Fatal(p.err)
	}
}

var namedKeys = map[string]rune{
	"enter": tea.KeyEnter, "esc": tea.KeyEscape, "tab": tea.KeyTab, "space": tea.KeySpace,
	"backspace": tea.KeyBackspace,
	"up":        tea.KeyUp, "down": tea.KeyDown, "left": tea.KeyLeft, "right": tea.KeyRight, "home": tea.KeyHome,
	"pgdown": tea.KeyPgDown,
}

// keys presses each named key, and types any other word.
func (p *player) keys(words string) {
	p.Helper()
	for word := range strings.FieldsSeq(words) {
		if name, shifted := strings.CutPrefix(word, "shift+"); shifted {
			p.send(tea.KeyPressMsg{Code: namedKeys[name], Mod: tea.ModShift})
		} else if code, named := namedKeys[word]; named {
			p.send(tea.KeyPressMsg{Code: code})
		} else {
			for _, r := range word {
				p.send(tea.KeyPressMsg{Code: r, Text: string(r)})
			}
		}
	}
}

// screen is what the terminal shows, without its styles.
func (p *player) screen() string {
	p.Helper()
	text := ansi.Strip(p.View().Content)
	for i, line := range strings.Split(text, "\n") {
		if ansi.StringWidth(line) > p.width || i >= p.height {
			p.Fatalf("line %d is outside %dx%d:\n%s", i, p.width, p.height, text)
		}
	}
	return text
}

func (p *player) sees(texts ...string) {
	p.Helper()
	for _, text := range texts {
		if !strings.Contains(p.screen(), text) {
			p.Fatalf("%q is not on the screen:\n%s", text, p.screen())
		}
	}
}

// clickOn clicks the first place that shows a text.
func (p *player) clickOn(text string) {
	p.Helper()
	p.sees(text)
	before, _, _ := strings.Cut(p.screen(), text)
	lines := strings.Split(before, "\n")
	p.send(tea.MouseClickMsg{X: ansi.StringWidth(lines[len(lines)-1]), Y: len(lines) - 1, Button: tea.MouseLeft})
}

// fill types a value into the set-up screen's first entry of that label in a column.
func (p *player) fill(column int, label string, field int, value string) {
	p.Helper()
	for i, e := range p.setup.columns[column] {
		if e.label == label && !e.heading {
			p.setup.focus = place{column, i, field}
			p.keys(value + " enter")
			return
		}
	}
	p.Fatalf("the set-up has no %s", label)
}

// playOut repeats some keys until the end screen.
func (p *player) playOut(words string) {
	p.Helper()
	for turns := 0; p.battle.outcome == ""; turns++ {
		p.keys(words)
		if turns > 2000 {
			p.Fatalf("the fight does not end:\n%s", p.screen())
		}
	}
}
