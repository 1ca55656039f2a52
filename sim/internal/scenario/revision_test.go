package scenario

import (
	"slices"
	"strconv"
	"sync"
	"testing"
	"testing/fstest"
)

func TestRevisionsAreSharedAndBounded(t *testing.T) {
	game, err := LoadFS(fstest.MapFS{"g.yaml": {Data: []byte("params: {level: 1}\nstats: {hp: level}")}}, "g.yaml")
	if err != nil {
		t.Fatal(err)
	}
	at := func(level int) *Revision {
		r, err := game.revise(nil, []Setting{{"level", strconv.Itoa(level)}})
		if err != nil {
			t.Error(err)
		}
		return r
	}
	got := make([]*Revision, 8)
	var wg sync.WaitGroup
	for i := range got {
		wg.Go(func() { got[i] = at(2) })
	}
	wg.Wait()
	if len(slices.Compact(got)) != 1 || got[0].Hash() == game.base.Hash() ||
		!slices.Equal(got[0].draft.Changed, []string{"params.level"}) {
		t.Errorf("got %v", got)
	}
	const asked = 300 // more than are ever kept
	for level := range asked {
		at(level + 3)
	}
	if game.revisions.values.Len() >= asked || at(2) == got[0] {
		t.Error("old revisions are kept")
	}
}
