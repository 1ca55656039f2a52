package analysis

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/inspect"
)

// A pool chooses which units make a party, and how many of each.
//
// It first weighs each unit by fighting parties of that unit alone. The weights only
// order what is tried next: mixes that should add up, and small changes to the parties
// that came nearest. So a poor weight costs time, and a small pool is tried to the end.
type pool struct {
	*matcher
	units       []string
	kept        int // monsters of Keep
	least, most int // beside those

	tried   []*mix
	byKey   map[string]*mix
	weights []float64 // the strength that one more of each unit adds
	floor   float64   // the strength of the kept alone
	par     float64   // the pressure of a party that meets the target
	random  *rand.Rand
}

// A mix is a number of each of some units.
type mix struct {
	counts map[int]int // by index in pool.units
	*candidate
	ideas []idea // the changes to it that are left to try; nil until they are first wanted
}

// An idea is a mix that has not been fought.
type idea struct {
	counts map[int]int
	doubt  float64 // how far from the target it may be, in strength
}

const usualMostMonsters = 40

func (m *matcher) newPool() (*pool, error) {
	p := &pool{matcher: m, byKey: map[string]*mix{}, random: rand.New(rand.NewPCG(m.options.Seed, 0))}
	if err := p.readUnits(); err != nil {
		return nil, err
	}
	for _, kept := range m.kept {
		p.kept += max(kept.Count, 0)
	}
	o := m.options
	players, _ := headCount(m.outline.Players)
	most := o.MaxSize
	if most == 0 {
		most = max(usualMostMonsters, 2*players, 2*p.kept, 2*o.MinSize)
	}
	if squares := m.outline.Width * m.outline.Height; squares > 0 {
		most = min(most, max(squares-players, o.MinSize, 1))
	}
	if most < p.kept {
		return nil, refuse("%d monsters are kept, and a party may have only %d", p.kept, most)
	}
	p.least, p.most = max(o.MinSize-p.kept, 0), most-p.kept
	if len(m.kept) == 0 {
		p.least = max(p.least, 1)
	}
	return p, nil
}

func (p *pool) readUnits() error {
	from := p.options.From
	if len(from) == 0 {
		for _, own := range slices.Concat(p.outline.Waves...) {
			p.units = append(p.units, own.Units...)
		}
		if p.units = unique(p.units); slices.ContainsFunc(p.units, func(unit string) bool { return !p.keeps(unit) }) {
			p.units = slices.DeleteFunc(p.units, p.keeps)
		}
		return nil
	}
	for _, written := range from {
		unit, err := inspect.FindName("unit", written, p.outline.Units)
		if err != nil && len(from) == 1 && strings.EqualFold(written, "all") {
			p.units = filter(p.outline.Units, func(unit string) bool { return !p.plays(unit) && !p.keeps(unit) })
			if len(p.units) == 0 {
				return refuse("the game has no unit to choose from but the players and the kept")
			}
			return nil
		}
		if err != nil {
			return err
		}
		p.units = append(p.units, unit)
	}
	p.units = unique(p.units)
	return nil
}

func (p *pool) search() error {
	if err := p.weighUnits(); err != nil {
		return err
	}
	// Limits on the parties tried, since each also costs the time to prepare it.
	content, limit := 300+4*len(p.units), 3000+4*len(p.units)
	for batch := 48; ; batch = min(batch*3/2, 600) {
		if err := p.race(p.contenders(), p.target.Tolerance, finalists); err != nil {
			return err
		}
		found, spent := len(p.found()), p.spent()
		served := found > 0 || len(p.options.Adjust) > 0 // adjusting can mend a near miss
		if found == mostMatches || served && (len(p.tried) >= content || spent > patientSeconds) ||
			len(p.tried) >= limit || spent > searchSeconds {
			return nil
		}
		ideas := p.ideas(batch)
		if len(ideas) == 0 {
			return p.race(p.contenders(), p.target.Tolerance, finalists)
		}
		if err := p.try(ideas); err != nil {
			return err
		}
	}
}

// contenders leaves out the candidates that could add nothing to those found.
func (p *pool) contenders() []*candidate {
	found := p.found()
	return filter(p.all, func(c *candidate) bool {
		return p.mayBeWithin(c, p.target.Tolerance) && !slices.ContainsFunc(found, func(f *candidate) bool {
			return p.miss(f) < p.target.Tolerance/2 && c.roster.resembles(f.roster)
		})
	})
}

