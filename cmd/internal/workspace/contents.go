package workspace

import (
	"strconv"
	"strings"

	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/inspect"
)

// An Entry is a name that a request takes, and what it stands for.
type Entry struct {
	Name  string `json:"name"`
	About string `json:"about"`
}

// Games describes the built-in games.
func Games() ([]Entry, error) {
	var games []Entry
	for _, name := range BuiltIn() {
		game, err := loadBuiltIn(name)
		if err != nil {
			return nil, err
		}
		outline, err := sim.Scenario{Game: game}.Outline()
		if err != nil {
			return nil, err
		}
		games = append(games, Entry{name, outline.About})
	}
	return games, nil
}

// Contents is everything in a game that a request can name.
type Contents struct {
	Game       string   `json:"game"`
	About      string   `json:"about"`
	Encounters []Entry  `json:"encounters"`
	Units      []string `json:"units"`
	Variants   []string `json:"variants"`
	Goals      []string `json:"goals"`
	Groups     []Group  `json:"groups"`
	Paths      []Place  `json:"paths"`
}

// A Group is a trait group.
type Group struct {
	Name    string   `json:"name"`
	Options []string `json:"options"`
}

// A Place is a path and its value.
type Place struct {
	Path  string `json:"path"`
	Value string `json:"value"`
}

// Contents lists what the game holds.
func (w *Workspace) Contents() (Contents, error) {
	s, o := w.Scenario, w.Outline
	all := Contents{Game: o.Name, About: o.About, Units: o.Units, Variants: o.Variants}
	for _, s.Encounter = range o.Encounters {
		encounter, err := s.Outline()
		if err != nil {
			return all, err
		}
		all.Encounters = append(all.Encounters, Entry{s.Encounter, Describe(encounter)})
	}
	for _, goal := range o.Goals {
		all.Goals = append(all.Goals, goal.Name)
	}
	for _, g := range o.Groups {
		all.Groups = append(all.Groups, Group(g))
	}
	s.Encounter = ""
	places, err := inspect.Places(s)
	for _, p := range places {
		all.Paths = append(all.Paths, Place{p.Path, p.Value})
	}
	return all, err
}

// Describe gives an encounter's about text, or else its sides.
func Describe(o *sim.Outline) string {
	if o.EncounterAbout != "" {
		return o.EncounterAbout
	}
	return describeSide(o.Players) + " against " + DescribeWaves(o)
}

// DescribeWaves gives an encounter's monsters in short.
func DescribeWaves(o *sim.Outline) string {
	var waves []string
	for _, wave := range o.Waves {
		waves = append(waves, describeSide(wave))
	}
	return strings.Join(waves, ", then ")
}

func describeSide(members []sim.Member) string {
	var texts []string
	for _, m := range members {
		text := strings.Join(m.Units, " | ")
		if m.Count < 0 {
			text = "some " + text
		} else if m.Count != 1 {
			text = strconv.Itoa(m.Count) + " " + text
		}
		texts = append(texts, text)
	}
	return strings.Join(texts, ", ")
}
