// Package edit changes formulas, members and sides as typed values, and fixes the draws of a fight as members
// that can be saved. It alone turns them into the text that a [sim.Scenario] takes, with the rules' own parser
// and writer.
//
// It serves this project's own packages. Nothing in it is promised: any release may change it.
package edit
