package source

import (
	"bytes"
	"errors"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"github.com/oddsmith/oddsmith/sim/internal/diag"
)

// A charset is the way in which a file's text was saved.
type charset struct {
	bom      string
	encoding encoding.Encoding // nil for UTF-8
}

var (
	utf16LE = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	utf16BE = unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)

	marked = []charset{
		{"\xef\xbb\xbf", nil},
		{"\xff\xfe\x00\x00", utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM)},
		{"\x00\x00\xfe\xff", utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM)},
		{"\xff\xfe", utf16LE},
		{"\xfe\xff", utf16BE},
	}
)

// charsetOf goes by the byte order mark. Without one, UTF-16 shows in the zero
// half of its ASCII characters, and what is not UTF-8 is taken as Windows-1252.
func charsetOf(data []byte) charset {
	for _, c := range marked {
		if bytes.HasPrefix(data, []byte(c.bom)) {
			return c
		}
	}
	head := data[:min(len(data), 1024)]
	var zeros [2]int
	for i, b := range head {
		if b == 0 {
			zeros[i%2]++
		}
	}
	switch {
	case zeros[1] > len(head)/8+4*zeros[0]:
		return charset{encoding: utf16LE}
	case zeros[0] > len(head)/8+4*zeros[1]:
		return charset{encoding: utf16BE}
	case utf8.Valid(data) || mostlyUTF8(data):
		return charset{}
	}
	return charset{encoding: charmap.Windows1252}
}

// mostlyUTF8 tells a damaged UTF-8 file from one in Windows-1252, whose letters
// seldom happen to form a UTF-8 sequence.
func mostlyUTF8(data []byte) bool {
	lead := 0
	for len(data) > 0 {
		r, size := utf8.DecodeRune(data)
		if size > 1 {
			lead++
		} else if r == utf8.RuneError {
			lead--
		}
		data = data[size:]
	}
	return lead > 0
}

// decode returns the text with the line ends that it was saved with.
func (c charset) decode(data []byte) string {
	data = data[len(c.bom):]
	if c.encoding != nil {
		data, _ = c.encoding.NewDecoder().Bytes(data) // it marks bad bytes, and does not fail
	}
	return string(data)
}

func (c charset) encode(text string) ([]byte, error) {
	if c.encoding != nil {
		var err error
		if text, err = c.encoding.NewEncoder().String(text); err != nil {
			return nil, errors.New("the file's encoding cannot hold this text; save it as UTF-8")
		}
	}
	return []byte(c.bom + text), nil
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// decode returns a saved file as text, with every line end as "\n".
func decode(fileName string, data []byte) (*diag.File, diag.List) {
	text := charsetOf(data).decode(data)
	if strings.Contains(text, "\r") {
		text = lineEnds.Replace(text)
	}
	// Some programs pad a file's end, or mark it with Ctrl-Z.
	file := &diag.File{Name: fileName, Text: strings.TrimRight(text, "\x00\x1a")}
	return file, checkText(file)
}

// checkText refuses what is not text.
func checkText(file *diag.File) diag.List {
	for i, r := range file.Text {
		switch {
		case r >= ' ' && r < 0x7f || r == '\n' || r == '\t' || r == '\f' || r == '\v' || r == '\u0085':
		case r == utf8.RuneError && !strings.HasPrefix(file.Text[i:], string(utf8.RuneError)):
			return diag.Errorf(file.At(i), "this character is not UTF-8, as the rest of the file is; type it again and save the file as UTF-8")
		case r < 0xa0 || r == 0xfffe || r == 0xffff:
			return diag.Errorf(file.At(i), "control character %U; the file must be plain text", r)
		}
	}
	return nil
}
