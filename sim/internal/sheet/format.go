package sheet

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
)

// A format is a workbook's number format (ECMA-376, part 1, 18.8.30 and 18.8.31), in its sections. Only three
// things in it change what a number means: a percent, a percent sign as mere text, and a date.
type format []string

var (
	formatSection = regexp.MustCompile(`((?:"[^"]*"|\\.|\[[^\]]*\]|[^;])*);`)
	formatText    = regexp.MustCompile(`"[^"]*"|[\\_*].|\[[^\]]*\]|(?i:general)`) // only prints, or picks a colour
	condition     = regexp.MustCompile(`\[([<>=]+) *(-?[\d.]+)\]`)
)

// format returns the number format of a style. The workbook's own beats a built-in one with the same id.
func (b *Workbook) format(style int) format {
	f, known := b.formats[style]
	styles := b.file.Styles
	if known || styles == nil || styles.CellXfs == nil || uint(style) >= uint(len(styles.CellXfs.Xf)) {
		return f
	}
	id := *cmp.Or(styles.CellXfs.Xf[style].NumFmtID, new(0))
	code := builtIn(id)
	if styles.NumFmts != nil {
		for _, own := range styles.NumFmts.NumFmt {
			if own.NumFmtID == id {
				code = own.FormatCode
			}
		}
	}
	if plain := strings.ToLower(formatText.ReplaceAllString(code, "")); strings.Contains(code, "%") ||
		strings.ContainsAny(plain, dateLetters) {
		for _, m := range formatSection.FindAllStringSubmatch(code+";", 3) {
			f = append(f, m[1])
		}
	}
	b.formats[style] = f
	return f
}

const dateLetters = "ymdhs"

// builtIn returns a code of the same meaning as a built-in format.
func builtIn(id int) string {
	switch {
	case id == 9, id == 10, id == 67, id == 68:
		return "0%"
	case 14 <= id && id <= 22, 27 <= id && id <= 36, 45 <= id && id <= 47, 50 <= id && id <= 58, 71 <= id && id <= 81:
		return "y-m-d"
	}
	return ""
}

// section returns the first section whose condition holds. Without their own, two sections are for numbers from 0
// up and the rest, and three for those above 0, those below, and the rest.
func (f format) section(number float64) string {
	for i, section := range f {
		sign, bound := [...]string{">", "<", "<=>"}[i], 0.0
		if m := condition.FindStringSubmatch(section); m != nil {
			sign = m[1]
			bound, _ = strconv.ParseFloat(m[2], 64)
		} else if i == len(f)-1 {
			return section
		} else if len(f) == 2 {
			sign = ">="
		}
		if strings.Contains(sign, [...]string{"<", "=", ">"}[cmp.Compare(number, bound)+1]) {
			return section
		}
	}
	return ""
}

// show returns the cell for a number.
func (f format) show(number float64) cell {
	section := f.section(number)
	if section == "" {
		return cell{text: shownDigits(number), kind: numberCell}
	}
	switch code := strings.ToLower(formatText.ReplaceAllString(section, "")); {
	case strings.Contains(code, "%"):
		return cell{text: shownDigits(number*100) + "%", kind: numberCell}
	case strings.ContainsAny(code, dateLetters):
		date, _ := excelize.ExcelDateToTime(number, false) // it is refused, whichever day it is
		return cell{text: date.Format("2006-01-02"), kind: dateCell}
	case strings.Contains(strings.ReplaceAll(section, "_%", ""), "%"): // _% is a space as wide as the sign
		return cell{text: shownDigits(number) + "%", kind: numberCell}
	}
	return cell{text: shownDigits(number), kind: numberCell}
}

// shownDigits rounds to the 15 digits of a spreadsheet, which hides the rest as noise.
func shownDigits(number float64) string {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(number, 'e', 14, 64), 64)
	return strconv.FormatFloat(rounded, 'f', -1, 64)
}
