package doc

import (
	"bytes"
	"encoding/json"
	"reflect"
	"testing"

	"pgregory.net/rapid"
)

func anyJSON(depth int) *rapid.Generator[any] {
	kinds := []*rapid.Generator[any]{
		rapid.String().AsAny(), rapid.Bool().AsAny(),
		rapid.Map(rapid.IntRange(-1e6, 1e6), func(n int) any { return float64(n) / 8 }),
	}
	if depth > 0 {
		inner := anyJSON(depth - 1)
		kinds = append(kinds, rapid.SliceOfN(inner, 0, 4).AsAny(), rapid.MapOfN(rapid.String(), inner, 0, 4).AsAny())
	}
	return rapid.OneOf(kinds...)
}

func TestTheStandardLibraryReadsBackAnyValue(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := anyJSON(3).Draw(t, "value")
		var text bytes.Buffer
		d := &Document{Seed: 7, JSON: map[string]any{"value": want, "seed": 8}}
		if err := d.WriteJSON(&text); err != nil {
			t.Fatal(err)
		}
		var got struct {
			Seed  int
			Value any
		}
		err := json.Unmarshal(text.Bytes(), &got)
		if err != nil || got.Seed != 7 || !reflect.DeepEqual(got.Value, want) {
			t.Fatalf("%v in\n%s", err, &text)
		}
	})
}