// weighUnits fights each unit alone, in the number that the fights before suggest.
func (p *pool) weighUnits() error {
	if p.least == 0 {
		if err := p.try([]idea{{}}); err != nil {
			return err
		}
	}
	players, _ := headCount(p.outline.Players)
	const rounds = 3
	for round := range rounds {
		var ideas []idea
		for unit := range p.units {
			count := players / 2
			if round > 0 {
				count = p.countFor(unit, 1-p.floor)
			}
			ideas = append(ideas, idea{counts: map[int]int{unit: min(max(count, p.least, 1), p.most)}})
		}
		if err := p.try(ideas); err != nil {
			return err
		}
	}
	return nil
}

func (p *pool) countFor(unit int, strength float64) int {
	return int(min(math.Round(strength/p.weights[unit]), float64(p.most)))
}

func keyOf(counts map[int]int) string { return fmt.Sprint(counts) } // fmt sorts a map's keys

// try gives each new idea its first fights, and weighs the units again.
func (p *pool) try(ideas []idea) error {
	var added []*candidate
	for _, idea := range ideas {
		maps.DeleteFunc(idea.counts, func(_, count int) bool { return count == 0 })
		if p.byKey[keyOf(idea.counts)] != nil {
			continue
		}
		members := slices.Clone(p.matcher.kept)
		for _, unit := range slices.Sorted(maps.Keys(idea.counts)) {
			members = append(members, copies(p.units[unit], idea.counts[unit]))
		}
		x := &mix{counts: idea.counts, candidate: p.add(roster{members})}
		p.byKey[keyOf(x.counts)], p.tried, added = x, append(p.tried, x), append(added, x.candidate)
	}
	if err := p.fight(added, firstFights); err != nil {
		return err
	}
	p.weigh()
	return nil
}

// pressure is the root of the players' share of hp lost over the monsters'. By
// Lanchester's square law, it grows about in step with the number of monsters.
func pressure(t *trial) float64 {
	const scratch = 0.002 // keeps it above 0, and finite
	left := [2]sim.Figure{sim.FigureHPLeft, sim.FigureMonstersHPLeft}
	lost := func(side sim.Side) float64 { return max(1-t.tally.Figures[left[side]].Mean(), 0) + scratch }
	return math.Sqrt(lost(sim.Players) / lost(sim.Monsters))
}

// usualPressure goes with a win rate, if the winner keeps 45% of its hp.
func usualPressure(win float64) float64 {
	return math.Sqrt((1 - float64(0.45*win)) / (1 - float64(0.45*(1-win))))
}

// share is a mix's share of wins. It reports false if that is stuck at an end, and so says little.
func (p *pool) share(x *mix) (share float64, telling bool) {
	gap, _, _ := p.target.gap(&x.trial)
	share = gap + p.target.Share
	return share, share > 0.04 && share < 0.96
}

// strength is a mix's pressure on the players, where 1 meets the target.
func (p *pool) strength(x *mix) float64 {
	if !p.fought(x.candidate) {
		return 2 // it is most often too large
	}
	share, telling := p.share(x)
	byShare := usualPressure(min(max(share, 0), 1)) / usualPressure(p.target.Share)
	switch {
	case telling:
		return byShare
	case share > 0.5:
		return min(pressure(&x.trial)/p.par, byShare)
	}
	return max(pressure(&x.trial)/p.par, byShare)
}

// weigh takes each unit's weight from the party of it alone that came nearest.
func (p *pool) weigh() {
	sum, n := 1.0, 1.0
	for _, x := range p.tried {
		if share, telling := p.share(x); telling && p.fought(x.candidate) {
			sum, n = sum+pressure(&x.trial)/usualPressure(share), n+1
		}
	}
	p.par = usualPressure(p.target.Share) * sum / n
	if alone := p.byKey[keyOf(nil)]; alone != nil {
		p.floor = min(p.strength(alone), 0.95)
	}
	p.weights = make([]float64, len(p.units))
	off := slices.Repeat([]float64{math.Inf(1)}, len(p.units))
	for _, x := range p.tried {
		if len(x.counts) != 1 {
			continue
		}
		for unit, count := range x.counts {
			if strength := p.strength(x); farFromOne(strength) < off[unit] {
				off[unit], p.weights[unit] = farFromOne(strength), max(strength-p.floor, 0.01)/float64(count)
			}
		}
	}
}

func farFromOne(x float64) float64 { return max(x, 1/max(x, 1e-6)) - 1 }
