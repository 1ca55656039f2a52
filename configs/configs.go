// Package configs holds the games that are built into the program. It depends on
// no other package of the project.
package configs

import "embed"

// Files has each game as NAME.yaml, for sim.LoadFS, and the sheets that they read.
//
//go:embed *.yaml *.csv
var Files embed.FS
