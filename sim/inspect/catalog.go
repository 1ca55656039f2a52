package inspect

import (
	"context"
	"slices"

	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/internal/name"
	"github.com/oddsmith/oddsmith/sim/internal/probe"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
	"github.com/oddsmith/oddsmith/sim/internal/scenario"
	"github.com/oddsmith/oddsmith/sim/internal/source"
)

// A Catalog holds the builds that an encounter can spawn, in any wave.
type Catalog struct {
	Builds   []Build // the players' first
	Complete bool    // else they were too many, and these are the likeliest or a few drawn ones

	// Orphans are the actions that nothing in the whole game has, uses or is like.
	Orphans []string

	// Rules are the terms of the fight, and the definitions in its reach that no attack's figures show whole.
	Rules []Rule
}

// A Build is a unit on one side with its traits drawn.
type Build struct {
	Unit    string
	Side    sim.Side
	Traits  []sim.Trait
	Chance  float64 // that such a unit has these traits; 0 if the ways are too many to tell
	Stats   []StatOrigin
	Tactics []string      // as written, in order
	Actions []BuildAction // each action of the tactics
	Rules   []Clause      // its deck, defenses, weights, own formulas and triggers

	Summoned bool // only a summon brings it

	// Specimen is such a unit before the fight, with each rolled stat at its median.
	Specimen Specimen
}

// A StatOrigin is the values that a stat spawns with, and the rules that give them.
type StatOrigin struct {
	probe.Spread

	// Terms are the base value, then any quota, each trait's modifier, and any start.
	Terms []sim.Term
}

// A BuildAction is an Action in a unit's tactics. Its Bar is empty unless the rules alone show that it is never
// taken. By is the stat of BarCost, or the earlier action of BarShadow.
type BuildAction = probe.Choice

// CatalogOptions bound a call of [Builds].
type CatalogOptions struct {
	Most int // builds of each side; 0 is 100
}

// rollPaths is the most ways for a stat to roll that are listed one by one.
const rollPaths = 50_000

// Builds lists the builds of the scenario's encounter.
func Builds(ctx context.Context, s sim.Scenario, o CatalogOptions) (*Catalog, error) {
	outline, err := s.Outline()
	if err != nil {
		return nil, err
	}
	whole, err := scenario.Scenario(s).Stage()
	if err != nil {
		return nil, err
	}
	e, err := scenario.Scenario(s).PlanShown(ctx.Err)
	if err != nil {
		return nil, err
	}
	if o.Most <= 0 {
		o.Most = 100
	}
	entries, complete, err := probe.NewLab(e).Catalog(o.Most)
	if err != nil {
		return nil, scenario.Public(err)
	}
	catalog := &Catalog{Complete: complete, Orphans: orphans(whole.Rules, whole.Encounter, whole.Revision.Root)}
	catalog.Rules = glossary{e.Plan, whole.Revision.Root}.definitions()
	for _, entry := range entries {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		b := Build{Unit: entry.Unit.Name, Side: entry.Kind.Class.Side, Chance: entry.Chance, Summoned: entry.Summoned}
		var member sim.Member
		if !b.Summoned {
			member = scenario.MemberOf(outline.Players, outline.Waves, e.Encounter, entry.Unit, b.Side)
		}
		p := provenance{e.Game, whole.Revision.Root, entry, member}
		if err := p.fill(&b, probe.Effort{Paths: rollPaths, Halt: ctx.Err}); err != nil {
			return nil, scenario.Public(err)
		}
		catalog.Builds = append(catalog.Builds, b)
	}
	return catalog, nil
}

func orphans(game *rules.Game, own *rules.Encounter, root *source.Node) []string {
	// One encounter of every unit and trait reaches all that any could.
	everyone := &rules.Encounter{Fight: game.Fight, Players: []rules.Member{{Units: slices.Clone(game.Units)}}}
	for _, group := range game.Groups {
		for _, trait := range group.Options {
			everyone.Players[0].Units = append(everyone.Players[0].Units, &rules.Unit{Kit: trait.Kit})
		}
	}
	wanted := map[name.Key]bool{}
	for _, e := range append([]*rules.Encounter{everyone, own}, game.Encounters...) {
		for i := range rules.Reach(game, e).Actions {
			wanted[game.Actions[i].Key] = true
		}
	}
	for i := 0; len(game.Actions) > 0 && i < len(root.Get("actions").Entries); i++ {
		if like := root.Get("actions").Entries[i].Value.Get("like"); like != nil {
			wanted[name.Fold(like.Text)] = true
		}
	}
	var names []string
	for _, a := range game.Actions {
		if !wanted[a.Key] {
			names = append(names, a.Name)
		}
	}
	return names
}

// provenance traces a build back to the text of the rules.
type provenance struct {
	game   *rules.Game
	root   *source.Node
	entry  *probe.Entry
	member sim.Member
}

func (p provenance) fill(b *Build, effort probe.Effort) error {
	spreads, err := p.entry.Spreads(effort)
	if err != nil {
		return err
	}
	for _, o := range p.entry.Options {
		b.Traits = append(b.Traits, traitOf(p.game, o))
	}
	member, _ := source.Text("member", p.member.Text)
	for stat, s := range spreads {
		b.Stats = append(b.Stats, StatOrigin{s, p.terms(p.game.Stats[stat].Key, member)})
	}
	for _, t := range p.entry.Tactics() {
		b.Tactics = append(b.Tactics, t.Text)
	}
	b.Actions, b.Rules = p.entry.Choices(spreads), p.clauses(member)
	b.Specimen.unit, err = p.entry.Specimen(effort)
	return err
}

func (p provenance) terms(stat name.Key, member *source.Node) []sim.Term {
	var terms []sim.Term
	add := func(kind sim.TermKind, from string, node *source.Node) {
		if node != nil && node.Kind == source.Scalar {
			terms = append(terms, sim.Term{Kind: kind, From: from, Text: node.Text})
		}
	}
	add(sim.TermMember, "", member.Get(stat))
	for u := p.entry.Unit; u != nil; u = u.Like {
		add(sim.TermUnit, u.Name, p.root.Get("units").Get(u.Key).Get(stat))
	}
	def := p.root.Get("stats").Get(stat)
	add(sim.TermDefault, "", def)
	add(sim.TermDefault, "", def.Get("value"))
	terms = slices.Clip(terms[:min(len(terms), 1)]) // the nearest replaces the rest
	if quota := member.Get("quota").Get(stat); quota != nil {
		terms = append(terms, sim.Term{Kind: sim.TermQuota, Text: quota.String()})
	}
	for _, o := range p.entry.Options {
		group := &p.game.Groups[o.Group]
		trait := &group.Options[o.Index]
		add(sim.TermTrait, trait.Name, p.root.Get("traits").Get(group.Key).Get(trait.Key).Get(stat))
	}
	add(sim.TermStart, "", def.Get("start"))
	return terms
}
