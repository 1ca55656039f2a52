package sheet_test

import "testing"

func TestCells(t *testing.T) {
	for written, want := range map[string]string{
		"+2": "+2", "+ 2": "+2", "−2": "-2", "30 %": "30%", "12,50 %": "12.5%", "12.0": "12", ".5": "0.5", "010": "010",
		"1D6 + 2": "1D6 + 2", "2d6-1": "2d6-1", "2 × hp": "2 * hp", "1.2E+03": "1200", "5e-3": "0.005",
		"7 (2d6)": "2d6", "4,5 (1d8)": "1d8", "2d6 + 1 (8)": "2d6 + 1", "2-8 (2d4)": "2d4", "15 (natural armor)": "15",
		"3-8": "3..8", "3 — 8": "3..8", "3~8": "3..8", "3 to 8": "3..8", "-2--1": "-2..-1", "-2-1": "-2..1",
		"3..8": "3..8", "10..100": "10..100", "'3-8": "3..8", `="3-8"`: "3..8", "2 (hp)": "2 (hp)",
		"½": "1/2", "1½": "(1 + 1/2)", "-1 1/2": "-(1 + 1/2)", "1/2": "1/2", "3/4": "3/4", "2/6": "2/6",
		"1/100": "1/100",
		"2d6/2": "2d6/2", "hp/2": "hp/2", "hp or 1": "hp or 1", "(30/30)": "(30/30)", "1/2 * hp": "1/2 * hp",
		"4+": "4", `6"`: "6", "6”": "6", "6''": "6", `2D6"`: "2D6", "30 ft.": "30", `1½"`: "(1 + 1/2)",
		"1,5": "1.5", "0,200": "0.2", "0.125": "0.125", "1,5 * hp": "1.5 * hp", "hp * 1.125": "hp * 1.125",
		"33.333%": "33.333%", "max(1,5)": `"max(1,5)"`, "t[1,200]": `"t[1,200]"`,
		"1 200": "1200", "1'200": "1200", "1,200,000": "1200000", "1.200,5": "1200.5", "1,200.5": "1200.5",
	} {
		example{plain, "name;attack\nrat;" + written, "{rat: {attack: " + want + "}}"}.check(t)
	}
}

func TestRefusedCells(t *testing.T) {
	for written, want := range map[string]string{
		"1,200":               "could be 1200 or 1.2; write the one you mean",
		"1.200":               "could be 1200 or 1.2",
		"12.345":              "could be 12345 or 12.345",
		"1,200 + 2d6":         "could be 1200 or 1.2",
		"8-3":                 "the range 8-3 is reversed; write 3..8, or 5 if it is a subtraction",
		"10-20%":              "looks like a range, but only whole numbers make one",
		"1.5-2.5":             "looks like a range",
		"(2)":                 "is how accounts write a negative number; write -2 or 2",
		"2-":                  "write -2 or 2",
		"1d6 or 1d8":          "would be read as a condition…one_of(1d6, 1d8)",
		"1d8+hp/1d10+hp":      "could be several values",
		"30/30":               "could be several values or a division; write…such as 30, or (30/30) to divide",
		"7/8":                 "could be several values",
		"25 / 30":             "could be several values",
		"+6/+1":               "could be several values",
		"3+/5+":               "could be several values",
		"1d4/1d4/1d8":         "write 1d4 + 1d4 + 1d8 for their sum",
		"1d8+2 / 1d10+2":      "could be several values",
		"1-3/1-3/1-6":         "could be several values",
		"1d8/19-20":           "could be several values",
		"5 (7)":               "is 5 or 7 meant?",
		"18 (+4)":             "is 18 or +4 meant?",
		"1d8 (1d10)":          "is 1d8 or 1d10 meant?",
		"#DIV/0!":             "the spreadsheet shows #DIV/0! in place of a value",
		"8-Mar":               "is a date or a time, which spreadsheets make of a range such as 3-8",
		"Mar-08":              "is a date",
		"03. Aug":             "is a date",
		"3/8/2024":            "is a date",
		"08.03.24":            "is a date",
		"03-08":               "is a date",
		"3月8日":                "is a date",
		"2024-03-08 00:00:00": "is a date",
	} {
		example{plain, "name;hp\nrat;" + written, "u.csv:2:5: row 2, column B (hp): …" + want}.check(t)
	}
}

func TestCellsInTheirColumns(t *testing.T) {
	checkAll(t, []example{
		{plain, "name,hp\na,1/2", "{a: {hp: 1/2}}"},
		{plain, "name,hp\na,1.200\nb,0.5", "{a: {hp: 1.2}, b: {hp: 0.5}}"},
		{plain, "name;hp\na;1.200\nb;0,5", "{a: {hp: 1200}, b: {hp: 0.5}}"},
		{plain, "name,hp\na,\"1,200\"\nb,\"1,200,000\"", "{a: {hp: 1200}, b: {hp: 1200000}}"},
		{plain, "name;hp;attack\na;1,125;2,5", "{a: {hp: 1.125, attack: 2.5}}"},
		{plain, "name,hp,attack\na,1.125,2.5", "{a: {hp: 1.125, attack: 2.5}}"},
		{with("decimal: comma"), "name;hp;attack\na;1,200;1.200", "{a: {hp: 1.2, attack: 1200}}"},
		{with("decimal: point"), "name;hp;attack\na;1,200;1.200", "{a: {hp: 1200, attack: 1.2}}"},
		{plain, "name;tags;actions;weapon\nRat;a|b, c.;x if max(1, 2) > 1, y|z;axe, bow",
			`{Rat: {tags: [a, b, c], actions: ["x if max(1, 2) > 1", y|z], weapon: [axe, bow]}}`},
		{plain, "name,weapon,on_hit,about\nRat,\"{axe: 3, bow: 1}\",\"hp += 1,5\nleave\",3-8",
			`{Rat: {weapon: {axe: 3, bow: 1}, on_hit: "hp += 1,5\nleave", about: 3-8}}`},

		{plain, "name,hp,attack\na,1.200,2.5", "1.200 could be"},
		{plain, "name;hp;attack\na;1,200;2,5", "1,200 could be"},
		{plain, "name;hp;attack\na;1.125;2,5", "1.125 could be"},
		{plain, "name;hp\na;1.200\nb;0,5\nc;0.5", "1.200 could be"},
		{plain, "name,attack\na,10/20", "10/20 could be several values"},
		{plain, "name,attack\na,6\"\nb,2 ft", "this column has both inches and feet"},
	})
}
