package inspect

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"github.com/oddsmith/oddsmith/sim"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"go.yaml.in/yaml/v4"
)

// editor returns what an editor would say of a text, given the schema.
func editor(t *testing.T) func(text []byte) error {
	t.Helper()
	decode := func(data []byte) any {
		value, err := jsonschema.UnmarshalJSON(bytes.NewReader(data))
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
	compiler := jsonschema.NewCompiler()
	if err := compiler.AddResource("rules.json", decode(Schema())); err != nil {
		t.Fatal(err)
	}
	compiled, err := compiler.Compile("rules.json")
	if err != nil {
		t.Fatal(err)
	}
	return func(text []byte) error {
		var value any
		if err := yaml.Unmarshal(text, &value); err != nil {
			return err
		}
		data, err := json.Marshal(value)
		if err != nil {
			return err
		}
		return compiled.Validate(decode(data))
	}
}

func TestSchemaAcceptsEveryGame(t *testing.T) {
	validate, games := editor(t), 0
	for _, folder := range []string{"../../configs", "../testdata"} {
		err := filepath.WalkDir(folder, func(path string, _ fs.DirEntry, err error) error {
			if err != nil || filepath.Ext(path) != ".yaml" {
				return err
			}
			if _, err := sim.Load(path); err != nil && folder == "../testdata" {
				return nil // the input of a test of errors
			}
			text, err := os.ReadFile(path)
			if err := validate(text); err != nil {
				t.Errorf("%s: %v", path, err)
			}
			games++
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	if games < 10 {
		t.Errorf("only %d games were found", games)
	}
}

func TestSchemaRejectsWhatLoadRejects(t *testing.T) {
	const start = "stats: {hp: 1}\n"
	validate := editor(t)
	if err := validate([]byte(start)); err != nil {
		t.Fatal(err)
	}
	for _, text := range []string{
		"unitz: {}", "format: 2", "params: {a: d6}", "params: {a: 1 + 2}", "params: {a: [1]}", "formulas: {a: {b: 1}}",
		"tables: {a: 3}",
		"actions: {a: {target: enemey}}", "actions: {a: {cost: 2}}", "actions: {a: {move: towards}}",
		"actions: {a: {on_hit: leave}}", "actions: [a]",
		"units: {a: {on_turn_strat: leave}}", "units: {a: {on_apply: leave}}", "units: {a: 3}", "units: {a: {hp: }}",
		"traits: {a: [b]}",
		"statuses: {a: {skip: maybe}}", "fight: {order: random}", "fight: {order: {speed: 1}}", "fight: {max_round: 1}",
		"fight: {board: {size: 3}}",
		"encounters: {a: {player: b}}", "encounters: {a: {waves: b}}", "Fight: {Order: Random}",
		"units: {a: {On Turn Strat: leave}}",

		"goals: {a: {wins: [1, 2]}}", "tune: {hp: [1, 2]}", "sheets: [{file: a.csv}]",
		"sheets: [{file: a.csv, into: monsters}]",
	} {
		data := []byte(start + text)
		if validate(data) == nil {
			t.Errorf("the schema accepts %s", text)
		}
		if _, err := sim.LoadFS(fstest.MapFS{"game.yaml": {Data: data}}, "game.yaml"); err == nil {
			t.Errorf("Load accepts %s", text)
		}
	}
}

func TestSchemaAcceptsTheSpellingsThatLoadDoes(t *testing.T) {
	data := []byte(`
Format: 1
Params: {On: TRUE}
STATS: {HP: {Value: 3, MAX: 9, About: life}}
Sheets: [{File: a.csv, INTO: Traits.Weapon, Decimal: Comma}]
Tables: {t: {About: a chart, Default: 1, "1": 2}}
Statuses: {Stunned: {Skip: "True", Turns: 1, On Apply: hp += 1}}
Actions: {Step: {Target: Enemy, Move: TOWARD, Cost: {HP: 1}}}
Units: {a: {Actions: Step, On-Turn-Start: hp += 1}}
Fight: {Order: Coin, Max Rounds: 3, fallen-strike: 0, Board: NONE}
Encounters: {e: {Players: [{Unit: a, Count: 2}], Monsters: a, Fight: {ORDER: {Initiative: d6, Each Round: true}}}}
Goals: {g: {Win: 0%..50%, HP Left: 0%..9%}}`)
	files := fstest.MapFS{"game.yaml": {Data: data}, "a.csv": {Data: []byte("name,hp\naxe,1\n")}}
	if _, err := sim.LoadFS(files, "game.yaml"); err != nil {
		t.Fatal(err)
	}
	if err := editor(t)(data); err != nil {
		t.Error(err)
	}
}
