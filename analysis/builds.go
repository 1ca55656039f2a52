package analysis

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/oddsmith/oddsmith/analysis/internal/builds"
	"github.com/oddsmith/oddsmith/analysis/internal/lists"
	"github.com/oddsmith/oddsmith/analysis/internal/stats"
	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/edit"
	"github.com/oddsmith/oddsmith/sim/inspect"
	"github.com/oddsmith/oddsmith/sim/option"
)

// RankingOptions are what [Builds] and [Teams] both take.
type RankingOptions struct {
	// Fights, if given, are those behind each reported build, and the search grows in step with them.
	Options

	// Encounters, unless nil, are fought in place of the scenario's own, and the figure is the mean over them.
	Encounters []string

	Figure sim.Figure // unless empty, the [Criterion]
	Top    int        // how many to report at each end, up to 100; 0 is 5
}

// BuildsOptions are the options of [Builds].
type BuildsOptions struct {
	RankingOptions

	// Unit is named as in a [sim.Gift]. Empty is the first unit of the encounter that has a choice.
	Unit string

	// Groups are the trait groups that a build is made of; the others are drawn in each fight. Nil is
	// those in which the unit has a choice. In one where it has none, it is tried with each option.
	Groups []string

	Fix   []sim.Trait // options that every build has
	Where string      // unless empty, a condition on the built unit, such as "price <= 10"
}

// TeamsOptions are the options of [Teams].
type TeamsOptions struct {
	RankingOptions

	From []string // a set of units; nil is all
	Size int      // 0 is as many as the encounter has players

	// Mirror sets each team against a random one of the same set, from both seats, and not against the monsters.
	Mirror bool
}

// A BuildsResult ranks the builds of a unit, or the teams of a set of units. If the study was
// stopped, it has what was finished: Options and Pairs come before Best and Worst.
type BuildsResult struct {
	Origin
	Partial bool `json:"partial"`
	Criterion

	// Inferred says that Favours was taken from how the figure goes with winning, over these builds.
	Inferred bool `json:"favours_inferred"`

	// Unit is the one that is built, and empty for teams. What is best is best for its Side.
	Unit string   `json:"unit,omitempty"`
	Side sim.Side `json:"side"`

	Fixed map[string][]string `json:"fixed,omitempty"` // by group
	Where string              `json:"where,omitempty"`

	Size      int      `json:"size,omitempty"` // of a team
	Mirror    bool     `json:"mirror,omitempty"`
	Templates []string `json:"templates,omitempty"` // left out of the teams

	Encounters []string `json:"encounters"`
	Absent     []string `json:"absent,omitempty"` // encounters that were left out, as the unit is not in them

	// Count is the number of legal builds. If Estimated, they were too many to test each against their conditions.
	Count     float64 `json:"count"`
	Estimated bool    `json:"count_estimated"`

	Complete bool  `json:"complete"` // each was fought
	Exact    bool  `json:"exact"`    // each was solved
	Surveyed int   `json:"surveyed"` // how many builds Options and Spread rest on
	Each     int64 `json:"fights_each"`
	Fights   int64 `json:"fights"` // in all

	// Best and Worst are in the order of a race, the most extreme first. Their figures are from fresh
	// seeds, which the race never saw, so builds that are nearly equal may show out of order.
	Best  []RankedBuild `json:"best"`
	Worst []RankedBuild `json:"worst"`

	Options []OptionEffect `json:"options"` // the best first

	// Tied says that options depend on each other, so that an Effect can be owed to another option.
	Tied bool `json:"options_tied"`

	// Pairs have the greatest synergy first. A pair is left out if it cannot be told from its options, as
	// when one requires the other, or if fewer than 30 builds of a sample have it.
	Pairs     []Synergy `json:"pairs"`
	Tested    int       `json:"pairs_tested"`
	Threshold float64   `json:"threshold"` // that a real synergy lies wholly above

	Traps []Trap `json:"traps"` // the worst first

	// Good is the figure from which a build is good: one of the best tenth, or near the best.
	Good float64 `json:"good"`

	// Spread is the figure of each surveyed build, ascending, without the scatter that few fights add.
	// Its values show how the builds lie, and belong to no one build.
	Spread    []float64 `json:"-"`
	Quantiles struct {
		P10 float64 `json:"p10"`
		P50 float64 `json:"p50"`
		P90 float64 `json:"p90"`
	} `json:"spread"`
}

