package fold

import "github.com/oddsmith/oddsmith/sim/internal/rules"

// Reads says what a folded formula still depends on.
type Reads struct {
	Self, Target bool // a stat, trait or status of that unit, or where it stands
	Fight        bool // anything beyond those units' stats, traits and statuses
	Locals       bool
	Rolls        bool
	Size         int // in nodes
}

// Fixed reports whether only dice and locals remain.
func (r Reads) Fixed() bool { return !r.Self && !r.Target && !r.Fight }

// ReadsOf returns what some folded formulas, of which any may be nil, read together.
func ReadsOf(formulas ...*rules.Expr) Reads {
	var r Reads
	for _, e := range formulas {
		if e != nil {
			r.add(e)
		}
	}
	return r
}

func (r *Reads) unit(who rules.Who) {
	r.Self = r.Self || who == rules.Self
	r.Target = r.Target || who == rules.Target
	r.Fight = r.Fight || who > rules.Target
}

func (r *Reads) add(e *rules.Expr) {
	r.Size++
	r.Rolls = r.Rolls || e.Op.Rolls()
	target := r.Target
	for _, arg := range e.Args {
		r.add(arg)
	}
	switch e.Op { //nolint:exhaustive // the rest read only their arguments
	case rules.StatValue, rules.SpawnValue, rules.OptionOf, rules.Is, rules.HasOption, rules.Stacks, rules.Takes:
		r.unit(e.Who)
	case rules.UnitTotal, rules.InState, rules.Hand, rules.InHand, rules.Coordinate:
		r.unit(e.Who)
		r.Fight = true
	case rules.Swapped:
		r.Self, r.Target = true, target
		r.unit(e.Who)
	case rules.Named: // which version is not known, so it may read anything
		r.Self, r.Target, r.Fight, r.Rolls = true, true, true, true
	case rules.Distance:
		r.Self, r.Target, r.Fight = true, true, true
	case rules.Amount, rules.RoundNumber, rules.ActionField, rules.ActionIs, rules.AttackValue,
		rules.WaveNumber, rules.Time, rules.MeasureValue, rules.Won, rules.Lost:
		r.Fight = true
	case rules.Count, rules.Sum, rules.Highest, rules.Lowest:
		r.Fight, r.Target = true, target
	case rules.Local:
		r.Locals = true
	}
}
