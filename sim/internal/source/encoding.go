package source

import (
	"bytes"
	"cmp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/oddsmith/oddsmith/sim/internal/diag"
)

// What to do about a file that is not text in its encoding.
const (
	saveText  = "save the file as UTF-8"
	saveJSON  = saveText + ", or name its encoding in the rules, as in encoding: windows-1252"
	saveSheet = `save the sheet as "CSV UTF-8" or as an .xlsx workbook, or name its encoding in the rules, ` +
		"as in encoding: windows-1252"
)

// unicodeText decodes UTF-8, or the named encoding, or whatever a byte order mark says. With an error, the text
// is that before the first bad byte.
func unicodeText(data []byte, named encoding.Encoding) (string, error) {
	text, _, err := transform.Bytes(decoder(named), data)
	return string(text), err
}

func decoder(named encoding.Encoding) transform.Transformer {
	if named == nil {
		return unicode.BOMOverride(encoding.UTF8Validator)
	}
	return unicode.BOMOverride(named.NewDecoder())
}

// encoderOf returns the encoder for a saved file's text, and the file's byte order mark, if it has one.
func encoderOf(saved []byte, named encoding.Encoding) (*encoding.Encoder, []byte) {
	for _, e := range []encoding.Encoding{
		unicode.UTF8,
		unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM),
		unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
	} {
		if mark, _ := e.NewEncoder().Bytes([]byte("\ufeff")); bytes.HasPrefix(saved, mark) {
			return e.NewEncoder(), mark
		}
	}
	return cmp.Or(named, unicode.UTF8).NewEncoder(), nil
}

// encodeLike returns text in the encoding of a rules file, with its byte order mark.
func encodeLike(saved []byte, text string) []byte {
	encoder, mark := encoderOf(saved, nil)
	data, _ := encoder.Bytes([]byte(text)) // Unicode holds any text
	return append(mark, data...)
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// decode returns a saved file as text, with every line end as "\n".
func decode(saved File, named encoding.Encoding, advice string) (*diag.File, diag.List) {
	text, err := unicodeText(saved.Data, named)
	if strings.Contains(text, "\r") {
		text = lineEnds.Replace(text)
	}
	// Some programs pad a file's end, or mark it with Ctrl-Z.
	file := &diag.File{Name: saved.Name, Text: strings.TrimRight(text, "\x00\x1a")}
	if bad := strings.IndexRune(file.Text, utf8.RuneError); named != nil && bad >= 0 {
		return nil, diag.Errorf(file.At(bad), "this character is not of the encoding that the rules name; %s", advice)
	}
	problems := checkText(file, advice)
	if problems == nil && err != nil {
		problems.Add(file.At(len(file.Text)), notUTF8, advice)
	}
	return file, problems
}

const notUTF8 = "the text is not UTF-8 from here on; %s"

// checkText refuses what is not text.
func checkText(file *diag.File, advice string) diag.List {
	for i, r := range file.Text {
		switch {
		case r >= ' ' && r < 0x7f || r == '\n' || r == '\t' || r == '\f' || r == '\v' || r == '\u0085':
		case r == 0:
			return diag.Errorf(file.At(i), "the text is not UTF-8: it has a zero byte here; %s", advice)
		case r == utf8.RuneError && !strings.HasPrefix(file.Text[i:], string(utf8.RuneError)):
			return diag.Errorf(file.At(i), notUTF8, advice)
		case r < 0xa0 || r == 0xfffe || r == 0xffff:
			return diag.Errorf(file.At(i), "control character %U; the file must be plain text", r)
		}
	}
	return nil
}
