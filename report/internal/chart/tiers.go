package chart

import (
	"math"

	"github.com/oddsmith/oddsmith/analysis"
)

// Tiers is a tier list: a row for each band of scores, with every name that falls in it.
type Tiers struct {
	Title, Subtitle string
	Tiers           []Tier // the best first
}

// A Tier holds the entries whose scores, which are rates, lie in its Span, the best first.
type Tier struct {
	Name string
	analysis.Span
	Entries []Bar
}

func (c Tiers) titles() (string, string) { return c.Title, c.Subtitle }

func (t Tier) bounds() string {
	switch {
	case t.High >= 1:
		return Rate.tick(t.Low) + " and up"
	case t.Low <= 0:
		return "under " + Rate.tick(t.High)
	}
	return Rate.tick(t.Low) + " to " + Rate.tick(t.High)
}

func (c Tiers) draw(s *sheet) {
	const head, pad, gap = 84, 7, 5
	var scores []analysis.Estimate
	for _, tier := range c.Tiers {
		for _, entry := range tier.Entries {
			scores = append(scores, entry.Value)
		}
	}
	names, figures := labelStyle, valueStyle
	if len(scores) > 40 {
		names.size, figures.size = 11, 11
		s.width = max(s.width, min(s.width*s.width/FullWidth*1.4, 1000))
	}
	decimals, left, unsure := Rate.decimals(scores), s.margin+head+8, false
	for i, tier := range c.Tiers {
		top := math.Ceil(s.y)
		x, y, bottom := left, top+gap, top+48
		for _, entry := range tier.Entries {
			figure := Rate.text(entry.Value, decimals)
			beside := figures.width(figure) + 3*pad
			lines := names.fit(entry.Name, s.right()-left-beside, mostNameLines)
			width, height := math.Ceil(names.widest(lines)+beside), float64(float64(len(lines))*names.lineHeight())+pad
			if x > left && x+width > s.right() {
				x, y = left, s.y
			}
			chip := box{x, y, x + width, y + height}
			if entry.Value.Low < tier.Low || entry.Value.High > tier.High {
				unsure = true
				s.trace(evenPen, append(chip.corners(), chip.corners()[0])...)
			} else {
				s.fill(gridInk, chip)
			}
			s.lines(lines, names, point{x + pad, y + height/2}, start)
			s.text(figure, figures, point{chip.right - pad, y + height/2}, end)
			x, s.y, bottom = chip.right+gap, max(s.y, chip.bottom+gap), max(bottom, chip.bottom+gap)
		}
		k := newRamp(true).at(0.92 - 0.84*float64(i)/float64(max(len(c.Tiers)-1, 1)))
		s.fill(k, box{s.margin, top, s.margin + head, bottom})
		s.text(tier.Name, style{20, true, k.contrasting()}, point{s.margin + head/2, top + 18}, middle)
		s.text(tier.bounds(), style{11, false, k.contrasting()}, point{s.margin + head/2, top + 37}, middle)
		s.trace(gridPen, point{s.margin, crisp(bottom + 1)}, point{s.right(), crisp(bottom + 1)})
		s.y = bottom + 3
	}
	s.y += 8
	note := widestInterval(Rate, "score", scores)
	if unsure {
		note += "A dashed entry may belong to the next tier."
	}
	s.paragraph(note, smallStyle, 4)
}
