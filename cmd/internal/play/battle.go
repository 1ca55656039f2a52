package play

import (
	"fmt"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/oddsmith/oddsmith/report"
	"github.com/oddsmith/oddsmith/report/text"
	"github.com/oddsmith/oddsmith/sim"
)

// A battle is one fight on the screen.
type battle struct {
	game    *game
	outline *sim.Outline
	fight   *sim.Fight
	start   sim.Position
	seed    uint64
	name    string

	units    []sim.Unit
	names    []string
	board    *sim.Board    // nil if there is none
	actor    int           // whose turn it is, or -1
	player   int           // the one in the status box
	spending map[int][]int // for each unit, the stats that pay for its actions

	choice      *sim.Choice // nil unless the human is to act
	handed      bool        // to the file's tactics
	outcome     string      // empty until it is over
	capitulated bool        // the human capitulated
	wait        int         // counts pauses, so that one that was cut short is ignored

	log
	orders
	figures
}

// A log is the fight in sentences.
type log struct {
	narrator report.Narrator
	told     []string    // up to the present turn
	turn     []sim.Event // told anew as it grows, so that a walk is one sentence
	latest   []string
	back     int // rows scrolled
}

const longestLog = 2000 // sentences

// pauses are how long a blow stays on the screen, at each speed. A step stays a quarter of that.
var pauses = [...]time.Duration{
	1600 * time.Millisecond, 800 * time.Millisecond, 400 * time.Millisecond,
	160 * time.Millisecond, 40 * time.Millisecond, 4 * time.Millisecond,
}

const usualSpeed = 2

// noise is what rings the terminal's bell. Each level adds to the one before.
type noise int

const (
	silent noise = iota
	deaths
	blows
	allSounds
)

var noiseNames = [...]string{"silent", "deaths", "hits and deaths", "moves, hits and deaths"}

var noises = map[sim.EventKind]noise{sim.UnitFell: deaths, sim.Damaged: blows, sim.UnitMoved: allSounds}

func newBattle(g *game, s sim.Scenario, seed uint64, name string) (*battle, error) {
	outline, err := s.Outline()
	if err != nil {
		return nil, err
	}
	f, err := s.Start(seed, 0)
	if err != nil {
		return nil, err
	}
	b := &battle{
		game: g, outline: outline, fight: f, start: f.Position(), seed: seed, name: name, actor: -1,
		spending: map[int][]int{},
	}
	b.board, b.lastAction = f.Board(), map[int]string{}
	b.narrator = report.Narrator{Stats: outline.Stats, Timeline: outline.Timeline, Board: b.board != nil}
	if aims := b.objectives(); aims != "" && len(b.objectiveRows()) == 0 {
		b.note(aims)
	}
	b.refresh()
	if len(b.units) == 0 {
		return nil, sim.Problems{{Message: "nobody takes part in this fight"}}
	}
	b.centre = b.units[0].Square
	return b, nil
}

func (b *battle) refresh() {
	b.units = b.fight.Units()
	if b.name != "" && len(b.units) > 0 && b.units[0].Side == sim.Players {
		b.units[0].Name = b.name
	}
	b.names = b.narrator.Names(b.units)
}

// halted reports whether the fight waits for the human.
func (b *battle) halted() bool {
	return b.outcome != "" || b.choice != nil || b.game.helping || b.mode != commanding || b.game.battle != b
}

// advance plays on until there is something to see, or to decide.
func (b *battle) advance() tea.Cmd { return b.playOn(0, nil) }

func (b *battle) playOn(pause time.Duration, cmds []tea.Cmd) tea.Cmd {
	const mostUnseen = 500 // steps, before the keys get a turn
	b.wait++
	for unseen := 0; !b.halted() && b.game.err == nil; unseen++ {
		if !b.handed {
			if choice, open := b.fight.Choice(); open {
				return tea.Batch(append(cmds, b.ask(choice))...)
			}
		}
		if pause > 0 || unseen == mostUnseen {
			return tea.Batch(append(cmds, b.followOdds(), b.after(pause))...)
		}
		if ending, over := b.fight.Ending(); over {
			return tea.Batch(append(cmds, b.finish(outcomeText(ending.Outcome, b.fight.Cause())))...)
		}
		var cmd tea.Cmd
		pause, cmd = b.hear(b.fight.Step())
		cmds = append(cmds, cmd)
	}
	return tea.Batch(cmds...)
}

func outcomeText(outcome sim.Outcome, cause sim.Cause) string {
	text := [...]string{sim.Win: "Victory", sim.Loss: "Defeat", sim.Draw: "A draw", sim.Timeout: "Undecided"}[outcome]
	switch {
	case cause == sim.RoundLimit:
		return text + " at the round limit"
	case cause == sim.Objective:
		return text + " by the objective"
	case outcome == sim.Draw:
		return text + ": nobody stands"
	}
	return text
}

func (b *battle) after(pause time.Duration) tea.Cmd {
	wait := b.wait
	return b.game.timer(pause, func(time.Time) tea.Msg {
		return callback(func() tea.Cmd {
			if b.wait != wait {
				return nil
			}
			return b.advance()
		})
	})
}

