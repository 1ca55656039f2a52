package cli

import (
	"context"
	"fmt"

	"github.com/spf13/pflag"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/report"
	"github.com/oddsmith/oddsmith/report/text"
)

func analyzeCommand() Command {
	return Command{
		Name:    "analyze",
		Summary: "Who has the edge, and who beats whom?",
		About: "It draws both parties once and fights them. SCombat's quick classic odds and every attack ratio\n" +
			"follow. Another --seed draws others.",
		Examples: []string{
			"analyze scombat --seed 7 --save party.yaml",
			"analyze marco-and-luis mob --out out",
		},
		Game:  true,
		Watch: true,
		Setup: func(flags *pflag.FlagSet) Action {
			var save string
			flags.Var(outputValue(&save), "save", "write the drawn parties as a rules `FILE`")
			return func(ctx context.Context, c *Call) error {
				result, err := analysis.Analyze(ctx, c.scenario, analysis.AnalyzeOptions{Options: c.options()})
				if err := present(ctx, c, report.Analyze, result, err); err != nil || save == "" {
					return err
				}
				return c.saveParties(ctx, save, "analyzed", result)
			}
		},
	}
}

func (c *Call) saveParties(ctx context.Context, path, name string, r *analysis.AnalyzeResult) error {
	about := fmt.Sprintf("Drawn with seed %d. Simulated odds: %s.", r.Seed, text.Odds(r))
	return c.save(ctx, path, r.Frozen, name, about)
}

func explainCommand() Command {
	return Command{
		Name:    "explain",
		Summary: "Did you understand my rules?",
		About: "It shows each unit's stats and where they come from, what each attack does to each opponent, who\n" +
			"cannot hurt whom, and which actions are never used.",
		Examples: []string{
			"explain marco-and-luis --set level=3",
			"explain attack-the-monsters --out out",
		},
		Game:  true,
		Watch: true,
		Hide:  []string{"precision"},
		Setup: func(*pflag.FlagSet) Action {
			return func(ctx context.Context, c *Call) error {
				result, err := analysis.Explain(ctx, c.scenario, analysis.ExplainOptions{Options: c.options()})
				return present(ctx, c, report.Explain, result, err)
			}
		},
	}
}
