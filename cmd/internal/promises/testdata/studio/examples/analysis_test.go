package examples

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

func ExampleSweep() {
	game, err := sim.LoadFS(configs.Files, "attack-the-monsters.yaml")
	if err != nil {
		log.Fatal(err)
	}
	result, err := analysis.Sweep(context.Background(), sim.Scenario{Game: game}, analysis.SweepOptions{
		Vary: []analysis.Axis{{Path: "monster.hp", Values: []string{"30", "41"}}},
	})
	if err != nil {
		log.Fatal(err)
	}
	for _, point := range result.Points {
		fmt.Printf("%s hp: %.2f\n", point.Values["monster.hp"], point.Outcomes.Win.Value)
	}
	// Output:
	// 30 hp: 0.76
	// 41 hp: 0.50
}

func ExampleCompare() {
	game, err := sim.LoadFS(configs.Files, "attack-the-monsters.yaml")
	if err != nil {
		log.Fatal(err)
	}
	base, changed := sim.Scenario{Game: game}, sim.Scenario{Game: game, Variants: []string{"full_block"}}
	result, err := analysis.Compare(context.Background(), base, changed, analysis.CompareOptions{})
	if err != nil {
		log.Fatal(err)
	}
	for _, c := range result.Encounters {
		fmt.Printf("%s: %+.2f points, more than noise: %t\n", c.Encounter, 100*c.Difference.Win.Value, c.Real.Win)
	}
	// Output: duel: +0.66 points, more than noise: true
}
