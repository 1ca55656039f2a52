package workbench

import (
	"cmp"
	"context"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/cmd/internal/workbench/protocol"
	"github.com/oddsmith/oddsmith/cmd/internal/workspace"
	"github.com/oddsmith/oddsmith/report"
	"github.com/oddsmith/oddsmith/report/view"
	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/inspect"
)

// A gridWork is one request for a grid.
type gridWork struct {
	*Server
	revision *revision
	request  protocol.GridRequest
	frames   *stream[protocol.GridFrame]

	fought, planned int64 // of each cell, before the present step and after the last
	cells           int64
}

func (s *Server) grid(ctx context.Context, request protocol.GridRequest, frames *stream[protocol.GridFrame]) {
	g := &gridWork{Server: s, revision: s.current(), request: request, frames: frames}
	g.request.Seed = cmp.Or(request.Seed, defaultSeed)
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	game, err := g.revision.sound()
	if err == nil {
		defer context.AfterFunc(g.revision.outdated, stop)()
		err = g.run(ctx, game)
	}
	if err != nil && ctx.Err() == nil {
		frames.send(func(f *protocol.GridFrame) { f.Revision, f.Failure = g.revision.number, failureOf(err) })
	}
}

func (g *gridWork) gridOptions() (o analysis.GridOptions, err error) {
	r := g.request
	o.Options = analysis.Options{Runner: sim.Pool{Progress: g.progress}, Seed: r.Seed, Fights: r.Fights}
	o.Encounters, o.Figure, o.Vary.Path = r.Encounters, sim.Figure(r.Figure), strings.TrimSpace(r.Path)
	if g.revision.shown.DiffersFromBaseline {
		o.Base = g.revision.baseline.game
	}
	if !slices.Contains([]sim.Skill{"", sim.SkillRandom, sim.SkillTactics, sim.SkillSearch}, sim.Skill(r.Skill)) {
		return o, refusef("a grid's skill is random, tactics or search, not %q", r.Skill)
	}
	if o.Vary.Path != "" {
		o.Vary.Values, err = sim.ExpandRange(r.Range)
	}
	return o, err
}

func (g *gridWork) run(ctx context.Context, game *sim.Game) error {
	o, err := g.gridOptions()
	if err != nil {
		return err
	}
	// The goals are judged once the cells are good enough to act on, while those sharpen further.
	judging, stop := context.WithCancel(ctx)
	var judge sync.WaitGroup
	defer judge.Wait()
	defer stop()
	startJudging := sync.OnceFunc(func() { judge.Go(func() { g.judge(judging, game) }) })
	o.Show = func(r *analysis.GridResult) {
		if g.show(r); r.Fights >= analysis.GridFights {
			startJudging()
		}
	}
	result, err := analysis.Grid(ctx, sim.Scenario{Game: game, Skill: sim.Skill(g.request.Skill)}, o)
	if err != nil {
		return err
	}
	g.show(result)
	startJudging()
	if judge.Wait(); ctx.Err() == nil {
		downloads := g.downloads(game, result)
		g.frames.send(func(f *protocol.GridFrame) { f.Done, f.Progress, f.Downloads = true, 1, downloads })
	}
	return nil
}

// progress hears of the fights of the present step.
func (g *gridWork) progress(done, _ int64) {
	if g.planned > 0 {
		const cellsShare = 0.95 // the rest is for the goals
		share := (float64(g.fought) + float64(done)/float64(g.cells)) / float64(g.planned)
		g.frames.note(func(f *protocol.GridFrame) { f.Progress = cellsShare * min(share, 1) })
	}
}

func (g *gridWork) show(r *analysis.GridResult) {
	g.fought, g.planned, g.cells = r.Fights, r.Planned, int64(len(r.Rows)*len(r.Values))
	rows := make([]protocol.GridRow, len(r.Rows))
	for i, row := range r.Rows {
		rows[i] = protocol.GridRow{Encounter: row.Encounter, Own: row.Own}
		for _, cell := range row.Cells {
			rows[i].Cells = append(rows[i].Cells, showCell(r.Figure, cell))
		}
	}
	var command protocol.CommandLine
	if r.Fights > 0 { // the first figure does not wait for it
		command = g.revision.commandLine(g.task(r), g.options.Commands)
	}
	g.frames.send(func(f *protocol.GridFrame) {
		f.Revision, f.Label, f.Rate = g.revision.number, view.Label(r.Figure), r.Figure.IsShare()
		f.Values, f.Rows, f.Command = r.Values, rows, command
	})
}

func showEstimate(e analysis.Estimate, shown view.Cell) *protocol.Estimate {
	if math.IsNaN(e.Value) {
		return nil
	}
	finite := func(x, otherwise float64) float64 { // JSON has no other numbers, and one fight bounds no mean
		if math.IsNaN(x) || math.IsInf(x, 0) {
			return otherwise
		}
		return x
	}
	return &protocol.Estimate{
		Value: e.Value, Low: finite(e.Low, -math.MaxFloat64), High: finite(e.High, math.MaxFloat64),
		Text: shown.Text, Margin: shown.Margin, Interval: cmp.Or(shown.Interval, shown.Text),
	}
}

