package play

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/report/text"
	"github.com/oddsmith/oddsmith/sim"
)

// A setup is the screen before a fight.
type setup struct {
	game *game
	*form
	focus  place
	typed  string // into the field in focus, and not yet taken
	notice string
	faulty bool // the notice is an error

	seed      uint64
	seedUsed  bool          // the seed has drawn parties, or fought
	parties   *sim.Scenario // those just analyzed or matched
	study     task
	goPending bool // GO was pressed while the study ran
}

// A place is a field of the form.
type place struct{ column, entry, field int }

const (
	longestText    = 60   // in characters
	studyPrecision = 0.02 // coarse, as ANALYZE is pressed again and again
)

func (s *setup) restart(encounter, name string) error {
	base := s.game.options.Scenario
	base.Encounter = encounter
	f, err := newForm(base, name)
	if err != nil {
		return err
	}
	s.form, s.focus, s.typed = f, place{}, ""
	if f.outline.Width > 0 { // where the letters are wanted for ANALYZE and MATCH
		s.move(1)
	}
	s.discard()
	return nil
}

func (s *setup) entry() entry  { return s.columns[s.focus.column][s.focus.entry] }
func (s *setup) field() *field { return s.entry().fields[s.focus.field] }

func (s *setup) press(key, text string) tea.Cmd {
	naming, typing := s.field() == s.name, s.typed != ""
	switch {
	case key == "backspace":
		s.erase()
	case key == "esc" && (typing || s.study.running()):
		s.typed, s.notice = "", ""
		s.study.stop()
	case key == "enter" && typing:
		s.take()
	case (key == "enter" || key == "esc") && naming:
		s.leaveName()
	case text != "" && (naming || typing || s.field().options == nil && strings.ContainsAny(text, "0123456789.-(")):
		s.write(text)
	default:
		s.take()
		return s.command(key)
	}
	return nil
}

func (s *setup) command(key string) tea.Cmd {
	switch key {
	case "up", "down", "pgup", "pgdown":
		s.move(map[string]int{"up": -1, "down": 1, "pgup": -10, "pgdown": 10}[key])
	case "tab":
		s.cross(1)
	case "shift+tab":
		s.cross(-1)
	case "left", "right", "space", "shift+left", "shift+right":
		s.turn(map[string]int{"left": -1, "right": 1, "space": 1, "shift+left": -10, "shift+right": 10}[key])
	case "a", "A":
		return s.draw("Analyzing…", analyze)
	case "m", "M":
		return s.match()
	case "r", "R":
		return s.reset()
	case "g", "G", "enter":
		return s.begin()
	case "q":
		return tea.Quit
	}
	return nil
}

// leaveName goes on to the first choice of a trait, if the players have one.
func (s *setup) leaveName() {
	if i := slices.IndexFunc(s.columns[0],
		func(e entry) bool { return !e.heading && e.fields[0].options != nil }); i >= 0 {
		s.focus.entry = i
	} else {
		s.move(1)
	}
}

func (s *setup) write(typed string) {
	into := &s.typed
	if s.field() == s.name {
		into = &s.name.value
	}
	all := []rune(*into + text.Safe(typed))
	*into = string(all[:min(len(all), longestText)])
}

// erase takes back a character or, with none typed, the field's change.
func (s *setup) erase() {
	shorten := func(text string) string { all := []rune(text); return string(all[:max(len(all)-1, 0)]) }
	switch f := s.field(); {
	case f == s.name:
		f.value = shorten(f.value)
	case s.typed != "":
		s.typed = shorten(s.typed)
	case f.value != "":
		f.value = ""
		s.changed()
	}
}

func (s *setup) take() {
	if typed := strings.TrimSpace(s.typed); typed != "" {
		s.field().set(typed)
		s.changed()
	}
	s.typed = ""
}

func (s *setup) turn(by int) {
	if s.field() != s.name {
		s.field().turn(by)
		s.changed()
	}
}

// move goes up or down the column, over its headings.
func (s *setup) move(by int) {
	column, way := s.columns[s.focus.column], max(min(by, 1), -1)
	for i := s.focus.entry + way; by != 0 && i >= 0 && i < len(column); i += way {
		if !column[i].heading {
			s.focus.entry, by = i, by-way
		}
	}
	s.focus.field = min(s.focus.field, len(s.entry().fields)-1)
}

// cross goes sideways: between a level and its share, and on to the next column.
func (s *setup) cross(by int) {
	if next := s.focus.field + by; next >= 0 && next < len(s.entry().fields) {
		s.focus.field = next
		return
	}
	label, column := s.entry().label, around(s.focus.column, by, len(s.columns))
	for len(s.columns[column]) == 0 {
		column = around(column, by, len(s.columns))
	}
	at := slices.IndexFunc(s.columns[column], func(e entry) bool { return !e.heading && e.label == label })
	if at < 0 {
		at = slices.IndexFunc(s.columns[column], func(e entry) bool { return !e.heading })
	}
	s.focus = (place{column, at, 0})
	if by < 0 {
		s.focus.field = len(s.entry().fields) - 1
	}
}

