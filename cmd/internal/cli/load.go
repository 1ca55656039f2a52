package cli

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/oddsmith/oddsmith/configs"
	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/inspect"
)

// builtIn names the games that are built into the program.
func builtIn() []string {
	names, _ := fs.Glob(configs.Files, "*.yaml") // the pattern is well formed
	for i, file := range names {
		names[i] = strings.TrimSuffix(file, ".yaml")
	}
	return names
}

// findGame says which built-in game GAME names. It is none if there is such a file.
func findGame(game string) (builtInName string, err error) {
	info, statErr := os.Stat(game)
	if statErr == nil && !info.IsDir() {
		return "", nil
	}
	if name, err := inspect.FindName("game", game, builtIn()); err == nil {
		return name, nil
	}
	switch {
	case statErr == nil:
		return "", refusef("%q is a folder; name the rules file in it", game)
	case !errors.Is(statErr, fs.ErrNotExist):
		return "", refusef("cannot read %q: %v", game, cause(statErr))
	}
	near, err := inspect.FindName("game", game, append(rulesFiles(filepath.Dir(game)), builtIn()...))
	if stem := strings.TrimSuffix(filepath.Base(game), filepath.Ext(game)); err != nil {
		if name, notBuiltIn := inspect.FindName("game", stem, builtIn()); notBuiltIn == nil {
			near, err = name, nil
		}
	}
	if err == nil {
		return "", refusef("unknown game %q; did you mean %q?", game, near)
	}
	return "", refusef("%v\nThere is no such file, and the built-in games are %s.", err, strings.Join(builtIn(), ", "))
}

// rulesFiles lists the files of a folder that may be games.
func rulesFiles(folder string) []string {
	var files []string
	entries, _ := os.ReadDir(folder) // only for hints
	for _, entry := range entries {
		ext := strings.ToLower(filepath.Ext(entry.Name()))
		if ext == ".yaml" || ext == ".yml" || ext == ".json" && !strings.HasSuffix(entry.Name(), ".schema.json") {
			files = append(files, filepath.Join(folder, entry.Name()))
		}
	}
	return files
}

// loadGame reads GAME: a rules file, or else a built-in game.
func loadGame(game string) (*sim.Game, error) {
	name, err := findGame(game)
	switch {
	case err != nil:
		return nil, err
	case name != "":
		return loadBuiltIn(name)
	}
	return sim.Load(game)
}

func loadBuiltIn(name string) (*sim.Game, error) { return sim.LoadFS(configs.Files, name+".yaml") }

// load reads and checks the command line's game, and prints its warnings.
func (c *Call) load(ctx context.Context) error {
	s := sim.Scenario{
		Variants: c.shared.variants, Set: c.shared.set,
		Players: c.shared.players, Monsters: c.shared.monsters,
	}
	if len(c.Args) > 1 {
		s.Encounter = c.Args[1]
	}
	// A large file takes seconds to read, and Ctrl-C does not wait for it.
	var outline *sim.Outline
	done := make(chan error, 1)
	go func() {
		var err error
		if s.Game, err = loadGame(c.Args[0]); err == nil {
			outline, err = s.Outline()
		}
		done <- err
	}()
	select {
	case <-ctx.Done():
		return ctx.Err()
	case err := <-done:
		c.scenario, c.outline = s, outline
		if err == nil {
			roams := c.command.Roams || c.Given("by")
			c.warn(slices.DeleteFunc(slices.Clone(outline.Warnings), func(w sim.Problem) bool { return roams && slices.Contains(outline.Idle, w) }))
		}
		return err
	}
}
