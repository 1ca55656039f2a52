package analysis

import (
	"math"
	"slices"
	"strings"

	"github.com/oddsmith/oddsmith/analysis/internal/stats"
	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/edit"
	"github.com/oddsmith/oddsmith/sim/inspect"
)

// A dial is a knob of the file, with the values that it can be turned to.
type dial struct {
	path  string
	place inspect.Place
	stops []stop // in order of value
	home  int    // the stop that leaves the file as it is
}

type stop struct {
	text   string
	offset float64 // from home, as a share of the range
	cost   float64 // 1 for any change, and up to about 1 more for a large or untidy one
}

// mostStops keeps a very fine range to values that are round and few enough to search.
const mostStops = 1000

func newDial(s sim.Scenario, outline *sim.Outline, knob sim.Knob) (*dial, error) {
	place, err := inspect.Locate(s, knob.Path)
	if err != nil {
		return nil, err
	}
	d := &dial{path: knob.Path, place: place}
	now, known := presentValue(s, outline, place, knob)
	signed := strings.HasPrefix(place.Value, "+") || isModifier(outline, place)
	values := gridOf(knob)
	width := max(knob.High-knob.Low, knob.Step)
	for _, value := range values {
		if known && math.Abs(value-now) < stats.Negligible {
			continue
		}
		// Where the file has a formula, there is no telling how far a number is from it.
		offset := 1.0/2 + (value-knob.Low)/width/2
		if known {
			offset = (value - now) / width
		}
		if offset < 0 {
			d.home++
		}
		text := numberText(value, knob.Percent)
		cost := 1 + min(math.Abs(offset), 1)
		if !known {
			cost = 1.5
		}
		if len(values) > 30 { // on so fine a scale, a rounder number is worth a few steps
			cost += float64(0.03 * untidiness(text))
		}
		if signed && !strings.HasPrefix(text, "-") {
			text = "+" + text
		}
		d.stops = append(d.stops, stop{text, offset, cost})
	}
	d.stops = slices.Insert(d.stops, d.home, stop{text: place.Value})
	return d, nil
}

func gridOf(knob sim.Knob) []float64 {
	low, step := knob.Low, knob.Step
	for (knob.High-knob.Low)/step > mostStops {
		step *= 10
		if onSteps := knob.Low / knob.Step; math.Abs(onSteps-math.Round(onSteps)) < stats.Negligible {
			low = math.Ceil(knob.Low/step) * step
		}
	}
	var values []float64
	for i := range int((knob.High-low)/step+stats.Negligible) + 1 {
		values = append(values, low+float64(float64(i)*step))
	}
	return values
}

// untidiness counts a number's digits after the first, without the zeros at its ends. A last 5 is half.
func untidiness(text string) float64 {
	digits := strings.Trim(strings.NewReplacer("-", "", ".", "", "%", "").Replace(text), "0")
	if len(digits) > 1 && strings.HasSuffix(digits, "5") {
		return float64(len(digits)) - 1.5
	}
	return float64(max(len(digits)-1, 0))
}

// keysOfPlace gives a place's section, and its last key if that is a stat.
func keysOfPlace(outline *sim.Outline, place inspect.Place) (section, stat string) {
	section, _, _ = strings.Cut(strings.ToLower(place.Path), ".")
	last := place.Path[strings.LastIndex(place.Path, ".")+1:]
	for _, s := range outline.Stats {
		if name, err := inspect.FindName("stat", last, []string{s.Name}); err == nil {
			stat = name
		}
	}
	return section, stat
}

func isModifier(outline *sim.Outline, place inspect.Place) bool {
	section, stat := keysOfPlace(outline, place)
	return stat != "" && (section == "traits" || section == "statuses")
}

// presentValue is the number that a knob stands at. It reports false if that is no number of the knob's kind.
func presentValue(s sim.Scenario, outline *sim.Outline, place inspect.Place, knob sim.Knob) (float64, bool) {
	text := place.Value
	if section, stat := keysOfPlace(outline, place); text == "" && section == "units" && stat != "" {
		unit := place.Path[len("units."):strings.LastIndex(place.Path, ".")]
		text, _ = edit.BaseFormula(s, unit, stat) // it fails only where Place did
	}
	modifier := isModifier(outline, place)
	if text == "" && modifier {
		return 0, true
	}
	n, ok := readLiteral(text)
	// A flat +2 is nowhere on a scale of percents.
	return n.value, ok && (!modifier || n.percent == knob.Percent || n.value == 0)
}
