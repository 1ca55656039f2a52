package chart

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/oddsmith/oddsmith/analysis"
	"pgregory.net/rapid"
)

func (l label) bounds() box {
	width, half := l.style.width(l.text), l.style.size*0.45
	before := float64(l.anchor) * width
	if l.upright {
		return box{l.at.x - half, l.at.y + before - width, l.at.x + half, l.at.y + before}
	}
	return box{l.at.x - before, l.at.y - half, l.at.x - before + width, l.at.y + half}
}

// faults lists what is clipped, overlaps other text, or lies nowhere.
func faults(s *sheet) []string {
	var found []string
	inside := func(p point) bool { return p.x >= 0 && p.x <= s.width && p.y >= 0 && p.y <= s.y }
	var texts []string
	var taken []box
	for _, shape := range s.shapes {
		switch shape := shape.(type) {
		case *outline:
			if points := slices.Concat(shape.paths...); slices.ContainsFunc(points,
				func(p point) bool { return !inside(p) }) {
				found = append(found, fmt.Sprint("an outline leaves the sheet: ", points))
			}
		case dot:
			if !inside(shape.centre) {
				found = append(found, fmt.Sprint("a dot leaves the sheet: ", shape.centre))
			}
		case label:
			b := shape.bounds()
			if !inside(point{b.left, b.top}) || !inside(point{b.right, b.bottom}) {
				found = append(found, fmt.Sprintf("%q is clipped", shape.text))
			}
			for i, other := range taken {
				if b.left < other.right && other.left < b.right && b.top < other.bottom && other.top < b.bottom {
					found = append(found, fmt.Sprintf("%q overlaps %q", shape.text, texts[i]))
				}
			}
			texts, taken = append(texts, shape.text), append(taken, b)
		}
	}
	return found
}

func TestNothingIsClippedOrOverlaps(t *testing.T) {
	for name, c := range samples() {
		for _, width := range []float64{FullWidth, PhoneWidth} {
			for _, fault := range faults(layOut(c, width)) {
				t.Errorf("%s at %v: %s", name, width, fault)
			}
		}
	}
}

func TestAnyDataIsLaidOut(t *testing.T) {
	number := rapid.OneOf(rapid.Float64Range(0, 1), rapid.Float64Range(-1e4, 1e4),
		rapid.SampledFrom([]float64{0, 1, 0.5, 1e-13, math.NaN(), math.Inf(1), math.Inf(-1)}))
	estimate := rapid.Custom(func(t *rapid.T) analysis.Estimate {
		return about(number.Draw(t, "value"), rapid.SampledFrom([]float64{0, 0.001, 0.3}).Draw(t, "margin"))
	})
	name := rapid.SampledFrom(append(names(9), "", "12"))
	rapid.Check(t, func(t *rapid.T) {
		axis := Axis{Label: name.Draw(t, "label"), Unit: Unit(rapid.IntRange(0, int(Ratio)).Draw(t, "unit"))}
		rows := rapid.SliceOfN(name, 0, 6).Draw(t, "rows")
		bars, tornado, goals := Bars{Names: axis.Label, Axis: axis}, Tornado{Axis: axis, UpLabel: axis.Label}, Goals{}
		grid := HeatMap{
			Rows: rows, Columns: rows, RowLabel: axis.Label, ColumnLabel: axis.Label, Scale: axis, EvenLine: true,
			Cells: EmptyCells(len(rows), len(rows)),
		}
		var points []Point
		var marks []Mark
		var series []Series
		cloud, spread := Cloud{X: axis, Y: axis, Marked: axis.Label}, Spread{X: axis}
		shares := map[int]float64{}
		for i, row := range rows {
			a, b := estimate.Draw(t, "a"), estimate.Draw(t, "b")
			bars.Bars = append(bars.Bars, Bar{Name: row, Value: a})
			tornado.Rows = append(tornado.Rows, Swing{row, &a, &b, [2]bool{false, true}})
			goals.Rows = append(goals.Rows, Goal{row, axis.Unit, 0.4, 0.6, &a, b})
			grid.Cells[i][0].Estimate, grid.Cells[i][min(1, len(rows)-1)].Estimate = a, b
			points, marks = append(points, Point{float64(i), a}), append(marks, Mark{b.Value, row})
			series = append(series, Series{Name: row, Points: points})
			cloud.Dots = append(cloud.Dots, Dot{row, Point{b.Value, a}, []*float64{nil, &a.Value}[i%2]})
			spread.Values, spread.Marks = append(spread.Values, a.Value), marks
			shares[rapid.IntRange(0, 3000).Draw(t, "rounds")] += 1 / float64(len(rows))
		}
		width := rapid.SampledFrom([]float64{FullWidth, PhoneWidth}).Draw(t, "width")
		for _, c := range []Chart{
			bars, tornado, goals, grid, cloud, spread, Distribution{Shares: shares, Marks: marks},
			HeatMaps{Maps: slices.Repeat([]HeatMap{grid}, 1+len(rows))}, Tiers{Tiers: []Tier{{Entries: bars.Bars}}},
			Curves{Y: axis, Panels: []Panel{{Series: series}}}, Curves{Y: axis, Panels: []Panel{{axis.Label, series}}},
			Curve{Y: axis, Points: points, Marks: marks},
			Scatter{X: axis, Y: axis, Points: points, Diagonal: "same"},
		} {
			if found := faults(layOut(c, width)); found != nil {
				t.Fatalf("%T: %s", c, found[0])
			}
		}
	})
}

