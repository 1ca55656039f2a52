package inspect

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/oddsmith/oddsmith/sim/internal/fold"
	"github.com/oddsmith/oddsmith/sim/internal/name"
	"github.com/oddsmith/oddsmith/sim/internal/plan"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
	"github.com/oddsmith/oddsmith/sim/internal/source"
)

// A Rule is one named thing of the rules, as it was understood.
type Rule struct {
	Section string   `json:"section"` // fight, stats, statuses, actions, formulas, traits or measures
	Name    string   `json:"name"`
	Clauses []Clause `json:"clauses"`
}

// A Clause is what one key says. It has a Text, some Parts, both, or neither if it is a switch that is on.
type Clause struct {
	Key   string `json:"key"`
	Of    string `json:"of,omitempty"`   // the stat of a modifier, a formula's name, or the trait that gives a trigger
	Text  string `json:"text,omitempty"` // a formula or a script as written, on one line
	Parts []Part `json:"parts,omitempty"`
}

// A Part is a name and its number: a card's copies, a type's factor, an action's share. The value that
// params give a formula has no name.
type Part struct {
	Name  string  `json:"name,omitempty"`
	Value float64 `json:"value"`
}

// A glossary describes the definitions that a plan reaches.
type glossary struct {
	*plan.Plan
	root *source.Node
}

// keyMaps finds the keys of a definition, each in the first of some maps that has it.
type keyMaps []*source.Node

func (w keyMaps) get(key name.Key) *source.Node {
	for _, node := range w {
		if value := node.Get(key); value != nil {
			return value
		}
	}
	return nil
}

// oneLine gives a value as it was written, with semicolons between a script's lines and without its comments.
func oneLine(node *source.Node) string {
	switch {
	case node == nil:
		return ""
	case node.Kind == source.Map:
		var entries []string
		for _, e := range node.Entries {
			entries = append(entries, e.Name+" = "+oneLine(e.Value))
		}
		return strings.Join(entries, ", ")
	case node.Kind == source.List:
		return node.String()
	}
	var lines []string
	for line := range strings.Lines(node.Text) {
		if code, _, _ := strings.Cut(line, "#"); strings.TrimSpace(code) != "" {
			lines = append(lines, strings.TrimSpace(code))
		}
	}
	return strings.NewReplacer("{; ", "{ ", "; }", " }", "; else", " else").Replace(strings.Join(lines, "; "))
}

// A description gathers the clauses of one definition.
type description struct {
	glossary
	keyMaps
	clauses []Clause
}

// add adds a key as it was written, if the rules have it.
func (d *description) add(has bool, key string) {
	if has {
		d.clauses = append(d.clauses, Clause{Key: key, Text: oneLine(d.get(name.Key(key)))})
	}
}

func (d *description) flag(on bool, key string) {
	if on {
		d.clauses = append(d.clauses, Clause{Key: key})
	}
}

// number adds a formula, which may be nil, with its value if params settle that.
func (d *description) number(e *rules.Expr, key string) {
	if e == nil {
		return
	}
	d.add(true, key)
	if x, constant := fold.Constant(fold.Scope{World: d.World}.Expr(e)); constant {
		d.clauses[len(d.clauses)-1].Parts = []Part{{Value: x}}
	}
}

func (d *description) list(key string, parts []Part) {
	if len(parts) > 0 {
		d.clauses = append(d.clauses, Clause{Key: key, Parts: parts})
	}
}

func (d *description) triggers(all *rules.Triggers, of string) {
	for event, script := range all {
		if key := rules.Event(event).String(); script != nil {
			d.clauses = append(d.clauses, Clause{Key: key, Of: of, Text: oneLine(d.get(name.Key(key)))})
		}
	}
}

// immunities lists the statuses in reach that some test shuts out.
func (d *description) immunities(isImmune func(*rules.Status) bool) {
	var parts []Part
	for _, i := range slices.Sorted(maps.Keys(d.Reached.Statuses)) {
		if s := &d.Game.Statuses[i]; isImmune(s) {
			parts = append(parts, Part{s.Name, 1})
		}
	}
	d.list("immune", parts)
}

