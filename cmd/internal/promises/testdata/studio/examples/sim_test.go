package examples

import (
	"context"
	"errors"
	"fmt"
	"log"
	"testing/fstest"

	"github.com/oddsmith/oddsmith/sim"
)

// bridge is a game in which the knight wins if either of his first two blows lands.
var bridge = fstest.MapFS{"bridge.yaml": {Data: []byte(`
stats: {hp: 1, attack: 0, aim: 100%}
actions:
  strike: {hit: aim, damage: attack}
units:
  knight: {hp: 10, attack: 8, aim: 50%, actions: [strike]}
  troll: {hp: 8, attack: 5, actions: [strike]}
fight: {order: listed}
encounters:
  toll: {players: knight, monsters: troll}
`)}}

func Example() {
	game, err := sim.LoadFS(bridge, "bridge.yaml") // or sim.Load, for a file on disk
	if err != nil {
		log.Fatal(err)
	}
	job := sim.Job{Scenario: sim.Scenario{Game: game, Encounter: "toll"}, Seed: 1, Fights: 200_000}
	tallies, err := sim.Pool{}.Run(context.Background(), []sim.Job{job})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.2f\n", float64(tallies[0].Outcomes[sim.Win])/float64(tallies[0].Fights))
	// Output: 0.75
}

func ExampleSolve() {
	game, err := sim.LoadFS(bridge, "bridge.yaml")
	if err != nil {
		log.Fatal(err)
	}
	for _, s := range []sim.Scenario{
		{Game: game},
		{Game: game, Set: []sim.Setting{{Path: "knight.hp", Value: "15"}}},
	} {
		solution, err := sim.Solve(context.Background(), s, sim.SolveOptions{})
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%.3f\n", solution.Outcomes[sim.Win])
	}
	// Output:
	// 0.750
	// 0.875
}

func ExampleScenario_Start() {
	game, err := sim.LoadFS(bridge, "bridge.yaml")
	if err != nil {
		log.Fatal(err)
	}
	const seed, index = 1, 0
	fight, err := sim.Scenario{Game: game, Set: []sim.Setting{{Path: "knight.aim", Value: "0%"}}}.Start(seed, index)
	if err != nil {
		log.Fatal(err)
	}
	for {
		events, err := fight.Step()
		if err != nil {
			log.Fatal(err)
		}
		for _, e := range events {
			if e.Kind == sim.Damaged {
				fmt.Println(fight.Units()[e.Unit].Name, "has", e.Value, "hp")
			}
		}
		if end, over := fight.Ending(); over {
			fmt.Println(end.Outcome, "in round", end.Rounds)
			break
		}
	}
	// Output:
	// knight has 5 hp
	// knight has 0 hp
	// loss in round 2
}

func ExampleProblems() {
	_, err := sim.LoadFS(fstest.MapFS{"typo.yaml": {Data: []byte(`stats: {hp: 1, attack: 0}
actions:
  strike: {damage: atack}
`)}}, "typo.yaml")
	if problems, ok := errors.AsType[sim.Problems](err); ok {
		for _, p := range problems {
			fmt.Println(p.File, p.Line, p.Column)
		}
	}
	// Output: typo.yaml 3 20
}

func ExampleExpandRange() {
	fmt.Println(sim.ExpandRange("0%..50% step 25%"))
	// Output: [0% 25% 50%] <nil>
}
