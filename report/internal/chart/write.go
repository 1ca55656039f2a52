package chart

import "io"

// A Font supplies glyphs.
type Font struct{}

// LoadFont reads a font file.
func LoadFont(path string) (*Font, error) { return nil, nil }

// WriteSVG draws a chart.
func WriteSVG(w io.Writer, c Chart) error { return nil }

// WritePNG draws a chart.
func WritePNG(w io.Writer, c Chart, extra *Font) (missing []rune, err error) { return nil, nil }
