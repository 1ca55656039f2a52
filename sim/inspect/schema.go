package inspect

import "github.com/oddsmith/oddsmith/sim/internal/schema"

// Schema returns the JSON Schema of a rules file, for editors. It knows the
// language's keys and the shape of their values. Only sim.Load
// checks formulas and the game's own names.
func Schema() []byte { return schema.JSON() }
