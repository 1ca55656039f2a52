package plan

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/combat"
	"github.com/oddsmith/oddsmith/sim/internal/diag"
	"github.com/oddsmith/oddsmith/sim/internal/fold"
	"github.com/oddsmith/oddsmith/sim/internal/random"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// A chooser draws a unit's options.
type chooser struct {
	plan *Plan
	odds map[oddsKey]*odds

	options []rules.Option // the last that were drawn
	sketch  fold.Build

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

func (p *Plan) newChooser() chooser { return chooser{plan: p, odds: map[oddsKey]*odds{}} }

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

// propose draws a unit's choices once, whatever its options require. It goes from the last
// group to the first, because a trait chooses in the groups above its own.
func (c *chooser) propose(u *rules.Unit, wave int, source random.Source) error {
	c.options = c.options[:0]
	defer func() { slices.SortFunc(c.options, compareOptions) }()
	for group := len(c.plan.Game.Groups) - 1; group >= 0; group-- {
		choices, chosen := u.Choices[group]
		for i := 0; !chosen && i < len(c.options); i++ {
			choices, chosen = c.plan.Trait(c.options[i]).Choices[group]
		}
		if err := c.drawGroup(u, group, choices, wave, source); err != nil {
			return err
		}
		slices.SortFunc(c.options, func(a, b rules.Option) int { return compareOptions(b, a) })
	}
	return nil
}

func compareOptions(a, b rules.Option) int { return cmp.Or(a.Group-b.Group, a.Index-b.Index) }

// drawGroup draws some choices. Options that the unit is given fill picks of the first that
// has a count, or else replace them all.
func (c *chooser) drawGroup(u *rules.Unit, group int, choices []rules.Choice, wave int, source random.Source) error {
	given := u.Given[group]
	for _, option := range given {
		c.take(group, option)
	}
	if given != nil && !slices.ContainsFunc(choices, rules.Choice.IsCounted) {
		return nil
	}
	for _, def := range choices {
		o, err := c.oddsOf(group, def, wave)
		switch {
		case err != nil:
			return err
		case def.IsCounted():
			if !c.drawSeveral(group, o, given, source) {
				return c.tooFew(u, group, def, wave)
			}
			given = nil
		case o.Table == nil:
			return c.tooFew(u, group, def, wave)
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

func (c *chooser) tooFew(u *rules.Unit, group int, def rules.Choice, wave int) error {
	if !def.Any {
		return diag.Errorf(u.Pos, "a choice of %s needs an option with a weight above 0", u.Name)
	}
	when := ""
	if c.plan.Reached.DrawsByWave {
		when = fmt.Sprintf(" in wave %d", wave)
	}
	return diag.Errorf(u.Pos, "%s draws any %s, but too few of them have a frequency above 0%s; raise one, or "+
		"add an option none", u.Name, c.plan.Game.Groups[group].Name, when)
}

// unmet returns an option of the last draw whose requires does not hold, or nil.
func (c *chooser) unmet(u *rules.Unit, side combat.Side) *rules.Trait {
	c.sketch = *c.plan.Sketch(u, side == combat.Monsters, c.options)
	return c.sketch.Unmet()
}

// ways are the legal builds of a unit, with their chances.
type ways struct {
	options [][]rules.Option
	chances []float64
}

// maxPaths is the most ways to draw that are followed, for the few that are legal and different.
const maxPaths = 1 << 16

// list returns nil if the unit can be drawn in more ways than most. Drawing again until a
// build is legal leaves the legal ones in proportion.
func (c *chooser) list(u *rules.Unit, side combat.Side, wave, most int) (*ways, error) {
	var unmet *rules.Trait
	var packed []byte
	found, seen, paths, left := new(ways), map[string]int{}, new(random.Paths), most
	if c.plan.Reached.Constrained {
		left = min(most*most, maxPaths)
	}
	paths.Begin()
	for more := true; more; more, left = paths.Next(), left-1 {
		if err := c.propose(u, wave, paths); err != nil {
			return nil, err
		}
		if left == 0 || len(seen) > most || paths.TooWide != 0 {
			return nil, nil //nolint:nilnil // too many is no fault
		}
		if t := c.unmet(u, side); t != nil {
			unmet = cmp.Or(unmet, t)
			continue
		}
		packed = pack(packed[:0], c.options)
		i, again := seen[string(packed)]
		if !again {
			i, seen[string(packed)] = len(seen), len(seen)
			found.options, found.chances = append(found.options, slices.Clone(c.options)), append(found.chances, 0)
		}
		found.chances[i] += paths.Mass
	}
	if len(seen) == 0 {
		return nil, illegal{diag.Errorf(unmet.Requires.Pos, "%s has no legal build: it never meets what %s requires; "+
			"change its choices, or this condition", u.Name, unmet.Name)}
	}
	if unmet != nil {
		found.chances = shares(nil, found.chances)
	}
	return found, nil
}

// illegal wraps the diag.List for a unit that no draw makes legal.
type illegal struct{ error }

func (e illegal) Unwrap() error { return e.error }

// maxDraws is how often a unit is drawn again before its builds are called illegal.
const maxDraws = 1_000_000

// draw draws a legal build into c.options.
func (c *chooser) draw(u *rules.Unit, side combat.Side, wave int, source random.Source) error {
	var unmet *rules.Trait
	for range maxDraws {
		if err := c.propose(u, wave, source); err != nil {
			return err
		}
		unmet = c.unmet(u, side)
		if unmet == nil {
			return nil
		}
	}
	return illegal{diag.Errorf(unmet.Requires.Pos, "%s met what its options require in none of %d draws, which is "+
		"the limit; let a trait such as a class make the choices that go with it", u.Name, maxDraws)}
}

// IsLegal reports whether a unit of an encounter has a build that meets every requires.
func IsLegal(game *rules.Game, e *rules.Encounter, u *rules.Unit, side combat.Side) bool {
	alone := &rules.Encounter{Players: []rules.Member{{Units: []*rules.Unit{u}}}}
	p := &Plan{World: &fold.World{Game: game, Encounter: e, Reached: rules.Reach(game, alone)}}
	if !p.Reached.Constrained {
		return true
	}
	c := p.newChooser()
	found, err := c.list(u, side, 1, maxListed)
	if found == nil && err == nil {
		err = c.draw(u, side, 1, new(random.NewSeed(0).Fight(0).Stream(0)))
	}
	_, isIllegal := err.(illegal) //nolint:errorlint // it is not wrapped here
	return !isIllegal
}
