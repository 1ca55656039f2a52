// Package analysis answers a designer's questions about a game: it asks a
// [sim.Runner] for fights, or solves them exactly, and turns the counts into
// figures with 95% intervals.
//
// Every study takes a context, a [sim.Scenario] and [Options]. Equal inputs give
// equal results, whatever the Runner. If the context ends first, a study returns
// what it finished, marked as partial, together with the context's error; the
// result is nil if it finished nothing. Bad input is returned as [sim.Problems].
//
// The package prints nothing. It depends on sim alone.
package analysis
