package chart

import (
	"fmt"
	"math"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/report/internal/digits"
)

func (c Distribution) draw(s *sheet) {
	below, bins, above := digits.Bins(c.Shares, 60, 0.0005)
	var across, up extent
	up.add(Rate, 0)
	for _, bin := range bins {
		across.add(Amount, float64(bin.First), float64(bin.Last))
		up.add(Rate, bin.Share)
	}
	if across.high-across.low < 4 { // a lone bar would fill the frame
		across.add(Amount, max(across.low-2, min(across.low, 0)), across.high+2)
	}
	if len(c.Marks) > 0 {
		s.y += markLane
	}
	f := s.newFrame(Amount, across, newScale(Rate, up, 6), s.frameHeight(), 0)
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
		gap := min((right-left)/10, 4)
		if bin.Share > 0 { // the rarest still show
			s.fill(blueInk, box{left + gap, min(f.y.at(bin.Share), f.bottom-0.75), right - gap, f.bottom})
		}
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
	var across, up extent
	up.add(Rate, 0)
	half := 0.0 // of a bar that stands for one value
	for _, bar := range c.Bars {
		across.add(Amount, bar.From, bar.To)
		up.add(Rate, bar.Share.Value)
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
	if len(c.Marks) > 0 {
		s.y += markLane
	}
	f := s.newFrame(Amount, across, newScale(Rate, up, 6), s.frameHeight(), 0)
	f.trim(across.low-half, across.high+half)
	s.axes(f, c.XLabel, c.YLabel)
	for _, bar := range c.Bars {
		left, right := f.x.at(bar.From-half), f.x.at(bar.To+half)
		gap := min((right-left)/10, 4)
		if bar.Share.Value > 0 { // the rarest still show
			s.fill(blueInk, box{left + gap, min(f.y.at(bar.Share.Value), f.bottom-0.75), right - gap, f.bottom})
		}
	}
	s.marks(f, c.Marks)
	if c.Note != "" {
		s.y += 4
		s.paragraph(c.Note, smallStyle, 3)
	}
}
