package chart

import (
	"image/color"
	"math"

	"gonum.org/v1/plot/palette/brewer"
)

// An ink is a colour.
type ink struct{ color.NRGBA }

func rgb(hex uint32) ink {
	return ink{color.NRGBA{uint8(hex >> 16), uint8(hex >> 8), uint8(hex), 0xff}}
}

var (
	paperInk = rgb(0xffffff)
	textInk  = rgb(0x1c2430)
	mutedInk = rgb(0x5b6675)
	ruleInk  = rgb(0xa3acb9)
	gridInk  = rgb(0xe4e8ee)

	// themed are the inks that follow a page's light or dark theme, by their CSS variables.
	themed = map[string]ink{"paper": paperInk, "text": textInk, "muted": mutedInk, "rule": ruleInk, "grid": gridInk}

	// Blue is the players' and orange the monsters' in every chart. The three
	// stay apart for colour-blind readers, after Okabe and Ito.
	blueInk   = rgb(0x3a86c8)
	orangeInk = rgb(0xdf6b3c)
	greenInk  = rgb(0x009e73)

	// These two stand on colours that no theme changes, so they differ from every themed ink.
	whiteInk = rgb(0xfefefe)
	blackInk = rgb(0x10151c)
)

// faded is the ink with a share of its opacity.
func (k ink) faded(opacity float64) ink {
	k.A = uint8(math.Round(255 * opacity))
	return k
}

// contrasting is the ink for text on this one.
func (k ink) contrasting() ink {
	if 299*int(k.R)+587*int(k.G)+114*int(k.B) < 128_000 {
		return whiteInk
	}
	return blackInk
}

// A ramp is a colour scale, from its low end.
type ramp []color.Color

// newRamp takes one of Cynthia Brewer's colour-blind-safe scales, without its darkest ends.
func newRamp(diverging bool) ramp {
	name, colours, from, to := "Blues", 9, 0, 8
	if diverging {
		name, colours, from, to = "RdBu", 11, 1, 10
	}
	palette, err := brewer.GetPalette(brewer.TypeAny, name, colours)
	if err != nil {
		panic(err)
	}
	return palette.Colors()[from:to]
}

// shades is how many colours a ramp gives. Cells of one colour share a shape, which keeps an SVG small.
const shades = 64

// at is the colour at a share of the way up.
func (r ramp) at(share float64) ink {
	place := int(math.Round(min(max(share, 0), 1)*shades)) * (len(r) - 1)
	i, part := place/shades, uint32(place%shades)
	r0, g0, b0, _ := r[i].RGBA()
	r1, g1, b1, _ := r[min(i+1, len(r)-1)].RGBA()
	mix := func(a, b uint32) uint8 { return uint8((a*(shades-part) + b*part) / shades >> 8) }
	return ink{NRGBA: color.NRGBA{mix(r0, r1), mix(g0, g1), mix(b0, b1), 0xff}}
}
