package analysis

import "context"

// A Cause is a change in the hits that one unit needs to fell another.
type Cause struct {
	Attacker string `json:"attacker"`
	Action   string `json:"action"`
	Target   string `json:"target"`
	From     int    `json:"from"` // 0 if no number of hits would do
	To       int    `json:"to"`
}

func nameCauses(ctx context.Context, cliffs []Cliff, trials []*trial, o Options) error { return nil }
