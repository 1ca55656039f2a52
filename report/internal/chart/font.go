package chart

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"sync"
	"unicode"

	"codeberg.org/go-fonts/liberation/liberationsansbold"
	"codeberg.org/go-fonts/liberation/liberationsansregular"
	"github.com/oddsmith/oddsmith/report/internal/plain"
	xfont "golang.org/x/image/font"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"golang.org/x/text/unicode/norm"
	"gonum.org/v1/plot/font"
)

// fontFamily lists fonts of the same widths, so that an SVG keeps its layout anywhere.
const fontFamily = "Liberation Sans,Arial,Helvetica,sans-serif"

const largestFontFile = 256 << 20

// A Font supplies the glyphs that the built-in one lacks.
type Font struct{ glyphs *sfnt.Font }

var (
	regular = sync.OnceValue(func() *Font { return builtIn(liberationsansregular.TTF) })
	bold    = sync.OnceValue(func() *Font { return builtIn(liberationsansbold.TTF) })
)

func builtIn(data []byte) *Font {
	glyphs, err := sfnt.Parse(data)
	if err != nil {
		panic(err)
	}
	return &Font{glyphs}
}

// LoadFont reads a font, or the first of a collection. With no path it returns nil.
func LoadFont(path string) (*Font, error) {
	if path == "" {
		return nil, nil
	}
	glyphs, err := readFont(path)
	if fault, ok := errors.AsType[*fs.PathError](err); ok {
		err = fault.Err
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read the font %s: %w", path, err)
	}
	return &Font{glyphs}, nil
}

func readFont(path string) (*sfnt.Font, error) {
	notFont := errors.New("it is not a TrueType or OpenType file (.ttf, .otf, .ttc)")
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() || info.Size() > largestFontFile {
		return nil, notFont
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	if collection, err := sfnt.ParseCollection(data); err == nil {
		if glyphs, err := collection.Font(0); err == nil {
			return glyphs, nil
		}
	}
	return nil, notFont
}

// advance is a character's width in ems, if the font has it.
func (f *Font) advance(buffer *sfnt.Buffer, r rune) (ems float64, ok bool) {
	index, err := f.glyphs.GlyphIndex(buffer, r)
	if err != nil || index == 0 {
		return 0, false
	}
	em := fixed.Int26_6(f.glyphs.UnitsPerEm())
	width, err := f.glyphs.GlyphAdvance(buffer, index, em, xfont.HintingNone)
	return float64(width) / float64(em), err == nil
}

// draws reports whether the font has an outline for a character. One of coloured emoji has none.
func (f *Font) draws(buffer *sfnt.Buffer, r rune) bool {
	if f == nil {
		return false
	}
	index, err := f.glyphs.GlyphIndex(buffer, r)
	if err != nil || index == 0 {
		return false
	}
	_, err = f.glyphs.LoadGlyph(buffer, index, fixed.I(16), nil)
	return err == nil
}

// A style is how text is set.
type style struct {
	size float64
	bold bool
	ink  ink
}

var (
	titleStyle = style{18, true, textInk}
	labelStyle = style{13, false, textInk}
	valueStyle = style{13, true, textInk}
	smallStyle = style{12, false, mutedInk}
)

func (st style) font() *Font {
	if st.bold {
		return bold()
	}
	return regular()
}

func (st style) face(f *Font) font.Face {
	described := font.Font{Typeface: "Liberation", Variant: "Sans", Size: font.Length(st.size)}
	if st.bold {
		described.Weight = xfont.WeightBold
	}
	return font.Face{Font: described, Face: f.glyphs}
}

func (st style) lineHeight() float64 { return st.size + 3 }

// width measures text. What the built-in font lacks is judged by its terminal
// columns, so that a layout never depends on the fonts of the machine.
func (st style) width(text string) float64 {
	var buffer sfnt.Buffer
	total := 0.0
	for _, r := range shown(text) {
		ems, ok := st.font().advance(&buffer, r)
		if !ok && !invisible(r) {
			ems = []float64{0, 0.75, 1.05}[plain.Width(string(r))]
		}
		total += ems
	}
	return float64(total * st.size)
}

func invisible(r rune) bool { return unicode.In(r, unicode.Cf, unicode.Variation_Selector) }

func (st style) widest(texts []string) float64 {
	width := 0.0
	for _, text := range texts {
		width = max(width, st.width(text))
	}
	return width
}

// fit breaks text into at most so many lines of a width, and shortens what is still too long.
func (st style) fit(text string, width float64, most int) []string {
	fits := func(line string) bool { return st.width(line) <= width+0.01 }
	var lines []string
	for _, line := range plain.Wrap(shown(text), fits) {
		if fits(line) {
			lines = append(lines, line)
		} else {
			lines = append(lines, plain.Break(line, fits)...)
		}
	}
	if len(lines) > most {
		lines = append(lines[:most-1], strings.Join(lines[most-1:], " "))
	}
	for i, line := range lines {
		lines[i] = plain.Shorten(line, fits)
	}
	return lines
}

// holds reports whether text goes into so many lines of a width, with no word broken.
func (st style) holds(text string, width float64, most int) bool {
	lines := plain.Wrap(shown(text), func(line string) bool { return st.width(line) <= width+0.01 })
	return len(lines) <= most && st.widest(lines) <= width+0.01
}

// shown is users' text as it is drawn.
func shown(text string) string { return norm.NFC.String(plain.Safe(text)) }
