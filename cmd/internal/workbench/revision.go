package workbench

import (
	"context"
	"errors"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/cmd/internal/shell"
	"github.com/oddsmith/oddsmith/cmd/internal/workbench/draft"
	"github.com/oddsmith/oddsmith/cmd/internal/workbench/protocol"
	"github.com/oddsmith/oddsmith/cmd/internal/workbench/textfile"
	"github.com/oddsmith/oddsmith/cmd/internal/workspace"
	"github.com/oddsmith/oddsmith/sim"
)

// A revision is the draft and the baseline at one moment. It never changes.
type revision struct {
	number int
	shown  *protocol.Game // nil if no game is open

	// outdated ends when there is a later revision.
	outdated context.Context
	outdate  context.CancelFunc

	file     string    // the game's own, as a command line would name it
	good     *sim.Game // the last game that had no fault, or nil
	fault    error     // of the present one
	baseline baseline
	saved    *sim.Game // as the disk has it, or nil

	// settings returns what --set would need to turn the saved game into this one, or false if none would.
	settings func() ([]sim.Setting, bool)

	draft *draft.Draft // and how many edits it had had
	edits int
}

// advance begins a new revision if the draft or the baseline has changed.
func (s *Server) advance() {
	old, d := s.now, s.draft
	if d == nil {
		return
	}
	if s.baseline.game == nil && d.LastGood() != nil {
		s.baseline = baseline{d.LastGood(), "the game as it first was without a fault"}
	}
	if old.draft == d && old.edits == d.Edits() && old.baseline == s.baseline {
		return
	}
	old.outdate()
	r := &revision{
		number: old.number + 1, file: filepath.Join(s.folder, d.File), good: d.LastGood(), baseline: s.baseline,
		saved: d.Saved(), draft: d, edits: d.Edits(),
	}
	_, r.fault = d.Game()
	r.outdated, r.outdate = context.WithCancel(context.Background())
	changes := d.Changes()
	r.settings = sync.OnceValues(func() ([]sim.Setting, bool) { return r.settingsFor(changes) })
	r.shown = showDraft(d)
	r.shown.Baseline = s.baseline.about
	if r.good != nil {
		r.shown.DiffersFromBaseline = hashOf(sim.Scenario{Game: r.good}) != hashOf(sim.Scenario{Game: r.baseline.game})
		s.outline(r)
	}
	s.now = r
}

func hashOf(s sim.Scenario) string {
	outline, err := s.Outline()
	if err != nil {
		return ""
	}
	return outline.Hash
}

func showDraft(d *draft.Draft) *protocol.Game {
	g := &protocol.Game{File: d.File, Unsaved: d.Unsaved(), Conflicts: d.Conflicts(), Notice: d.Notice}
	if _, err := d.Game(); err != nil {
		problems, _ := errors.AsType[sim.Problems](err)
		g.Problems = problemsOf(problems)
	}
	for _, name := range d.Files() {
		content, _ := d.Content(name)
		rules := name == d.File || slices.Contains([]string{".yaml", ".yml"}, strings.ToLower(path.Ext(name)))
		g.Files = append(g.Files,
			protocol.GameFile{Name: name, Text: textfile.IsText(content), Rules: rules, Edited: d.Edited(name)})
	}
	for _, c := range d.Changes() {
		g.Changes = append(g.Changes, protocol.Change{
			ID: c.ID, Label: c.String(), Path: c.Path(), File: c.Files[0], Before: c.Before, After: c.After,
			Everywhere: c.Everywhere,
		})
	}
	return g
}

// sound returns the game, unless there is none or it has a fault.
func (r *revision) sound() (*sim.Game, error) {
	if r.shown == nil {
		return nil, errNoGame
	}
	return r.good, r.fault
}

// lastGood returns the game, or the last one that had no fault.
func (r *revision) lastGood() (*sim.Game, error) {
	if r.good == nil {
		return r.sound()
	}
	return r.good, nil
}

// defaultSeed is the command line's.
const defaultSeed = 1

// workspaceOf is what the command line would have opened, for a game that is in memory.
func workspaceOf(file string, game *sim.Game, runner sim.Runner) (*workspace.Workspace, error) {
	return workspace.Open(context.Background(), workspace.Request{
		Game: file, Loaded: &workspace.Workspace{Scenario: sim.Scenario{Game: game}}, Roams: true,
		Options: analysis.Options{Runner: runner, Seed: defaultSeed},
	})
}

func (r *revision) settingsFor(changes []draft.Change) (set []sim.Setting, enough bool) {
	const most = 24 // for a line that a person would paste
	for _, c := range changes {
		if c.Path() != "" {
			c.Set = []sim.Setting{{Path: c.Path(), Value: c.After}} // with the sign that the file gave it
		}
		if c.Set == nil || !strings.HasPrefix(c.Set[0].Path, "studies") {
			set = append(set, c.Set...)
		}
	}
	if r.saved == nil || len(set) > most {
		return nil, false
	}
	return set, hashOf(sim.Scenario{Game: r.saved, Set: set}) == hashOf(sim.Scenario{Game: r.good})
}

// baselineFolder is where a command line expects the baseline's files.
const baselineFolder = "baseline"

// commandLine gives a task's result again, outside the workbench.
func (r *revision) commandLine(task workspace.Task, commands []protocol.Command) protocol.CommandLine {
	words, notes := []string{"oddsmith", task.Command, r.file}, []string(nil)
	if task.Encounter != "" {
		words = append(words, task.Encounter)
	}
	set, enough := r.settings()
	// A variant comes before any --set, and a --set would change the baseline too.
	follows := task.Against != nil || len(r.shown.Outline.Variants) > 0 && mayApplyVariants(task)
	if !enough || follows && set != nil {
		set, notes = nil, append(notes, "Save first: the command reads the files on disk.")
	}
	for _, s := range set {
		words = append(words, "--set", s.Path+"="+s.Value)
	}
	if task.Against != nil {
		words = append(words, "--against", filepath.Join(baselineFolder, filepath.Base(r.file)))
		notes = append(notes, "Download the baseline, and unpack it as the folder "+baselineFolder+".")
	}
	for _, f := range task.Flags {
		switch {
		case flagOf(commands, task.Command, f.Name).Kind != "" || f.Value != "true" && f.Value != "false":
			words = append(words, "--"+f.Name, f.Value)
		case f.Value == "true":
			words = append(words, "--"+f.Name)
		}
	}
	return protocol.CommandLine{Text: shell.Join(words...), Note: strings.Join(notes, " ")}
}

// mayApplyVariants reports whether a task names a variant, or runs the game's goals or studies, which may.
func mayApplyVariants(task workspace.Task) bool {
	return slices.Contains([]string{"check", "tune", "report"}, task.Command) ||
		slices.ContainsFunc(task.Flags, func(f workspace.Flag) bool {
			varied, _, _ := strings.Cut(f.Value, "=")
			return strings.HasSuffix(f.Name, "variant") || f.Name == "vary" && isName(varied, "variant")
		})
}

// flagOf describes a command's flag, if it is one of those that are offered.
func flagOf(commands []protocol.Command, command, name string) protocol.Flag {
	for _, c := range commands {
		i := slices.IndexFunc(c.Flags, func(f protocol.Flag) bool { return f.Name == name })
		if c.Name == command && i >= 0 {
			return c.Flags[i]
		}
	}
	return protocol.Flag{}
}
