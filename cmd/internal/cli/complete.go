package cli

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/inspect"
)

// anyFile asks the shell to complete a file's name in its own way.
const anyFile = ":files"

// complete lists what can stand for the last of a command line's words: one a line,
// with any description after a tab. One that ends in "=" or "/" is only a start.
func (c *Call) complete(words []string) string {
	if len(words) == 0 {
		words = []string{""}
	}
	typed := words[len(words)-1]
	var lines strings.Builder
	for _, offer := range c.offers(words[:len(words)-1], typed) {
		word, _, _ := strings.Cut(offer, "\t")
		if strings.HasSuffix(word, anyFile) {
			return anyFile + "\n"
		}
		if strings.HasPrefix(word, typed) && shown(word) == word {
			lines.WriteString(offer + "\n")
		}
	}
	return lines.String()
}

func (c *Call) offers(before []string, typed string) []string {
	if len(before) == 0 {
		return c.commandOffers()
	}
	cmd, err := c.findCommand(before[0])
	if err != nil {
		return nil
	}
	line := &Call{program: c.program}
	line.prepare(cmd)
	pending := line.skim(before[1:])
	if name, _, joined := strings.Cut(typed, "="); joined && pending == nil && strings.HasPrefix(name, "--") {
		flag := line.flags.Lookup(name[2:])
		if flag == nil {
			return nil
		}
		return affixed(name+"=", line.valueOffers(flag, typed[len(name)+1:]))
	}
	switch {
	case pending != nil:
		return line.valueOffers(pending, typed)
	case strings.HasPrefix(typed, "-"):
		offers := []string{"--help\tdescribe the command"}
		line.flags.VisitAll(func(f *pflag.Flag) {
			if _, usage := pflag.UnquoteUsage(f); !f.Hidden {
				offers = append(offers, "--"+f.Name+"\t"+usage)
			}
		})
		return offers
	}
	if names := strings.Fields(cmd.args()); len(line.Args) < len(names) {
		return line.kindOffers(strings.Trim(names[len(line.Args)], "[]"), typed)
	}
	return nil
}

// skim collects the arguments of an unfinished line, and returns the flag that waits for a value.
func (c *Call) skim(words []string) (pending *pflag.Flag) {
	for _, word := range words {
		switch {
		case pending != nil:
			pending = nil
		case strings.HasPrefix(word, "--"):
			pending = c.flags.Lookup(word[2:])
		case len(word) == 2 && word[0] == '-':
			pending = c.flags.ShorthandLookup(word[1:])
		case !strings.HasPrefix(word, "-"):
			c.Args = append(c.Args, word)
		}
		if pending != nil && pending.NoOptDefVal != "" {
			pending = nil
		}
	}
	return pending
}

func (c *Call) commandOffers() []string {
	var offers []string
	for _, cmd := range c.program.Commands {
		offers = append(offers, cmd.Name+"\t"+cmd.Summary)
	}
	return offers
}

// valueOffers goes by the word that the flag's help has for its value.
func (c *Call) valueOffers(flag *pflag.Flag, typed string) []string {
	if choice, ok := flag.Value.(choiceValue); ok {
		return choice.words
	}
	kind, _ := pflag.UnquoteUsage(flag)
	switch {
	case strings.HasSuffix(flag.Name, "variant"):
		kind = "VARIANT"
	case flag.Name == "unit":
		kind = "MEMBERS"
	case kind == "GAME" && !c.command.Game:
		return builtIn()
	}
	return c.kindOffers(kind, typed)
}

func (c *Call) kindOffers(kind, typed string) []string {
	switch kind {
	case "FILE", "DIR":
		return []string{anyFile}
	case "COMMAND":
		return c.commandOffers()
	case "SHELL":
		return shellNames
	case "GAME":
		return append(builtIn(), gameFileOffers(typed)...)
	}
	if len(c.Args) == 0 {
		return nil
	}
	game, err := loadGame(c.Args[0])
	if err != nil {
		return nil
	}
	s := sim.Scenario{Game: game}
	if len(c.Args) > 1 {
		s.Encounter = c.Args[1]
	}
	return gameOffers(s, kind, typed)
}

// gameOffers lists the names of some kind that a game defines.
func gameOffers(s sim.Scenario, kind, typed string) []string {
	outline, err := s.Outline()
	if err != nil {
		return nil
	}
	var offers []string
	switch kind {
	case "ENCOUNTER":
		return outline.Encounters
	case "VARIANT":
		return outline.Variants
	case "MEMBERS":
		return outline.Units
	case "UNIT.GROUP":
		for _, member := range slices.Concat(outline.Players, slices.Concat(outline.Waves...)) {
			for _, unit := range member.Units {
				offers = append(offers, affixed(unit+".", member.Groups)...)
			}
		}
	case "PATH=VALUE", "PATH=RANGE":
		places, _ := inspect.Places(s) // none, if they cannot be listed
		for _, p := range places {
			offers = append(offers, shortPath(p.Path, typed)+"=")
		}
	}
	slices.Sort(offers)
	return slices.Compact(offers)
}

// shortPath returns the longest ending of a path that starts as typed, or else the path.
func shortPath(path, typed string) string {
	for ending, more := path, true; more; _, ending, more = strings.Cut(ending, ".") {
		if strings.HasPrefix(ending, typed) && (strings.Contains(ending, ".") || strings.HasPrefix(path, "params.")) {
			return ending
		}
	}
	return path
}

// gameFileOffers lists the rules files and folders of the folder that is being typed.
func gameFileOffers(typed string) []string {
	folder, _ := filepath.Split(typed)
	if strings.HasPrefix(folder, "~") {
		return []string{anyFile}
	}
	var offers []string
	for _, file := range rulesFiles(folder + ".") {
		offers = append(offers, filepath.Base(file))
	}
	entries, _ := os.ReadDir(folder + ".") // none, if it cannot be read
	for _, entry := range entries {
		if entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") {
			offers = append(offers, entry.Name()+"/")
		}
	}
	return affixed(folder, offers)
}

func affixed(prefix string, words []string) []string {
	joined := make([]string, len(words))
	for i, word := range words {
		joined[i] = prefix + word
	}
	return joined
}
