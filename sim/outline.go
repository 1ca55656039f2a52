package sim

import (
	"cmp"
	"math"
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/check"
	"github.com/oddsmith/oddsmith/sim/internal/fold"
	"github.com/oddsmith/oddsmith/sim/internal/name"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
	"github.com/oddsmith/oddsmith/sim/internal/scenario"
	"github.com/oddsmith/oddsmith/sim/internal/source"
)

// An Outline describes a scenario's rules, after its changes. Names are as their definitions write them.
type Outline struct {
	Name, About string
	Hash        string   // of what the changed rules say, however the files were saved
	Files       []string // those on disk that the game was read from, its own first
	Warnings    []Problem
	Idle        []Problem // those of Warnings that say a change cannot affect the scenario's own encounter

	Params     []Param
	Stats      []Stat
	Groups     []Group
	Units      []string
	Variants   []string
	Encounters []string
	Figures    Figures
	Goals      []Goal
	Knobs      []Knob

	// The scenario's own encounter. Encounter is empty if the file has none and the scenario gives no sides.
	Encounter, EncounterAbout string
	Players                   []Member
	Waves                     [][]Member // one, unless the encounter has waves
	MaxRounds                 int
	Width, Height             int    // 0 without a board
	Timeline                  bool   // turns come after delays, and a round is a second
	WinIf, LoseIf             string // as written, or empty
	AtMaxRounds               Outcome

	// How the sides choose, with the defaults filled in.
	Skill, MonsterSkill Skill
	Rollouts            int
}

// HP is the stat hp.
func (o *Outline) HP() Stat { return o.Stats[0] }

// A Param is a named number.
type Param struct {
	Name    string
	Value   float64
	Percent bool
}

// A Stat is a number that each unit stores. Min and Max are infinite where the file gives none.
type Stat struct {
	Name     string
	Min, Max float64
	Percent  bool
	Shared   bool // by all the units of a side
}

// A Group is a set of trait options.
type Group struct {
	Name    string
	Options []string
}

// A Member is some units of a side.
type Member struct {
	Units  []string // each is drawn from these
	Count  int      // -1 if it is rolled
	Groups []string // those in which a unit of it has, or can come to have, a choice
	Text   string   // the whole member, as one item of a list that Scenario.Players takes
}

// A Goal bounds figures in each of its Encounters, for each combination of Over and By.
type Goal struct {
	Name, About string
	Encounter   string // the first of Encounters
	Encounters  []string
	Over        []Range
	By          []string // each UNIT.GROUP
	Skill       string   // as written; empty if the goal does not say
	Bounds      []Bound
}

// A Range is a path and the values to give it, as [ExpandRange] returns them.
type Range struct {
	Path   string
	Values []string
}

// A Bound holds a figure between two values, both included.
type Bound struct {
	Figure    Figure
	Low, High float64

	// Trend, unless 0, takes their place: the figure must rise (1) or fall (-1) at each step of the
	// goal's one Over, or else from each encounter to the next.
	Trend int
}

// A Knob is a value that tune may change.
type Knob struct {
	Path            string
	Low, High, Step float64
	Percent         bool
}

// Outline checks the scenario and describes it.
func (s Scenario) Outline() (*Outline, error) {
	st, err := scenario.Scenario(s).Stage()
	if err != nil {
		return nil, err
	}
	knobs, err := st.Revision.Knobs()
	if err != nil {
		return nil, err
	}
	g, enc, idle := st.Rules, st.Encounter, scenario.Scenario(s).IdleChanges(st)
	o := &Outline{
		Name: g.Name, About: g.About, Hash: st.Revision.Hash(), Files: scenario.DiskFiles(s.Game),
		Warnings: scenario.Flatten(slices.Concat(st.Revision.Warnings, idle)), Idle: scenario.Flatten(idle),

		Stats: each(g.Stats, func(s rules.Stat) Stat {
			low, high := constantOr(math.Inf(-1), s.Min, enc), constantOr(math.Inf(1), s.Max, enc)
			return Stat{s.Name, low, high, s.Percent, s.Shared}
		}),
		Groups:     each(g.Groups, func(g rules.Group) Group { return Group{g.Name, optionNames(&g)} }),
		Units:      unitNames(g.Units),
		Variants:   each(g.Variants, func(d rules.Def) string { return d.Name }),
		Encounters: scenario.EncounterNames(g),
		Figures:    g.Figures(),
		Goals:      each(g.Goals, outlineGoal),
		Knobs:      each(knobs, func(k rules.Knob) Knob { return Knob{k.Path, k.Low, k.High, k.Step, k.Percent} }),

		Encounter: enc.Name, EncounterAbout: enc.About,
		MaxRounds: count(constantOr(rules.DefaultRounds, enc.Fight.MaxRounds, enc)),
		Timeline:  enc.Fight.Order == rules.Timeline,
		WinIf:     writtenTerm(st, "win_if", enc.Fight.WinIf), LoseIf: writtenTerm(st, "lose_if", enc.Fight.LoseIf),
		AtMaxRounds: enc.Fight.AtMaxRounds.Outcome(),
	}
	play, err := scenario.Scenario(s).Play(g)
	if err != nil {
		return nil, err
	}
	o.Skill, o.MonsterSkill, o.Rollouts = play.Skills[Players], play.Skills[Monsters], play.Rollouts
	for i, p := range g.Params {
		o.Params = append(o.Params, Param{p.Name, enc.Params[i], p.Percent})
	}
	if b := enc.Fight.Board; b != nil && b.Map != nil {
		o.Width, o.Height = len(b.Map[0]), len(b.Map)
	} else if b != nil {
		o.Width, o.Height = count(constantOr(0, b.Width, enc)), count(constantOr(0, b.Height, enc))
	}
	if st.HasSides() {
		players, waves := writtenSides(st)
		o.Players = outlineSide(st, enc.Players, players)
		for i, wave := range enc.Waves {
			o.Waves = append(o.Waves, outlineSide(st, wave, waves[i]))
		}
	}
	return o, nil
}

