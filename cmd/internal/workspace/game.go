package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/oddsmith/oddsmith/configs"
	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/inspect"
)

// BuiltIn names the games that are built into the program.
func BuiltIn() []string {
	names, _ := fs.Glob(configs.Files, "*.yaml") // the pattern is well formed
	for i, file := range names {
		names[i] = strings.TrimSuffix(file, ".yaml")
	}
	return names
}

// FindBuiltIn says which built-in game GAME names. It is none if there is such a file.
func FindBuiltIn(game string) (builtInName string, err error) {
	info, statErr := os.Stat(game)
	if statErr == nil && !info.IsDir() {
		return "", nil
	}
	if name, err := inspect.FindName("game", game, BuiltIn()); err == nil {
		return name, nil
	}
	switch {
	case statErr == nil:
		return "", refusef("%q is a folder; name the rules file in it", game)
	case !errors.Is(statErr, fs.ErrNotExist):
		return "", refusef("cannot read %q: %v", game, errors.Unwrap(statErr))
	}
	near, err := inspect.FindName("game", game, append(RulesFiles(filepath.Dir(game)), BuiltIn()...))
	if stem := strings.TrimSuffix(filepath.Base(game), filepath.Ext(game)); err != nil {
		if name, notBuiltIn := inspect.FindName("game", stem, BuiltIn()); notBuiltIn == nil {
			near, err = name, nil
		}
	}
	if err == nil {
		return "", refusef("unknown game %q; did you mean %q?", game, near)
	}
	return "", refusef("%v\nThere is no such file, and the built-in games are %s.", err, strings.Join(BuiltIn(), ", "))
}

// RulesFiles lists the files of a folder that may be games.
func RulesFiles(folder string) []string {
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

// Load reads GAME: a rules file, or else a built-in game. It also lists the files on disk that it read.
func Load(game string) (loaded *sim.Game, read []string, err error) {
	name, err := FindBuiltIn(game)
	switch {
	case err != nil:
		return nil, nil, err
	case name != "":
		loaded, err = loadBuiltIn(name)
		return loaded, nil, err
	}
	loaded, err = sim.Load(game)
	if err != nil {
		return nil, nil, err
	}
	return loaded, loaded.Files(), nil
}

func loadBuiltIn(name string) (*sim.Game, error) { return sim.LoadFS(configs.Files, name+".yaml") }

// refusef returns the error for bad input that has no place in a file.
func refusef(format string, args ...any) error {
	return sim.Problems{{Message: fmt.Sprintf(format, args...)}}
}
