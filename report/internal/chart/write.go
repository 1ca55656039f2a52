package chart

import (
	"fmt"
	"html"
	"image"
	"image/png"
	"io"
	"math"
	"regexp"
	"slices"
	"strings"

	xfont "golang.org/x/image/font"
	"golang.org/x/image/font/sfnt"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgsvg"
)

// pngDPI gives two dots to a pixel of the sheet, which stays sharp on a dense screen.
const pngDPI = 2 * 72

// WritePNG draws a chart. Characters that the built-in font lacks come from
// extra, which may be nil. Those that it lacks too are drawn as boxes, and returned.
func WritePNG(w io.Writer, c Chart, extra *Font) (missing []rune, err error) {
	s := layOut(c, FullWidth)
	canvas := vgimg.NewWith(vgimg.UseWH(vg.Length(s.width), vg.Length(s.y)), vgimg.UseDPI(pngDPI))
	p := &painter{Canvas: canvas, height: s.y, raster: true, extra: extra}
	p.sheet(s)
	return p.missing, png.Encode(w, canvas.Image())
}

// WriteSVG draws a chart as a file of its own, on white.
func WriteSVG(w io.Writer, c Chart) error {
	_, err := io.WriteString(w, drawSVG(layOut(c, FullWidth), false, ""))
	return err
}

// WriteDarkSVG draws a chart as a file of its own, with no background, in the greys of a dark page.
func WriteDarkSVG(w io.Writer, c Chart) error {
	const greys = `style="--paper:#151a21;--text:#e6eaf0;--muted:#9ba7b6;--rule:#667283;--grid:#2c3542" `
	_, err := io.WriteString(w, drawSVG(layOut(c, FullWidth), true, greys))
	return err
}

// Inline draws a chart as an svg element for a page, and says how wide it came out. It has no
// background, and takes its greys from the page's CSS variables --paper, --text, --muted, --rule and --grid.
func Inline(c Chart, width int) (svg string, drawn int) {
	s := layOut(c, float64(width))
	title, _ := c.titles()
	svg = drawSVG(s, true, `role="img" aria-label="`+html.EscapeString(shown(title))+`" `)
	_, element, _ := strings.Cut(svg, "<svg ") // without the XML prolog
	return "<svg " + element, int(s.width)
}

var (
	svgTag = regexp.MustCompile(`<[^>]*>`) // users' text is escaped, and so never in one

	// vgsvg names one font in each text, and a viewer that lacks it would fall back to a serif of other
	// widths. It also smooths and mislabels a picture. It cannot anchor a text, which would then shift
	// in any other font, so a label passes its anchor as a slant.
	anchorSlants = map[anchor]xfont.Style{middle: xfont.StyleItalic, end: xfont.StyleOblique}

	svgFixes = []string{
		"font-family:Liberation Sans;font-variant:normal;", "", "font-weight:normal;", "", "font-style:normal;", "",
		"font-style:italic", "text-anchor:middle", "font-style:oblique", "text-anchor:end",
		"<image ", `<image preserveAspectRatio="none" image-rendering="pixelated" `, "image/jpg", "image/png",
	}
)

func drawSVG(s *sheet, onPage bool, attributes string) string {
	canvas := vgsvg.New(vg.Length(s.width), vg.Length(s.y))
	p, fixes := &painter{Canvas: canvas, height: s.y, onPage: onPage}, slices.Clone(svgFixes)
	if onPage {
		for role, k := range themed {
			fixes = append(fixes, fmt.Sprintf("#%02X%02X%02X", k.R, k.G, k.B), "var(--"+role+")")
		}
	} else {
		p.draw(pen{ink: paperInk}, p.path([][]point{box{0, 0, s.width, s.y}.corners()}, true))
	}
	p.sheet(s)
	var svg strings.Builder
	_, _ = canvas.WriteTo(&svg) // a Builder never fails
	fixed := svgTag.ReplaceAllStringFunc(svg.String(), strings.NewReplacer(fixes...).Replace)
	return strings.Replace(fixed, "<svg ",
		`<svg `+attributes+`stroke-linejoin="round" font-family="`+fontFamily+`" `, 1)
}

// A painter puts a sheet on a canvas, whose y runs upwards.
type painter struct {
	vg.Canvas
	height  float64
	onPage  bool
	raster  bool // it draws the glyphs itself
	extra   *Font
	missing []rune
	buffer  sfnt.Buffer
}

func (p *painter) sheet(s *sheet) {
	for _, shape := range s.shapes {
		shape.paint(p)
	}
}

// tenths rounds a length, which keeps files short and equal on every processor.
func tenths(x float64) float64 { return math.Round(x*10+1e-6)/10 + 0 }

func (p *painter) point(at point) vg.Point {
	return vg.Point{X: vg.Length(tenths(at.x)), Y: vg.Length(tenths(p.height - at.y))}
}

