package cli

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/report"
)

func matchCommand() Command {
	return Command{
		Name:    "match",
		Summary: "Which monsters give these odds?",
		About: "With --from it chooses the monsters, and with --adjust it moves their stats. With neither, it evens\n" +
			"out the numbers, then moves the stats that have a min and a max, or else hp. It exits with 1 if the\n" +
			"target is not reached. --value is SCombat's MATCH: it draws both parties once, and changes those " +
			"monsters.",
		Examples: []string{
			"match marco-and-luis --win 65% --from goomba,spiny,boo --adjust hp",
			"match scombat --odds 1:3 --save hard.yaml",
			"match scombat --value 2 --seed 7",
		},
		Game:  true,
		Roams: true,
		Setup: func(flags *pflag.FlagSet) Action {
			var o analysis.MatchOptions
			var save string
			var value analysis.MatchValueOptions
			flags.Var(shareValue(&o.Target.Share, true), "win",
				"aim at this win rate for the players, a `PERCENT` of all fights")
			flags.Var(oddsValue(&o.Target), "odds", "aim at odds of `P:M`, players to monsters, among decided fights")
			flags.Var(edgeValue(&value.Value), "value",
				"draw both parties, and aim at `N` to 1 for the monsters, 1 to 9")
			flags.BoolVar(&value.Classic, "classic", false, "with --value, match SCombat's formula and not the fights")
			flags.Var(shareValue(&o.Target.Tolerance, false), "tolerance",
				"how far off the result may be, in `PERCENT` (default 2%)")
			flags.Var(namesValue(&o.From), "from", "choose among these `UNITS`: goblin,wolf,ogre; or all")
			flags.Var(textValue(&o.Keep), "keep", "have these `MEMBERS` in every party, unchanged")
			flags.Var(sizeValue(&o.MinSize, &o.MaxSize), "size",
				"the number of monsters, as a `RANGE`: 2..6 (default 1..40)")
			flags.Var(namesValue(&o.Adjust), "adjust", "move these `STATS` of the monsters: hp,attack")
			flags.Var(waveValue(&o.Wave), "wave", "change only wave `N`, and keep the others")
			flags.Var(outputValue(&save), "save", "write the best match as a rules `FILE`")
			return func(ctx context.Context, c *Call) error {
				if c.Given("value") {
					value.Options, value.Tolerance, value.Wave = c.options(), o.Target.Tolerance, o.Wave
					return c.matchValue(ctx, value, save)
				}
				if value.Classic {
					return Usagef("--classic goes with --value, as in --value 3 --classic")
				}
				if c.Given("win") == c.Given("odds") {
					return Usagef("match needs one target: --win 65%% or --odds 1:3, or SCombat's --value 3")
				}
				o.Options = c.options()
				return c.match(ctx, o, save)
			}
		},
	}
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
	best := result.Matches[0]
	about := fmt.Sprintf("The players win %.0f%% of fights.", 100*best.Outcomes.Win.Value)
	return c.save(ctx, save, best.Scenario, "match", about)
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

func waveValue(to *int) pflag.Value {
	return parser(func(written string) (err error) {
		if *to, err = strconv.Atoi(strings.TrimSpace(written)); err != nil || *to < 1 {
			return errors.New("write the number of a wave, from 1")
		}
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
