// Usage: studio GAME.yaml FOLDER
package main

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/report"
	"github.com/oddsmith/oddsmith/sim"
)

func main() {
	ctx := context.Background()
	scenario := sim.Scenario{Game: must(sim.Load(os.Args[1]))}

	run := must(analysis.Run(ctx, scenario, analysis.RunOptions{
		Options: analysis.Options{Seed: 1, Fights: 1_000_000},
	}))
	fmt.Printf("The players win %.0f%% of %d fights.\n", 100*run.Outcomes.Win.Value, run.Fights)

	match := must(analysis.Match(ctx, scenario, analysis.MatchOptions{
		Target: analysis.Target{Share: 0.5, Tolerance: 0.01},
		Adjust: []string{"hp"},
	}))
	if !match.Reached {
		log.Fatal("no party gives even odds: ", match.Why)
	}
	party := match.Matches[0]
	fmt.Println("For even odds:", party.Monsters, "with", party.Set)

	// Chart the odds against that party, as win-rate.svg and win-rate.png.
	sweep := must(analysis.Sweep(ctx, party.Scenario, analysis.SweepOptions{
		Vary: []analysis.Axis{{Path: "player.hp", Values: must(sim.ExpandRange("10..30"))}},
	}))
	must(report.Sweep(sweep).WriteFolder(ctx, report.Folder{Path: os.Args[2]}))
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