// changed follows a change to the field in focus.
func (s *setup) changed() {
	switch f := s.field(); f {
	case s.matchValue:
	case s.encounter:
		at := s.focus
		if err := s.restart(f.text(), s.name.value); err != nil {
			s.complain(err)
		}
		s.focus = at
	default:
		s.entry().couple(f)
		if s.focus.column == fightColumn {
			s.followParams()
		}
		s.discard()
		if _, err := s.scenario().Start(s.seed, 0); err != nil {
			s.complain(err)
		}
	}
}

// discard drops the parties that were drawn.
func (s *setup) discard() {
	s.study.stop()
	s.parties, s.notice, s.faulty, s.goPending = nil, "", false, false
}

func (s *setup) complain(err error) {
	s.notice, s.faulty = err.Error(), true
	if problems, ok := errors.AsType[sim.Problems](err); ok && len(problems) > 0 {
		s.notice = problems[0].Message // its place is often in text that this screen wrote
	}
}

func (s *setup) reset() tea.Cmd {
	if err := s.restart(s.game.options.Scenario.Encounter, s.game.options.Name); err != nil {
		return s.game.fail(err)
	}
	s.notice = "Every value is as it was at the start."
	return nil
}

// A drawing draws parties, and says what it made of them.
type drawing func(context.Context, sim.Scenario, analysis.Options) (*analysis.AnalyzeResult, string, error)

// draw runs a study on new parties, and keeps them for GO.
func (s *setup) draw(doing string, study drawing) tea.Cmd {
	s.discard()
	if s.seedUsed {
		s.seed++
	}
	scenario, o := s.scenario(), s.game.options.Study
	o.Seed, s.seedUsed, s.notice = s.seed, true, doing+" Esc stops it."
	if o.Fights == 0 {
		o.Precision = studyPrecision
	}
	return s.study.start(s.game.ctx, func(ctx context.Context) callback {
		r, verdict, err := study(ctx, scenario, o)
		return func() tea.Cmd {
			if err != nil {
				s.complain(err)
				return nil
			}
			s.parties, s.notice = &r.Frozen, verdict+analysisText(r)
			if s.goPending {
				return s.begin()
			}
			return nil
		}
	})
}

func analyze(ctx context.Context, s sim.Scenario, o analysis.Options) (*analysis.AnalyzeResult, string, error) {
	r, err := analysis.Analyze(ctx, s, analysis.AnalyzeOptions{Options: o})
	return r, "Odds: ", err
}

func (s *setup) match() tea.Cmd {
	value, err := strconv.ParseFloat(s.matchValue.text(), 64)
	if err != nil {
		s.complain(errors.New("the match value must be a number from 1 to 9"))
		return nil
	}
	match := func(ctx context.Context, s sim.Scenario, o analysis.Options) (*analysis.AnalyzeResult, string, error) {
		r, err := analysis.MatchValue(ctx, s, analysis.MatchValueOptions{Options: o, Value: value})
		switch {
		case err != nil:
			return nil, "", err
		case r.Reached:
			return &r.AnalyzeResult, "Matched. ", nil
		}
		return &r.AnalyzeResult, "Match value " + number(value) + " not reached; the nearest is ", nil
	}
	return s.draw("Matching…", match)
}

func analysisText(r *analysis.AnalyzeResult) string {
	all := headCount(r.Units, func(sim.Unit) bool { return true })
	basis := "exact"
	if !r.Simulated.Exact {
		basis = plural(r.Simulated.Fights, "fight")
	}
	return fmt.Sprintf("%s (%s). GO fights these %s and %s. Classic estimates: %s; raw, %s.",
		text.Odds(r), basis, plural(all[sim.Players], "player"), plural(all[sim.Monsters], "monster"),
		text.Edge(r.Classic.Conservative), text.Edge(r.Classic.Raw))
}

// begin is GO.
func (s *setup) begin() tea.Cmd {
	s.goPending = s.study.running()
	if s.goPending {
		s.notice = "The fight begins once the parties are ready. Esc stops it."
		return nil
	}
	scenario := s.scenario()
	if s.parties != nil {
		scenario = *s.parties
	}
	b, err := newBattle(s.game, scenario, s.seed, strings.TrimSpace(s.name.value))
	if err != nil {
		s.complain(err)
		return nil
	}
	s.game.battle = b
	s.seed, s.seedUsed = s.seed+1, false
	return b.advance()
}
