package promises

import (
	"encoding/csv"
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/oddsmith/oddsmith/cmd/internal/cli"
)

// calls are the arguments that bring out each command's keys and tables. They use the
// frozen games, and exact figures where they can, so that new draws leave them as they are.
var calls = map[string][]string{
	"run":     {"@attack-the-monsters --by player.weapon -n 200", "@marco-and-luis campaign -n 50"},
	"fight":   {"@marco-and-luis --find loss", "@scombat --seed 1"},
	"explain": {"@marco-and-luis -n 50 --set brother.fp=0"},
	"analyze": {"@analyzed -n 20"},
	"match":   {"@attack-the-monsters --win 50% --adjust hp", "@scombat --value 2 -n 20"},
	"sweep":   {"@attack-the-monsters --exact --vary player.attack=3..9 --vary player.weapon=sword,axe"},
	"compare": {"@attack-the-monsters --exact --with-variant full_block"},
	"weights": {"@attack-the-monsters --exact"},
	"matrix":  {"@attack-the-monsters --exact"},
	"builds":  {"@attack-the-monsters --exact --groups weapon"},
	"teams":   {"@marco-and-luis all --from marco,luis,goomba,spiny,boo --size 2 -n 20"},
	"rank":    {"@marco-and-luis --by hp -n 50"},
	"skill":   {"@marco-and-luis -n 20 --rollouts 2", "@attack-the-monsters -n 20"},
	"check":   {"@attack-the-monsters"},
	"tune":    {"@attack-the-monsters"},
	"report":  {"@attack-the-monsters -n 200"},
	"list":    {"", "@attack-the-monsters"},
	"version": {""},
}

func TestJSONKeysAndCSVColumns(t *testing.T) {
	if testing.Short() {
		t.Skip("draws every chart")
	}
	t.Parallel()
	flags := usage(t, cli.Options{})
	for _, line := range flags {
		if command, ok := strings.CutSuffix(line, " --json"); ok && calls[command] == nil {
			t.Errorf("%s prints JSON, so it needs a line in calls", command)
		}
	}
	for command, variations := range calls {
		t.Run(command, func(t *testing.T) {
			t.Parallel()
			var present []string
			for _, args := range variations {
				present = append(present, outputOf(t, command, args, slices.Contains(flags, command+" --out VALUE"))...)
			}
			keep(t, "output-"+command, present, addInstead)
		})
	}
}

// outputOf has a line for each JSON key and each CSV column of one call.
func outputOf(t *testing.T, command, args string, writesTables bool) []string {
	folder, flags := t.TempDir(), []string{"--json"}
	if writesTables {
		flags = append(flags, "--out", folder)
	}
	code, stdout, stderr := call(t.Context(), cli.Options{}, command+" "+args, flags...)
	if code > 1 {
		t.Fatalf("%s exits with %d:\n%s", args, code, stderr)
	}
	var document any
	must(t, json.Unmarshal([]byte(stdout), &document))
	if writesTables && read(t, filepath.Join(folder, "result.json")) != stdout {
		t.Errorf("%s: result.json is not what --json prints", args)
	}
	all := keysOf("json $", document)

	tables, err := filepath.Glob(filepath.Join(folder, "*.csv"))
	must(t, err)
	for _, table := range tables {
		name := filepath.Base(table)
		if command == "report" && name != "findings.csv" { // the rest are those of the studies that it chose
			continue
		}
		columns, err := csv.NewReader(strings.NewReader(strings.TrimPrefix(read(t, table), "\uFEFF"))).Read()
		must(t, err)
		for _, column := range columns {
			all = append(all, name+" "+column)
		}
	}
	return all
}

// byName are the objects whose keys are a game's own names and paths.
var byName = []string{"values", "set", "changes", "nash", "at", "traits", "start", "end"}

// keysOf gives the path and the type of a value and of all that it holds. A null tells of neither.
func keysOf(path string, value any) []string {
	switch v := value.(type) {
	case string:
		return []string{path + " text"}
	case float64:
		return []string{path + " number"}
	case bool:
		return []string{path + " boolean"}
	case []any:
		all := []string{path + " list"}
		for _, item := range v {
			all = append(all, keysOf(path+"[]", item)...)
		}
		return all
	case map[string]any:
		all, rest := []string{path + " object"}, maps.Clone(v)
		if isEstimate(v) {
			all[0] = path + " estimate"
			maps.DeleteFunc(rest, func(key string, _ any) bool { return slices.Contains(estimateKeys, key) })
		}
		for key, member := range rest {
			if slices.Contains(byName, path[strings.LastIndex(path, ".")+1:]) {
				key = "*"
			}
			all = append(all, keysOf(path+"."+key, member)...)
		}
		return all
	}
	return nil
}

var estimateKeys = []string{"value", "low", "high"}

func isEstimate(object map[string]any) bool {
	return !slices.ContainsFunc(estimateKeys, func(key string) bool { _, has := object[key]; return !has })
}

func TestTheOutputCheckTellsBreaksFromAdditions(t *testing.T) {
	const before = `{"by": [{"values": {"a.b": "x"}, "win": {"count": 1, "value": 1, "low": 0, "high": 1}}]}`
	keys := func(text string) []string {
		var document any
		must(t, json.Unmarshal([]byte(text), &document))
		return keysOf("", document)
	}
	for edit, breaks := range map[[2]string]bool{
		{`"count"`, `"n"`}:             true,
		{`"low"`, `"least"`}:           true,
		{`"count": 1`, `"count": "1"`}: true,
		{`"a.b"`, `"c.d"`}:             false,
		{`"low"`, `"sd": 2, "low"`}:    false,
	} {
		if gone := broken(keys(before), keys(strings.Replace(before, edit[0], edit[1], 1))); len(gone) > 0 != breaks {
			t.Errorf("changing %s to %s breaks %q", edit[0], edit[1], gone)
		}
	}
}
