package analysis_test

import (
	"context"
	"fmt"
	"log"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/configs"
	"github.com/oddsmith/oddsmith/sim"
)

func ExampleMatch() {
	game, err := sim.LoadFS(configs.Files, "attack-the-monsters.yaml")
	if err != nil {
		log.Fatal(err)
	}
	result, err := analysis.Match(context.Background(), sim.Scenario{Game: game}, analysis.MatchOptions{
		Target: analysis.Target{Share: 0.5, Tolerance: 0.01},
		Adjust: []string{"hp"},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Reached, result.Matches[0].Set)
	// Output: true map[units.monster.hp:41]
}

func ExampleCheck() {
	game, err := sim.LoadFS(configs.Files, "attack-the-monsters.yaml")
	if err != nil {
		log.Fatal(err)
	}
	result, err := analysis.Check(context.Background(), sim.Scenario{Game: game}, analysis.CheckOptions{})
	if err != nil {
		log.Fatal(err)
	}
	for _, goal := range result.Goals {
		fmt.Println(goal.Goal, goal.Verdict)
	}
	// Output:
	// no_best_weapon pass
	// no_free_wins fail
}
