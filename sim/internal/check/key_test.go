package check

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// records holds a file for each kind of map, with KEYS where its keys go.
var records = map[*rules.Record]string{
	rules.FileKeys: "KEYS", rules.StatKeys: "stats: {hp: KEYS}", rules.ActionKeys: "actions: {a: KEYS}",
	rules.TraitKeys: "traits: {g: {a: KEYS}}", rules.StatusKeys: "statuses: {a: KEYS}",
	rules.UnitKeys: "units: {a: KEYS}", rules.FightKeys: "fight: KEYS", rules.OrderKeys: "fight: {order: KEYS}",
	rules.BoardKeys: "fight: {board: KEYS}", rules.EncounterKeys: "encounters: {e: KEYS}",
	rules.MemberKeys: "encounters: {e: {players: KEYS}}", rules.GoalKeys: "goals: {g: KEYS}",
	rules.QuotaKeys: "encounters: {e: {players: {unit: a, quota: {hp: KEYS}}}}",

	rules.MeasureKeys: "measures: {m: KEYS}", rules.TerrainKeys: "fight: {board: {terrain: {F: KEYS}}}",
}

func allKeys() (keys []string) {
	for r := range records {
		keys = append(keys, r.Names()...)
	}
	return keys
}

// A key that is declared, but that no code reads, would be offered by editors and then refused.
func TestEveryDeclaredKeyIsRead(t *testing.T) {
	for r, file := range records {
		for _, key := range append(r.Names(), "undeclared") {
			keys := "{" + key + ": 1}"
			if r == rules.MemberKeys && key != "unit" {
				keys = "{unit: a, " + key + ": 1}"
			}
			_, _, err := Game(withStats(t, strings.Replace(file, "KEYS", keys, 1)))
			if refused := err != nil && strings.Contains(err.Error(), "unknown key"); refused != (key == "undeclared") {
				t.Errorf("%s in %s: %v", key, r.Name, err)
			}
		}
	}
}

func TestTheManualHasEveryKey(t *testing.T) {
	manual, err := os.ReadFile("../../../docs/rules.md")
	if err != nil {
		t.Fatal(err)
	}
	keys := slices.Concat(allKeys(), keysOf(events)(), keysOf(functions)(), keysOf(commands)())
	for _, key := range keys {
		if !regexp.MustCompile("`" + key + "[`(]|\\b" + key + "[:(]").Match(manual) {
			t.Errorf("docs/rules.md lacks %s", key)
		}
	}
}
