// Package sim loads a game from its rules file and fights it: many times on a
// worker [Pool], once as a [Fight], or exactly with [Solve].
//
// A fight is a function of its [Scenario], a seed and an index, and tallies are
// whole numbers, so no result depends on how the work was divided.
//
// The package knows no statistics and no game. It depends on no other package
// of the project but its own internal ones.
package sim

// Format is the version of the rules language and of the JSON documents.
const Format = 1

// Engine rises whenever the same seed gives other fights.
const Engine = 1