// hear takes in a step or a move, and says for how long to show it.
func (b *battle) hear(events []sim.Event, err error) (pause time.Duration, cmd tea.Cmd) {
	if err != nil {
		return 0, b.game.fail(err)
	}
	b.refresh()
	b.version++
	blow, ring, tideTurns := pauses[b.game.speed], false, b.fight.Round() == 0
	for _, e := range events {
		switch e.Kind { //nolint:exhaustive // any other event gets a full pause
		case sim.TurnBegan:
			b.closeTurn()
			b.beginTurn(e.Unit)
		case sim.FallenTurnBegan:
			b.closeTurn()
		case sim.RoundEnded:
			ring, tideTurns = ring || b.game.bell, true
		case sim.ActionUsed, sim.UnitMoved, sim.RoundBegan:
			pause = max(pause, blow/4)
		default:
			pause = blow
		}
		if level, sounds := noises[e.Kind]; sounds && b.game.noise >= level {
			ring = true
		}
		if e.Kind == sim.UnitMoved {
			b.keepInView(e.Square)
		}
		if !b.onlyCounts(e) {
			b.turn = append(b.turn, e)
		}
	}
	b.latest = b.narrator.Tell(b.turn, b.units)
	if ring {
		cmd = tea.Raw("\a")
	}
	if tideTurns && b.board != nil {
		cmd = tea.Batch(cmd, b.findTide())
	}
	return pause, cmd
}

func (b *battle) beginTurn(unit int) {
	b.actor = unit
	if b.units[unit].Side == sim.Players {
		b.player, b.status = unit, nil
	}
	b.keepInView(b.units[unit].Square)
}

// onlyCounts reports whether an event on a board is the tick of a counter, such as of the hits that time wear.
func (b *battle) onlyCounts(e sim.Event) bool {
	if b.board == nil || e.Kind != sim.StatChanged || e.Amount != 1 {
		return false
	}
	stat := slices.IndexFunc(b.outline.Stats, func(s sim.Stat) bool { return s.Name == e.Name })
	return stat >= 0 && b.units[e.Unit].Spawned[stat] == 0
}

func (l *log) closeTurn() {
	l.told = append(l.told, l.latest...)
	l.told, l.turn, l.latest = l.told[max(len(l.told)-longestLog, 0):], nil, nil
}

// note logs what the human did, where the rules have no event for it.
func (l *log) note(sentence string) {
	l.closeTurn()
	l.told = append(l.told, sentence)
}

// ask puts a choice to the human.
func (b *battle) ask(c sim.Choice) tea.Cmd {
	c.Offers = slices.DeleteFunc(c.Offers, func(o sim.Offer) bool { return o.Hindrance == sim.NotInHand })
	b.choice, b.back = &c, 0
	for _, o := range c.Offers {
		for _, cost := range o.Costs {
			if !slices.Contains(b.spending[c.Unit], cost.Stat) {
				b.spending[c.Unit] = append(b.spending[c.Unit], cost.Stat)
			}
		}
	}
	b.action = slices.IndexFunc(c.Offers, func(o sim.Offer) bool { return o.Action == b.lastAction[c.Unit] })
	if b.action < 0 || c.Offers[b.action].Hindrance != sim.Usable ||
		c.Offers[b.action].Moves {
		if b.action = slices.IndexFunc(c.Offers,
			func(o sim.Offer) bool { return o.Hindrance == sim.Usable }); b.action < 0 {
			b.action = len(c.Offers)
		}
	}
	b.keepInView(b.units[c.Unit].Square)
	b.readStatus()
	return b.findOdds()
}

// play makes a move of the present choice.
func (b *battle) play(m sim.Move) tea.Cmd {
	b.mode = commanding
	return b.playThen(m)
}

// playThen is play that leaves the mode as it is, so that a panel can hold the fight up.
func (b *battle) playThen(m sim.Move) tea.Cmd {
	b.hintTask.stop()
	if m.Kind == sim.UseAction {
		b.lastAction[b.choice.Unit] = m.Action
	}
	b.choice = nil
	pause, cmd := b.hear(b.fight.Play(m))
	return b.playOn(pause, []tea.Cmd{cmd})
}

func (b *battle) finish(outcome string) tea.Cmd {
	b.stop()
	b.outcome, b.choice, b.mode, b.back = outcome, nil, commanding, 0
	return b.findRating()
}

func headCount(units []sim.Unit, counts func(sim.Unit) bool) (bySide [2]int) {
	for _, u := range units {
		if counts(u) {
			bySide[u.Side]++
		}
	}
	return bySide
}

// summary is the line that stays in the terminal.
func (b *battle) summary() string {
	outcome := "left"
	if b.outcome != "" {
		outcome = strings.ToLower(b.outcome)
	}
	return text.Safe(fmt.Sprintf("%s, seed %d, round %d: %s.", title(b.outline), b.seed, b.fight.Round(), outcome))
}