func TestBarsAreAsLongAsTheirValues(t *testing.T) {
	two := []Bar{{Name: "a", Value: about(1, 0)}, {Name: "b", Value: about(0.25, 0.05)}}
	s := layOut(Bars{Axis: Axis{Unit: Rate}, Bars: two}, FullWidth)
	var bars, whiskers [][]point
	for _, shape := range s.shapes {
		if o, ok := shape.(*outline); ok && o.pen == (pen{ink: blueInk}) {
			bars = append(bars, o.paths...)
		} else if ok && o.pen == whiskerPen {
			whiskers = append(whiskers, o.paths...)
		}
	}
	zero, whole := bars[0][0].x, bars[0][1].x
	for want, x := range map[float64]float64{0.25: bars[1][1].x, 0.2: whiskers[0][0].x, 0.3: whiskers[0][1].x} {
		if got := (x - zero) / (whole - zero); math.Abs(got-want) > 1e-9 {
			t.Errorf("%v is drawn at %v", want, got)
		}
	}
}

func coloursOf(unit Unit, margin float64, values ...float64) colours {
	var row []Cell
	for _, x := range values {
		row = append(row, Cell{Estimate: about(x, margin)})
	}
	return HeatMap{Scale: Axis{Unit: unit}, Cells: [][]Cell{row}}.colours()
}

func TestEvenIsTheNeutralColourHoweverLopsidedTheData(t *testing.T) {
	for unit, values := range map[Unit][3]float64{
		Rate: {0.47, 0.5, 0.9}, Ratio: {0.9, 1, 4}, Points: {-0.001, 0, 0.02},
	} {
		if got := coloursOf(unit, 0, values[0], values[2]).of(values[1]); got != newRamp(true).at(0.5) {
			t.Errorf("unit %d: even is %v", unit, got)
		}
	}
}

func TestColoursSpanTheDataButNotItsNoise(t *testing.T) {
	apart := func(c colours, a, b float64) int { return int(c.of(a).G) - int(c.of(b).G) }
	if c := coloursOf(Rate, 0.001, 0.6, 0.7); apart(c, 0.6, 0.7) < 100 || c.of(0.6).B <= c.of(0.6).R {
		t.Errorf("60%% is %v, and 70%% %v", c.of(0.6), c.of(0.7))
	}
	if c := coloursOf(Rate, 0.001, 0.3, 0.4); apart(c, 0.4, 0.3) < 100 || c.of(0.4).R <= c.of(0.4).B {
		t.Errorf("30%% is %v, and 40%% %v", c.of(0.3), c.of(0.4))
	}
	if c := coloursOf(Rate, 0.03, 0.645, 0.655); apart(c, 0.645, 0.655) > 15 {
		t.Errorf("a point of noise goes from %v to %v", c.of(0.645), c.of(0.655))
	}
}

func TestThirtyOptionsKeepTheirFigures(t *testing.T) {
	if c := heat(names(30), names(30), Rate); c.newGrid(&sheet{width: FullWidth, margin: 20}, 1).texts == nil {
		t.Error("the cells have no figures")
	}
}

// written is all the text of a chart, without spaces, so that a wrapped name is whole again.
func written(c Chart, width float64) string {
	var text strings.Builder
	for _, shape := range layOut(c, width).shapes {
		if l, ok := shape.(label); ok {
			text.WriteString(l.text)
		}
	}
	return strings.ReplaceAll(text.String(), " ", "")
}

