package analysis

import (
	"context"
	"math"
	"slices"

	"github.com/oddsmith/oddsmith/analysis/internal/stats"
	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/inspect"
)

// An ExplainResult is an encounter's rules as they were understood.
type ExplainResult struct {
	Origin
	Partial bool `json:"partial,omitempty"`

	// Builds are the units with their traits drawn. If they are too many to show,
	// Complete is false and these are the likeliest, or a few drawn ones.
	Builds   []Build `json:"builds"`
	Complete bool    `json:"complete"`

	Attacks  []Attack         `json:"attacks"` // by attacker, then target, then action
	Harmless []HarmlessPair   `json:"harmless"`
	Unusable []UnusableAction `json:"unusable"`
	Orphans  []string         `json:"orphans"` // actions that nothing in the whole game has, uses or is like
	Hidden   []string         `json:"hidden"`  // builds that begin hidden, and are attacked here as if they did not

	// Rules are the fight's terms, and the statuses, actions and other definitions that it reaches.
	Rules []Rule `json:"rules"`

	// Unused are tactics that none of Fights sampled fights took, whether or not Unusable says why.
	Unused []sim.Problem `json:"-"`
	Fights int64         `json:"fights"`
}

type (
	// A Rule is a Name in a Section of the rules, and the Clauses that describe it.
	Rule = inspect.Rule

	// A Clause is what one Key of a definition or a build says.
	Clause = inspect.Clause
)

// A Build is a unit on one side with its traits drawn.
type Build struct {
	Name    string              `json:"name"` // its unit, and what tells it from the others
	Unit    string              `json:"unit"`
	Side    sim.Side            `json:"side"`
	Traits  map[string][]string `json:"traits"` // by group
	Chance  float64             `json:"chance"` // that such a unit has these traits; NaN if not known
	Stats   []StatOrigin        `json:"stats"`
	Tactics []string            `json:"tactics"`
	Rules   []Clause            `json:"rules"` // its deck, defenses, weights, own formulas and triggers

	Summoned bool `json:"summoned,omitempty"` // only a summon brings it
}

// A StatOrigin is the values that a stat spawns with, and the rules that give them.
type StatOrigin struct {
	Stat    string     `json:"stat"`
	Percent bool       `json:"percent"`
	Shared  bool       `json:"shared,omitempty"`
	Low     float64    `json:"low"`
	Median  float64    `json:"median"`
	High    float64    `json:"high"`
	Mean    float64    `json:"mean"`
	Samples int        `json:"samples"` // 0 if those are exact
	Min     float64    `json:"min"`     // the stat's bounds; infinite where it has none
	Max     float64    `json:"max"`
	Terms   []sim.Term `json:"terms"`
}

// An Attack is what one attack does between two builds, alone at the start of a
// fight, with rolled stats at their medians. See [inspect.Attack].
type Attack struct {
	Attacker string `json:"attacker"`
	Action   string `json:"action"`
	Target   string `json:"target"`

	Allowed  bool           `json:"allowed"`
	Distance int            `json:"distance"`
	Times    float64        `json:"times"`
	Hit      Estimate       `json:"hit_chance"`
	Foiled   float64        `json:"foiled"`
	Damage   []DamageChance `json:"damage"` // of a hit, ascending
	OfHit    float64        `json:"mean_hit_damage"`
	Mean     Estimate       `json:"mean_damage"`
	Lingers  float64        `json:"lingers"`
	Recoil   float64        `json:"recoil"`
	Applies  []string       `json:"applies"`

	Types    []inspect.DamageType `json:"types,omitempty"`
	Resisted []string             `json:"resisted,omitempty"`
	Adds     []string             `json:"adds,omitempty"`  // cards
	Ticks    float64              `json:"ticks,omitempty"` // damage a second
	Primed   bool                 `json:"primed,omitempty"`

	TargetHP float64     `json:"target_hp"`
	Hits     *HitsToFell `json:"hits_to_fell"` // nil if no hit does damage

	Never   bool `json:"never_hurts"`
	Lucky   bool `json:"lucky,omitempty"` // the figures hold for one draw of an on_start
	Samples int  `json:"samples"`         // 0 if the figures are exact
}

// A DamageChance is a damage, and the chance of it.
type DamageChance struct {
	Amount float64 `json:"amount"`
	Chance float64 `json:"chance"`
}

// A HarmlessPair is a build whose own actions and turn triggers do no harm to another.
type HarmlessPair struct {
	Attacker string `json:"attacker"`
	Target   string `json:"target"`
	Mutual   bool   `json:"mutual"` // nor does the target to it; the pair is then listed both ways

	// Never says that this holds throughout every fight. Otherwise it holds at the
	// start, with rolled stats at their medians, and may not later or for other rolls.
	Never bool `json:"never"`
}

// An UnusableAction is an action in a build's tactics that it can never take.
type UnusableAction struct {
	Build  string  `json:"build"`
	Action string  `json:"action"`
	Bar    sim.Bar `json:"why"`
	By     string  `json:"by,omitempty"` // see [inspect.BuildAction]
}

