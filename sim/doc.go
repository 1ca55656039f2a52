// Package sim loads a game from its rules file and fights it: many times on a
// worker [Pool], once as a [Fight], or exactly with [Solve].
//
// # Where to start
//
// [Load] reads a [Game]. A [Scenario] is one of its encounters, with any changes from
// outside, and [Scenario.Outline] describes it. Hand the scenario to package analysis for
// figures with intervals, or to [Scenario.Start] for one fight, event by event. Every fault
// of the input is returned as [Problems]. Game.Edits and [Scenario.Saved] turn changes
// back into files.
//
// A fight is a function of its scenario, a seed and an index, and tallies are whole
// numbers, so no result depends on how the work was divided. To divide it among machines
// of your own, implement [Runner]: a [Job] goes out, and a [Tally] comes back.
//
// [Fight.Choice] and [Fight.Play] let a human act for a player, and a [Position] is a moment
// of a fight, to resume or to rate.
//
// The package knows no statistics and no game. It depends on no other package
// of the project but its own internal ones.
package sim

// Format is the version of the rules language and of the JSON documents.
const Format = 1

// Engine rises whenever the same seed gives other fights.
const Engine = 2
