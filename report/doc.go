// Package report presents the results of package analysis: as text for a
// terminal, JSON, one HTML page, or a folder of CSV tables and charts.
//
// Each study has a function here, such as [Run], that turns its result into a
// [Document]. The document's methods write it in any of the forms.
//
// The package computes no figure. It depends on sim and analysis.
package report
