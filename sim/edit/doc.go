// Package edit changes the members of a side, and fixes the draws of a fight as units that can be saved.
//
// It serves this project's own packages. Nothing in it is promised: any release may change it.
package edit
