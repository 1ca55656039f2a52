package cli

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestProgressOverManyCalls(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var m meter
		shows := func(want string) {
			t.Helper()
			if got := m.read().String(); got != want {
				t.Errorf("the line is %q, want %q", got, want)
			}
		}
		shows("working")
		for range 50 { // short calls only add up
			m.turn()
			time.Sleep(10 * time.Millisecond)
			m.report(1000, 1000)
		}
		shows("50000 fights")
		m.turn()
		time.Sleep(2 * time.Second)
		m.report(2_450_000, 9_800_000)
		shows("25%  2.5 million fights, 7s left")
		m.turn()
		shows("2.5 million fights")
	})
}