// A RankedBuild is a unit's options, or a team's units, and how it does. Over several encounters,
// its Result pools the same number of fights of each. With a mirror, the players are the team.
type RankedBuild struct {
	Traits map[string][]string `json:"traits,omitempty"` // by group
	Units  []string            `json:"units,omitempty"`

	// Names are its options or units, and Groups those of Traits, in the order of the rules.
	Names  []string `json:"-"`
	Groups []string `json:"-"`

	Score Estimate `json:"score"` // the study's figure
	Result

	// With several encounters: the figure in each, and the one in which it does worst.
	Encounters []EncounterScore `json:"encounters,omitempty"`
	Worst      *EncounterScore  `json:"worst,omitempty"`
}

// An EncounterScore is a build's figure in one encounter.
type EncounterScore struct {
	Encounter string   `json:"encounter"`
	Score     Estimate `json:"score"`
	Fights    int64    `json:"fights"`
}

// An OptionEffect is what an option, or a unit of a team, is worth.
type OptionEffect struct {
	Group  string `json:"group"` // "unit" for teams
	Option string `json:"option"`
	Fights int64  `json:"fights"`

	// Effect is the figure with it, minus the mean of that over its group, over the legal builds.
	Effect Estimate `json:"effect"`

	// LikeForLike compares it only with the options that could take its place in the same build. It is
	// nil if there is none. A lance that only knights can hold has their strength in its Effect, but not here.
	LikeForLike *Estimate `json:"like_for_like"`

	// NeverGood says that no build with it reaches [BuildsResult.Good]. Unless the study is
	// complete, that is of the best builds that were found with it.
	NeverGood bool `json:"never_good"`
}

// A Synergy is how well two options work together.
type Synergy struct {
	Options [2]string `json:"options"`
	Groups  [2]string `json:"groups"`
	Fights  int64     `json:"fights"`

	// Synergy is what the pair adds to its two separate effects: in log odds for a rate, and with its sign
	// turned where less of the figure is better. The intervals of all pairs hold at once, 95 times in 100.
	Synergy Estimate `json:"synergy"`
	Real    bool     `json:"real"`
}

// A Trap is an option that is surely far worse than a middling one in its place.
type Trap struct {
	Group   string   `json:"group"`
	Option  string   `json:"option"`
	Against string   `json:"against"`
	Change  Estimate `json:"change"` // of the figure; the interval allows for all options
	Fights  int64    `json:"fights"`
}

const (
	mostOptions = 1000 // in one study
	mostPicks   = 100  // in one build
	mostTop     = 100
)

// Builds ranks a unit's legal builds, and finds what each option is worth and which pairs work too
// well together. Up to some thousands are all fought. Of more it fights a sample, and searches on from that.
func Builds(ctx context.Context, s sim.Scenario, o BuildsOptions) (*BuildsResult, error) {
	c, err := newContest(s, o.RankingOptions)
	if err != nil {
		return nil, err
	}
	request := inspect.BuildsRequest{Unit: o.Unit, Groups: o.Groups, Fix: o.Fix, Where: o.Where}
	if request.Unit == "" {
		request.Unit, err = firstWithChoice(ctx, c.seats[0].scenario, c.outline)
	}
	if err == nil {
		err = c.keepEncountersOf(&request.Unit)
	}
	if err != nil {
		return nil, err
	}
	var scenarios []sim.Scenario
	for _, seat := range c.seats {
		scenarios = append(scenarios, seat.scenario)
	}
	legal, err := inspect.LegalBuildsOf(ctx, scenarios, request)
	switch {
	case err != nil:
		return nil, err
	case legal.Count == 0:
		return nil, noBuild(legal, o)
	case len(legal.Options) == 0:
		return nil, option.Suggest(refuse("%s has no choice in any trait group; name a unit that has, or the groups "+
			"to try on it", legal.Subject.Unit), option.Unit, option.Groups)
	}
	c.space, c.options = legal, legal.Options
	c.Unit, c.Side, c.Tied = legal.Subject.Unit, legal.Subject.Side, legal.Tied
	c.Count, c.Estimated = legal.Count, legal.Tried > 0
	c.Fixed, c.Where = map[string][]string{}, o.Where
	for _, t := range legal.Fixed {
		c.Fixed[t.Group] = append(c.Fixed[t.Group], t.Option)
	}
	c.field = func(task builds.Task, seat seat) sim.Scenario {
		seat.scenario.Give = slices.Concat(seat.scenario.Give, legal.Gifts(task.Build))
		return seat.scenario
	}
	r, err := c.run(ctx)
	if failed := legal.Err(); failed != nil {
		return nil, failed
	}
	return r, err
}

