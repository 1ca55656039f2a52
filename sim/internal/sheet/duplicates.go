package sheet

import (
	"fmt"
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/name"
)

// Duplicates is what to do with rows that have one name.
type Duplicates name.Key

// The ways, but for the empty one, which refuses such rows.
const (
	KeepFirst  Duplicates = "first"
	KeepLast   Duplicates = "last"
	NumberThem Duplicates = "number"
)

// distinct returns the rows with a name each. An uncertain row that has a definition's name is a heading.
func (r *reader) distinct(rows []Row) []Row {
	first, last := make(map[name.Key]int, len(rows)), make(map[name.Key]int, len(rows))
	var repeats []int
	for i, x := range rows {
		if _, seen := first[x.Key]; x.Uncertain() {
			continue
		} else if seen {
			repeats = append(repeats, i)
		} else {
			first[x.Key] = i
		}
		last[x.Key] = i
	}
	switch {
	case repeats == nil:
	case r.Duplicates == KeepFirst:
		return only(rows, first)
	case r.Duplicates == KeepLast:
		return only(rows, last)
	case r.Duplicates == NumberThem:
		number(rows, repeats)
	default:
		r.refuseRepeats(rows, repeats, rows[first[rows[repeats[0]].Key]])
	}
	return r.skipNumbered(rows)
}

// only returns the rows at the indexes for their names, and the uncertain ones.
func only(rows []Row, indexes map[name.Key]int) (kept []Row) {
	for i, x := range rows {
		if x.Uncertain() || indexes[x.Key] == i {
			kept = append(kept, x)
		}
	}
	return kept
}

// number gives each repeat the next number from 2 that makes its name new.
func number(rows []Row, repeats []int) {
	taken, numbers := map[name.Key]bool{}, map[name.Key]int{}
	for _, x := range rows {
		taken[x.Key] = true
	}
	for _, i := range repeats {
		x := &rows[i]
		for base, key := x.Name, x.Key; taken[x.Key]; x.Key = name.Fold(x.Name) {
			numbers[key]++
			x.Name = fmt.Sprintf("%s %d", base, numbers[key]+1)
		}
		taken[x.Key] = true
	}
}

// skipNumbered leaves out the rows that skip names with their numbers.
func (r *reader) skipNumbered(rows []Row) []Row {
	for _, w := range r.unskipped {
		at := slices.IndexFunc(rows, func(x Row) bool { return x.Key == name.Fold(oneLine(w.Text)) })
		if at < 0 {
			r.problems.Add(w.Pos, "%s has no row %q to skip", r.file.Name, w.Text)
			break
		}
		rows = slices.Delete(rows, at, at+1)
	}
	return rows
}

func (r *reader) refuseRepeats(rows []Row, repeats []int, first Row) {
	again, more, ways := rows[repeats[0]], "", "duplicates: first or duplicates: last to keep one"
	if len(repeats) > 1 {
		more = fmt.Sprintf(", and %d more repeat a name", len(repeats)-1)
	}
	if !r.Chart {
		ways = fmt.Sprintf("duplicates: number to keep all (%s, %[1]s 2), or %s", first.Name, ways)
	}
	r.problems.Add(again.Pos, "%q is also the name of the row at %s%s; give the sheet %s",
		again.Name, first.Pos, more, ways)
}
