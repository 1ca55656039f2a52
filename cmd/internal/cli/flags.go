package cli

import (
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/oddsmith/oddsmith/sim/inspect"
)

// sharedFlags are the flags of every command that takes a game.
type sharedFlags struct {
	set                 []string
	variants            []string
	players, monsters   string
	skill, monsterSkill string
	rollouts            int64
	fights              int64
	precision           float64
	seed                uint64
	workers             int
	json                bool
	out, font           string
	exact, watch, force bool
}

const defaultSeed = 1

// sampling names the shared flags that a command without estimates hides.
var sampling = []string{"fights", "precision", "workers"}

// sharedMark annotates the shared flags, which the help lists apart.
const sharedMark = "shared"

func (s *sharedFlags) declare(hide []string) *pflag.FlagSet {
	s.seed = defaultSeed
	f := pflag.NewFlagSet("", pflag.ContinueOnError)
	f.SortFlags = false
	f.Var(pairsValue{&s.set, settingForm}, "set", "change a value of the rules, as `PATH=VALUE`; repeatable")
	f.StringArrayVar(&s.variants, "variant", nil, "apply the file's variant `NAME`, before any --set; repeatable")
	f.Var(textValue(&s.players), "players", "replace the players with `MEMBERS`: \"knight, 2 archer\"")
	f.Var(textValue(&s.monsters), "monsters", "replace the monsters with `MEMBERS`: \"3 goblin, ogre\"")
	f.Var(oneOf(&s.skill, "random", "tactics", "search", "best"), "skill",
		"how the players choose, as a `LEVEL`: random, tactics (default), search or best")
	f.Var(oneOf(&s.monsterSkill, "random", "tactics", "search"), "monster-skill",
		"how the monsters choose, as a `LEVEL`: random, tactics (default) or search")
	f.Var(countValue(&s.rollouts, 1), "rollouts",
		"a search plays on `N` times from each choice, on average (default 32)")
	f.VarP(countValue(&s.fights, 1), "fights", "n",
		"`N` fights per estimate: 50000, 1e6, 2M (default: a few seconds' worth)")
	f.Var(shareValue(&s.precision, false), "precision", "fight until the win rate is known to within `PERCENT`: 0.1%")
	f.Var(seedValue(&s.seed), "seed", "the seed `S` of all chance (default 1)")
	f.VarP(intValue(&s.workers, 1, 4096, "a whole number from 1 to 4096"), "workers", "j",
		"use `N` cores; never changes a result (default: all)")
	f.BoolVar(&s.json, "json", false, jsonUsage)
	f.Var(textValue(&s.out), "out", "write result.json, CSV tables and charts to `DIR`")
	f.Var(textValue(&s.font), "font", "a font `FILE` for characters that the PNG charts lack")
	f.BoolVar(&s.force, "force", false, "replace files that Oddsmith did not write, or that were edited since")
	f.VisitAll(func(flag *pflag.Flag) {
		flag.Hidden = slices.Contains(hide, flag.Name)
		flag.Annotations = map[string][]string{sharedMark: nil}
	})
	return f
}

const jsonUsage = "print one JSON document"

// flagError words an error of pflag's, with a suggestion for a mistyped flag.
func flagError(cmd *cobra.Command, err error) error {
	if invalid, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		return badValue(invalid.GetFlag(), invalid.GetValue(), invalid.Unwrap())
	}
	if missing, ok := errors.AsType[*pflag.ValueRequiredError](err); ok {
		kind, _ := pflag.UnquoteUsage(missing.GetFlag())
		return Usagef("--%s needs a value: --%[1]s %s", missing.GetFlag().Name, kind)
	}
	unknown, ok := errors.AsType[*pflag.NotExistError](err)
	if !ok {
		return Usagef("%v", err)
	}
	written, name := "--"+unknown.GetSpecifiedName(), unknown.GetSpecifiedName()
	if letters := unknown.GetSpecifiedShortnames(); letters != "" {
		name, _, _ = strings.Cut(letters, "=")
		written = "-" + name
	}
	var owners, names []string
	for _, other := range cmd.Root().Commands() {
		if other.Flags().Lookup(name) != nil {
			owners = append(owners, other.Name())
		}
	}
	if len(owners) > 0 && cmd.Flags().Lookup(name) == nil {
		return Usagef("%s has no flag %s; it belongs to %s", cmd.Name(), written, strings.Join(owners, ", "))
	}
	cmd.Flags().VisitAll(func(f *pflag.Flag) {
		if !f.Hidden {
			names = append(names, f.Name)
		}
	})
	if meant, ok := inspect.NearestName(name, names); ok {
		return Usagef("unknown flag %q; did you mean %q?", written, "--"+meant)
	}
	return Usagef("unknown flag %q", written)
}

func badValue(f *pflag.Flag, written string, err error) error {
	return Usagef("--%s %q: %v", f.Name, written, err)
}