func each[From, To any](items []From, convert func(From) To) []To {
	var converted []To
	for _, item := range items {
		converted = append(converted, convert(item))
	}
	return converted
}

func unitNames(units []*rules.Unit) []string {
	return each(units, func(u *rules.Unit) string { return u.Name })
}

func optionNames(g *rules.Group) []string {
	return each(g.Options, func(t rules.Trait) string { return t.Name })
}

func outlineGoal(g rules.Goal) Goal {
	bounds := each(g.Bounds, func(b rules.Bound) Bound { return Bound(b) })
	return Goal{
		Name: g.Name, About: g.About, Encounter: g.Encounters[0], Encounters: slices.Clone(g.Encounters),
		Over: each(g.Over, func(r rules.Range) Range { return Range{r.Path, slices.Clone(r.Values)} }),
		By:   slices.Clone(g.By), Skill: g.Skill, Bounds: bounds,
	}
}

// constantOr returns a formula's one value, or otherwise if it is absent or rolled.
func constantOr(otherwise float64, e *rules.Expr, enc *rules.Encounter) float64 {
	if x, ok := check.Constant(e, enc); ok {
		return x
	}
	return otherwise
}

// count rounds down. A value out of bounds is for the engine to refuse.
func count(x float64) int { return int(min(max(fold.Floor(x), 0), math.MaxInt32)) }

// writtenTerm returns the text of a formula of fight's, which may be nil.
func writtenTerm(st *scenario.Stage, key name.Key, e *rules.Expr) string {
	root := st.Revision.Root
	node := cmp.Or(root.Get("encounters").Get(st.Encounter.Key).Get("fight").Get(key), root.Get("fight").Get(key))
	if e == nil || node == nil {
		return ""
	}
	return node.Text
}

// writtenSides returns the sides as the file or the scenario writes them.
func writtenSides(st *scenario.Stage) (players *source.Node, waves []*source.Node) {
	own := st.Revision.Root.Get("encounters").Get(st.Encounter.Key)
	if players = st.Players; players == nil {
		players = own.Get("players")
	}
	switch {
	case st.Monsters != nil:
		return players, []*source.Node{st.Monsters}
	case own.Get("waves") != nil:
		return players, own.Get("waves").Items
	}
	return players, []*source.Node{own.Get("monsters")}
}

func outlineSide(st *scenario.Stage, side []rules.Member, written *source.Node) []Member {
	texts := check.MemberTexts(st.Rules, written)
	members := make([]Member, len(side))
	for i, m := range side {
		members[i] = Member{Units: unitNames(m.Units), Count: 1, Groups: groupsOf(st, m), Text: texts[i]}
		if n, settled := check.ConstantIn(st.Rules, m.Count, st.Encounter); settled {
			members[i].Count = count(n)
		} else if m.Count != nil {
			members[i].Count = -1
		}
	}
	return members
}

func groupsOf(st *scenario.Stage, m rules.Member) []string {
	open := make([]bool, len(st.Rules.Groups))
	for _, u := range m.Units {
		traits, _ := check.Traits(st.Rules, u)
		for group := range open {
			open[group] = open[group] || u.Choices[group] != nil || len(traits[group]) > 0
		}
	}
	var names []string
	for i, g := range st.Rules.Groups {
		if open[i] {
			names = append(names, g.Name)
		}
	}
	return names
}
