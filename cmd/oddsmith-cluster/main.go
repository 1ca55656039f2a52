// Oddsmith-cluster is oddsmith with its fights spread over the workers of a Temporal
// cluster. Run "oddsmith-cluster help" for its commands.
// It depends on cli and cluster.
package main

import (
	"github.com/oddsmith/oddsmith/cmd/internal/cli"
	"github.com/oddsmith/oddsmith/cmd/internal/cluster"
)

func main() { cli.Exit(cluster.Program()) }
