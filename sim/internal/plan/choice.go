package plan

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/diag"
	"github.com/oddsmith/oddsmith/sim/internal/fold"
	"github.com/oddsmith/oddsmith/sim/internal/random"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// A chooser draws a unit's options.
type chooser struct {
	plan   *Plan
	odds   map[oddsKey]*odds
	splits map[draft]*split

	options []rules.Option // the last that were drawn
	sketch  fold.Build
	draws   int // of a group, for the last build

	pool             []int
	weights, chances []float64
}

// odds are a choice as it stands in some wave.
type odds struct {
	*random.Table // of the options that have some weight; nil if none has

	picks int
	even  bool // they are all as likely
}

type oddsKey struct {
	first *rules.Alternative
	picks *rules.Expr
	wave  int
}

func (p *Plan) newChooser() chooser {
	return chooser{plan: p, odds: map[oddsKey]*odds{}, splits: map[draft]*split{}}
}

func (c *chooser) oddsOf(group int, def rules.Choice, wave int) (*odds, error) {
	key := oddsKey{first: &def.Among[0], picks: def.Picks}
	if def.Any {
		key.wave = wave
	}
	if known := c.odds[key]; known != nil {
		return known, nil
	}
	picks, err := c.plan.picks(def)
	if err != nil {
		return nil, err
	}
	var options, weights []float64
	total := 0.0
	for _, alternative := range def.Among {
		weight, err := c.plan.weight(group, def, alternative, wave)
		if err != nil {
			return nil, err
		}
		if weight > 0 {
			options, weights, total = append(options, float64(alternative.Option)), append(weights, weight),
				total+weight
		}
	}
	o := &odds{picks: picks, even: total == 0 || slices.Min(weights) == slices.Max(weights)}
	for i := range weights {
		weights[i] /= total
	}
	if total > 0 {
		o.Table = random.NewTable(options, weights)
	}
	c.odds[key] = o
	return o, nil
}

func (p *Plan) picks(def rules.Choice) (int, error) {
	x, err := p.Value(def.Picks, 1)
	picks, whole := fold.Whole(x)
	if err == nil && (!whole || picks < 0 || picks > len(def.Among)) {
		err = diag.Errorf(def.Picks.Pos, "this chooses %v options, but must choose a whole number from 0 to the %d "+
			"that it has", x, len(def.Among))
	}
	return picks, err
}

func (p *Plan) weight(group int, def rules.Choice, a rules.Alternative, wave int) (float64, error) {
	e, what := a.Weight, "weight"
	if def.Any && a.Option != rules.None {
		e, what = inWave(p.Game.Groups[group].Options[a.Option].Frequency, wave), "frequency"
	}
	weight, err := p.Value(e, 1)
	if err == nil && weight < 0 {
		err = diag.Errorf(e.Pos, "a %s cannot be below 0, and this one is %v", what, weight)
	}
	return weight, err
}

// inWave copies a formula, which may be nil, with a number for the wave.
func inWave(e *rules.Expr, wave int) *rules.Expr {
	if e == nil {
		return nil
	}
	if e.Op == rules.WaveNumber {
		return &rules.Expr{Op: rules.Number, Number: float64(wave), Pos: e.Pos}
	}
	out := new(*e)
	out.Args = make([]*rules.Expr, len(e.Args))
	for i, arg := range e.Args {
		out.Args[i] = inWave(arg, wave)
	}
	return out
}

// propose draws a unit's choices once, whatever its options require: in all groups or, unless nil, in those
// that are marked. It goes from the last group to the first, because a trait chooses in the groups above its own.
func (c *chooser) propose(u draft, marked []bool, source random.Source) (err error) {
	c.options = c.options[:0]
	for group := len(c.plan.Game.Groups) - 1; group >= 0 && err == nil; group-- {
		if marked == nil || marked[group] {
			err = c.drawGroup(u, group, source)
		}
	}
	slices.SortFunc(c.options, compareOptions)
	return err
}

func compareOptions(a, b rules.Option) int { return cmp.Or(a.Group-b.Group, a.Index-b.Index) }

// choicesIn returns the unit's own choices in a group, or else those of its last option that has any.
func (c *chooser) choicesIn(u draft, group int) []rules.Choice {
	choices, own := u.Choices[group]
	var last rules.Option
	for i := 0; !own && i < len(c.options); i++ {
		its, chooses := c.plan.Trait(c.options[i]).Choices[group]
		if chooses && compareOptions(c.options[i], last) > 0 {
			choices, last = its, c.options[i]
		}
	}
	return choices
}

// drawGroup appends the options of one group. Those that the unit is given fill picks of the
// first choice that has a count, or else replace all the choices.
func (c *chooser) drawGroup(u draft, group int, source random.Source) error {
	choices := c.choicesIn(u, group)
	c.draws++
	given := u.Given[group]
	for _, option := range given {
		c.take(group, option)
	}
	if given != nil && !slices.ContainsFunc(choices, rules.Choice.IsCounted) {
		return nil
	}
	for _, def := range choices {
		o, err := c.oddsOf(group, def, u.wave)
		switch {
		case err != nil:
			return err
		case def.IsCounted():
			if !c.drawSeveral(group, o, given, source) {
				return c.tooFew(u, group, def)
			}
			given = nil
		case o.Table == nil:
			return c.tooFew(u, group, def)
		default:
			c.take(group, int(o.Values[source.Among(o.Table)]))
		}
	}
	return nil
}

func (c *chooser) take(group, option int) {
	if o := (rules.Option{Group: group, Index: option}); option != rules.None && !slices.Contains(c.options, o) {
		c.options = append(c.options, o)
	}
}

// drawSeveral draws the picks that are not given, and reports whether there are enough to draw from.
func (c *chooser) drawSeveral(group int, o *odds, given []int, source random.Source) bool {
	c.pool, c.weights = c.pool[:0], c.weights[:0]
	for i := 0; o.Table != nil && i < len(o.Values); i++ {
		if option := int(o.Values[i]); !slices.Contains(given, option) {
			c.pool, c.weights = append(c.pool, option), append(c.weights, o.Chances[i])
		}
	}
	left := o.picks - len(given)
	if left > len(c.pool) {
		return false
	}
	// Selection sampling (Knuth, TAOCP 3.4.2, algorithm S) has one path for each set, and not one for each order.
	for i := 0; o.even && left > 0; i++ {
		if source.Chance(float64(left) / float64(len(c.pool)-i)) {
			c.take(group, c.pool[i])
			left--
		}
	}
	for ; left > 0; left-- {
		c.chances = shares(c.chances[:0], c.weights)
		i := source.Weighted(c.chances)
		c.take(group, c.pool[i])
		c.pool, c.weights = slices.Delete(c.pool, i, i+1), slices.Delete(c.weights, i, i+1)
	}
	return true
}

// shares appends each weight as a share of them all.
func shares(to, weights []float64) []float64 {
	total := 0.0
	for _, weight := range weights {
		total += weight
	}
	for _, weight := range weights {
		to = append(to, weight/total)
	}
	return to
}

func (c *chooser) tooFew(u draft, group int, def rules.Choice) error {
	if !def.Any {
		return diag.Errorf(u.Pos, "a choice of %s needs an option with a weight above 0", u.Name)
	}
	when := ""
	if c.plan.Reached.DrawsByWave {
		when = fmt.Sprintf(" in wave %d", u.wave)
	}
	return diag.Errorf(u.Pos, "%s draws any %s, but too few of them have a frequency above 0%s; raise one, or "+
		"add an option none", u.Name, c.plan.Game.Groups[group].Name, when)
}
