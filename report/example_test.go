package report_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"slices"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/configs"
	"github.com/oddsmith/oddsmith/report"
	"github.com/oddsmith/oddsmith/sim"
)

func ExampleDocument_WriteFolder() {
	game, err := sim.LoadFS(configs.Files, "attack-the-monsters.yaml")
	if err != nil {
		log.Fatal(err)
	}
	ctx := context.Background()
	result, err := analysis.Run(ctx, sim.Scenario{Game: game}, analysis.RunOptions{
		Options: analysis.Options{Exact: true},
	})
	if err != nil {
		log.Fatal(err)
	}
	dir, err := os.MkdirTemp("", "odds")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)

	_, err = report.Run(result).WriteFolder(ctx, report.Folder{Path: dir, Page: "run.html"})
	files, _ := os.ReadDir(dir)
	for _, file := range files {
		fmt.Println(file.Name())
	}
	fmt.Println(err)
	// Output:
	// histograms.csv
	// measure-time-to-kill-histogram.png
	// measure-time-to-kill-histogram.svg
	// measures.csv
	// outcomes.csv
	// outcomes.png
	// outcomes.svg
	// result.json
	// rounds.csv
	// rounds.png
	// rounds.svg
	// run.html
	// summary.csv
	// <nil>
}

func ExampleNarrator() {
	game, err := sim.LoadFS(configs.Files, "attack-the-monsters.yaml")
	if err != nil {
		log.Fatal(err)
	}
	fight, err := sim.Scenario{Game: game, Set: []sim.Setting{
		{Path: "player.weapon", Value: "axe"}, {Path: "fight.order", Value: "listed"},
		{Path: "monster.type", Value: "golem"}, {Path: "monster.names", Value: "[Skarn]"},
	}}.Start(1, 0)
	if err != nil {
		log.Fatal(err)
	}
	var narrator report.Narrator
	var told []string
	for len(told) < 2 {
		events, err := fight.Step()
		if err != nil {
			log.Fatal(err)
		}
		told = slices.Concat(told, narrator.Tell(events, fight.Units()))
	}
	fmt.Println(told[1])
	// Output: player hits Skarn with strike for 8 damage (28 hp left).
}
