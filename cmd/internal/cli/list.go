package cli

import (
	"context"
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/spf13/pflag"

	"github.com/oddsmith/oddsmith/cmd/internal/workspace"
	"github.com/oddsmith/oddsmith/report/text"
)

func listCommand() Command {
	return Command{
		Name:     "list",
		Summary:  "List the built-in games, or a game's encounters, variants and paths",
		Args:     "[GAME]",
		Examples: []string{"list", "list attack-the-monsters"},
		Setup: func(flags *pflag.FlagSet) Action {
			asJSON := flags.Bool("json", false, jsonUsage)
			return func(ctx context.Context, c *Call) error {
				if len(c.Args) == 0 {
					return c.listGames(*asJSON)
				}
				if err := c.load(ctx); err != nil {
					return err
				}
				contents, err := c.work.Contents()
				if err != nil {
					return err
				}
				if *asJSON {
					return c.printJSON(contents)
				}
				return c.print(listed(contents))
			}
		},
	}
}

func (c *Call) listGames(asJSON bool) error {
	games, err := workspace.Games()
	if err != nil {
		return err
	}
	if asJSON {
		return c.printJSON(map[string][]workspace.Entry{"games": games})
	}
	more := fmt.Sprintf("\nFor a game's encounters and paths: %s list GAME\n", c.program.Name)
	return c.print(section("Built-in games", games) + more)
}

func listed(all workspace.Contents) string {
	var parts []string
	if head := strings.TrimSpace(shown(all.Game) + "\n" + shown(all.About)); head != "" {
		parts = append(parts, head+"\n")
	}
	add := func(title string, entries []workspace.Entry) {
		if len(entries) > 0 {
			parts = append(parts, section(title, entries))
		}
	}
	names := func(title string, names []string) {
		if len(names) > 0 {
			add(title, []workspace.Entry{{Name: strings.Join(names, ", ")}})
		}
	}
	add("Encounters", all.Encounters)
	names("Units, for --players and --monsters", all.Units)
	var groups, paths []workspace.Entry
	for _, g := range all.Groups {
		groups = append(groups, workspace.Entry{Name: g.Name, About: strings.Join(g.Options, ", ")})
	}
	add("Trait groups, for --by UNIT.GROUP", groups)
	names("Variants, for --variant", all.Variants)
	names("Goals", all.Goals)
	for _, p := range all.Paths {
		paths = append(paths, workspace.Entry{Name: p.Path, About: p.Value})
	}
	add("Paths, for --set (any ending that names one place will do)", paths)
	return strings.Join(parts, "\n")
}

func section(title string, entries []workspace.Entry) string {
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