// firstWithChoice names the first unit that has more than one build, the players first.
func firstWithChoice(ctx context.Context, s sim.Scenario, outline *sim.Outline) (string, error) {
	for side, members := range [][]sim.Member{outline.Players, slices.Concat(outline.Waves...)} {
		for _, unit := range unitsIn(members) {
			unit = sim.Side(side).String() + "." + unit
			legal, err := inspect.LegalBuildsOf(ctx, []sim.Scenario{s}, inspect.BuildsRequest{Unit: unit})
			if err != nil || legal.Count > 1 {
				return unit, err
			}
		}
	}
	return "", option.Suggest(refuse("no unit of this encounter has a choice in any trait group; name a unit and the "+
		"groups to try on it"), option.Unit, option.Groups)
}

// keepEncountersOf leaves out the encounters that do not have a unit on the side where the first to have it does.
func (c *contest) keepEncountersOf(unit *string) error {
	var kept []seat
	var first error
	for _, seat := range c.seats {
		subject, err := inspect.SubjectOf(seat.scenario, *unit)
		if err != nil {
			first, c.Absent = cmp.Or(first, err), append(c.Absent, seat.encounter)
			continue
		}
		kept, *unit = append(kept, seat), subject.Side.String()+"."+subject.Unit
	}
	if kept == nil {
		return first
	}
	c.seats = kept
	return nil
}

func noBuild(legal *inspect.LegalBuilds, o BuildsOptions) error {
	none := legal.Subject.Unit + " has no legal build"
	if legal.Tried > 0 {
		none = fmt.Sprintf("%s among %d drawn at random", none, legal.Tried)
	}
	switch {
	case o.Where != "":
		return option.Suggest(refuse("%s that meets the condition; loosen it", none), option.Where)
	case o.Fix != nil:
		return option.Suggest(refuse("%s with all those options; fix fewer, or others", none), option.Fix)
	}
	return refuse("%s: no choice of options meets what they all require", none)
}

// Teams is [Builds] for a side: a build is so many different units of a set, as the players, in the set's order.
func Teams(ctx context.Context, s sim.Scenario, o TeamsOptions) (*BuildsResult, error) {
	switch {
	case s.Players != "":
		return nil, option.Suggest(refuse("the teams are the players; name the units to make them from"), option.From)
	case s.Monsters != "" && o.Mirror:
		return nil, refuse("in a mirror the teams meet each other; leave out the monsters")
	case o.Mirror:
		var err error
		if s, err = bothSeats(s); err != nil {
			return nil, err
		}
	}
	c, err := newContest(s, o.RankingOptions)
	if err != nil {
		return nil, err
	}
	if o.From == nil {
		o.From = []string{everyUnit}
	}
	units, templates, err := unitsFrom(c.seats[0].scenario, option.From, o.From, false)
	if err != nil {
		return nil, err
	}
	teams := builds.Teams{Units: len(units), Size: o.Size}
	if o.Size == 0 {
		teams.Size, _ = edit.SideOf(c.outline.Players).Count()
	}
	switch {
	case teams.Size < 1 || teams.Size > mostPicks:
		return nil, option.Suggest(refuse("give the size of a team, from 1 to %d", mostPicks), option.Size)
	case teams.Size > teams.Units:
		return nil, option.Suggest(refuse("a team of %d different units cannot be made from %d; widen the set, or "+
			"lower the size", teams.Size, teams.Units), option.From, option.Size)
	}
	for _, unit := range units {
		c.options = append(c.options, sim.Trait{Group: "unit", Option: unit})
	}
	c.space, c.Count, c.Size, c.Templates = teams, teams.Count(), teams.Size, templates
	c.field = func(task builds.Task, seat seat) sim.Scenario {
		seat.scenario.Players = teamText(c.names(task.Build))
		return seat.scenario
	}
	if o.Mirror {
		if err := c.mirror(units); err != nil {
			return nil, err
		}
	}
	return c.run(ctx)
}

