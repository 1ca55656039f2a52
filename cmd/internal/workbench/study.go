package workbench

import (
	"context"
	"io"
	"math"
	"sync/atomic"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/cmd/internal/workbench/protocol"
	"github.com/oddsmith/oddsmith/cmd/internal/workspace"
	"github.com/oddsmith/oddsmith/report/view"
	"github.com/oddsmith/oddsmith/sim"
)

func taskOf(r protocol.StudyRequest) workspace.Task {
	task := workspace.Task{Command: r.Command, Encounter: r.Encounter}
	for _, f := range r.Flags {
		task.Flags = append(task.Flags, workspace.Flag(f))
	}
	return task
}

// A counting is the Runner that tells of the fights of all its calls.
type counting struct {
	fights atomic.Int64
	hear   func(fights int64, shareOfCall float64)
}

func (c *counting) Run(ctx context.Context, jobs []sim.Job) ([]sim.Tally, error) {
	var counted int64
	return sim.Pool{Progress: func(done, total int64) {
		c.hear(c.fights.Add(done-counted), float64(done)/float64(max(total, 1)))
		counted = done
	}}.Run(ctx, jobs)
}

func (s *Server) study(ctx context.Context, request protocol.StudyRequest, frames *stream[protocol.StudyFrame]) {
	runner := &counting{hear: func(fights int64, share float64) {
		frames.note(func(f *protocol.StudyFrame) { f.Fights, f.Progress = max(f.Fights, fights), share })
	}}
	frames.send(func(*protocol.StudyFrame) {})
	result, err := s.perform(ctx, s.current(), request, runner)
	switch {
	case ctx.Err() != nil:
	case err != nil:
		frames.send(func(f *protocol.StudyFrame) { f.Failure = failureOf(err) })
	default:
		frames.send(func(f *protocol.StudyFrame) { f.Done, f.Progress, f.Result = true, 1, result })
	}
}

func (s *Server) perform(
	ctx context.Context, r *revision, request protocol.StudyRequest, runner sim.Runner,
) (*protocol.Result, error) {
	game, err := r.sound()
	if err != nil {
		return nil, err
	}
	on, err := workspaceOf(r.file, game, runner)
	if err != nil {
		return nil, err
	}
	task := taskOf(request)
	if request.Baseline {
		task.Against = r.baseline.game
	}
	outcome, err := s.options.Perform(ctx, on, task)
	if err != nil {
		return nil, err
	}
	if fight, ok := outcome.Result.(*analysis.ReplayResult); ok { // it may have drawn its seed
		task = withSeed(task, fight.Seed)
	}
	parties, page := partiesOf(outcome.Result), outcome.Document.View()
	p := s.newParcel(resultShelf, matched{r.shown.File, parties})
	result := &protocol.Result{
		ID: p.id, Revision: r.number, Title: page.Title, Subtitle: page.Subtitle, Reached: !outcome.Missed,
		Blocks: showBlocks(p, page.Blocks), Warnings: problemsOf(outcome.Warnings),
		Command: r.commandLine(task, s.options.Commands), Downloads: downloadsOf(p, task, outcome, page),
	}
	for _, party := range parties {
		result.Parties = append(result.Parties, party.shown())
	}
	switch found := outcome.Result.(type) {
	case *analysis.CheckResult:
		result.Goals = showGoals(found.Figures, found.Goals)
	case *analysis.TuneResult:
		result.Goals = showGoals(found.Figures, found.Goals)
		for _, change := range found.Diff {
			result.Proposals = append(result.Proposals,
				protocol.Proposal{Path: change.Place, From: change.From, To: change.To})
		}
	}
	return result, nil
}

func downloadsOf(p *parcel, task workspace.Task, outcome workspace.Outcome, page view.Page) (all []protocol.Download) {
	add := func(label, name string, write func(io.Writer) error) {
		all = append(all, protocol.Download{Label: label, Link: p.linkTo(view.File{Name: name, Write: write})})
	}
	stem := task.Command
	if task.Against != nil {
		stem = "patch-notes"
	}
	add("Page (HTML)", stem+".html", outcome.Document.WriteHTML)
	add("Text", stem+".txt", outcome.Document.WriteText)
	add("JSON", stem+".json", outcome.Document.WriteJSON)
	if task.Against != nil {
		add("Baseline (zip)", baselineFolder+".zip", func(w io.Writer) error {
			packed, err := task.Against.MarshalBinary()
			if err == nil {
				_, err = w.Write(packed)
			}
			return err
		})
	}
	for _, table := range page.Tables {
		add(table.Name, table.Name, table.Write)
	}
	return all
}

func showBlocks(p *parcel, blocks []view.Block) (all []protocol.Block) {
	for _, b := range blocks {
		shown := protocol.Block{
			Kind: string(b.Kind), Text: b.Text, Depth: b.Depth, Level: b.Level, Columns: b.Columns,
			CSV: p.linkTo(b.CSV), SVG: p.linkTo(b.SVG), Dark: p.linkTo(b.Dark), PNG: p.linkTo(b.PNG),
			Blocks: showBlocks(p, b.Blocks),
		}
		for _, row := range b.Rows {
			cells := make([]protocol.Cell, len(row))
			for i, c := range row {
				cells[i] = protocol.Cell{Text: c.Text, Margin: c.Margin, Interval: c.Interval}
				if !math.IsNaN(c.Order) {
					cells[i].Order = &c.Order
				}
			}
			shown.Rows = append(shown.Rows, cells)
		}
		all = append(all, shown)
	}
	return all
}
