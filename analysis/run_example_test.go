package analysis_test

import (
	"context"
	"fmt"
	"log"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/configs"
	"github.com/oddsmith/oddsmith/sim"
)

func ExampleRun() {
	game, err := sim.LoadFS(configs.Files, "attack-the-monsters.yaml")
	if err != nil {
		log.Fatal(err)
	}
	result, err := analysis.Run(context.Background(), sim.Scenario{Game: game}, analysis.RunOptions{
		Options: analysis.Options{Exact: true},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("The player wins %.4f%% of fights.\n", 100*result.Outcomes.Win.Value)
	// Output: The player wins 75.7528% of fights.
}