func teamText(units []string) string {
	members := make([]string, len(units))
	for i, unit := range units {
		members[i] = "{unit: " + strconv.Quote(unit) + "}"
	}
	return "[" + strings.Join(members, ", ") + "]"
}

// mirror gives each encounter a second seat, and each team a random opponent in every fight.
func (c *contest) mirror(units []string) error {
	if c.asked != "" && c.Figures.Of(c.asked).Own {
		return option.Suggest(refuse("a measure speaks of the players and the monsters, and in a mirror a team is "+
			"both; judge by a built-in figure"), option.Figure)
	}
	var seats []seat
	for _, first := range c.seats {
		second := first
		second.turned = true
		seats = append(seats, first, second)
	}
	c.seats, c.Mirror, c.Figures = seats, true, sim.Figures{}
	c.field = func(task builds.Task, seat seat) sim.Scenario {
		s := seat.scenario
		s.Unmeasured = true
		s.Players, s.Monsters = teamText(c.names(task.Build)), c.opponents(units, task, seat)
		if seat.turned {
			s.Players, s.Monsters = s.Monsters, s.Players
		}
		return s
	}
	return nil
}

// opponents is the side that draws a random team in each fight. Setting it up takes time for each unit that it may
// draw, so in a search from a sample, a few fights draw from a random part of the set. Every team is still as likely
// to be met, and the error of a sample includes the luck of that part.
func (c *contest) opponents(units []string, task builds.Task, seat seat) string {
	const fewest, fightsForEach = 6, 50
	size := len(units)
	if c.searching {
		size = min(size, max(fewest, 2*c.Size, int(task.Fights/fightsForEach)))
	}
	part := rand.New(rand.NewPCG(seat.seed(c.Seed), uint64(task.First))).Perm(len(units))[:size]
	slices.Sort(part)
	var names []string
	for _, i := range part {
		names = append(names, units[i])
	}
	return fmt.Sprintf("[{from: %q, count: %d, unique: true}]", strings.Join(names, ", "), c.Size)
}

// describe puts names to what was found.
func (c *contest) describe(found *builds.Findings, goal builds.Goal) {
	c.Tested, c.Threshold, c.Good, c.Spread = found.Tested, found.Threshold, found.Good, found.Spread
	at := func(tenths int) float64 { return c.Spread[(len(c.Spread)*tenths+9)/10-1] }
	c.Quantiles.P10, c.Quantiles.P50, c.Quantiles.P90 = at(1), at(5), at(9)

	effects := slices.Clone(found.Effects)
	lists.SortBy(effects, func(e builds.Effect) float64 {
		if goal.Less {
			return stats.Rounded(e.Effect.Value)
		}
		return -stats.Rounded(e.Effect.Value)
	})
	judged := c.Favours != 0
	for _, e := range effects {
		t := c.options[e.Option]
		c.Options = append(c.Options,
			OptionEffect{t.Group, t.Option, c.counted(e.Fights), e.Effect, e.Swap, e.NeverGood && judged})
	}
	// To take nothing is no trap: it looks like what it is.
	traps := lists.Filter(effects, func(e builds.Effect) bool {
		return judged && e.Trap != nil && !(c.Unit != "" && strings.EqualFold(c.options[e.Option].Option, none))
	})
	lists.SortBy(traps, func(e builds.Effect) float64 { return -e.Trap.Size })
	for _, e := range traps {
		t := c.options[e.Option]
		c.Traps = append(c.Traps,
			Trap{t.Group, t.Option, c.options[e.Trap.Rival].Option, e.Trap.Change, c.counted(e.Fights)})
	}
	for _, p := range found.Pairs {
		a, b := c.options[p.Options[0]], c.options[p.Options[1]]
		c.Pairs = append(c.Pairs,
			Synergy{[2]string{a.Option, b.Option}, [2]string{a.Group, b.Group}, c.counted(p.Fights), p.Synergy, p.Real})
	}
}

// counted is a number of fights, of which solved builds have none.
func (c *contest) counted(fights int64) int64 {
	if c.Exact {
		return 0
	}
	return fights
}
