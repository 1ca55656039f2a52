package report

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"strings"

	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/report/internal/doc"
)

type junitCounts struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
	Time     int    `xml:"time,attr"` // readers need one; it is 0, so that equal inputs give equal bytes
}

type junitFile struct {
	XMLName xml.Name `xml:"testsuites"`
	junitCounts
	Suite struct {
		junitCounts
		Cases    []junitCase `xml:"testcase"`
		Warnings string      `xml:"system-err,omitempty"`
	} `xml:"testsuite"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	Time    int           `xml:"time,attr"`
	Failure *junitFailure `xml:"failure"`
	Output  string        `xml:"system-out"`
}

type junitFailure struct {
	Type    analysis.Verdict `xml:"type,attr"`
	Message string           `xml:"message,attr"`
	Text    string           `xml:",chardata"`
}

// WriteJUnit writes a check as JUnit XML, with a test case for each goal. A goal
// that fails or is undecided is a failure, of the type "fail" or "undecided".
func WriteJUnit(w io.Writer, r *analysis.CheckResult) error {
	var file junitFile
	file.Name, file.Tests = cmp.Or(r.Game, "goals"), len(r.Goals)
	for _, goal := range r.Goals {
		var all, blamed []string
		for _, f := range goal.Figures {
			basis := inFights(f)
			if f.Counted != nil {
				basis += ", of which " + doc.Count(*f.Counted).String() + " counted"
			}
			line := fmt.Sprintf("%s is %s %s; wanted %s: %s",
				figureName(r.Figures, goal, f), found(r.Figures, f).Long(), basis, wanted(r.Figures, f), f.Verdict)
			all = append(all, line)
			if f.Verdict == goal.Verdict {
				blamed = append(blamed, line)
			}
		}
		test := junitCase{Name: goal.Goal, Class: joined(".", file.Name, goal.Encounter)}
		test.Output = strings.Join(all, "\n")
		if goal.Verdict != analysis.Pass {
			test.Failure = &junitFailure{goal.Verdict, blamed[0], strings.Join(blamed, "\n")}
			file.Failures++
		}
		file.Suite.Cases = append(file.Suite.Cases, test)
	}
	file.Suite.junitCounts = file.junitCounts
	file.Suite.Warnings = strings.Join(doc.Sentences(r.RuleWarnings, r.Files), "\n")
	text, err := xml.MarshalIndent(file, "", "  ")
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, text)
	return err
}
