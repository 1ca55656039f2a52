package digits

import (
	"math"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestFigures(t *testing.T) {
	nan, inf := math.NaN(), math.Inf(1)
	for _, c := range []struct {
		figure                 Figure
		text, margin, interval string
	}{
		{Figure{Rate, 0.757402, 0.75656, 0.75824}, "75.7%", "±0.1", "75.65% to 75.83%"},
		{Figure{Rate, 0.76, 0.668, 0.833}, "76%", "±9", "66% to 84%"},
		{Figure{Rate, 0.757528, 0.757528, 0.757528}, "75.75%", "", "75.75%"},
		{Figure{Rate, 0, 0, 3.84e-6}, "0%", "≤0.0004", "0% to 0.0004%"},
		{Figure{Rate, 1, 0.963, 1}, "100%", "≥96", "96% to 100%"},
		{Figure{Rate, 0.999999, 0.9999943, 0.99999995}, "99.9999%", "±0.0005", "99.9994% to 99.999995%"},
		{Figure{Rate, 0.001, 0.00005, 0.0056}, "0.1%", "±0.5", "0.005% to 0.6%"},
		{Figure{Rate, 2e-7, 2e-7, 2e-7}, "0.00002%", "", "0.00002%"},
		{Figure{Points, 0.021, 0.018, 0.024}, "+2.1", "±0.3", "+1.8 to +2.4"},
		{Figure{Points, -0.0001, -0.003, 0.0028}, "0.0", "±0.3", "-0.3 to +0.3"},
		{Figure{Points, 0, 0, 0}, "0", "", "0"},
		{Figure{Mean, 4.755, 4.752, 4.758}, "4.76", "±0.01", "4.752 to 4.758"},
		{Figure{Mean, 1234.5, 1200, 1269}, "1,235", "±35", "1,200 to 1,269"},
		{Figure{Change, -0.31, -0.35, -0.27}, "-0.31", "±0.04", "-0.35 to -0.27"},
		{Figure{Number, 1e6, 1e6, 1e6}, "1,000,000", "", "1,000,000"},
		{Figure{Number, 0.004, 0.004, 0.004}, "0.004", "", "0.004"},
		{Figure{Percent, 0.3, 0.3, 0.3}, "30%", "", "30%"},
		{Figure{Odds, 0.7574, 0.7566, 0.7582}, "3.1 : 1", "", "3.1 : 1 to 3.1 : 1"},
		{Figure{Odds, 0.25, 0.25, 0.25}, "1 : 3.0", "", "1 : 3.0"},
		{Figure{Odds, 0.5, 0.49, 0.51}, "1 : 1", "", "1 : 1 to 1 : 1"},
		{Figure{Odds, 0.59, 0.51, 0.7}, "1.4 : 1", "", "1 : 1 to 2.3 : 1"},
		{Figure{Odds, 1, 0.99, 1}, "1 : 0", "", "99 : 1 to 1 : 0"},
		{Figure{Odds, 0.9997, 0.9991, 0.9999}, "3,000 : 1", "", "1,110 : 1 to 9,999 : 1"},
		{Figure{Rate, nan, nan, nan}, "-", "", "-"},
		{Figure{Mean, inf, inf, inf}, "∞", "", "∞"},
	} {
		f := c.figure
		if text, margin, interval := f.Text(f.Decimals()), f.Margin(f.Decimals()), f.Interval(); text != c.text ||
			margin != c.margin || interval != c.interval {
			t.Errorf("%v reads %q %q, %q; want %q %q, %q", f, text, margin, interval, c.text, c.margin, c.interval)
		}
	}
}

func percent(t *rapid.T, text string) float64 {
	x, err := strconv.ParseFloat(strings.TrimSuffix(text, "%"), 64)
	if err != nil {
		t.Fatal(err)
	}
	return x / 100
}

func TestARateIsNeverRoundedToCertainty(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rare := math.Pow(10, -rapid.Float64Range(0.3, 11).Draw(t, "rarity"))
		reach := rare * rapid.Float64Range(0, 0.9).Draw(t, "reach")
		for _, p := range []float64{rare, 1 - rare} {
			f := Figure{Rate, p, p - reach, p + reach}
			if shown := percent(t, f.Text(rapid.IntRange(0, 2).Draw(t, "decimals"))); shown <= 0 || shown >= 1 {
				t.Fatalf("%v reads as %v", p, shown)
			}
			if low, high, ok := strings.Cut(f.Interval(), " to "); ok &&
				(percent(t, low) > f.Low+1e-12 || percent(t, high) < f.High-1e-12) {
				t.Fatalf("%s is narrower than %v", f.Interval(), f)
			}
		}
	})
}

func TestBinsLoseNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		shares := rapid.MapOfN(rapid.IntRange(0, 2000), rapid.Float64Range(1e-6, 0.1), 1, 30).Draw(t, "shares")
		most := rapid.IntRange(2, 60).Draw(t, "most")
		below, bins, above := Bins(shares, most, 0.005)
		if len(bins) > most || below.Share > 0.005+1e-12 || above.Share > 0.005+1e-12 {
			t.Fatalf("%d bins, and tails of %v and %v", len(bins), below, above)
		}
		covered := 0
		for _, bin := range append(bins, below, above) {
			want := 0.0
			for value, share := range shares {
				if bin.First <= value && value <= bin.Last {
					want += share
					covered++
				}
			}
			if math.Abs(bin.Share-want) > 1e-12 {
				t.Fatalf("%v should hold %v", bin, want)
			}
		}
		if covered != len(shares) {
			t.Fatalf("%d of %d values are in a bin", covered, len(shares))
		}
	})
}
