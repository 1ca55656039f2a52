package workbench

import (
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/cmd/internal/workbench/draft"
	"github.com/oddsmith/oddsmith/cmd/internal/workbench/protocol"
	"github.com/oddsmith/oddsmith/cmd/internal/workspace"
	"github.com/oddsmith/oddsmith/report/view"
	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/edit"
	"github.com/oddsmith/oddsmith/sim/inspect"
)

// keep adds a study to the draft's own, unless its command line would be refused.
func (s *Server) keep(ctx context.Context, r protocol.KeepRequest) error {
	game, err := s.now.sound()
	if err != nil {
		return err
	}
	title := strings.Join(strings.Fields(r.Title), " ")
	written, _ := inspect.Studies(sim.Scenario{Game: game}) // the game has loaded
	switch {
	case title == "" || isName(title, "about"):
		return refusef("Give the study a title of its own.")
	case slices.ContainsFunc(written.Keys, func(other inspect.Written) bool { return isName(title, other.Name) }):
		return refusef("The game has a study called %q. Choose another title, or change that one in the rules.", title)
	case r.Study.Baseline:
		return refusef("A study cannot be kept with the baseline, which is no part of the game.")
	}
	entry := s.studyEntry(r)
	trial, err := s.draft.Try(draft.Change{
		Label: "The study " + title, After: entry, Everywhere: true,
		Set: []sim.Setting{{Path: "studies", Value: "{" + edit.Quote(title) + ": " + entry + "}"}},
	})
	if err != nil {
		return err
	}
	var mistakes [2]sim.Problems
	for i, g := range []*sim.Game{game, trial.Game} {
		on, err := workspaceOf(s.now.file, g, nil)
		if err != nil {
			return err
		}
		_, mistakes[i] = s.options.Studies(ctx, on, true)
	}
	for _, mistake := range mistakes[1] {
		if !slices.ContainsFunc(mistakes[0], func(old sim.Problem) bool { return old.Message == mistake.Message }) {
			return refusef("%s", mistake.Message)
		}
	}
	s.draft.Accept(trial, "")
	return nil
}

// simplePair is a PATH=VALUE that reads the same as a key and its value.
var simplePair = regexp.MustCompile(`^([\pL\pN_][\pL\pN_. -]*)=([\pL\pN_+-][\pL\pN_.,%+ -]*)$`)

// studyEntry writes a study as the rules hold one.
func (s *Server) studyEntry(r protocol.KeepRequest) string {
	var keys, names []string
	if r.Study.Encounter != "" {
		keys = []string{"encounter: " + edit.Quote(r.Study.Encounter)}
	}
	given := map[string][]string{}
	for _, f := range r.Study.Flags {
		if given[f.Name] == nil {
			names = append(names, f.Name)
		}
		given[f.Name] = append(given[f.Name], f.Value)
	}
	for _, name := range names {
		var items, pairs, paths []string
		for _, value := range given[name] {
			items = append(items, edit.Quote(value))
			if m := simplePair.FindStringSubmatch(value); m != nil && !isName(m[1], paths...) {
				pairs, paths = append(pairs, edit.Quote(m[1])+": "+edit.Quote(m[2])), append(paths, m[1])
			}
		}
		value := "[" + strings.Join(items, ", ") + "]"
		switch flag := flagOf(s.options.Commands, r.Study.Command, name); {
		case len(pairs) == len(items) && strings.Contains(flag.Kind, "="):
			value = "{" + strings.Join(pairs, ", ") + "}"
		case len(items) == 1:
			value = items[0]
		}
		keys = append(keys, edit.Quote(name)+": "+value)
	}
	entry := edit.Quote(r.Study.Command) + ": {" + strings.Join(keys, ", ") + "}"
	if about := strings.Join(strings.Fields(r.About), " "); about != "" {
		entry = "about: " + edit.Quote(about) + ", " + entry
	}
	return "{" + entry + "}"
}

// matched is what a result keeps for take.
type matched struct {
	file    string
	parties []party
}

// A party is one that match found for an encounter.
type party struct {
	analysis.Party
	encounter string
}

func partiesOf(result any) (parties []party) {
	switch r := result.(type) {
	case *analysis.MatchResult:
		for _, p := range r.Matches {
			parties = append(parties, party{p, r.Encounter})
		}
	case *analysis.MatchEachResult:
		for _, one := range r.Encounters {
			parties = append(parties, partiesOf(one)...)
		}
	case *analysis.MatchValueResult:
		parties = []party{{r.Party, r.Encounter}}
		parties[0].Reached = r.Reached
	}
	return slices.DeleteFunc(parties, func(p party) bool { return p.Fights == 0 && !p.Exact })
}

func (p party) shown() protocol.Party {
	text, win := p.Roster, p.Outcomes.Win.Estimate
	for _, c := range p.Changes {
		text += "; " + c.Unit + " " + c.Stat + " " + c.From + " to " + c.To
	}
	shown := showEstimate(win, view.Figure(sim.Figures{}.Of(sim.FigureWin), win))
	return protocol.Party{Encounter: p.encounter, Text: text, Win: *shown, Reached: p.Reached}
}

// members writes the party's monsters under the key that its encounter has: monsters, or waves.
func (p party) members(game *sim.Game) sim.Setting {
	own, list := "encounters."+p.encounter, p.Monsters
	if !strings.HasPrefix(list, "[") {
		list = "[" + list + "]"
	}
	if waves, _ := inspect.Locate(sim.Scenario{Game: game}, own+".waves"); waves.Value != "" {
		return sim.Setting{Path: own + ".waves", Value: "[" + list + "]"}
	}
	if strings.Contains(list, "{") {
		return sim.Setting{Path: own + ".monsters", Value: list}
	}
	return sim.Setting{Path: own + ".monsters", Value: p.Monsters}
}

// takeParty makes a party of a match the monsters of its encounter.
func (s *Server) takeParty(_ context.Context, r protocol.TakeRequest) error {
	game, err := s.now.sound()
	if err != nil {
		return err
	}
	m, err := kept[matched](s, resultShelf, r.Result)
	switch {
	case err != nil:
		return err
	case m.file != s.draft.File || r.Party < 0 || r.Party >= len(m.parties):
		return refusef("That is no party of this game. Match it again.")
	}
	p := m.parties[r.Party]
	before, err := sim.Scenario{Game: game, Encounter: p.encounter}.Outline()
	if err != nil {
		return err
	}
	c := draft.Change{Label: "The monsters of " + p.encounter, After: p.shown().Text, Everywhere: len(p.Set) > 0}
	c.Before = workspace.DescribeWaves(before)
	for _, path := range slices.Sorted(maps.Keys(p.Set)) {
		c.Set = append(c.Set, sim.Setting{Path: path, Value: p.Set[path]})
	}
	if p.Monsters != "" {
		c.Set = append(c.Set, p.members(game))
	}
	if c.Set == nil {
		return refusef("Those are the encounter's monsters already.")
	}
	return s.draft.Make(c)
}
