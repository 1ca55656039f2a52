package cli

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/spf13/pflag"

	"github.com/oddsmith/oddsmith/report/text"
	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/inspect"
)

func listCommand() Command {
	return Command{
		Name:     "list",
		Summary:  "List the built-in games, or a game's encounters, variants and paths",
		Args:     "[GAME]",
		Examples: []string{"list", "list attack-the-monsters"},
		Setup: func(flags *pflag.FlagSet) Action {
			asJSON := jsonFlag(flags)
			return func(ctx context.Context, c *Call) error {
				if len(c.Args) == 0 {
					return c.listGames(*asJSON)
				}
				if err := c.load(ctx); err != nil {
					return err
				}
				contents, err := contentsOf(c.scenario, c.outline)
				if err != nil {
					return err
				}
				if *asJSON {
					return c.printJSON(c.outline.Hash, contents)
				}
				return c.print(contents.String())
			}
		},
	}
}

// An entry is a name that a command takes, and what it stands for.
type entry struct {
	Name  string `json:"name"`
	About string `json:"about"`
}

func (c *Call) listGames(asJSON bool) error {
	var games []entry
	for _, name := range builtIn() {
		game, err := loadBuiltIn(name)
		if err != nil {
			return err
		}
		outline, err := sim.Scenario{Game: game}.Outline()
		if err != nil {
			return err
		}
		games = append(games, entry{name, outline.About})
	}
	if asJSON {
		return c.printJSON("", map[string][]entry{"games": games})
	}
	return c.print(section("Built-in games", games) + fmt.Sprintf("\nFor a game's encounters and paths: %s list GAME\n", c.program.Name))
}

// contents is everything in a game that a command line can name.
type contents struct {
	Game       string   `json:"game"`
	About      string   `json:"about"`
	Encounters []entry  `json:"encounters"`
	Units      []string `json:"units"`
	Variants   []string `json:"variants"`
	Goals      []string `json:"goals"`
	Groups     []group  `json:"groups"`
	Paths      []place  `json:"paths"`
}

type group struct {
	Name    string   `json:"name"`
	Options []string `json:"options"`
}

type place struct {
	Path  string `json:"path"`
	Value string `json:"value"`
}

func contentsOf(s sim.Scenario, o *sim.Outline) (contents, error) {
	all := contents{Game: o.Name, About: o.About, Units: o.Units, Variants: o.Variants}
	for _, s.Encounter = range o.Encounters {
		encounter, err := s.Outline()
		if err != nil {
			return all, err
		}
		all.Encounters = append(all.Encounters, entry{s.Encounter, describe(encounter)})
	}
	for _, goal := range o.Goals {
		all.Goals = append(all.Goals, goal.Name)
	}
	for _, g := range o.Groups {
		all.Groups = append(all.Groups, group(g))
	}
	s.Encounter = ""
	places, err := inspect.Places(s)
	for _, p := range places {
		all.Paths = append(all.Paths, place{p.Path, p.Value})
	}
	return all, err
}

// describe gives an encounter's about text, or else its sides.
func describe(o *sim.Outline) string {
	if o.EncounterAbout != "" {
		return o.EncounterAbout
	}
	side := func(members []sim.Member) string {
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
	var waves []string
	for _, wave := range o.Waves {
		waves = append(waves, side(wave))
	}
	return side(o.Players) + " against " + strings.Join(waves, ", then ")
}

func (all contents) String() string {
	var parts []string
	if head := strings.TrimSpace(shown(all.Game) + "\n" + shown(all.About)); head != "" {
		parts = append(parts, head+"\n")
	}
	add := func(title string, entries []entry) {
		if len(entries) > 0 {
			parts = append(parts, section(title, entries))
		}
	}
	names := func(title string, names []string) {
		if len(names) > 0 {
			add(title, []entry{{Name: strings.Join(names, ", ")}})
		}
	}
	add("Encounters", all.Encounters)
	names("Units, for --players and --monsters", all.Units)
	var groups, paths []entry
	for _, g := range all.Groups {
		groups = append(groups, entry{g.Name, strings.Join(g.Options, ", ")})
	}
	add("Trait groups, for --by UNIT.GROUP", groups)
	names("Variants, for --variant", all.Variants)
	names("Goals", all.Goals)
	for _, p := range all.Paths {
		paths = append(paths, entry{p.Path, p.Value})
	}
	add("Paths, for --set (any ending that names one place will do)", paths)
	return strings.Join(parts, "\n")
}

func section(title string, entries []entry) string {
	var b strings.Builder
	b.WriteString(title + ":\n")
	table := tabwriter.NewWriter(&b, 0, 0, 2, ' ', 0)
	for _, e := range entries {
		fmt.Fprintln(table, strings.TrimSuffix("  "+shown(e.Name)+"\t"+shown(e.About), "\t"))
	}
	_ = table.Flush() // a Builder cannot fail
	return b.String()
}

// shown puts a user's text on one line that cannot steer a terminal.
func shown(s string) string { return text.Safe(strings.Join(strings.Fields(s), " ")) }
