package sheet

import (
	"regexp"
	"slices"
	"strings"

	"github.com/oddsmith/oddsmith/sim/internal/name"
)

var (
	spreadsheetError = regexp.MustCompile(`^#(?:N/A|NV|[\p{Lu}/0¡¿]+[!?]|#+)$|^Err:\d+$`)
	keptAsText       = regexp.MustCompile(`^="(.*)"$|^'([-+=\d(].*)$`)
	switches         = map[name.Key]string{
		"yes": "true", "y": "true", "x": "true", "1": "true", "true": "true",
		"no": "false", "n": "false", "0": "false", "false": "false",
	}
)

func (c *Column) isFormula() bool { return c.Key != "" && (c.holds == Formula || c.holds == Number) }

// isBlank reports whether plain text gives no value.
func isBlank(text string) bool {
	return strings.TrimLeft(text, "-") == "" || strings.EqualFold(text, "n/a")
}

// isMissing reports whether a cell of a column gives no value: also where a formula is what R, pandas or a
// database writes for none.
func (r *reader) isMissing(c cell, in *Column) bool {
	text := name.Plain(c.text)
	return isBlank(text) ||
		in.isFormula() && slices.Contains([]string{"NA", "NaN", "nan", "NULL", "null"}, text) && !r.isValueWord(text)
}

// areSwitches reports whether some texts all say yes or no.
func areSwitches(texts []string) bool {
	return !slices.ContainsFunc(texts, func(text string) bool { return switches[name.Fold(text)] == "" })
}

// faultOf says why a cell has no value to take, or returns "".
func faultOf(c cell) string {
	switch {
	case c.kind == dateCell:
		return madeDate(c.text)
	case c.kind == controlCell:
		return "this text has a control character; remove it"
	case c.kind == uncalculated:
		return "this formula was saved without its value; open the workbook in a spreadsheet, recalculate and save it"
	case c.text != "" && (c.text[0] == '#' || c.text[0] == 'E') && spreadsheetError.MatchString(c.text):
		return "the spreadsheet shows " + c.text + " in place of a value; mend the cell there"
	}
	return ""
}

func madeDate(text string) string {
	return text + " is a date or a time, which spreadsheets make of a range such as 3-8 or a fraction such as 1/2; " +
		"write 3..8 or 0.5"
}

// value returns what a cell that is not blank says.
func (r *reader) value(c cell, column int) Value {
	in, numbers := &r.columns[column], r.notations[column]
	v := Value{Column: in, Pos: r.pos(c), Text: name.PlainValue(c.text)}
	if fault := faultOf(c); fault != "" && in.Folded != "about" {
		v.Form, v.Text = Fault, fault
		return v
	}
	if in.holds == Prose || in.Folded == "names" {
		v.Text = c.text
	} else if v.Text[0] == '=' || v.Text[0] == '\'' {
		v.Text = keptAsText.ReplaceAllString(v.Text, "$1$2")
	}
	if in.holds != Prose && (strings.HasPrefix(v.Text, "[") || strings.HasPrefix(v.Text, "{")) {
		v.Form = YAML
		return v
	}
	switch in.holds {
	case Formula, Number:
		if numbers.factors {
			v.Text = withoutTimes(v.Text)
		}
		if c.kind != numberCell {
			v.Text, v.Form = numbers.formula(v.Text)
		}
	case Switch:
		if word := switches[name.Fold(v.Text)]; word != "" {
			v.Text = word
		}
	case Map:
		v.Form, v.Text = YAML, "{"+strings.Join(splitOutside(v.Text, ",;\n"), ", ")+"}"
	case Side:
		v.Form, v.Text = List, strings.Join(splitOutside(v.Text, ";\n"), "\n")
	case Waves:
		separators := ","
		if numbers.semicolons || c.kind == listCell {
			separators = ";\n"
		}
		v.Form, v.Text = List, strings.Join(splitOutside(v.Text, separators), "\n")
	case Wave:
		v.Form, v.Text = List, strings.Join(splitOutside(v.Text, ";\n"), ", ")
	case Words:
		if numbers.flags {
			v.Text = map[string]string{"true": lastKey(r.titles[column])}[switches[name.Fold(v.Text)]]
		}
		if in.Folded == "tags" {
			v.Text = strings.TrimSuffix(v.Text, ".") // no formula could name a tag that ends a sentence
		}
		v.Form, v.Text = List, strings.Join(splitOutside(v.Text, ",;|\n"), "\n")
	case Choices:
		if items := splitOutside(v.Text, ",;\n"); len(items) > 1 || in.Folded == "actions" {
			v.Form, v.Text = List, strings.Join(items, "\n")
		}
	case Prose, Name, Script:
	}
	return v
}

// single returns a side of one item as a scalar, since a path reaches into "3 goblin, ogre" only if it is one.
func (v Value) single() Value {
	if v.holds == Side && v.Form == List && !strings.Contains(v.Text, "\n") {
		v.Form = Scalar
	}
	return v
}

// splitOutside cuts text at the separators that are outside brackets, and drops empty parts.
func splitOutside(text, separators string) []string {
	var parts []string
	depth, start := 0, 0
	for i, r := range text + separators[:1] {
		switch {
		case strings.ContainsRune("([{", r):
			depth++
		case strings.ContainsRune(")]}", r):
			depth--
		case i == len(text) || depth <= 0 && strings.ContainsRune(separators, r):
			if part := strings.TrimSpace(text[start:i]); part != "" {
				parts = append(parts, strings.ReplaceAll(part, "\n", " "))
			}
			start = i + 1
		}
	}
	return parts
}
