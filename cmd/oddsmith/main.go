// Oddsmith is a balance analyzer for game combat. Run "oddsmith help" for its commands.
// It depends on cli alone.
package main

import "github.com/oddsmith/oddsmith/cmd/internal/cli"

func main() { cli.Exit(cli.Options{}) }
