// Package play is the terminal game: a set-up screen, and a fight in which a human
// stands in for the players' tactics. It only draws and listens: sim says what is
// legal and what happens, analysis works out the figures and report words them.
//
// It styles text with x/ansi and not with lipgloss, whose import would make every
// command inspect the terminal as it starts.
package play

import (
	"context"
	"errors"
	"io"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/sim"
)

// Options say what to play.
type Options struct {
	Scenario sim.Scenario
	Name     string // of the first player, unless empty

	// Study has the first seed, and how to measure. Its Fights, unless 0, are behind every figure.
	Study analysis.Options
}

// Run plays until the user quits, and returns a line about each fight that was begun.
// After Ctrl-C the error is [context.Canceled].
func Run(ctx context.Context, in io.Reader, out io.Writer, o Options) ([]string, error) {
	work, stop := context.WithCancel(ctx)
	defer stop()
	g, err := newGame(work, o)
	if err != nil {
		return nil, err
	}
	// The caller's context ends on a signal.
	_, err = tea.NewProgram(g, tea.WithContext(ctx), tea.WithInput(in), tea.WithOutput(out),
		tea.WithoutSignalHandler()).Run()
	g.leaveBattle()
	if ctx.Err() != nil {
		err = ctx.Err()
	}
	return g.history, errors.Join(g.err, err)
}

// A game is the whole program: the set-up screen, and over it a battle or the help.
type game struct {
	ctx     context.Context
	options Options
	timer   func(time.Duration, func(time.Time) tea.Msg) tea.Cmd

	setup   *setup
	battle  *battle // nil on the set-up screen
	helping bool
	preferences

	width, height int
	shown         []row // for the mouse

	history []string
	err     error
}

// preferences last from one fight to the next.
type preferences struct {
	speed      int // in pauses
	noise      noise
	bell, grid bool
}

func newGame(ctx context.Context, o Options) (*game, error) {
	if _, err := o.Scenario.Start(o.Study.Seed, 0); err != nil {
		return nil, err
	}
	g := &game{
		ctx: ctx, options: o, timer: tea.Tick, width: 80, height: 24,
		preferences: preferences{speed: usualSpeed, grid: true},
	}
	g.setup = &setup{game: g, seed: o.Study.Seed}
	return g, g.setup.restart(o.Scenario.Encounter, o.Name)
}

func (g *game) Init() tea.Cmd { return nil }

// A callback is a message that is acted on by calling it, on the goroutine that owns the game.
type callback func() tea.Cmd

func (g *game) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	var cmd tea.Cmd
	switch msg := msg.(type) {
	case callback:
		cmd = msg()
	case tea.WindowSizeMsg:
		if msg.Width > 0 && msg.Height > 0 {
			g.width, g.height = msg.Width, msg.Height
		}
	case tea.KeyPressMsg:
		cmd = g.press(msg)
	case tea.PasteMsg:
		if g.battle == nil && !g.helping {
			g.setup.write(msg.Content)
		}
	case tea.MouseClickMsg:
		cmd = g.click(msg.Mouse())
	case tea.MouseWheelMsg:
		cmd = g.wheel(msg.Mouse())
	}
	return g, cmd
}

func (g *game) press(key tea.KeyPressMsg) tea.Cmd {
	switch name := key.String(); {
	case name == "ctrl+c":
		return g.fail(context.Canceled)
	case name == "ctrl+z":
		return tea.Suspend
	case g.helping:
		return g.closeHelp()
	case name == "?" || name == "f1" && g.battle == nil:
		g.helping = true
		return nil
	case g.battle != nil:
		return g.battle.press(name)
	default:
		return g.setup.press(name, key.Text)
	}
}

func (g *game) closeHelp() tea.Cmd {
	g.helping = false
	if g.battle != nil {
		return g.battle.advance()
	}
	return nil
}

func (g *game) click(at tea.Mouse) tea.Cmd {
	switch {
	case at.Button != tea.MouseLeft:
	case g.helping:
		return g.closeHelp()
	case at.Y >= 0 && at.Y < len(g.shown):
		return g.shown[at.Y].click(at.X)
	}
	return nil
}

func (g *game) wheel(at tea.Mouse) tea.Cmd {
	way := map[tea.MouseButton]string{tea.MouseWheelUp: "up", tea.MouseWheelDown: "down", tea.MouseWheelLeft: "left",
		tea.MouseWheelRight: "right"}[at.Button]
	switch {
	case g.helping || way == "":
	case g.battle == nil:
		return g.setup.press(way, "")
	default:
		g.battle.wheel(way, at.Y)
	}
	return nil
}

// fail ends the program with an error.
func (g *game) fail(err error) tea.Cmd {
	g.err = err
	return tea.Quit
}

func (g *game) leaveBattle() {
	if b := g.battle; b != nil {
		b.stop()
		g.history, g.battle = append(g.history, b.summary()), nil
	}
}

// The smallest terminal that is drawn on.
const leastWidth, leastHeight = 40, 16

func (g *game) View() tea.View {
	switch {
	case g.width < leastWidth || g.height < leastHeight:
		g.shown = wrapped(g.width, "The terminal is too small to play in. Enlarge it, or press Ctrl-C.")
	case g.helping:
		g.shown = g.help()
	case g.battle != nil:
		g.shown = g.battle.view()
	default:
		g.shown = g.setup.view()
	}
	view := tea.NewView(render(g.shown, g.width, g.height))
	view.AltScreen, view.MouseMode = true, tea.MouseModeCellMotion
	return view
}

// A task is slow work on another goroutine. Starting it anew drops the earlier run.
type task struct{ cancel context.CancelFunc }

// start runs work, which must not touch the game, and then the callback that it returns.
func (t *task) start(ctx context.Context, work func(context.Context) callback) tea.Cmd {
	t.stop()
	ctx, t.cancel = context.WithCancel(ctx)
	return func() tea.Msg {
		then := work(ctx)
		return callback(func() tea.Cmd {
			if ctx.Err() != nil {
				return nil
			}
			t.stop()
			return then()
		})
	}
}

func (t *task) running() bool { return t.cancel != nil }

func (t *task) stop() {
	if t.running() {
		t.cancel()
		t.cancel = nil
	}
}
