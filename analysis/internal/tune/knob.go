package tune

import (
	"math"
	"strconv"
	"strings"

	"github.com/oddsmith/oddsmith/analysis/internal/stats"
)

// A Knob is a value that may be set to Low, Low+Step, and so on up to High.
type Knob struct {
	Low, High, Step float64

	// Now is what it is before any change, if Known. Uneven says that it is
	// something else in some places, so that setting it to Now is a change too.
	Now           float64
	Known, Uneven bool

	Family int // from 0. Knobs of one, such as each monster's hp, are likely to act alike
}

// A knob numbers its values in order. They are its stops, with one more, home, that leaves the game as it is.
type knob struct {
	Knob
	stops, home int
	between     bool    // home is none of the values
	span        float64 // the stops over which its effect is taken to be large: its range, or twice its value
	costs       map[int]float64
}

func newKnob(k Knob) *knob {
	values := int(min((k.High-k.Low)/k.Step+stats.Negligible, 1e12)) + 1
	own := &knob{Knob: k, stops: values + 1, between: true, costs: map[int]float64{}}
	if k.Known {
		steps := (k.Now - k.Low) / k.Step
		own.home = int(min(max(math.Ceil(steps-stats.Negligible), 0), float64(values)))
		if !k.Uneven && own.home < values && math.Abs(steps-float64(own.home)) < stats.Negligible {
			own.stops, own.between = values, false
		}
	}
	own.span = float64(own.stops)
	if k.Known && k.Now != 0 {
		own.span = min(own.span, max(2*math.Abs(k.Now)/k.Step, 10))
	}
	return own
}

// position is a stop's value, in steps. A home that is no number is taken to be in the middle.
func (k *knob) position(stop int) float64 {
	switch {
	case stop != k.home:
		return k.value(stop) / k.Step
	case k.Known:
		return min(max(k.Now, k.Low-k.Step), k.High+k.Step) / k.Step
	}
	return (k.Low + k.High) / 2 / k.Step
}

// moved returns the stop so many from another or, from the end of the range, the other way.
func (k *knob) moved(stop, by int) int {
	first := 0
	if !k.Known {
		first = min(1, k.stops-1)
	}
	if !k.Known && stop == k.home {
		stop = k.stops / 2
	}
	if stop <= first && by < 0 || stop == k.stops-1 && by > 0 {
		by = -by
	}
	return min(max(stop+by, first), k.stops-1)
}

func (k *knob) value(stop int) float64 {
	if k.between && stop > k.home {
		stop--
	}
	return k.Low + float64(float64(stop)*k.Step)
}

// offset is how far a stop is from home, as a share of the range.
func (k *knob) offset(stop int) float64 {
	width := max(k.High-k.Low, k.Step)
	switch {
	case stop == k.home:
		return 0
	case k.Known:
		return math.Abs(k.value(stop)-k.Now) / width
	}
	return 0.5 + (k.value(stop)-k.Low)/width/2 // there is no telling how far a number is from a formula
}

// fine is the number of stops beyond which a rounder number is worth a few steps.
const fine = 31

// cost is 1 for any change, and up to about 1 more for a large or untidy one.
func (k *knob) cost(stop int) float64 {
	if cost, known := k.costs[stop]; known || stop == k.home {
		return cost
	}
	cost := 1.5
	if k.Known {
		cost = 1 + min(k.offset(stop), 1)
	}
	if k.stops > fine {
		cost += float64(0.03 * untidiness(k.value(stop)))
	}
	k.costs[stop] = cost
	return cost
}

// untidiness counts a number's digits after the first, without the zeros at its ends. A last 5 is half.
func untidiness(x float64) float64 {
	digits := strings.Trim(strings.Replace(strconv.FormatFloat(math.Abs(x), 'f', 8, 64), ".", "", 1), "0")
	if len(digits) > 1 && strings.HasSuffix(digits, "5") {
		return float64(len(digits)) - 1.5
	}
	return float64(max(len(digits)-1, 0))
}

// rounder returns the stops on each side of one whose values are multiples of 5, 10, 50, 100... steps.
func (k *knob) rounder(stop int) (stops []int) {
	for power := 1; k.stops > fine && power < k.stops; power *= 10 {
		for _, unit := range []int{5 * power, 10 * power} {
			past := (int(math.Round(k.value(stop)/k.Step))%unit + unit) % unit
			stops = append(stops, stop-past, stop-past+unit)
		}
	}
	return stops
}
