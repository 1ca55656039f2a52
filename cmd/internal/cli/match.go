package cli

import (
	"cmp"
	"context"
	"errors"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/cmd/internal/workspace"
	"github.com/oddsmith/oddsmith/report"
	"github.com/oddsmith/oddsmith/report/files"
	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/inspect"
)

func matchCommand() Command {
	return Command{
		Name:    "match",
		Summary: "Which monsters give these odds, and meet these goals?",
		About: "With --from it chooses the monsters, and with --adjust it moves their stats. With neither, it evens\n" +
			"out the numbers, then moves the stats that have a min and a max, or else hp. ENCOUNTER may be a,b,c\n" +
			"or all, to match each in turn. It exits with 1 if the goals are not reached. --value is SCombat's\n" +
			"MATCH: it draws both parties once, and changes those monsters.",
		Examples: []string{
			"match marco-and-luis --win 65% --from goomba,spiny,boo --adjust hp",
			`match game.yaml --win 85%..95% --goal rounds=3..5 --from "undead where rating <= 5"`,
			"match scombat --odds 1:3 --save hard.yaml",
			"match scombat --value 2 --seed 7",
		},
		Game:    true,
		Roams:   true,
		Several: true,
		Setup: func(flags *pflag.FlagSet) Action {
			var o analysis.MatchOptions
			var halfWidth float64 // of the range of --win
			var parties int64
			var save string
			var value analysis.MatchValueOptions
			flags.Var(winValue(&o.Target.Share, &halfWidth), "win",
				"aim at this win rate for the players, a `PERCENT` of all fights, or a range: 85%..95%")
			goals := boundsValue{pairsValue{new([]string), "FIGURE=RANGE, as in rounds=3..5"}, &o.Goals}
			flags.Var(goals, "goal", "keep a figure or a measure in a range, as `FIGURE=RANGE`; repeatable")
			flags.Var(oddsValue(&o.Target), "odds", "aim at odds of `P:M`, players to monsters, among decided fights")
			flags.Var(edgeValue(&value.Value), "value",
				"draw both parties, and aim at `N` to 1 for the monsters, 1 to 9")
			flags.BoolVar(&value.Classic, "classic", false, "with --value, match SCombat's formula and not the fights")
			flags.Var(shareValue(&o.Target.Tolerance, false), "tolerance",
				"how far off the result may be, in `PERCENT` (default 2%)")
			flags.Var(namesValue(&o.From), "from",
				"choose among this `SET` of units, tags and options, or all: \"wolf, undead where rating <= 5\"")
			flags.BoolVar(&o.Unique, "unique", false, "have no unit twice in a party")
			flags.Var(countValue(&parties, 1), "parties", "find `N` different parties (default up to 5)")
			flags.Var(textValue(&o.Keep), "keep", "have these `MEMBERS` in every party, unchanged")
			flags.Var(sizeValue(&o.MinSize, &o.MaxSize), "size",
				"the number of monsters, as a `RANGE`: 2..6 (default 1..40)")
			flags.Var(namesValue(&o.Adjust), "adjust", "move these `STATS` of the monsters: hp,attack")
			flags.Var(intValue(&o.Wave, 1, math.MaxInt, "the number of a wave, from 1"), "wave",
				"change only wave `N`, and keep the others")
			flags.Var(outputValue(&save), "save", "write the matches, the best first, as a rules `FILE`")
			return func(ctx context.Context, c *Call) error {
				if c.Given("value") {
					value.Options, value.Tolerance, value.Wave = c.options(), o.Target.Tolerance, o.Wave
					return c.matchValue(ctx, value, save)
				}
				if value.Classic {
					return Usagef("--classic goes with --value, as in --value 3 --classic")
				}
				if err := c.checkTarget(halfWidth > 0); err != nil {
					return err
				}
				o := o // the flags' own values serve again under --watch
				if c.Given("win") || c.Given("odds") {
					o.Target.Tolerance = cmp.Or(halfWidth, o.Target.Tolerance, analysis.UsualTolerance)
				}
				o.Options, o.Parties = c.options(), int(min(parties, math.MaxInt32))
				if c.work.Encounters != nil {
					return c.matchEach(ctx, o, save)
				}
				return c.match(ctx, o, save)
			}
		},
	}
}

func (c *Call) checkTarget(isRange bool) error {
	onWins := c.Given("win") || c.Given("odds")
	switch {
	case c.Given("win") && c.Given("odds"), !onWins && !c.Given("goal"):
		return Usagef("match needs one target: --win 65%% or --odds 1:3, --goal rounds=3..5, or SCombat's --value 3")
	case c.Given("tolerance") && (isRange || !onWins):
		return Usagef("a range is its own tolerance; leave out --tolerance, or give it with --win 65%% or --odds 1:3")
	}
	return nil
}

