package cli

import "testing"

func TestCounts(t *testing.T) {
	const refused = -1
	for written, want := range map[string]int64{
		"1000000": 1e6, "1_000_000": 1e6, "1,000,000": 1e6, "1e6": 1e6, "1M": 1e6, "2.5m": 25e5, "1.1k": 1100,
		"010": 10, "1e12": 1e12,
		"0": refused, "-5": refused, "1.5": refused, "1,5": refused, "1.000": refused, "1e13": refused,
		"1e999": refused,
		"0x10":  refused, "inf": refused, "": refused, "1e3k": refused,
	} {
		var got int64
		if err := countValue(&got, 1).Set(written); err != nil {
			got = refused
		}
		if got != want {
			t.Errorf("%q is %d, want %d", written, got, want)
		}
	}
}

func TestShares(t *testing.T) {
	const refused = -1
	for written, want := range map[string]float64{
		"65%": 0.65, "65 %": 0.65, "0.65": 0.65, "100%": 1,
		"65": refused, "1": refused, "0%": refused, "101%": refused, "-1%": refused, "nan": refused, "%": refused,
	} {
		var got float64
		if err := shareValue(&got, false).Set(written); err != nil {
			got = refused
		}
		if got != want {
			t.Errorf("%q is %v, want %v", written, got, want)
		}
	}
}
