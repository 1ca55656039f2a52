package chart

import (
	"fmt"
	"math"
	"slices"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/report/internal/digits"
)

// shareFrame places the frame of a histogram, whose tallest bar has some share.
func (s *sheet) shareFrame(x Unit, across extent, tallest float64, marks []Mark) frame {
	var up extent
	up.add(Rate, 0, tallest)
	if len(marks) > 0 {
		s.y += markLane
	}
	return s.newFrame(x, across, newScale(Rate, up, 6), s.frameHeight(), 0)
}

// shareBar draws a bar of a histogram between two pixels. The rarest still show.
func (s *sheet) shareBar(f frame, left, right, gap, share float64) {
	if share > 0 {
		s.fill(blueInk, box{left + gap, min(f.y.at(share), f.bottom-0.75), right - gap, f.bottom})
	}
}

func (c Distribution) draw(s *sheet) {
	below, bins, above := digits.Bins(c.Shares, 60, 0.0005)
	var across extent
	var tallest float64
	for _, bin := range bins {
		across.add(Amount, float64(bin.First), float64(bin.Last))
		tallest = max(tallest, bin.Share)
	}
	if across.high-across.low < 4 { // a lone bar would fill the frame
		across.add(Amount, max(across.low-2, min(across.low, 0)), across.high+2)
	}
	f := s.shareFrame(Amount, across, tallest, c.Marks)
	if n := across.high - across.low + 1; (f.right-f.left)/n >= smallStyle.widest(f.x.labels())+10 {
		f.x.ticks = nil
		for i := range int(n) {
			f.x.ticks = append(f.x.ticks, across.low+float64(i))
		}
	}
	f.trim(across.low-0.5, across.high+0.5)

	xLabel := c.XLabel
	if len(bins) > 0 && bins[0].Last > bins[0].First {
		xLabel += fmt.Sprintf(", %d to a bar", bins[0].Last-bins[0].First+1)
	}
	s.axes(f, xLabel, c.YLabel)
	for _, bin := range bins {
		left, right := f.x.at(float64(bin.First)-0.5), f.x.at(float64(bin.Last)+0.5)
		s.shareBar(f, left, right, min((right-left)/10, 4), bin.Share)
	}
	s.marks(f, c.Marks)
	for _, tail := range []digits.Bin{below, above} {
		if tail.Share > 0 {
			share := digits.Figure{Kind: digits.Percent, Value: tail.Share}
			s.y += 4
			s.paragraph(fmt.Sprintf("Off the chart: %s at %s.", share.Text(2), tail.Label()), smallStyle, 2)
		}
	}
}

// A Histogram shows how a number is distributed, in bars of one width.
type Histogram struct {
	Title, Subtitle string
	XLabel, YLabel  string
	Bars            []analysis.ValueRate // from the lowest
	Marks           []Mark
	Note            string
}

func (c Histogram) titles() (string, string) { return c.Title, c.Subtitle }

func (c Histogram) draw(s *sheet) {
	var across extent
	var tallest float64
	half := 0.0 // of a bar that stands for one value
	for _, bar := range c.Bars {
		across.add(Amount, bar.From, bar.To)
		tallest = max(tallest, bar.Share.Value)
		if bar.From == bar.To {
			half = 0.5
		}
	}
	if len(c.Bars) == 1 {
		half = max(half, math.Abs(across.low)/100)
	}
	if half > 0 && len(c.Bars) < 5 { // a lone bar would fill the frame
		across.add(Amount, max(across.low-float64(4*half), min(across.low, 0)), across.high+float64(4*half))
	}
	f := s.shareFrame(Amount, across, tallest, c.Marks)
	f.trim(across.low-half, across.high+half)
	s.axes(f, c.XLabel, c.YLabel)
	for _, bar := range c.Bars {
		left, right := f.x.at(bar.From-half), f.x.at(bar.To+half)
		s.shareBar(f, left, right, min((right-left)/10, 4), bar.Share.Value)
	}
	s.marks(f, c.Marks)
	if c.Note != "" {
		s.y += 4
		s.paragraph(c.Note, smallStyle, 3)
	}
}

// A Spread is a histogram of some values.
type Spread struct {
	Title, Subtitle string
	X               Axis
	YLabel          string
	Values          []float64
	Marks           []Mark
}

func (c Spread) titles() (string, string) { return c.Title, c.Subtitle }

func (c Spread) draw(s *sheet) {
	values := slices.DeleteFunc(slices.Clone(c.Values), func(x float64) bool {
		return math.IsNaN(x) || math.IsInf(x, 0)
	})
	var across extent
	across.add(c.X.Unit, values...)
	for _, m := range c.Marks {
		across.add(c.X.Unit, m.X)
	}

	// The bars divide the steps of the axis, so that their edges are round.
	x := newScale(c.X.Unit, across, 8)
	bars := max(len(x.ticks)-1, 1) * 2
	if len(values) >= 200 {
		bars *= 2
	}
	shares := make([]float64, bars)
	for _, value := range values {
		shares[min(max(int(x.share(value)*float64(bars)), 0), bars-1)] += 1 / float64(len(values))
	}

	f := s.shareFrame(c.X.Unit, across, slices.Max(shares), c.Marks)
	f.x.low, f.x.high, f.x.ticks = x.low, x.high, x.ticks
	s.axes(f, c.X.Label, c.YLabel)
	width := (f.right - f.left) / float64(bars)
	for i, share := range shares {
		left := f.left + float64(width*float64(i))
		s.shareBar(f, left, left+width, 1, share)
	}
	s.marks(f, c.Marks)
}
