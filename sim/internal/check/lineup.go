package check

import (
	"maps"
	"slices"
	"strings"

	"github.com/oddsmith/oddsmith/sim/internal/diag"
	"github.com/oddsmith/oddsmith/sim/internal/name"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// A Subject is the units of an encounter that a gift or a nudge changes. They are all on one side.
type Subject struct {
	Unit     *rules.Unit
	Name     string // the unit's, after players. or monsters. if that was written
	Monsters bool

	heirs bool // the unit has no member of its own there, so those like it stand for it
}

// Has reports whether a unit on the subject's side is among those that it changes.
func (s Subject) Has(u *rules.Unit) bool {
	return u.Key == s.Unit.Key || s.heirs && descends(u, s.Unit)
}

// Members returns the members of the subject's side.
func (s Subject) Members(enc *rules.Encounter) []rules.Member {
	if s.Monsters {
		return slices.Concat(enc.Waves...)
	}
	return enc.Players
}

// subject reads UNIT, players.UNIT or monsters.UNIT, and reports whether there is such a unit, and
// whether it takes part. A unit's own members come before those like it, and then players before monsters.
func (c *checker) subject(written string, pos diag.Pos, enc *rules.Encounter) (s Subject, known, present bool) {
	sides, prefix := []bool{false, true}, ""
	if first, rest, found := strings.Cut(written, "."); found && !c.isUnit(name.Fold(written)) {
		switch key := name.Fold(first); key {
		case "players", "monsters":
			sides, prefix, written = []bool{key == "monsters"}, string(key)+".", rest
		case "units":
			written = rest
		}
	}
	i, found := c.game.Index.Units[name.Fold(written)]
	if !found {
		c.unknown(pos, "unit", written, c.spelled(c.game.Index.Units))
		return s, false, false
	}
	s.Unit, s.Name = c.game.Units[i], prefix+c.game.Units[i].Name
	for _, s.heirs = range []bool{false, true} {
		for _, s.Monsters = range sides {
			if hasUnit(s.Members(enc), s.Has) {
				return s, true, true
			}
		}
	}
	return s, true, false
}

// descends reports whether a unit is another, or is like it.
func descends(u, from *rules.Unit) bool {
	for u != nil && u.Key != from.Key {
		u = u.Like
	}
	return u != nil
}

func everyone(enc *rules.Encounter) []rules.Member {
	return slices.Concat(enc.Players, slices.Concat(enc.Waves...))
}

func hasUnit(members []rules.Member, test func(*rules.Unit) bool) bool {
	return slices.ContainsFunc(members, func(m rules.Member) bool {
		return slices.ContainsFunc(m.Units, test) || m.From != nil && m.Units == nil // which are not known yet
	})
}

// A Lineup changes the members of an encounter without touching their units' definitions.
type Lineup struct {
	checker
	encounter *rules.Encounter
	only      map[*rules.Choice]bool // the first of each list that gifts with Only have made
}

// NewLineup starts on an encounter. To change it, that must be the caller's own copy.
func NewLineup(g *rules.Game, enc *rules.Encounter) *Lineup {
	return &Lineup{checker: checker{game: g}, encounter: enc}
}

// Subject returns the units that a name such as hero or monsters.hero means. It is a fault if none takes part.
func (l *Lineup) Subject(written string) (Subject, bool) {
	s, known, present := l.subject(written, diag.Pos{}, l.encounter)
	if known && !present {
		var names []string
		for _, m := range everyone(l.encounter) {
			for _, u := range m.Units {
				names = append(names, u.Name)
			}
		}
		l.fail(diag.Pos{}, "no %s takes part in this fight%s", s.Name, name.Suggest(s.Name, names))
	}
	return s, present
}

// Group returns the units and the trait group that a path such as player.weapon names. After a fault, it is nil.
func (l *Lineup) Group(path string) (Subject, *rules.Group) {
	unit, i, ok := l.splitPath(path, diag.Pos{})
	if unit == "" {
		return Subject{}, nil
	}
	s, present := l.Subject(unit)
	if !ok || !present {
		return s, nil
	}
	group := &l.game.Groups[i]
	if len(group.Options) == 0 {
		l.fail(group.Pos, "the trait group %s has no options", group.Name)
		return s, nil
	}
	return s, group
}

// A Gift is a unit's option in a trait group, or "none".
type Gift struct {
	Unit, Group, Option string

	Only  bool `json:",omitempty"` // nothing is drawn in the group, and such gifts add up
	Waive bool `json:",omitempty"` // the unit's options need not meet their requires
}

// A gift is a Gift with its names resolved.
type gift struct {
	Subject
	group, option int
	only          bool
}

func (l *Lineup) gift(g Gift) (gift, bool) {
	group, found := l.lookUp(keyed(g.Group, diag.Pos{}), rules.AGroup)
	if !found {
		return gift{}, false
	}
	s, present := l.Subject(g.Unit)
	return gift{s, group, l.option(keyed(g.Option, diag.Pos{}), group), g.Only}, present
}

func (l *Lineup) giveTo(u *rules.Unit, g gift) {
	u.Choices, u.Given = maps.Clone(u.Choices), maps.Clone(u.Given)
	if !g.only && optionsOf(l.game, u).counted[g.group] {
		if given := u.Given[g.group]; g.option == rules.None || !slices.Contains(given, g.option) {
			set(&u.Given, g.group, append(slices.Clip(given), g.option))
		}
		return
	}
	choices := []rules.Choice{rules.Just(g.option)}
	if before := u.Choices[g.group]; g.only && len(before) > 0 && l.only[&before[0]] {
		choices = slices.Concat(before, choices)
	}
	set(&l.only, &choices[0], g.only)
	set(&u.Choices, g.group, choices)
	delete(u.Given, g.group)
}

// Give makes an option, or none, the only choice of a unit in a group. Where that choice
// has a count, it fills one pick.
func (l *Lineup) Give(written Gift) {
	if g, ok := l.gift(written); ok {
		l.change(g.Subject, func(_ *rules.Member, u *rules.Unit) {
			l.giveTo(u, g)
			u.Waived = u.Waived || written.Waive
		})
	}
}

// Overriding returns the gifts that the others rule out: another gift's trait makes the unit's choice in
// that group, and never so. It must be asked before the gifts are given.
func (l *Lineup) Overriding(written []Gift) (found []Gift) {
	gifts := make([]gift, len(written))
	for i, w := range written {
		var ok bool
		gifts[i], ok = l.gift(w)
		if !ok {
			return nil
		}
	}
	for i, g := range gifts {
		isRuledOut := func(u *rules.Unit) bool { return g.Has(u) && l.rulesOut(gifts, g, u) }
		if hasUnit(g.Members(l.encounter), isRuledOut) {
			found = append(found, written[i])
		}
	}
	return found
}

func (l *Lineup) rulesOut(gifts []gift, g gift, u *rules.Unit) bool {
	if u.Choices[g.group] != nil {
		return false // the unit's own choice beats any trait's
	}
	given, whole := &rules.Unit{}, new(*u)
	for _, other := range gifts {
		if other.group != g.group && other.Monsters == g.Monsters && other.Has(u) {
			l.giveTo(given, other)
			l.giveTo(whole, other)
		}
	}
	isNone := g.option == rules.None || l.game.Groups[g.group].Options[g.option].Key == "none"
	isGiven := func(a rules.Alternative) bool {
		return a.Option == g.option || a.Option == rules.None && isNone
	}
	return optionsOf(l.game, given).offered[g.group] != nil &&
		!slices.ContainsFunc(optionsOf(l.game, whole).offered[g.group], isGiven)
}

// Nudge adds to a unit's base value of a stat.
func (l *Lineup) Nudge(unit, stat string, by float64) {
	i, found := l.lookUp(keyed(stat, diag.Pos{}), rules.AStat)
	s, present := l.Subject(unit)
	if !found || !present {
		return
	}
	if l.game.Stats[i].Shared {
		l.fail(diag.Pos{}, "%s is shared by the side, and is no unit's own; vary stats.%[1]s instead",
			l.game.Stats[i].Key)
		return
	}
	nudged := func(e *rules.Expr) *rules.Expr {
		return &rules.Expr{Op: rules.Add, Args: []*rules.Expr{e, {Number: by, Pos: e.Pos}}, Pos: e.Pos}
	}
	l.change(s, func(m *rules.Member, u *rules.Unit) {
		u.Stats = maps.Clone(u.Stats)
		set(&u.Stats, i, nudged(l.game.Base(u, i)))
		// A quota's value is a base value too. It is the whole member's, so it follows the first unit.
		q := slices.IndexFunc(m.Quotas, func(q rules.Quota) bool { return q.Stat == i })
		if q >= 0 && u == m.Units[0] {
			m.Quotas = slices.Clone(m.Quotas)
			m.Quotas[q].Value = nudged(m.Quotas[q].Value)
		}
	})
}

// change edits a copy of each of the subject's units.
func (l *Lineup) change(s Subject, edit func(*rules.Member, *rules.Unit)) {
	replaceSides(l.encounter, func(side []rules.Member, monsters bool) []rules.Member {
		if monsters != s.Monsters {
			return side
		}
		side = slices.Clone(side)
		for i := range side {
			m := &side[i]
			m.Units = slices.Clone(m.Units)
			for j, u := range m.Units {
				if s.Has(u) {
					m.Units[j] = new(*u)
					edit(m, m.Units[j])
				}
			}
		}
		return side
	})
}

// replaceSides gives an encounter new players and waves, and leaves the lists that it may share with others alone.
func replaceSides(enc *rules.Encounter, with func(side []rules.Member, monsters bool) []rules.Member) {
	enc.Players, enc.Waves = with(enc.Players, false), slices.Clone(enc.Waves)
	for i, wave := range enc.Waves {
		enc.Waves[i] = with(wave, true)
	}
}

// Err returns the faults of the changes, as a diag.List.
func (l *Lineup) Err() error {
	if len(l.errors) == 0 && l.game.Index.Tangled != nil {
		for _, m := range everyone(l.encounter) {
			l.units = append(l.units, m.Units...)
		}
		l.checkSpawns()
	}
	return l.errors.Err()
}
