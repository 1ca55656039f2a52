package check

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/oddsmith/oddsmith/sim/internal/rules"
	"github.com/oddsmith/oddsmith/sim/internal/schema"
)

type shape struct {
	Description string
	Properties  map[string]*shape
	AnyOf       []*shape
	Defs        map[string]*shape `json:"$defs"`
}

func TestSchemaExplainsEveryKey(t *testing.T) {
	var file shape
	if err := json.Unmarshal(schema.JSON(), &file); err != nil {
		t.Fatal(err)
	}
	fight := file.Defs["fight"]
	for s, want := range map[*shape][]string{
		&file: rules.FileKeys, file.Defs["stat"].AnyOf[1]: rules.StatKeys, file.Defs["action"]: rules.ActionKeys, file.Defs["trait"]: rules.TraitKeys,
		file.Defs["status"]: rules.StatusKeys, file.Defs["unit"]: rules.UnitKeys, file.Defs["encounter"]: rules.EncounterKeys, file.Defs["goal"]: rules.GoalKeys,
		fight: rules.FightKeys, fight.Properties["order"].AnyOf[1]: orderKeys, fight.Properties["board"].AnyOf[1]: boardKeys,
	} {
		var got []string
		for key, value := range s.Properties {
			if value.Description == "" {
				t.Errorf("%s has no description", key)
			}
			if !strings.HasPrefix(key, "on_") {
				got = append(got, key)
			}
		}
		if slices.Sort(got); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
			t.Errorf("the schema has %v where the checker has %v", got, want)
		}
	}
}
