package report

import (
	"github.com/oddsmith/oddsmith/analysis"
	"github.com/oddsmith/oddsmith/report/internal/doc"
	"github.com/oddsmith/oddsmith/report/internal/plain"
)

// These word single figures as the documents do, for a program that lays out its own screen.

// SafeText returns a user's text as one line that cannot steer a terminal.
func SafeText(s string) string { return plain.Safe(s) }

// NumberText words a known number: "4.25", "10,000", or as a percent "30%".
func NumberText(x float64, percent bool) string {
	if percent {
		return doc.Percent(x).String()
	}
	return doc.Number(x).String()
}

// RateText words an estimated share with its margin: "75.7% ±0.8".
func RateText(e analysis.Estimate) string { return doc.Rate(e).Long() }

// ChangeText words a signed estimate with its margin: "+12.5 ±1.3".
func ChangeText(e analysis.Estimate) string { return doc.Change(e).Long() }

// RatioText words a matchup's attack ratio: "2.31", "~2.31" if it was sampled, or "cannot hurt".
func RatioText(m analysis.Matchup) string { return matchupCell(m).String() }
