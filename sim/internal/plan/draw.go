package plan

import (
	"cmp"
	"encoding/binary"
	"maps"
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/random"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// A Drawer makes the builds of kinds that have too many to list, as fights meet them.
// It is not safe for concurrent use.
type Drawer struct {
	chooser
	drawn  []*Build
	known  map[string]*Build // by kind and options, packed
	legal  map[draft]ways
	loot   map[lootKey]*loot
	packed []byte
}

// NewDrawer returns one that has drawn nothing.
func (p *Plan) NewDrawer() *Drawer {
	return &Drawer{
		chooser: p.newChooser(), known: map[string]*Build{}, legal: map[draft]ways{}, loot: map[lootKey]*loot{},
	}
}

// Build returns the build with an ID.
func (d *Drawer) Build(id int) *Build {
	if listed := d.plan.Builds; id < len(listed) {
		return listed[id]
	}
	return d.drawn[id-len(d.plan.Builds)]
}

// maxDrawn is the most builds that a Drawer keeps from fight to fight.
const maxDrawn = 20_000

// Forget keeps memory flat. It may be called between fights.
func (d *Drawer) Forget() {
	if len(d.drawn) > maxDrawn {
		d.drawn = nil
		clear(d.known)
		clear(d.loot)
	}
}

// Draw draws a build of one of some kinds, each as likely. The wave, from 1, counts for a
// kind that has none of its own. The error is a diag.List.
func (d *Drawer) Draw(kinds []*Kind, wave int, source random.Source) (*Build, error) {
	k := kinds[source.Below(len(kinds))]
	u := draft{k.Unit, k.Class.Side, cmp.Or(k.Wave, wave)}
	var err error
	d.draws = 0
	if paths, lists := source.(*random.Paths); lists && d.plan.Reached.Constrained {
		err = d.takePath(u, paths)
	} else {
		err = d.draw(u, source)
	}
	return d.intern(k), err
}

// BuildTicks is the work, in about nanoseconds, of making a build that is not known.
const BuildTicks = 12_000

// Ticks is the work of the last Draw, which gave a build, beyond that of one draw of a known one.
func (d *Drawer) Ticks(b *Build) int {
	const perDraw = 100
	ticks := perDraw * max(d.draws-len(d.plan.Game.Groups), 0)
	if b.Kind.vast {
		ticks += BuildTicks
	}
	return ticks
}

// isVast reports whether a unit's own choices can go so many ways that most of its builds will be new.
func (p *Plan) isVast(u *rules.Unit) bool {
	ways := 1.0
	for _, group := range slices.Sorted(maps.Keys(u.Choices)) {
		for _, def := range u.Choices[group] {
			picks, _ := p.picks(def)
			for i := range min(picks, len(def.Among)) {
				ways *= float64(len(def.Among)-i) / float64(i+1)
			}
		}
	}
	return ways > 2*maxDrawn
}

// takePath stands for draw, whose paths would have no end.
func (d *Drawer) takePath(u draft, paths *random.Paths) (err error) {
	found, known := d.legal[u]
	if !known {
		found, _, err = d.list(u, maxPaths)
		d.draws = 0
	}
	if err != nil {
		return err
	}
	d.legal[u] = found
	if found.options == nil {
		d.options, paths.TooWide = nil, 1
		return nil
	}
	d.options = append(d.options[:0], found.options[paths.Weighted(found.chances)]...)
	return nil
}

func (d *Drawer) intern(k *Kind) *Build {
	d.packed = pack(binary.AppendUvarint(d.packed[:0], uint64(k.Index)), d.options)
	b := d.known[string(d.packed)]
	if b != nil {
		return b
	}
	if i := slices.IndexFunc(k.Builds, func(b *Build) bool { return slices.Equal(b.Options, d.options) }); i >= 0 {
		b = k.Builds[i]
	} else {
		b = d.plan.newBuild(k, slices.Clone(d.options), nil)
		b.ID, d.drawn = len(d.plan.Builds)+len(d.drawn), append(d.drawn, b)
	}
	d.known[string(d.packed)] = b
	return b
}

func pack(packed []byte, options []rules.Option) []byte {
	for _, o := range options {
		packed = binary.AppendUvarint(binary.AppendUvarint(packed, uint64(o.Group)), uint64(o.Index))
	}
	return packed
}
