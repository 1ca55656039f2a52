// Package analysis answers a designer's questions about a game: it asks a
// [sim.Runner] for fights, or solves them exactly, and turns the counts into
// figures with 95% intervals.
//
// # Where to start
//
// Each question is one function, a study. Start with [Run].
//
//   - [Run]: who wins, how surely, and at what cost?
//   - [Replay]: what happens in one fight?
//   - [Explain]: how were the rules understood?
//   - [Analyze]: who has the edge, and who beats whom?
//   - [Match] and [MatchValue]: which monsters give these odds?
//   - [Sweep]: how do the odds move with this value?
//   - [Compare]: what did an edit change?
//   - [Weights]: what is each stat and trait worth?
//   - [Matrix]: which units dominate, and which are useless?
//   - [Builds] and [Teams]: which builds or teams are broken, and what works too well together?
//   - [Rank]: which monsters are mis-rated? [Rerated] mends them.
//   - [Check] and [Tune]: does the game meet its goals, and what small change makes it?
//   - [Report]: all of that, with findings.
//
// A study takes a context, a [sim.Scenario] and options of its own, most of which embed
// [Options]. Its result is plain data, made mostly of [Result] and [Estimate], and package
// report has a function of the same name that presents it. The other types are parts of results.
//
// Equal inputs give equal results, whatever the Runner. If the context ends first, a study
// returns what it finished, marked as partial, together with the context's error; the
// result is nil if it finished nothing. Bad input is returned as [sim.Problems].
//
// # Playing
//
// [LiveOdds], [Hints], [Vulnerability] and [Generalship] rate a fight that a human plays.
// [AttackRatio] and [Tide] serve the terminal game, and are not promised.
// [Sampled] is for a program that calls a Runner itself.
//
// The package prints nothing. It depends on sim alone.
package analysis
