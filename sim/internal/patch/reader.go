package patch

import (
	"slices"
	"strings"

	"github.com/oddsmith/oddsmith/sim/internal/check"
	"github.com/oddsmith/oddsmith/sim/internal/name"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
	"github.com/oddsmith/oddsmith/sim/internal/source"
	"github.com/oddsmith/oddsmith/sim/internal/syntax"
)

// A Reader is an encounter of either version of a game. It errs on one side only: a change that it
// cannot read leaves the odds alone, whether it is made in this version or undone.
type Reader struct {
	root      *source.Node
	game      *rules.Game
	encounter *rules.Encounter
	reached   *rules.Reached
	effects   *check.Effects // of the encounter with its sets' units named outright

	hasSet bool
	sifted map[int]bool // the stats that the sets' conditions read; nil if they have none
}

// NewReader follows an encounter of the game that root was checked as.
func NewReader(root *source.Node, g *rules.Game, enc *rules.Encounter) *Reader {
	r := &Reader{root: root, game: g, encounter: enc, reached: rules.Reach(g, enc)}
	named := func(side []rules.Member) []rules.Member {
		side = slices.Clone(side)
		for i, m := range side {
			if m.From != nil {
				r.hasSet, side[i].From = true, nil
				r.sift(m.From.Condition())
			}
		}
		return side
	}
	outright := *enc
	outright.Players, outright.Waves = named(enc.Players), nil
	for _, wave := range enc.Waves {
		outright.Waves = append(outright.Waves, named(wave))
	}
	r.effects = check.NewEffects(root, g, &outright)
	return r
}

// sift notes the stats that a set's condition can come to read, of any unit.
func (r *Reader) sift(condition *rules.Expr) {
	if condition == nil {
		return
	}
	if r.sifted == nil {
		r.sifted = map[int]bool{}
	}
	rules.Walk(condition, func(e *rules.Expr) {
		if e.Op == rules.Named {
			for stat := range r.game.Stats {
				r.sifted[stat] = true
			}
		}
		if e.Op != rules.StatValue && e.Op != rules.SpawnValue || r.sifted[e.Index] {
			return
		}
		r.sifted[e.Index] = true
		r.sift(r.game.Stats[e.Index].Default)
		r.sift(r.game.Stats[e.Index].Start)
		for _, u := range r.game.Units {
			r.sift(u.Stats[e.Index])
		}
		for _, group := range r.game.Groups {
			for _, option := range group.Options {
				for _, m := range option.Modifiers {
					if m.Stat == e.Index {
						r.sift(m.Value)
					}
				}
			}
		}
	})
}

// Reads reports whether a fight of the encounter could read a change.
func (r *Reader) Reads(c *Change) bool {
	path, def := c.Difference.Path, c.definition()
	switch {
	case !c.Rule:
		return false
	case c.Kind == "fight", r.hasSet && r.decidesSet(c), r.makesCard(c):
		return true
	case r.root.At(def) == nil:
		return c.Kind == Option && r.drawsAny(c.Group)
	case c.Added || c.Removed: // an option that holds nothing of note still takes a share of the draws
		path = def
	case c.Kind == "param" && !changesPercent(c):
		if r.root.Get("encounters").Get(r.encounter.Key).Get("params").Get(name.Fold(c.Name)) != nil {
			return false
		}
	}
	// A value that this version lacks would replace another, and a stat's % decides what modifiers mean.
	r.effects.Changing = r.root.At(path) == nil || c.Kind == "stat" && changesPercent(c)
	return r.effects.IdleAt(path) == ""
}

// changesPercent reports whether a value may be a percent in one version alone.
func changesPercent(c *Change) bool {
	if c.Before == nil || c.After == nil {
		return true
	}
	before, wasNumber := syntax.ParseLiteral(*c.Before)
	after, isNumber := syntax.ParseLiteral(*c.After)
	return !wasNumber || !isNumber || before.Percent != after.Percent
}

// decidesSet reports whether a change could put a unit in one of the encounter's sets, or take one out.
func (r *Reader) decidesSet(c *Change) bool {
	key, hasCondition := r.game.Index.Symbols[c.key()], r.sifted != nil
	switch c.Kind {
	case "action", "status":
		return false
	case "encounter": // a unit that an encounter names is no template
		return c.key() != "fight" && c.key() != "params" && slices.ContainsFunc(r.game.Units, r.mayBeTemplate)
	case Option:
		return c.key() == "tags" || key.Kind == rules.AGroup || hasCondition && r.siftsBy(key)
	case Unit:
		lacksHP := c.key() == "hp" && (c.Before == nil || c.After == nil)
		return c.Added || c.Removed || lacksHP || c.key() == "tags" || c.key() == "like" ||
			key.Kind == rules.AGroup || hasCondition && r.siftsBy(key)
	}
	return hasCondition
}

func (r *Reader) siftsBy(key rules.Symbol) bool {
	return key.Kind == rules.AFormula || key.Kind == rules.AStat && r.sifted[key.Index]
}

func (r *Reader) mayBeTemplate(u *rules.Unit) bool {
	return u.Like != nil && r.root.Get("units").Get(u.Like.Key).Get("hp") == nil
}

// makesCard reports whether a change names one of the encounter's actions in a deck or an add_card.
// Either makes it a card for every unit, wherever it is written.
func (r *Reader) makesCard(c *Change) bool {
	text := c.Path
	for _, value := range []*string{c.Before, c.After} {
		if value != nil {
			text += " " + *value
		}
	}
	folded := string(name.Fold(text))
	if !strings.Contains(folded, "deck") && !strings.Contains(folded, "add_card") {
		return false
	}
	for i := range r.reached.Actions {
		if key := r.game.Actions[i].Key; strings.Contains(folded, string(key)) && !r.reached.Cards[i] {
			return true
		}
	}
	return false
}

// drawsAny reports whether the encounter may draw from a whole group.
func (r *Reader) drawsAny(group string) bool {
	symbol := r.game.Index.Symbols[name.Fold(group)]
	draws := func(k *rules.Kit) bool {
		return slices.ContainsFunc(k.Choices[symbol.Index], func(c rules.Choice) bool { return c.Any })
	}
	found := r.reached.Equips
	for u := range r.reached.Units {
		found = found || draws(&u.Kit)
	}
	for t := range r.reached.Traits {
		found = found || draws(&t.Kit)
	}
	return found && symbol.Kind == rules.AGroup
}

// Carried returns the indexes of the changes that come with an option: its own, and those of the
// actions, statuses and the like that it brings into a fight.
func Carried(root *source.Node, g *rules.Game, changes []Change) map[rules.Option][]int {
	alone := func(u *rules.Unit) *Reader {
		enc := check.Open(g)
		enc.Players = []rules.Member{{Units: []*rules.Unit{u}}}
		return NewReader(root, g, enc)
	}
	touches := func(r *Reader, c Change) bool {
		return c.Rule && c.Kind != "stat" && root.At(c.definition()) != nil && r.effects.IdleAt(c.definition()) == ""
	}
	bare, carried := alone(new(rules.Unit)), map[rules.Option][]int{}
	var open []int
	for i, c := range changes {
		if c.Kind == Option || !touches(bare, c) {
			open = append(open, i)
		}
	}
	for group := range g.Groups {
		for index := range g.Groups[group].Options {
			option := rules.Option{Group: group, Index: index}
			r := alone(&rules.Unit{Kit: rules.Kit{Choices: map[int][]rules.Choice{group: {rules.Just(index)}}}})
			for _, i := range open {
				if touches(r, changes[i]) {
					carried[option] = append(carried[option], i)
				}
			}
		}
	}
	return carried
}
