package inspect

import (
	"fmt"

	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/internal/diag"
	"github.com/oddsmith/oddsmith/sim/internal/scenario"
	"github.com/oddsmith/oddsmith/sim/internal/source"
)

// Written is a value as the rules write it. It has Keys if it is a map, Items if it is a list, and else its Text.
type Written struct {
	Name string // of the key that it is under, if any
	Text string
	YAML string // the whole of it, on one line

	Keys, Items []Written

	key, value diag.Pos
}

// Studies returns what the rules hold under studies, or the zero Written. Their meaning is that of
// commands, which only a front end knows, so nothing in them is checked.
func Studies(s sim.Scenario) (Written, error) {
	draft, err := scenario.Scenario(s).Draft()
	if err != nil || draft.Root.Get("studies") == nil {
		return Written{}, err
	}
	studies := draft.Root.Get("studies")
	return written(source.Entry{Name: "studies", Pos: studies.Pos, Value: studies}), nil
}

func written(e source.Entry) Written {
	w := Written{Name: e.Name, Text: e.Value.Text, YAML: e.Value.String(), key: e.Pos, value: e.Value.Pos}
	for _, item := range e.Value.Items {
		w.Items = append(w.Items, written(source.Entry{Pos: item.Pos, Value: item}))
	}
	for _, key := range e.Value.Entries {
		w.Keys = append(w.Keys, written(key))
	}
	return w
}

// AtKey returns a problem at the value's key.
func (w Written) AtKey(format string, args ...any) sim.Problem {
	return diag.Problem{Pos: w.key, Message: fmt.Sprintf(format, args...)}.Flat()
}

// AtValue returns a problem at the value itself.
func (w Written) AtValue(format string, args ...any) sim.Problem {
	w.key = w.value
	return w.AtKey(format, args...)
}