func (g glossary) definitions() (all []Rule) {
	define := func(section, title string, w keyMaps, describe func(*description)) {
		d := description{glossary: g, keyMaps: w}
		describe(&d)
		if len(d.clauses) > 0 {
			all = append(all, Rule{section, title, d.clauses})
		}
	}
	of := func(section, key name.Key) keyMaps { return keyMaps{g.root.Get(section).Get(key)} }
	define("fight", "fight", keyMaps{of("encounters", g.Encounter.Key).get("fight"), g.root.Get("fight")},
		(*description).fight)
	for _, s := range g.Game.Stats {
		define("stats", s.Name, nil, func(d *description) { d.flag(s.Shared, "shared") })
	}
	for _, i := range slices.Sorted(maps.Keys(g.Reached.Statuses)) {
		s := &g.Game.Statuses[i]
		define("statuses", s.Name, of("statuses", s.Key), func(d *description) { d.status(s) })
	}
	for _, i := range slices.Sorted(maps.Keys(g.Reached.Actions)) {
		a := &g.Game.Actions[i]
		likes := of("actions", a.Key)
		for like := likes[0].Get("like"); like != nil; like = likes[len(likes)-1].Get("like") {
			likes = append(likes, of("actions", name.Fold(like.Text))...)
		}
		define("actions", a.Name, likes, func(d *description) { d.action(a, a.Card || g.Reached.Cards[i]) })
	}
	for _, f := range g.Game.Formulas {
		if head, body := formulaIn(g.root.Get("formulas"), f.Key); f.Arguments != nil {
			all = append(all, Rule{"formulas", head, []Clause{{Key: "value", Text: body}}})
		}
	}
	for _, group := range g.Game.Groups {
		for i := range group.Options {
			if t := &group.Options[i]; g.Reached.Traits[t] {
				define("traits", t.Name, keyMaps{of("traits", group.Key).get(t.Key)}, func(d *description) {
					d.add(t.Requires != nil, "requires")
					d.number(t.Frequency, "frequency")
				})
			}
		}
	}
	for _, m := range g.Game.Measures {
		node := g.root.Get("measures").Get(m.Key)
		define("measures", m.Name, keyMaps{node}, func(d *description) {
			key := map[bool]string{true: "rate", false: "mean"}[m.Condition]
			d.clauses = []Clause{{Key: key, Text: oneLine(cmp.Or(node.Get("value"), node))}}
			d.add(m.When != nil, "when")
		})
	}
	return all
}

// formulaIn finds a formula in a map, whose key may go on with its arguments.
func formulaIn(node *source.Node, key name.Key) (head, body string) {
	for i := 0; node != nil && i < len(node.Entries); i++ {
		e := node.Entries[i]
		if own, _, _ := strings.Cut(e.Name, "("); name.Fold(strings.TrimSpace(own)) == key {
			return e.Name, oneLine(e.Value)
		}
	}
	return "", ""
}

func (d *description) fight() {
	f, terms := &d.Encounter.Fight, d.keyMaps
	d.keyMaps = keyMaps{terms[0].Get("order"), terms[1].Get("order")}
	d.add(f.Order == rules.Timeline, "delay")
	d.add(f.First != nil, "first")
	d.keyMaps = terms
	d.add(f.WinIf != nil, "win_if")
	d.add(f.LoseIf != nil, "lose_if")
	if f.AtMaxRounds != rules.AsTimeout {
		d.add(true, "at_max_rounds")
		d.clauses[len(d.clauses)-1].Parts = []Part{{Value: float64(d.MaxRounds)}}
	}
	d.flag(f.Board != nil && f.Board.Orthogonal, "diagonals")
	for i := 0; d.Ground != nil && i < len(d.Ground.Terrain); i++ {
		t := d.Ground.Terrain[i]
		cost, _ := d.Value(t.Cost, 1) // the plan has laid it
		c := Clause{Key: "terrain", Of: string(t.Letter), Parts: []Part{{Value: cost}}}
		if t.Status != rules.NoStatus {
			c.Text = d.Game.Statuses[t.Status].Name
		}
		d.clauses = append(d.clauses, c)
	}
	d.triggers(&f.Triggers, "")
}

