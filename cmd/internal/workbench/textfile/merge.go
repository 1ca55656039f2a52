package textfile

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// A Hunk puts New in place of the Old lines, which begin at the index Start.
type Hunk struct {
	Start    int
	Old, New []string
}

func (h Hunk) end() int { return h.Start + len(h.Old) }

// Hunks returns what differs between two texts. Where lines change and keep their number, each is a hunk.
func Hunks(before, after string) (hunks []Hunk) {
	a, b := lines(before), lines(after)
	for _, d := range lcs.DiffLines(a, b) {
		old, fresh := a[d.Start:d.End], b[d.ReplStart:d.ReplEnd]
		if len(old) != len(fresh) {
			hunks = append(hunks, Hunk{d.Start, old, fresh})
			continue
		}
		for i := range old {
			if old[i] != fresh[i] {
				hunks = append(hunks, Hunk{d.Start + i, old[i : i+1], fresh[i : i+1]})
			}
		}
	}
	return hunks
}

// Merge makes the edit from before to after again, in a file that has changed otherwise since.
// It reports false if both changed the same place. A file that does not exist is nil.
func Merge(before, after, current []byte) ([]byte, bool) {
	if Same(before, current) || Same(after, current) {
		return after, true
	}
	var texts [3]string
	for i, saved := range [][]byte{before, after, current} {
		var isText bool
		if texts[i], isText = Read(saved); !isText || saved == nil {
			return nil, false
		}
	}
	hunks := slices.Concat(Hunks(texts[0], texts[2]), Hunks(texts[0], texts[1]))
	slices.SortStableFunc(hunks, func(a, b Hunk) int { return cmp.Or(a.Start-b.Start, a.end()-b.end()) })
	var merged []Hunk
	for _, h := range hunks {
		last := len(merged) - 1
		if last < 0 || merged[last].end() <= h.Start && merged[last].end() != h.end() {
			merged = append(merged, h)
			continue
		}
		both, ok := combine(merged[last], h)
		if !ok {
			return nil, false
		}
		merged[last] = both
	}
	original, at := lines(texts[0]), 0
	var result []string
	for _, h := range merged {
		result, at = append(append(result, original[at:h.Start]...), h.New...), h.end()
	}
	result = append(result, original[at:]...)
	for i, line := range result[:max(len(result)-1, 0)] { // the old last line may have no end
		result[i] = strings.TrimSuffix(line, "\n") + "\n"
	}
	return Write(current, strings.Join(result, "")), true
}

// Same reports whether two files have the same content, or are both absent.
func Same(a, b []byte) bool { return bytes.Equal(a, b) && (a == nil) == (b == nil) }

// combine joins two hunks that meet, if they agree or change different cells of one line.
func combine(a, b Hunk) (Hunk, bool) {
	switch {
	case a.Start == b.Start && len(a.Old) == len(b.Old) && slices.Equal(a.New, b.New):
		return a, true
	case a.Start != b.Start && len(b.Old) == 0 && a.end() == b.Start: // b only adds lines after a's
		return Hunk{a.Start, a.Old, slices.Concat(a.New, b.New)}, true
	case a.Start != b.Start || len(a.Old) != 1 || len(b.Old) != 1 || len(a.New) != 1 || len(b.New) != 1:
		return a, false
	}
	old, first, second := cells(a.Old[0]), cells(a.New[0]), cells(b.New[0])
	if len(first) != len(old) || len(second) != len(old) {
		return a, false
	}
	for i := range old {
		switch {
		case first[i] == old[i]:
			first[i] = second[i]
		case second[i] != old[i] && second[i] != first[i]:
			return a, false
		}
	}
	return Hunk{a.Start, a.Old, []string{strings.Join(first, "")}}, true
}

// cells splits a line after each mark that parts the cells of a sheet, or the keys of a map in braces.
func cells(line string) (all []string) {
	for {
		at := strings.IndexAny(line, ",;\t") + 1
		if at == 0 {
			return append(all, line)
		}
		all, line = append(all, line[:at]), line[at:]
	}
}
