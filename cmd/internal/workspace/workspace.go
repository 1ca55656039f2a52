// Package workspace holds what a command means apart from its flags: the game, the user's changes
// to it, the runner, and the files that may be written. Every front end asks it, so that they agree.
//
// Like the libraries it prints nothing, and points to options only through sim/option.
// It depends on sim, analysis, configs and report.
package workspace

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/report/files"
	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/inspect"
)

// A Request is what a user asks to work on.
type Request struct {
	Game      string // a rules file, or else a built-in game
	Encounter string // empty for the first
	Several   bool   // Encounter may be "all", or names with commas between them

	Loaded *Workspace // unless nil, one that has read Game already, and whose changes come first

	Variants          []string
	Set               []string // each PATH=VALUE, as [Workspace.Split] reads it
	Players, Monsters string

	Skill, MonsterSkill sim.Skill
	Rollouts            int

	// Roams says that the work also fights other encounters, units or traits,
	// so that no change is known to be idle.
	Roams bool

	Options analysis.Options // the runner, the seed and the effort
	Force   bool             // replace files that are not Oddsmith's own output
}

// A Workspace is a request with its game loaded and checked.
type Workspace struct {
	Game     string // as the request named it
	Scenario sim.Scenario
	Outline  *sim.Outline
	Warnings []sim.Problem
	Options  analysis.Options

	// Encounters are those that the request listed, or nil if it named one. The scenario has the first.
	Encounters []string

	Files []string    // the game's files on disk; a built-in game has none
	Guard files.Guard // protects those and every other input from what is written
}

// Open loads a request's game and makes its changes. If they are at fault, it returns
// the error and a workspace that has only its Files, so that those can be watched.
func Open(ctx context.Context, r Request) (*Workspace, error) {
	// A large file takes seconds to read, and an interruption does not wait for it.
	w, done := &Workspace{Game: r.Game, Options: r.Options}, make(chan error, 1)
	go func() { done <- w.load(r) }()
	select {
	case <-ctx.Done():
		return &Workspace{}, ctx.Err()
	case err := <-done:
		return w, err
	}
}

func (w *Workspace) load(r Request) (err error) {
	s := &w.Scenario
	if r.Loaded != nil {
		*s, w.Files = r.Loaded.Scenario, r.Loaded.Files
	} else if s.Game, w.Files, err = Load(r.Game); err != nil {
		return err
	}
	s.Encounter, s.Players = cmp.Or(r.Encounter, s.Encounter), cmp.Or(r.Players, s.Players)
	s.Monsters, s.Rollouts = cmp.Or(r.Monsters, s.Monsters), cmp.Or(r.Rollouts, s.Rollouts)
	s.Skill, s.MonsterSkill = cmp.Or(r.Skill, s.Skill), cmp.Or(r.MonsterSkill, s.MonsterSkill)
	s.Variants = slices.DeleteFunc(slices.Clone(s.Variants), func(v string) bool {
		return slices.Contains(r.Variants, v)
	})
	s.Variants, s.Set = append(s.Variants, r.Variants...), slices.Clip(s.Set)
	w.Guard = files.Guard{Inputs: slices.Clone(w.Files), Force: r.Force}
	for _, written := range r.Set {
		w.Scenario.Set = append(w.Scenario.Set, w.Split(written))
	}
	if r.Several {
		if err := w.listEncounters(); err != nil {
			return err
		}
	}
	w.Outline, err = w.Scenario.Outline()
	if err != nil {
		return err
	}
	w.Warnings = slices.DeleteFunc(slices.Clone(w.Outline.Warnings), func(p sim.Problem) bool {
		return r.Roams && slices.Contains(w.Outline.Idle, p)
	})
	return nil
}

// listEncounters reads the scenario's encounter as a list, unless one has that very name.
func (w *Workspace) listEncounters() error {
	written, whole := w.Scenario.Encounter, w.Scenario
	whole.Encounter = ""
	outline, err := whole.Outline()
	if err != nil {
		return err
	}
	find := func(parts []string) (string, error) {
		return inspect.FindName("encounter", strings.TrimSpace(strings.Join(parts, ",")), outline.Encounters)
	}
	parts := strings.Split(written, ",")
	if _, err := find(parts); err == nil {
		return nil
	}
	if strings.EqualFold(strings.TrimSpace(written), "all") {
		w.Encounters, w.Scenario.Encounter, parts = outline.Encounters, "", nil
	} else if len(parts) == 1 {
		return nil
	}
	for len(parts) > 0 {
		used := len(parts) // a name may hold commas too, so the longest comes first
		name, err := find(parts)
		for err != nil && used > 1 {
			used--
			name, err = find(parts[:used])
		}
		if err != nil {
			return err
		}
		if !slices.Contains(w.Encounters, name) {
			w.Encounters = append(w.Encounters, name)
		}
		parts = parts[used:]
	}
	if len(w.Encounters) > 0 {
		w.Scenario.Encounter = w.Encounters[0]
	}
	return nil
}

// LoadOther loads a second game, and protects its files too.
func (w *Workspace) LoadOther(game string) (*sim.Game, error) {
	loaded, read, err := Load(game)
	w.Guard.Inputs = append(w.Guard.Inputs, read...)
	return loaded, err
}

// Split reads PATH=VALUE. Either may hold "=", so it splits at the first that is no part of a name in the game.
func (w *Workspace) Split(written string) sim.Setting {
	at := strings.Index(written, "=")
	if strings.Count(written, "=") > 1 {
		places, _ := inspect.Places(sim.Scenario{Game: w.Scenario.Game}) // the game has loaded
		masked := written
		for _, place := range places {
			for name := range strings.SplitSeq(place.Path, ".") {
				if strings.Contains(name, "=") {
					masked = regexp.MustCompile("(?i)"+regexp.QuoteMeta(name)).ReplaceAllStringFunc(masked,
						func(found string) string { return strings.ReplaceAll(found, "=", "_") })
				}
			}
		}
		if free := strings.Index(masked, "="); free >= 0 {
			at = free
		}
	}
	if at < 0 {
		return sim.Setting{Path: strings.TrimSpace(written)}
	}
	return sim.Setting{Path: strings.TrimSpace(written[:at]), Value: strings.TrimSpace(written[at+1:])}
}