func (d *description) status(s *rules.Status) {
	d.number(s.Turns, "turns")
	d.number(s.Lasts, "lasts")
	d.flag(s.Turns == nil && s.Lasts == nil, "until_removed")
	d.number(s.MaxStacks, "max_stacks")
	for _, m := range s.Modifiers {
		stat := d.Game.Stats[m.Stat]
		key := map[bool]string{false: "modifier", true: "modifier_per_stack"}[s.MaxStacks != nil]
		d.clauses = append(d.clauses, Clause{Key: key, Of: stat.Name, Text: oneLine(d.get(stat.Key))})
	}
	d.flag(s.Skip, "skip")
	d.flag(s.Hidden, "hidden")
	d.immunities(func(other *rules.Status) bool { return fold.Names(s.Immune, other) })
	var factors []Part
	for _, damageType := range slices.Sorted(maps.Keys(s.Takes)) {
		factor, _ := d.Value(s.Takes[damageType], 1)
		factors = append(factors, Part{string(damageType), factor})
	}
	d.list("takes", factors)
	d.number(s.Every, "every")
	d.triggers(&s.Triggers, "")
}

func (d *description) action(a *rules.Action, isCard bool) {
	d.flag(isCard, "card")
	d.flag(a.Exhaust, "exhaust")
	for _, c := range a.Cost {
		stat := d.Game.Stats[c.Stat]
		d.clauses = append(d.clauses, Clause{Key: "cost", Of: stat.Name, Text: oneLine(d.get("cost").Get(stat.Key))})
	}
	d.number(a.Uses, "uses")
	d.number(a.Cooldown, "cooldown")
	if a.Timed {
		d.clauses[len(d.clauses)-1].Key = "cooldown_seconds"
	}
	d.add(a.Once != nil, "once")
	d.number(a.Steps, "steps")
	d.number(a.Within, "within")
	d.number(a.Area, "area")
	d.flag(a.FriendlyFire, "friendly_fire")
	if a.Do != nil {
		unseen := a.Steps != nil // it does what the figures of an attack do not show
		rules.WalkStatements(a.Do.Body, func(st *rules.Statement) {
			verbs := []rules.Verb{rules.Summon, rules.Stack, rules.Draw, rules.Discard, rules.AddCard}
			unseen = unseen || slices.Contains(verbs, st.Verb)
		})
		d.add(unseen, "do")
	}
}

// clauses describes what a build has beside its stats and tactics. member holds that member's own keys.
func (p provenance) clauses(member *source.Node) []Clause {
	b := p.entry.Build
	d := description{glossary: glossary{b.Plan, p.root}, keyMaps: keyMaps{member}}
	for u := b.Unit; u != nil; u = u.Like {
		d.keyMaps = append(d.keyMaps, p.root.Get("units").Get(u.Key))
	}
	var deck, factors []Part
	for _, card := range slices.Sorted(maps.Keys(d.Reached.Cards)) {
		if copies := b.Cards(card); copies > 0 {
			deck = append(deck, Part{p.game.Actions[card].Name, float64(copies)})
		}
	}
	types := map[name.Key]*rules.Expr{}
	for kit := range b.Kits {
		maps.Copy(types, kit.Takes)
	}
	for _, damageType := range slices.Sorted(maps.Keys(types)) {
		factors = append(factors, Part{string(damageType), b.Takes(damageType)})
	}
	d.list("deck", deck)
	d.list("takes", factors)
	d.immunities(b.IsImmune)
	for _, t := range b.Tactics() {
		d.tactic(b, t)
	}
	d.kit(&b.Unit.Kit, "")
	for _, o := range b.Options {
		t := b.Plan.Trait(o)
		d.keyMaps = keyMaps{p.root.Get("traits").Get(p.game.Groups[o.Group].Key).Get(t.Key)}
		d.kit(&t.Kit, t.Name)
	}
	return d.clauses
}

// kit adds the formulas that a unit or a trait redefines, and its triggers.
func (d *description) kit(k *rules.Kit, of string) {
	for _, i := range slices.Sorted(maps.Keys(k.Formulas)) {
		for _, node := range d.keyMaps {
			if head, body := formulaIn(node, d.Game.Formulas[i].Key); head != "" {
				d.clauses = append(d.clauses, Clause{Key: "formula", Of: head, Text: body})
				break
			}
		}
	}
	d.triggers(&k.Triggers, of)
}

// tactic adds the shares that constant weights give.
func (d *description) tactic(b *plan.Build, t *rules.Tactic) {
	var parts []Part
	sum := 0.0
	for i, e := range t.Weights {
		weight, constant := fold.Constant(b.Scope(nil, nil).Expr(e))
		if !constant {
			return
		}
		parts, sum = append(parts, Part{d.Game.Actions[t.Actions[i]].Name, weight}), sum+weight
	}
	for i := 0; sum > 0 && i < len(parts); i++ {
		parts[i].Value /= sum
	}
	d.list("weights", parts)
}
