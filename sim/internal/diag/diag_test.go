package diag

import (
	"strings"
	"testing"
)

func TestCaret(t *testing.T) {
	long := strings.Repeat("a", 500)
	for _, c := range []struct{ line, want string }{
		{"hp: @", "    hp: @\n        ^"},
		{"\thp: @", "        hp: @\n            ^"},
		{"体力: @", "    体力: @\n          ^"},
		{"e\u0301: @", "    e\u0301: @\n       ^"},
		{"\x1b[2J\u202e @", "    \ufffd[2J\ufffd @\n          ^"},
		{long + "@" + long, "    ..." + long[:60] + "@" + long[:59] + "...\n" + strings.Repeat(" ", 67) + "^"},
	} {
		file := &File{Name: "game.yaml", Text: "first\n" + c.line + "\nlast"}
		offset := strings.Index(file.Text, "@")
		pos := file.At(offset)
		if got, want := Errorf(pos, "wrong").Error(), pos.String()+": wrong\n"+c.want; got != want || pos.Line != 2 ||
			pos.Offset() != offset {
			t.Errorf("got:\n%s\nwant:\n%s", got, want)
		}
	}
}

func TestListIsSortedAndCapped(t *testing.T) {
	file := &File{Name: "f"}
	var list List
	for line := int32(MaxProblems + 20); line > 0; line-- {
		list.Add(Pos{file, line, 1}, "wrong")
		list.Add(Pos{file, line, 1}, "wrong")
	}
	got := list.Error()
	if !strings.HasPrefix(got, "f:1:1: wrong\nf:2:1: wrong\n") ||
		!strings.HasSuffix(got, "f:100:1: wrong\nand 20 more problems") {
		t.Errorf("got:\n%s", got)
	}
}
