package textfile

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestAnEditKeepsTheEncodingAndTheLineEnds(t *testing.T) {
	for _, c := range []struct{ saved, want string }{
		{"a\r\nb\nc", "a\r\né\nc"},
		{"a\rb\rc", "a\ré\rc"},
		{"\xef\xbb\xbfa\r\nb\r\nc", "\xef\xbb\xbfa\r\né\r\nc"},
		{"\xff\xfea\x00\n\x00b\x00\n\x00c\x00", "\xff\xfea\x00\n\x00\xe9\x00\n\x00c\x00"},
	} {
		text, isText := Read([]byte(c.saved))
		if got := string(Write([]byte(c.saved), "a\né\nc")); !isText || text != "a\nb\nc" || got != c.want {
			t.Errorf("%q reads as %q, and becomes %q", c.saved, text, got)
		}
	}
	for _, saved := range []string{"caf\xe9", "PK\x03\x04", "\xff\xfea"} {
		if IsText([]byte(saved)) {
			t.Errorf("%q is taken for text", saved)
		}
	}
}

func TestWhatIsWrittenIsRead(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		saved := rapid.StringOf(rapid.SampledFrom([]rune("ab\r\n"))).Draw(t, "saved")
		text := rapid.StringOf(rapid.SampledFrom([]rune("ab\n"))).Draw(t, "text")
		if got, _ := Read(Write([]byte(saved), text)); got != text {
			t.Fatalf("read %q", got)
		}
		if same, _ := Read([]byte(saved)); string(Write([]byte(saved), same)) != saved {
			t.Fatalf("with no edit it becomes %q", Write([]byte(saved), same))
		}
	})
}

func TestEditsOfASheetMergeUnlessTheyShareACell(t *testing.T) {
	sheet := func(edits ...map[int]int) []byte {
		var text strings.Builder
		for cell := range 12 {
			value := 100 + cell
			for _, edit := range edits {
				value += 100 * edit[cell]
			}
			fmt.Fprint(&text, value, []string{",", ",", "\r\n"}[cell%3])
		}
		return []byte(text.String())
	}
	rapid.Check(t, func(t *rapid.T) {
		mine := rapid.MapOfN(rapid.IntRange(0, 11), rapid.Just(1), 0, 4).Draw(t, "mine")
		theirs := rapid.MapOfN(rapid.IntRange(0, 11), rapid.Just(2), 0, 4).Draw(t, "theirs")
		clash := false
		for cell := range mine {
			clash = clash || theirs[cell] != 0
		}
		got, merged := Merge(sheet(), sheet(mine), sheet(theirs))
		if merged == clash || merged && !slices.Equal(got, sheet(mine, theirs)) {
			t.Fatalf("got %q, %v", got, merged)
		}
	})
}