var explainBudget = budget{seconds: 0.5, most: 10_000}

// ExplainOptions are the options of [Explain].
type ExplainOptions struct{ Options }

// Explain tries every build of an encounter on every opposing one. It samples fights only to find unused tactics.
func Explain(ctx context.Context, s sim.Scenario, o ExplainOptions) (*ExplainResult, error) {
	if err := o.check(); err != nil {
		return nil, err
	}
	s.Skill, s.MonsterSkill = "", "" // its fights are there to show what the tactics use
	outline, err := s.Outline()
	if err != nil {
		return nil, err
	}
	catalog, err := inspect.Builds(ctx, s, inspect.CatalogOptions{})
	if err != nil {
		return nil, err
	}
	r := &ExplainResult{Origin: originOf(outline, o.Seed), Complete: catalog.Complete, Orphans: catalog.Orphans}
	r.Rules = catalog.Rules
	labels := labelsOf(catalog.Builds)
	for i, b := range catalog.Builds {
		r.Builds = append(r.Builds, buildOf(labels[i], b, outline.Stats))
		for _, option := range b.Actions {
			if option.Bar != "" {
				r.Unusable = append(r.Unusable, UnusableAction{labels[i], option.Action, option.Bar, option.By})
			}
		}
	}
	fights := &trial{scenario: s, detail: true}
	if err = r.tryPairs(ctx, catalog.Builds); err == nil {
		o.Exact = false
		err = measure(ctx, o.Options, []*trial{fights}, explainBudget)
	}
	if err != nil && !stopped(err) {
		return nil, err
	}
	if detail := fights.tally.Detail; detail != nil && err == nil {
		r.Unused, r.Fights = detail.Unused, detail.Fights
	}
	r.Partial = err != nil
	return r, err
}

func buildOf(label string, b inspect.Build, stats []sim.Stat) Build {
	build := Build{
		Name: label, Unit: b.Unit, Side: b.Side, Traits: map[string][]string{}, Chance: b.Chance, Tactics: b.Tactics,
		Rules: b.Rules, Summoned: b.Summoned,
	}
	if b.Chance == 0 {
		build.Chance = math.NaN()
	}
	for _, trait := range b.Traits {
		build.Traits[trait.Group] = append(build.Traits[trait.Group], trait.Option)
	}
	for i, s := range b.Stats {
		def := stats[i]
		build.Stats = append(build.Stats, StatOrigin{
			def.Name, def.Percent, def.Shared, s.Low, s.Median, s.High, s.Mean, s.Samples, def.Min, def.Max, s.Terms,
		})
	}
	return build
}

func (r *ExplainResult) tryPairs(ctx context.Context, builds []inspect.Build) error {
	players := max(slices.IndexFunc(builds, func(b inspect.Build) bool { return b.Side == sim.Monsters }), 0)
	probe := probeFor(players * (len(builds) - players))
	harmless := map[[2]int]int{} // the place in r.Harmless
	return eachThreat(ctx, builds, probe, func(i, j int, threat inspect.Threat) {
		pair := HarmlessPair{Attacker: r.Builds[i].Name, Target: r.Builds[j].Name, Never: threat.Never}
		if threat.Hidden && !slices.Contains(r.Hidden, pair.Target) {
			r.Hidden = append(r.Hidden, pair.Target)
		}
		hurts := threat.PerTurn > 0
		for _, a := range threat.Attacks {
			r.Attacks = append(r.Attacks, attackOf(pair.Attacker, pair.Target, a, threat))
			hurts = hurts || a.Hurts()
		}
		if hurts {
			return
		}
		if back, ok := harmless[[2]int{j, i}]; ok {
			r.Harmless[back].Mutual, pair.Mutual = true, true
		}
		harmless[[2]int{i, j}], r.Harmless = len(r.Harmless), append(r.Harmless, pair)
	})
}

func attackOf(attacker, target string, a inspect.Attack, threat inspect.Threat) Attack {
	attack := Attack{
		Attacker: attacker, Action: a.Action, Target: target, Allowed: a.Allowed, Distance: a.Distance, Times: a.Times,
		Hit: chanceOf(a.Hit, a.Samples), Foiled: a.Foiled, Mean: stats.Exactly(a.Mean), Lingers: a.Lingers,
		Recoil: a.Recoil, Applies: a.Applies, Types: a.Types, Resisted: a.Resisted, Adds: a.Adds,
		Ticks: a.Ticks, Primed: a.Primed,
		TargetHP: threat.HP, Hits: hitsOf(a, threat.HP), Never: a.Never, Lucky: threat.Lucky, Samples: a.Samples,
	}
	if a.Samples > 0 {
		attack.Mean = stats.Sample{N: int64(a.Samples), Mean: a.Mean, Variance: a.Variance}.Positive()
	}
	for i, amount := range a.Amounts {
		attack.Damage = append(attack.Damage, DamageChance{amount, a.Chances[i]})
		attack.OfHit += float64(amount * a.Chances[i])
	}
	return attack
}