func showCell(f *inspect.Definition, c analysis.GridCell) protocol.GridCell {
	shown := showEstimate(c.Estimate, view.Figure(f, c.Estimate))
	cell := protocol.GridCell{Fights: c.Fights, Figure: shown, Real: c.Real}
	cell.Difference = showEstimate(c.Difference, view.Change(f, c.Difference))
	if b := c.Band; b != nil {
		cell.Band = &protocol.Band{
			Goal: b.Goal, Low: b.Bounds.Low, High: b.Bounds.High, Text: view.Bounds(f, b.Bounds), Side: "unsure",
			Binding: b.Binding,
		}
		switch {
		case b.Verdict == analysis.Pass:
			cell.Band.Side = "inside"
		case b.Verdict == analysis.Fail && c.Estimate.Value < b.Bounds.Low:
			cell.Band.Side = "below"
		case b.Verdict == analysis.Fail:
			cell.Band.Side = "above"
		}
	}
	return cell
}

// judge adds the verdicts that check gives.
func (g *gridWork) judge(ctx context.Context, game *sim.Game) {
	goals := g.revision.shown.Outline.Goals
	verdicts, known := g.judged.Get(game)
	if !known && len(goals) > 0 {
		result, err := analysis.Check(ctx, sim.Scenario{Game: game},
			analysis.CheckOptions{Options: analysis.Options{Seed: defaultSeed}})
		switch {
		case ctx.Err() != nil:
			return
		case err != nil:
			for _, goal := range goals {
				verdicts = append(verdicts, protocol.GoalVerdict{
					Name: goal.Name, Verdict: string(analysis.Undecided), Text: "Not judged: " + failureOf(err).Message,
				})
			}
		default:
			verdicts = showGoals(result.Figures, result.Goals)
		}
		g.judged.Add(game, verdicts)
	}
	g.frames.send(func(f *protocol.GridFrame) { f.Goals = verdicts })
}

func showGoals(figures sim.Figures, goals []analysis.GoalResult) (verdicts []protocol.GoalVerdict) {
	for _, goal := range goals {
		verdicts = append(verdicts,
			protocol.GoalVerdict{Name: goal.Goal, Verdict: string(goal.Verdict), Text: report.GoalLine(figures, goal)})
	}
	return verdicts
}

// task is the sweep that has the grid's figures.
func (g *gridWork) task(r *analysis.GridResult) workspace.Task {
	task, request := workspace.Task{Command: "sweep"}, g.request
	add := func(name, value string) { task = withFlag(task, name, value) }
	var names []string
	for _, row := range r.Rows {
		if names = append(names, row.Encounter); strings.ContainsAny(row.Encounter, ",.()[]{}") {
			names[len(names)-1] = `"` + row.Encounter + `"`
		}
	}
	switch {
	case len(names) == 1:
		task.Encounter = r.Rows[0].Encounter
	case len(request.Encounters) == 0 && !isName("all", names...):
		add("vary", "encounter=all")
	default:
		add("vary", "encounter="+strings.Join(names, ","))
	}
	if path := strings.TrimSpace(request.Path); path != "" {
		add("vary", path+"="+request.Range)
	}
	if task.Flags == nil {
		task.Command = "run"
	} else {
		add("figure", string(r.Figure.Name))
	}
	if request.Skill != "" && request.Skill != string(sim.SkillTactics) {
		add("skill", request.Skill)
	}
	add("fights", strconv.FormatInt(r.Fights, 10))
	return withSeed(task, request.Seed)
}

// downloads are the grid as a table, and the chart of its command, which is fought again when it is first fetched.
func (g *gridWork) downloads(game *sim.Game, r *analysis.GridResult) []protocol.Download {
	task, p := g.task(r), g.newParcel(gridShelf, nil)
	on, failed := workspaceOf(g.revision.file, game, workspace.Sharing(sim.Pool{}))
	chart := func(file func(view.Block) view.File) func(context.Context, io.Writer) error {
		return func(ctx context.Context, w io.Writer) error {
			if failed != nil {
				return failed
			}
			outcome, err := g.options.Perform(ctx, on, task)
			if err != nil {
				return err
			}
			for _, block := range outcome.Document.View().Blocks {
				if block.Kind == view.Chart {
					return file(block).Write(w)
				}
			}
			return refusef("this grid has no chart")
		}
	}
	return []protocol.Download{
		{Label: "CSV", Link: p.link("grid.csv", func(_ context.Context, w io.Writer) error {
			return g.writeCSV(w, r)
		})},
		{Label: "PNG", Link: p.link("grid.png", chart(func(b view.Block) view.File { return b.PNG }))},
		{Label: "SVG", Link: p.link("grid.svg", chart(func(b view.Block) view.File { return b.SVG }))},
	}
}

func (g *gridWork) writeCSV(w io.Writer, r *analysis.GridResult) error {
	f := r.Figure.Header
	columns := []string{
		"encounter", cmp.Or(strings.TrimSpace(g.request.Path), "value"), "fights", f, f + "_low", f + "_high",
		"difference", "difference_low", "difference_high", "real", "goal", "wanted_low", "wanted_high",
	}
	var rows [][]any
	for _, row := range r.Rows {
		for i, c := range row.Cells {
			goal := []any{nil, nil, nil}
			if c.Band != nil {
				goal = []any{c.Band.Goal, c.Band.Bounds.Low, c.Band.Bounds.High}
			}
			rows = append(rows, []any{row.Encounter, r.Values[i], c.Fights, c.Estimate, c.Difference, c.Real, goal})
		}
	}
	return view.CSV(w, columns, rows)
}
