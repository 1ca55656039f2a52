// Package report presents the results of package analysis: as text for a
// terminal, JSON, one HTML page, or a folder of CSV tables and charts.
//
// # Where to start
//
// Each study has a function of the same name here, such as [Run], that turns its result
// into a [Document]. The document's methods write it in any of the forms, and
// [Document.WriteFolder] draws its charts. [WriteJUnit] writes a check for a CI server.
//
// A [Narrator] tells the events of a fight in sentences.
//
// The package computes no figure. It depends on sim and analysis.
package report
