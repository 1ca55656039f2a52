package doc

import (
	"math"
	"strings"

	"github.com/oddsmith/oddsmith/report/internal/digits"
	"github.com/oddsmith/oddsmith/report/internal/plain"
)

const histogramBins = 12

// histogram stands the bars upright, over their values and shares, which takes few lines.
func (s *screen) histogram(h Histogram) {
	label := plain.Safe(h.Label)
	indent := max(plain.Width(label), len("Share"))
	var bins []digits.Bin
	var labels, shares []string
	width := 0
	for most := histogramBins; most > 1; most-- {
		bins, labels, shares = histogramColumns(h.Shares, most)
		width = max(widest(labels), widest(shares), 3)
		if indent+1+len(bins)*(width+1) <= screenWidth {
			break
		}
	}
	if len(bins) < 2 {
		return
	}
	tallest := 0.0
	for _, bin := range bins {
		tallest = max(tallest, bin.Share)
	}
	line := func(lead string, cell func(i int) string) {
		text := padRight(lead, indent+1)
		for i := range bins {
			text += " " + padLeft(cell(i), width)
		}
		s.line(text)
	}
	blocks := []rune(" ▁▂▃▄▅▆▇█")
	line("", func(i int) string {
		eighths := int(math.Ceil(digits.Stable(bins[i].Share / tallest * 8)))
		return strings.Repeat(string(blocks[min(max(eighths, 0), 8)]), width)
	})
	line(label, func(i int) string { return labels[i] })
	line("Share", func(i int) string { return shares[i] })
}

func histogramColumns(distribution map[int]float64, most int) (bins []digits.Bin, labels, shares []string) {
	below, bins, above := digits.Bins(distribution, most, 0.005)
	for _, bin := range bins {
		labels = append(labels, bin.Label())
	}
	if below.Share > 0 {
		labels = append([]string{"<" + Count(below.Last+1).String()}, labels...)
		bins = append([]digits.Bin{below}, bins...)
	}
	if above.Share > 0 {
		bins, labels = append(bins, above), append(labels, Count(above.First).String()+"+")
	}
	for _, bin := range bins {
		share := digits.Fixed(100*bin.Share, 0) + "%"
		if share == "0%" && bin.Share > 0 {
			share = "<1%"
		} else if share == "100%" {
			share = ">99%"
		}
		shares = append(shares, share)
	}
	return bins, labels, shares
}
