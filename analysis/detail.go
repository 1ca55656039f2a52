package analysis

import "github.com/oddsmith/oddsmith/sim"

// A Detail describes each kind of unit, from some of a run's fights: the first
// twentieth, but at least 1,000 and at most 5,000 or one in 4,000, whichever is more.
type Detail struct {
	Fights int64        `json:"fights"`
	Units  []UnitResult `json:"units"` // those that spawned, players first
}

// A UnitResult describes one kind of unit on one side. Each figure is for one such unit in one fight.
type UnitResult struct {
	Name    string         `json:"name"`
	Side    sim.Side       `json:"side"`
	Count   Estimate       `json:"count"` // how many of them spawn in a fight
	Falls   Estimate       `json:"falls"` // the chance of being fallen at the end
	Dealt   Estimate       `json:"damage_dealt"`
	Taken   Estimate       `json:"damage_taken"`
	Actions []ActionResult `json:"actions"`
}

// An ActionResult describes one action of a kind of unit.
type ActionResult struct {
	Name    string    `json:"name"`
	Uses    Estimate  `json:"uses"`
	HitRate *Estimate `json:"hit_rate,omitempty"` // nil if it made no attack
}

func detailOf(tally *sim.Detail) *Detail {
	d := &Detail{Fights: tally.Fights, Units: []UnitResult{}}
	for _, u := range tally.Units {
		falls, spawned := ratioOf(u.Fell)
		if !spawned {
			continue
		}
		unit := UnitResult{
			Name: u.Name, Side: u.Side,
			Count: meanOf(u.Fell.Bottom), Falls: falls.within(0, 1), Actions: []ActionResult{},
		}
		unit.Dealt, _ = ratioOf(u.Dealt)
		unit.Taken, _ = ratioOf(u.Taken)
		for _, a := range u.Actions {
			action := ActionResult{Name: a.Name}
			action.Uses, _ = ratioOf(a.Uses)
			if hits, attacked := ratioOf(a.Hits); attacked {
				action.HitRate = new(hits.within(0, 1))
			}
			unit.Actions = append(unit.Actions, action)
		}
		d.Units = append(d.Units, unit)
	}
	return d
}
