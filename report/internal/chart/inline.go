package chart

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"html"
	"image"
	"image/png"
	"strconv"
	"strings"
)

// Inline draws a chart as an svg element for a page, and says how wide it came
// out. It is a few times smaller than [WriteSVG]'s, has no background, and takes
// its greys from the page's CSS variables --paper, --text, --muted, --rule and --grid.
func Inline(c Chart, width int) (svg string, drawn int) {
	s := layOut(c, float64(width))
	title, _ := c.titles()
	var m markup
	m.printf(`<svg viewBox="0 0 %s %s" role="img" aria-label="%s" font-family="%s">`,
		short(s.width), short(s.y), html.EscapeString(shown(title)), fontFamily)
	for _, shape := range s.shapes {
		shape.markup(&m)
	}
	m.group("")
	m.printf("</svg>")
	return m.text.String(), int(s.width)
}

// markup is SVG being written. Neighbours with the same attributes share a group.
type markup struct {
	text strings.Builder
	open string
}

func (m *markup) printf(format string, args ...any) { fmt.Fprintf(&m.text, format, args...) }

func (m *markup) group(attributes string) {
	if attributes == m.open {
		return
	}
	if m.open != "" {
		m.printf("</g>")
	}
	if m.open = attributes; attributes != "" {
		m.printf("<g %s>", attributes)
	}
}

func short(x float64) string { return strconv.FormatFloat(tenths(x), 'f', -1, 64) }

func (k ink) css() string {
	switch {
	case k.role != "":
		return "var(--" + k.role + ")"
	case k.A < 0xff:
		return fmt.Sprintf("#%02x%02x%02x%02x", k.R, k.G, k.B, k.A)
	}
	return fmt.Sprintf("#%02x%02x%02x", k.R, k.G, k.B)
}

func (p pen) attributes() string {
	if p.width == 0 {
		return `fill="` + p.ink.css() + `"`
	}
	text := `fill="none" stroke="` + p.ink.css() + `" stroke-linejoin="round" stroke-width="` + short(p.width) + `"`
	if p.dashed {
		text += ` stroke-dasharray="4 3"`
	}
	return text
}

func (o *outline) markup(m *markup) {
	m.group("")
	m.printf(`<path %s d="`, o.pen.attributes())
	for _, path := range o.paths {
		m.printf("M%s %s", short(path[0].x), short(path[0].y))
		for i, at := range path[1:] {
			switch last := path[i]; {
			case tenths(at.y) == tenths(last.y):
				m.printf("H%s", short(at.x))
			case tenths(at.x) == tenths(last.x):
				m.printf("V%s", short(at.y))
			default:
				m.printf("L%s %s", short(at.x), short(at.y))
			}
		}
	}
	m.printf(`"/>`)
}

func (d dot) markup(m *markup) {
	m.group(d.pen.attributes())
	m.printf(`<circle cx="%s" cy="%s" r="%s"/>`, short(d.centre.x), short(d.centre.y), short(d.radius))
}

func (l label) markup(m *markup) {
	attributes := `fill="` + l.style.ink.css() + `" font-size="` + short(l.style.size) + `"`
	if l.style.bold {
		attributes += ` font-weight="700"`
	}
	m.group(attributes + map[anchor]string{middle: ` text-anchor="middle"`, end: ` text-anchor="end"`}[l.anchor])
	drop := float64(baselineDrop * l.style.size)
	if l.upright {
		m.printf(`<text transform="rotate(-90)" x="%s" y="%s">`, short(-l.at.y), short(l.at.x+drop))
	} else {
		m.printf(`<text x="%s" y="%s">`, short(l.at.x), short(l.at.y+drop))
	}
	m.printf("%s</text>", html.EscapeString(l.text))
}

// markup is a picture of one dot to a cell, which is far smaller than a shape for each.
func (o mosaic) markup(m *markup) {
	picture := image.NewNRGBA(image.Rect(0, 0, len(o.inks[0]), len(o.inks)))
	for y, row := range o.inks {
		for x, k := range row {
			picture.SetNRGBA(x, y, k.NRGBA)
		}
	}
	var encoded bytes.Buffer
	if len(o.inks)*len(o.inks[0]) <= mostShapedCells || png.Encode(&encoded, picture) != nil {
		m.group("")
		m.printf(`<g shape-rendering="crispEdges">`)
		for _, part := range o.outlines() {
			part.markup(m)
		}
		m.printf("</g>")
		return
	}
	m.group("")
	m.printf(`<image x="%s" y="%s" width="%s" height="%s" preserveAspectRatio="none" style="image-rendering:pixelated" href="data:image/png;base64,%s"/>`,
		short(o.corner.x), short(o.corner.y), short(o.cell.x*float64(picture.Rect.Dx())), short(o.cell.y*float64(picture.Rect.Dy())),
		base64.StdEncoding.EncodeToString(encoded.Bytes()))
}

// mostShapedCells are still drawn as shapes, which no PDF viewer blurs.
const mostShapedCells = 900
