package doc

import (
	"encoding/csv"
	"fmt"
	"io"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/report/internal/digits"
	"github.com/oddsmith/oddsmith/report/internal/plain"
)

// A CSV is a tidy table for programs: one row per observation, with rates as
// fractions, each interval's ends, and the count of fights.
type CSV struct {
	Name    string
	Folder  string // unless empty, its subfolder
	Columns []string
	rows    [][]string
}

// Estimates gives each name its three columns: NAME, NAME_low and NAME_high.
func Estimates(names ...string) []string {
	var columns []string
	for _, name := range names {
		columns = append(columns, name, name+"_low", name+"_high")
	}
	return columns
}

// Row appends a row of strings, numbers, bools and Stringers. An Estimate or Rate fills
// three columns, and a []string or []any stands for its items. Nil and NaN leave a field empty.
func (c *CSV) Row(values ...any) { c.rows = append(c.rows, fields(nil, values)) }

func fields(row []string, values []any) []string {
	for _, value := range values {
		switch v := value.(type) {
		case nil:
			row = append(row, "")
		case analysis.Estimate:
			row = append(row, csvNumber(v.Value), csvNumber(v.Low), csvNumber(v.High))
		case analysis.Rate:
			row = fields(row, []any{v.Estimate})
		case *analysis.Estimate:
			if v == nil {
				row = append(row, "", "", "")
			} else {
				row = fields(row, []any{*v})
			}
		case float64:
			row = append(row, csvNumber(v))
		case *float64:
			if v == nil {
				row = append(row, "")
			} else {
				row = append(row, csvNumber(*v))
			}
		case []any:
			row = fields(row, v)
		case []string:
			for _, s := range v {
				row = append(row, csvText(s))
			}
		default:
			row = append(row, csvText(fmt.Sprint(v)))
		}
	}
	return row
}

func csvNumber(x float64) string {
	switch {
	case math.IsNaN(x):
		return ""
	case math.IsInf(x, 1):
		return "inf"
	case math.IsInf(x, -1):
		return "-inf"
	}
	format := byte('f')
	if x != 0 && math.Abs(x) < 1e-9 {
		format = 'e'
	}
	return strconv.FormatFloat(digits.Stable(x), format, -1, 64)
}

var signedNumber = regexp.MustCompile(`^[+-](\d+\.?\d*|\.\d+)([eE][+-]?\d+)?%?$`)

// csvText puts an apostrophe before what a spreadsheet would run as a formula.
func csvText(s string) string {
	s = plain.Safe(s)
	start := strings.TrimSpace(s)
	for _, sign := range []string{"=", "+", "-", "@", "＝", "＋", "－", "＠"} {
		if strings.HasPrefix(start, sign) && !signedNumber.MatchString(start) {
			return "'" + s
		}
	}
	return s
}

// Write writes the table with its header, in UTF-8.
func (c *CSV) Write(w io.Writer) error {
	for i, row := range c.rows {
		if len(row) != len(c.Columns) {
			return fmt.Errorf("%s.csv: row %d has %d fields for %d columns", c.Name, i+1, len(row), len(c.Columns))
		}
	}
	return csv.NewWriter(w).WriteAll(append([][]string{fields(nil, []any{c.Columns})}, c.rows...))
}