func (p *painter) path(paths [][]point, closed bool) vg.Path {
	var path vg.Path
	for _, points := range paths {
		path.Move(p.point(points[0]))
		for _, at := range points[1:] {
			path.Line(p.point(at))
		}
		if closed {
			path.Close()
		}
	}
	return path
}

func (p *painter) draw(with pen, path vg.Path) {
	p.SetColor(with.ink.NRGBA)
	if with.width == 0 {
		p.Fill(path)
		return
	}
	var dashes []vg.Length
	if with.dashed {
		dashes = []vg.Length{4, 3}
	}
	p.SetLineWidth(vg.Length(with.width))
	p.SetLineDash(dashes, 0)
	p.Stroke(path)
}

func (o *outline) paint(p *painter) { p.draw(o.pen, p.path(o.paths, o.pen.width == 0)) }

func (d dot) paint(p *painter) {
	var path vg.Path
	radius := tenths(d.radius)
	path.Move(p.point(point{tenths(d.centre.x) + radius, d.centre.y}))
	path.Arc(p.point(d.centre), vg.Length(radius), 0, 2*math.Pi)
	path.Close()
	p.draw(d.pen, path)
}

// mostShapedCells are still drawn as shapes on a page, which no PDF viewer blurs.
const mostShapedCells = 900

func (o mosaic) paint(p *painter) {
	rows, columns := len(o.inks), len(o.inks[0])
	if !p.onPage || rows*columns <= mostShapedCells && o.cell.x >= seamedCell {
		for _, part := range o.outlines() {
			part.paint(p)
		}
		return
	}
	// A picture of one dot to a cell is far smaller than a shape for each, and shows no hairlines between them.
	picture := image.NewNRGBA(image.Rect(0, 0, columns, rows))
	for y, row := range o.inks {
		for x, k := range row {
			picture.SetNRGBA(x, y, k.NRGBA)
		}
	}
	right, bottom := o.corner.x+float64(o.cell.x*float64(columns)), o.corner.y+float64(o.cell.y*float64(rows))
	p.DrawImage(vg.Rectangle{Min: p.point(point{o.corner.x, bottom}), Max: p.point(point{right, o.corner.y})}, picture)
}

// outlines gives one outline for each colour, with neighbours in a row joined.
func (o mosaic) outlines() []*outline {
	var all []*outline
	byInk := map[ink]*outline{}
	for i, row := range o.inks {
		top := o.corner.y + float64(float64(i)*o.cell.y)
		for from, to := 0, 0; from < len(row); from = to {
			for to < len(row) && row[to] == row[from] {
				to++
			}
			part := byInk[row[from]]
			if part == nil {
				part = &outline{pen: pen{ink: row[from]}}
				all, byInk[row[from]] = append(all, part), part
			}
			left, right := o.corner.x+float64(float64(from)*o.cell.x), o.corner.x+float64(float64(to)*o.cell.x)
			part.paths = append(part.paths, box{left, top, right, top + o.cell.y}.corners())
		}
	}
	return all
}

// A span is text of one font.
type span struct {
	text  string
	font  *Font
	width float64
}

func (l label) paint(p *painter) {
	origin := p.point(l.at)
	p.SetColor(l.style.ink.NRGBA)
	if l.upright {
		p.Push()
		defer p.Pop()
		p.Translate(origin)
		p.Rotate(math.Pi / 2)
		origin = vg.Point{}
	}
	x, y := float64(origin.X), float64(origin.Y)-float64(baselineDrop*l.style.size)
	if !p.raster {
		face := l.style.face(l.style.font())
		face.Font.Style = anchorSlants[l.anchor]
		p.FillString(face, vg.Point{X: origin.X, Y: vg.Length(tenths(y))}, l.text)
		return
	}
	spans := p.spans(l)
	for _, s := range spans {
		x -= float64(float64(l.anchor) * s.width)
	}
	for _, s := range spans {
		p.FillString(l.style.face(s.font), vg.Point{X: vg.Length(tenths(x)), Y: vg.Length(tenths(y))}, s.text)
		x += s.width
	}
}

// spans finds a font for each character of a label.
func (p *painter) spans(l label) []span {
	var spans []span
	for _, r := range l.text {
		font := l.style.font()
		switch _, ok := font.advance(&p.buffer, r); {
		case invisible(r):
			continue
		case ok:
		case p.extra.draws(&p.buffer, r):
			font = p.extra
		default:
			p.missing, r = append(p.missing, r), '□'
		}
		if len(spans) == 0 || spans[len(spans)-1].font != font {
			spans = append(spans, span{font: font})
		}
		last := &spans[len(spans)-1]
		ems, _ := font.advance(&p.buffer, r)
		last.text, last.width = last.text+string(r), last.width+float64(ems*l.style.size)
	}
	return spans
}
