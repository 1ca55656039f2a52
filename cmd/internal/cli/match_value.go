package cli

import (
	"context"
	"errors"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/report"
)

// matchValue is match with --value.
func (c *Call) matchValue(ctx context.Context, o analysis.MatchValueOptions, save string) error {
	for _, flag := range []string{"win", "odds", "goal", "from", "keep", "size", "unique", "parties", "adjust"} {
		if c.Given(flag) {
			return Usagef("--value is SCombat's own MATCH, and does not go with --%s", flag)
		}
	}
	if c.work.Encounters != nil {
		return Usagef("--value draws the parties of one encounter; name one")
	}
	for _, flag := range []string{"tolerance", "wave"} {
		if o.Classic && c.Given(flag) {
			return Usagef("--classic matches the first wave's formula to within 10%%, and does not go with --%s", flag)
		}
	}
	result, err := analysis.MatchValue(ctx, c.scenario, o)
	if result != nil {
		c.warn(result.Warnings)
	}
	if err := present(ctx, c, report.MatchValue, result, err); err != nil {
		return err
	}
	if !result.Reached || save == "" {
		return c.unsaved(result.Reached, save)
	}
	return c.saveParties(ctx, save, "match", &result.AnalyzeResult)
}

// edgeValue takes the monsters' edge, from 1 to 9.
func edgeValue(to *float64) pflag.Value {
	return parser(func(written string) (err error) {
		if *to, err = strconv.ParseFloat(strings.TrimSpace(written), 64); err != nil || !(*to >= 1 && *to <= 9) {
			return errors.New("write a number from 1 to 9; for odds in the players' favour, use --odds")
		}
		return nil
	})
}
