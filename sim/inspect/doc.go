// Package inspect reads what a game holds: the builds that it can spawn, what one unit can do to
// another, and where each value is written.
//
// It serves this project's own packages. Nothing in it is promised: any release may change it.
package inspect
