// Package textfile lets an editor change a file's text, and keeps what the editor cannot show: the encoding, the
// byte order mark and the end of each line. It also merges two edits of one file.
// It depends on no other package of the project.
package textfile

import (
	"bytes"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff/lcs"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

// encodingOf goes by the byte order mark.
func encodingOf(saved []byte) encoding.Encoding {
	switch {
	case bytes.HasPrefix(saved, []byte("\xef\xbb\xbf")):
		return unicode.UTF8BOM
	case bytes.HasPrefix(saved, []byte("\xff\xfe")):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case bytes.HasPrefix(saved, []byte("\xfe\xff")):
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	}
	return encoding.Nop
}

// decode returns a file's characters, or false if they would not give the same bytes back.
func decode(saved []byte) (string, bool) {
	e := encodingOf(saved)
	text, _ := e.NewDecoder().Bytes(saved)
	again, _ := e.NewEncoder().Bytes(text)
	isArchive := bytes.HasPrefix(saved, []byte("PK\x03\x04"))
	return string(text), !isArchive && utf8.Valid(text) && bytes.Equal(again, saved)
}

var (
	lineEnd  = regexp.MustCompile(`\r\n|\r|\n`)
	unixEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")
)

// IsText reports whether [Read] takes a file.
func IsText(saved []byte) bool {
	_, ok := decode(saved)
	return ok
}

// Read returns a file's text, with each line end as "\n". It reports false for a file that is not Unicode text.
func Read(saved []byte) (string, bool) {
	text, ok := decode(saved)
	return unixEnds.Replace(text), ok
}

func lines(text string) []string {
	all := strings.SplitAfter(text, "\n")
	if all[len(all)-1] == "" {
		return all[:len(all)-1]
	}
	return all
}

// Write returns a file that [Read] takes, changed to hold a text. A line that stays keeps its end, and a new one
// ends as the line in its place did.
func Write(saved []byte, text string) []byte {
	raw, _ := decode(saved)
	ends := lineEnd.FindAllString(raw, -1)
	if ends == nil {
		ends = []string{"\n"}
	}
	before, after := lines(unixEnds.Replace(raw)), lines(unixEnds.Replace(text))
	var written strings.Builder
	put := func(line string, place int) {
		end := ends[min(place, len(ends)-1)]
		if line == "\n" && end == "\n" && strings.HasSuffix(written.String(), "\r") {
			end = "\r" // or the two would be read as one
		}
		written.WriteString(strings.Replace(line, "\n", end, 1))
	}
	at := 0
	for _, d := range append(lcs.DiffLines(before, after), lcs.Diff{Start: len(before)}) {
		for ; at < d.Start; at++ {
			put(before[at], at)
		}
		for i, line := range after[d.ReplStart:d.ReplEnd] {
			put(line, max(d.Start, min(d.Start+i, d.End-1)))
		}
		at = d.End
	}
	data, _ := encodingOf(saved).NewEncoder().Bytes([]byte(written.String())) // each holds any text
	return append([]byte{}, data...)
}
