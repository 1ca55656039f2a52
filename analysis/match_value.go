package analysis

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/oddsmith/oddsmith/analysis/internal/stats"
	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/edit"
)

// MatchValueOptions are the options of [MatchValue].
type MatchValueOptions struct {
	Options

	// Value is the monsters' edge, from 1 to 9: so many to 1.
	Value float64
}

// A MatchValueResult holds the parties whose classic figure meets a value, or else the nearest that were found.
type MatchValueResult struct {
	AnalyzeResult // of the matched parties

	Value   float64
	Reached bool
	Why     Shortfall // empty if it was reached, or if the search was stopped

	Drawn    Classic  // of the parties as they were drawn
	Added    int      // monsters; below 0 if some were taken away
	Adjusted []string // the stats that were raised or lowered for some monster

	// Party is the match in the form of [Match]'s. Its Set holds the frozen players,
	// unless the players were given from outside the file.
	Party Party
}

// valueTolerance is how near the conservative figure must come, as a share of the value.
const valueTolerance = 0.1

// MatchValue is SCombat's MATCH. It draws both parties as [Analyze] does, and changes
// the monsters until the conservative figure is within a tenth of the value. First it
// evens out the numbers, as far as that helps. Then it moves the monsters' stats
// within their min and max (their hp, if no stat has both), so as to leave no anomaly.
func MatchValue(ctx context.Context, s sim.Scenario, o MatchValueOptions) (*MatchValueResult, error) {
	if !(o.Value >= 1 && o.Value <= 9) {
		return nil, refuse("the match value must be from 1 to 9, not %v", o.Value)
	}
	if err := o.check(); err != nil {
		return nil, err
	}
	outline, err := s.Outline()
	if err != nil {
		return nil, err
	}
	sides, err := edit.Freeze(s, o.Seed, 0)
	if err != nil {
		return nil, err
	}
	if len(sides[sim.Players]) == 0 || len(sides[sim.Monsters]) == 0 {
		return nil, errOneSided
	}
	m := &valueSearch{scenario: s, seed: o.Seed, value: o.Value, players: sides[sim.Players]}
	drawn, err := m.try(ctx, sides[sim.Monsters])
	if err != nil {
		return nil, err
	}
	evened := m.evenOut(ctx, drawn)
	m.adjust(ctx, evened, outline.Stats)

	sides[sim.Monsters] = m.best.monsters
	analyzed, err := analyzeParties(ctx, s, sides, &m.best.Classic, o.Options)
	if analyzed == nil {
		return nil, err
	}
	r := &MatchValueResult{
		AnalyzeResult: *analyzed, Value: o.Value, Reached: m.meets(analyzed.Classic.Conservative),
		Drawn: drawn.Classic, Added: len(m.best.monsters) - len(drawn.monsters),
	}
	if !r.Reached && !r.Partial {
		r.Why = m.shortfall()
	}
	r.Party = Party{
		Monsters: r.Frozen.Monsters, Set: map[string]string{}, Scenario: r.Frozen,
		Roster: fmt.Sprint(len(m.best.monsters), " drawn"), Reached: r.Reached, Share: stats.Exactly(math.NaN()),
	}
	r.Party.Result = r.Simulated
	if share, decided := r.Simulated.Decided(); decided {
		r.Party.Share = share
	}
	if s.Players == "" {
		r.Party.Set["encounters."+outline.Encounter+".players"] = r.Frozen.Players
	}
	for stat, def := range outline.Stats {
		for i := range min(len(evened.monsters), len(m.best.monsters)) {
			if m.best.monsters[i].Base(stat) != evened.monsters[i].Base(stat) {
				r.Adjusted = append(r.Adjusted, def.Name)
				break
			}
		}
	}
	return r, err
}

// A valueSearch looks for monsters. A party in which the rules fail is passed over.
type valueSearch struct {
	scenario sim.Scenario
	seed     uint64
	value    float64
	players  []edit.FrozenUnit

	best             *lineup
	weaker, stronger bool // some party fell on that side of the value
}

// A lineup is some monsters, and their classic figure against the players.
type lineup struct {
	monsters []edit.FrozenUnit
	Classic
}

func (l *lineup) anomalies() int {
	return len(slices.DeleteFunc(slices.Clone(l.Pairings), func(p Pairing) bool { return !p.Anomaly() }))
}

// miss is how far an edge lies from the value, as a share of it.
func (m *valueSearch) miss(e Edge) float64 {
	if e > 0 {
		return (float64(e) - 2 + m.value) / m.value
	}
	return math.Abs(float64(-e)-m.value) / m.value
}

func (m *valueSearch) meets(e Edge) bool { return m.miss(e) <= valueTolerance+stats.Negligible }

func (m *valueSearch) tooWeak(l *lineup) bool { return l.Conservative.Odds()*m.value > 1 }

func (m *valueSearch) done(ctx context.Context) bool {
	return ctx.Err() != nil || m.meets(m.best.Conservative) && m.best.anomalies() == 0
}

func (m *valueSearch) better(a, b *lineup) bool {
	nearer := cmp.Compare(m.miss(a.Conservative), m.miss(b.Conservative))
	if m.meets(a.Conservative) && m.meets(b.Conservative) {
		return cmp.Or(a.anomalies()-b.anomalies(), nearer) < 0
	}
	return nearer < 0
}

func (m *valueSearch) shortfall() Shortfall {
	switch {
	case m.weaker && m.stronger:
		return StepsOver
	case m.weaker:
		return TooWeak
	}
	return TooStrong
}

func (m *valueSearch) start(monsters []edit.FrozenUnit) (*sim.Fight, error) {
	return faceOff(withParties(m.scenario, [2][]edit.FrozenUnit{m.players, monsters}), m.seed)
}

// try analyzes a party, and keeps it if it is the best so far.
func (m *valueSearch) try(ctx context.Context, monsters []edit.FrozenUnit) (*lineup, error) {
	l, err := m.weigh(ctx, monsters)
	if err != nil {
		return nil, err
	}
	if m.best == nil || m.better(l, m.best) {
		m.best = l
	}
	m.weaker, m.stronger = m.weaker || m.tooWeak(l), m.stronger || !m.tooWeak(l)
	return l, nil
}

func (m *valueSearch) weigh(ctx context.Context, monsters []edit.FrozenUnit) (*lineup, error) {
	f, err := m.start(monsters)
	if err != nil {
		return nil, err
	}
	classic, contested, err := Tide(ctx, f)
	if err == nil && !contested {
		err = errOneSided
	}
	return &lineup{monsters, classic}, err
}

// evenOut adds monsters while they are too weak and fewer than the players, or takes
// the last away while they are too strong and more. New ones come from the seed's next fights.
func (m *valueSearch) evenOut(ctx context.Context, l *lineup) *lineup {
	var reserve []edit.FrozenUnit
	for index := int64(1); !m.meets(l.Conservative) && len(l.monsters) != len(m.players); {
		if m.tooWeak(l) != (len(l.monsters) < len(m.players)) {
			break
		}
		monsters := l.monsters[:len(l.monsters)-1]
		if m.tooWeak(l) {
			if len(reserve) == 0 {
				sides, _ := edit.Freeze(m.scenario, m.seed, index)
				if reserve, index = sides[sim.Monsters], index+1; len(reserve) == 0 {
					reserve = l.monsters // that fight has none, or fails
				}
			}
			monsters, reserve = slices.Concat(l.monsters, reserve[:1]), reserve[1:]
		}
		next, err := m.try(ctx, monsters)
		if err != nil {
			break
		}
		l = next
	}
	m.best = l
	return l
}
