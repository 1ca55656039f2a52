// Package promises has only tests. They hold the project to docs/promises.md: nothing
// that a script, a rules file or a Go program may rely on is removed or changed.
//
// It may depend on any package, and none depends on it.
package promises
