package plan

import (
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/diag"
	"github.com/oddsmith/oddsmith/sim/internal/random"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// A Drawer makes the builds of kinds that have too many to list, as fights meet them.
// It is not safe for concurrent use.
type Drawer struct {
	plan    *Plan
	drawn   []*Build
	known   map[string]*Build // by kind and options, packed
	choices map[*rules.Alternative]*random.Table

	paths   random.Paths
	options []rules.Option
	packed  []byte
}

// NewDrawer returns one that has drawn nothing.
func (p *Plan) NewDrawer() *Drawer {
	return &Drawer{plan: p, known: map[string]*Build{}, choices: map[*rules.Alternative]*random.Table{}}
}

// Build returns the build with an ID.
func (d *Drawer) Build(id int) *Build {
	if listed := d.plan.Builds; id < len(listed) {
		return listed[id]
	}
	return d.drawn[id-len(d.plan.Builds)]
}

// Forget keeps memory flat. It may be called between fights.
func (d *Drawer) Forget() {
	const maxDrawn = 20_000
	if len(d.drawn) > maxDrawn {
		d.drawn = nil
		clear(d.known)
	}
}

// Draw draws a build of one of some kinds, each as likely. The error is a diag.List.
func (d *Drawer) Draw(kinds []*Kind, source random.Source) (*Build, error) {
	k := kinds[source.Below(len(kinds))]
	err := d.drawOptions(k, source)
	return d.intern(k), err
}

// With returns a kind's build with the given traits.
func (d *Drawer) With(k *Kind, options []rules.Option) *Build {
	d.options = append(d.options[:0], options...)
	d.pack(k)
	return d.intern(k)
}

func (d *Drawer) intern(k *Kind) *Build {
	b := d.known[string(d.packed)]
	if b != nil {
		return b
	}
	if i := slices.IndexFunc(k.Listed, func(b *Build) bool { return slices.Equal(b.Options, d.options) }); i >= 0 {
		b = k.Listed[i]
	} else {
		b = d.plan.newBuild(k, slices.Clone(d.options))
		b.ID, d.drawn = len(d.plan.Builds)+len(d.drawn), append(d.drawn, b)
	}
	d.known[string(d.packed)] = b
	return b
}

// drawOptions draws a unit's traits into d.options and d.packed. It goes from the
// last group to the first, because a trait chooses in the groups above its own.
func (d *Drawer) drawOptions(k *Kind, source random.Source) error {
	d.options = d.options[:0]
	defer d.pack(k)
	for group := len(d.plan.Game.Groups) - 1; group >= 0; group-- {
		choices, chosen := k.Unit.Choices[group]
		for i := 0; !chosen && i < len(d.options); i++ {
			choices, chosen = d.plan.Trait(d.options[i]).Choices[group]
		}
		for _, def := range choices {
			if len(def) == 0 {
				continue
			}
			table, err := d.choice(k, def)
			if err != nil {
				return err
			}
			o := rules.Option{Group: group, Index: int(table.Values[source.Among(table)])}
			if o.Index != rules.None && !slices.Contains(d.options, o) {
				d.options = append(d.options, o)
			}
		}
		slices.SortFunc(d.options, func(a, b rules.Option) int { return compareOptions(b, a) })
	}
	return nil
}

func compareOptions(a, b rules.Option) int { return cmp.Or(a.Group-b.Group, a.Index-b.Index) }

func (d *Drawer) pack(k *Kind) {
	slices.SortFunc(d.options, compareOptions)
	d.packed = binary.AppendUvarint(d.packed[:0], uint64(k.Index))
	for _, o := range d.options {
		d.packed = binary.AppendUvarint(binary.AppendUvarint(d.packed, uint64(o.Group)), uint64(o.Index))
	}
}

// choice returns a table of the options that have some weight.
func (d *Drawer) choice(k *Kind, def rules.Choice) (*random.Table, error) {
	if table := d.choices[&def[0]]; table != nil {
		return table, nil
	}
	var options, weights []float64
	total := 0.0
	for _, alternative := range def {
		weight, err := d.plan.Value(alternative.Weight, 1)
		switch {
		case err != nil:
			return nil, err
		case weight < 0:
			return nil, diag.Errorf(alternative.Weight.Pos, "a weight cannot be below 0, and this one is %v", weight)
		case weight > 0:
			options, weights, total = append(options, float64(alternative.Option)), append(weights, weight),
				total+weight
		}
	}
	if total == 0 {
		return nil, diag.Errorf(k.Unit.Pos, "a choice of %s needs an option with a weight above 0", k.Unit.Name)
	}
	for i := range weights {
		weights[i] /= total
	}
	d.choices[&def[0]] = random.NewTable(options, weights)
	return d.choices[&def[0]], nil
}
