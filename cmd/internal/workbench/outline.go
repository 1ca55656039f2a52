package workbench

import (
	"context"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/oddsmith/oddsmith/cmd/internal/workbench/protocol"
	"github.com/oddsmith/oddsmith/cmd/internal/workspace"
	"github.com/oddsmith/oddsmith/report/view"
	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/edit"
	"github.com/oddsmith/oddsmith/sim/inspect"
)

// outline describes a new revision's game.
func (s *Server) outline(r *revision) {
	on, err := workspaceOf(r.file, r.good, nil)
	if err != nil { // such as a path under tune that leads nowhere
		r.shown.Warnings = failureOf(err).Problems
		return
	}
	o, shown := on.Outline, &r.shown.Outline
	shown.Name, shown.About, shown.Units, shown.Variants = o.Name, o.About, o.Units, o.Variants
	shown.Tags = inspect.Tags(r.good)
	for _, name := range o.Figures.Compared() {
		shown.Figures = append(shown.Figures, protocol.Entry{Name: string(name), About: view.Label(o.Figures.Of(name))})
	}
	for _, stat := range o.Stats {
		shown.Stats = append(shown.Stats, stat.Name)
	}
	for _, group := range o.Groups {
		shown.Groups = append(shown.Groups, protocol.Group(group))
	}
	for _, goal := range o.Goals {
		shown.Goals = append(shown.Goals, protocol.Entry{Name: goal.Name, About: goal.About})
	}
	for _, knob := range o.Knobs {
		shown.Knobs = append(shown.Knobs, knob.Path)
	}
	outlineEncounters(shown, on)
	studies, mistakes := s.options.Studies(context.Background(), on, false)
	for _, study := range studies {
		request := protocol.StudyRequest{Command: study.Task.Command, Encounter: study.Task.Encounter}
		for _, f := range study.Task.Flags {
			request.Flags = append(request.Flags, protocol.FlagValue(f))
		}
		shown.Studies = append(shown.Studies,
			protocol.KeptStudy{Title: study.Title, About: study.About, Study: request})
	}
	if r.fault == nil { // or else their places are those of an older text
		r.shown.Warnings = problemsOf(slices.Concat(on.Warnings, mistakes))
	}
}

// outlineEncounters adds the encounters, and what follows from all of them: the choices, and each param's range.
func outlineEncounters(shown *protocol.Outline, on *workspace.Workspace) {
	taken := make([][]float64, len(on.Outline.Params))
	for _, name := range on.Outline.Encounters {
		o, err := sim.Scenario{Game: on.Scenario.Game, Encounter: name}.Outline()
		if err != nil {
			continue
		}
		shown.Encounters = append(shown.Encounters, protocol.Entry{Name: name, About: workspace.Describe(o)})
		for i, p := range o.Params {
			taken[i] = append(taken[i], p.Value)
		}
		for _, member := range slices.Concat(o.Players, slices.Concat(o.Waves...)) {
			for _, group := range member.Groups {
				choice := member.Units[0] + "." + group
				if len(member.Units) == 1 && !slices.Contains(shown.Choices, choice) {
					shown.Choices = append(shown.Choices, choice)
				}
			}
		}
	}
	for i, p := range on.Outline.Params {
		place, _ := inspect.Locate(on.Scenario, "params."+p.Name)
		shown.Params = append(shown.Params,
			protocol.Param{Name: p.Name, Value: place.Value, Range: rangeFor(on.Outline, p, append(taken[i], p.Value))})
	}
}

// rangeFor suggests the columns of a grid: a goal's, or else up to about twenty round values that hold those taken.
func rangeFor(o *sim.Outline, p sim.Param, taken []float64) string {
	const most = 20
	for _, goal := range o.Goals {
		for _, over := range goal.Over {
			_, other := inspect.FindName("param", strings.TrimPrefix(over.Path, "params."), []string{p.Name})
			if other != nil || len(over.Values) < 3 || len(over.Values) > 2*most {
				continue
			}
			short := over.Values[0] + ".." + over.Values[len(over.Values)-1]
			if values, _ := sim.ExpandRange(short); slices.Equal(values, over.Values) {
				return short
			}
			return strings.Join(over.Values, ",")
		}
	}
	low, high := slices.Min(taken), slices.Max(taken)
	if low == high {
		low, high = min(0, 2*low), max(0, 2*high)
	}
	whole := !p.Percent && !slices.ContainsFunc(taken, func(x float64) bool { return x != math.Trunc(x) })
	switch {
	case whole && slices.Min(taken) >= 0 && high <= most:
		return fmt.Sprintf("%g..%g", min(1, slices.Min(taken)), 5*math.Ceil(max(high, 1)/5))
	case low == high:
		high = 1
	case p.Percent && slices.Max(taken) <= 1:
		high = min(high, 1)
	}
	step := math.Pow(10, math.Floor(math.Log10((high-low)/most)))
	for _, times := range []float64{1, 2, 5, 10} {
		if (high-low)/(step*times) <= most {
			step *= times
			break
		}
	}
	if whole {
		step = max(step, 1)
	}
	if low = math.Floor(low/step) * step; low == 0 && slices.Min(taken) > 0 { // a rule may divide by it
		low = step
	}
	number := func(x float64) edit.Number { return edit.Number{Value: x, Percent: p.Percent} }
	return fmt.Sprintf("%s..%s step %s", number(low), number(math.Ceil(high/step)*step), number(step))
}

func (s *Server) table(_ context.Context, request protocol.TableRequest) (protocol.Table, error) {
	r := s.current()
	game, err := r.lastGood()
	if err != nil {
		return protocol.Table{}, err
	}
	t, err := inspect.TableOf(game, request.Kind)
	if err != nil {
		return protocol.Table{}, err
	}
	shown := protocol.Table{Revision: r.number, Columns: t.Columns}
	for _, row := range t.Rows {
		shown.Rows = append(shown.Rows, protocol.Row(row))
	}
	shown.CSV = s.newParcel(tableShelf, nil).link(request.Kind+".csv",
		func(_ context.Context, w io.Writer) error { return writeTable(w, t, request.Kind) })
	return shown, nil
}

func writeTable(w io.Writer, t inspect.Table, kind string) error {
	first := map[string][]string{"traits": {"name", "group"}, "params": {"name", "encounter"}}[kind]
	if first == nil {
		first = []string{"name"}
	}
	rows := make([][]any, len(t.Rows))
	for i, row := range t.Rows {
		rows[i] = []any{[]string{row.Name, row.Group}[:len(first)], row.Cells}
	}
	return view.CSV(w, slices.Concat(first, t.Columns), rows)
}

func (s *Server) words(context.Context, protocol.Nothing) (words protocol.Words, _ error) {
	for _, w := range inspect.Words(s.current().good) {
		words.Words = append(words.Words, protocol.Word(w))
	}
	return words, nil
}