func TestLongNamesAreWholeAndBothEndsAreKept(t *testing.T) {
	var long []string
	var series []Series
	bars := Bars{Axis: Axis{Unit: Rate}}
	forms := []string{"Venerable Wyvern of the Sunken March %03d", "Whispering_Manticore_of_Burning_Wood_%03d"}
	for i := range 151 {
		long = append(long, fmt.Sprintf(forms[i%2], i))
		score := rate(float64(i)/151, 0.01)
		bars.Bars = append(bars.Bars, Bar{Name: long[i], Value: score})
		series = append(series, Series{Name: long[i], Points: []Point{{0, score}, {1, score}}})
	}
	tiers, curves := Tiers{Tiers: []Tier{{Name: "S", Entries: bars.Bars}}}, Curves{Panels: []Panel{{Series: series}}}
	ends, small := slices.Concat(long[:8], long[143:]), heat(long[:5], long[:3], Rate)
	for _, c := range []struct {
		Chart
		names []string
	}{
		{bars, ends}, {curves, ends}, {tiers, long},
		{heat(long, numbers(3), Rate), long}, {heat(numbers(3), long, Rate), long},
		{HeatMaps{Maps: []HeatMap{small, small, small}}, long[:5]},
	} {
		for _, width := range []float64{FullWidth, PhoneWidth} {
			text := written(c.Chart, width)
			for _, name := range c.names {
				if !strings.Contains(text, strings.ReplaceAll(name, " ", "")) {
					t.Fatalf("%T at %v lacks %q", c.Chart, width, name)
				}
			}
			if found := faults(layOut(c.Chart, width)); found != nil {
				t.Errorf("%T at %v: %s", c.Chart, width, found[0])
			}
		}
	}
}

func svgTexts(t *testing.T, svg string) []string {
	var texts []string
	for decoder := xml.NewDecoder(strings.NewReader(svg)); ; {
		switch token, err := decoder.Token(); token := token.(type) {
		case xml.CharData:
			texts = append(texts, string(token))
		case xml.StartElement:
			if token.Name.Local == "script" {
				t.Error("a name became an element")
			}
		case nil:
			if !errors.Is(err, io.EOF) {
				t.Fatal(err)
			}
			return texts
		}
	}
}

func TestNamesStayTextInSVG(t *testing.T) {
	c := samples()["bars-many"]
	var file strings.Builder
	if err := WriteSVG(&file, c); err != nil {
		t.Fatal(err)
	}
	inline, _ := Inline(c, FullWidth)
	for _, svg := range []string{file.String(), inline} {
		texts := svgTexts(t, svg)
		for _, want := range append(awkward[:4:4], `bell\a and\x1b[31m red`) {
			if !slices.Contains(texts, want) {
				t.Errorf("no text %q", want)
			}
		}
		if !strings.Contains(svg, fontFamily) {
			t.Error("no fonts to fall back on")
		}
	}
}

func TestALargeHeatMapStaysSmallOnAPage(t *testing.T) {
	if svg, _ := Inline(samples()["heat-100"], FullWidth); len(svg) > 60_000 {
		t.Errorf("it takes %d bytes", len(svg))
	}
}

func TestAMissingGlyphIsReportedAndAFontMendsIt(t *testing.T) {
	c := Bars{Bars: []Bar{{Name: "竜 Sen\u0303or Огр", Value: about(1, 0)}}}
	var without, with bytes.Buffer
	if missing, err := WritePNG(&without, c, nil); err != nil || string(missing) != "竜" {
		t.Fatalf("missing %q, %v", missing, err)
	}
	paths, _ := filepath.Glob("/usr/share/fonts/*/*/NotoSansCJK-Regular.ttc")
	if len(paths) == 0 {
		t.Skip("no Noto Sans CJK to mend it with")
	}
	font, err := LoadFont(paths[0])
	if err != nil {
		t.Fatal(err)
	}
	if missing, err := WritePNG(&with, c, font); err != nil || missing != nil ||
		bytes.Equal(with.Bytes(), without.Bytes()) {
		t.Errorf("with the font: missing %q, %v", missing, err)
	}
}

func TestWhatIsNoFontIsRefused(t *testing.T) {
	dir := t.TempDir()
	text := filepath.Join(dir, "notes.ttf")
	if err := os.WriteFile(text, []byte("not a font"), 0o666); err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{dir, text, filepath.Join(dir, "absent.ttf")} {
		if _, err := LoadFont(path); err == nil || !strings.Contains(err.Error(), path) {
			t.Errorf("%s: %v", path, err)
		}
	}
}