func (c *Call) match(ctx context.Context, o analysis.MatchOptions, save string) error {
	result, err := analysis.Match(ctx, c.scenario, o)
	if result != nil {
		c.warn(result.Warnings)
	}
	if err := present(ctx, c, report.Match, result, err); err != nil {
		return err
	}
	if !result.Reached || save == "" {
		return c.unsaved(result.Reached, save)
	}
	return c.saveMatches(ctx, save, result.Saved)
}

func (c *Call) matchEach(ctx context.Context, o analysis.MatchOptions, save string) error {
	result, err := analysis.MatchEach(ctx, c.scenario, c.work.Encounters, o)
	var missed []string
	for i := 0; result != nil && i < len(result.Encounters); i++ {
		one := result.Encounters[i]
		c.warn(one.Warnings)
		if !one.Reached {
			missed = append(missed, one.Encounter)
		}
	}
	if err := present(ctx, c, report.MatchEach, result, err); err != nil {
		return err
	}
	if len(missed) == len(result.Encounters) || save == "" {
		return c.unsaved(result.Reached, save)
	}
	if err := c.saveMatches(ctx, save, result.Saved); err != nil || result.Reached {
		return err
	}
	c.Notef("Not reached, and so left as they were: %s.", strings.Join(missed, ", "))
	return errMissed
}

func (c *Call) saveMatches(ctx context.Context, path string, saved func(string) ([]byte, []string, error)) error {
	content, names, err := saved(path)
	if err == nil {
		err = c.write(ctx, path, content, files.YAML)
	}
	const mostNamed = 8
	switch {
	case err != nil:
		return err
	case len(names) == 1 && names[0] == "match":
		c.Notef("Saved %s.", path)
	case len(names) > mostNamed:
		c.Notef("Saved %s, with %s and %d more.", path, strings.Join(names[:mostNamed-1], ", "), len(names)-mostNamed+1)
	default:
		c.Notef("Saved %s, with %s.", path, strings.Join(names, ", "))
	}
	return nil
}

// unsaved ends a match that has nothing to save, or nowhere to save it.
func (c *Call) unsaved(reached bool, save string) error {
	if reached {
		return nil
	}
	if save != "" {
		c.Notef("Nothing was saved to %s.", save)
	}
	return errMissed
}

// winValue takes a share, or a range as its middle and half its width.
func winValue(middle, half *float64) pflag.Value {
	return parser(func(written string) error {
		*half = 0
		if !strings.Contains(written, "..") {
			return shareValue(middle, true).Set(written)
		}
		b, err := inspect.Bound(sim.Figures{}, string(sim.FigureWin), written)
		if err == nil && b.Low == b.High {
			return errors.New("no number of fights can show one exact rate; give the range two different ends")
		}
		*middle, *half = (b.Low+b.High)/2, (b.High-b.Low)/2
		return err
	})
}

// A boundsValue collects FIGURE=RANGE, which only the game's figures can check.
type boundsValue struct {
	pairsValue
	to *[]sim.Bound
}

func (v boundsValue) read(w *workspace.Workspace, f *pflag.Flag) error {
	*v.to = nil
	for _, written := range v.pairs() {
		at := strings.LastIndex(written, "=")
		b, err := inspect.Bound(w.Outline.Figures, strings.TrimSpace(written[:at]), written[at+1:])
		if err != nil {
			return badValue(f, written, err)
		}
		*v.to = append(*v.to, b)
	}
	return nil
}

// oddsValue takes 1:3, 1.5:1 or "3 to 1".
func oddsValue(to *analysis.Target) pflag.Value {
	return parser(func(written string) error {
		const number = `\s*(\d{1,9}(?:\.\d+)?)\s*`
		m := regexp.MustCompile(`^` + number + `(?::|to)` + number + `$`).FindStringSubmatch(written)
		if m == nil {
			return errors.New("write players:monsters, as in 1:3 or 1.5:1")
		}
		players, _ := strconv.ParseFloat(m[1], 64)
		monsters, _ := strconv.ParseFloat(m[2], 64)
		if players+monsters == 0 {
			return errors.New("one side must be above 0")
		}
		to.Share, to.Decided = players/(players+monsters), true
		return nil
	})
}

// sizeValue takes 2..6, or one number.
func sizeValue(least, most *int) pflag.Value {
	return parser(func(written string) error {
		low, high, isRange := strings.Cut(written, "..")
		if !isRange {
			high = low
		}
		var lowErr, highErr error
		*least, lowErr = strconv.Atoi(strings.TrimSpace(low))
		*most, highErr = strconv.Atoi(strings.TrimSpace(high))
		if lowErr != nil || highErr != nil || *least < 1 || *most < *least {
			return errors.New("write a number of monsters from 1 up, or a range with the lower end first: 2..6")
		}
		return nil
	})
}

// namesValue collects names that have commas between them.
func namesValue(to *[]string) pflag.Value {
	return parser(func(written string) error {
		for name := range strings.SplitSeq(written, ",") {
			name = strings.TrimSpace(name)
			if name == "" {
				return errors.New("write names with commas between them, as in goblin,wolf,ogre")
			}
			*to = append(*to, name)
		}
		return nil
	})
}
