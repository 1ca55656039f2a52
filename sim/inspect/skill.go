package inspect

import (
	"context"
	"slices"

	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/internal/engine"
	"github.com/oddsmith/oddsmith/sim/internal/random"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
	"github.com/oddsmith/oddsmith/sim/internal/scenario"
)

// Bans lists each action that the tactics of each of the players' units can name, in the order of the file.
func Bans(s sim.Scenario) (bans []sim.Ban, err error) {
	e, err := scenario.Scenario(s).Plan(nil)
	if err != nil {
		return nil, err
	}
	for _, k := range e.Kinds {
		named := map[int]bool{}
		for _, tactics := range e.TacticsOf(k) {
			for _, t := range tactics {
				for _, action := range t.Actions {
					named[action] = true
				}
			}
		}
		for _, action := range e.Repertoire(k) {
			ban := sim.Ban{Unit: k.Unit.Name, Action: e.Game.Actions[action].Name}
			if k.Class.Side == sim.Players && named[action] && !slices.Contains(bans, ban) {
				bans = append(bans, ban)
			}
		}
	}
	return bans, nil
}

// PrepareBest solves best play ahead of [sim.Scenario.Start], which could not be interrupted while it did.
func PrepareBest(ctx context.Context, s sim.Scenario) error {
	if s.Skill != sim.SkillBest {
		return nil
	}
	_, err := scenario.Scenario(s).Policy(ctx.Err)
	return err
}

// WithoutTotals takes a scenario's measures and goals away, if a measure reads a unit's totals. Those change no
// fight, but multiply the states that solving it takes.
func WithoutTotals(s sim.Scenario) (_ sim.Scenario, changed bool) {
	if scenario.Scenario(s).MeasuresOfTotals() == nil {
		return s, false
	}
	bare := s
	bare.Set = append(slices.Clip(s.Set), sim.Setting{Path: "measures", Value: "{}"},
		sim.Setting{Path: "goals", Value: "{}"})
	if _, err := bare.Outline(); err != nil { // something else names one of them
		return s, false
	}
	return bare, true
}

// A Decision is a moment at which a player had a choice.
type Decision struct {
	Unit    string
	Facts   []FactValue
	Options []Option // the first is what the tactics did
}

// An Option is an action that a player could take.
type Option struct {
	Action string  // empty for ending the turn
	Target string  // the kind of unit; empty for a whole side
	Self   bool    // the target is the player itself
	Ally   bool    // or on its side
	HP     float64 // the target's
	Gain   float64 // how much more of its rollouts it won than the first option did, on the same dice
}

// A Fact is something that a player can see. Unit is a kind of unit, or empty for the player itself.
type Fact struct {
	Kind FactKind `json:"kind"`
	Unit string   `json:"unit,omitempty"`
	Ally bool     `json:"ally,omitempty"` // the Unit, or those counted, are on the player's side
	Name string   `json:"name,omitempty"`
}

// A FactValue is what a Fact is at some decision.
type FactValue struct {
	Fact
	Value float64
}

// FactKind says what a Fact tells.
type FactKind string

// The kinds of fact, from the plainest. Of several units of a kind, they tell of the one with the least hp.
const (
	FactStat     FactKind = "stat"     // the stat Name
	FactHPShare  FactKind = "hp_share" // hp, as a share of that at spawn
	FactUses     FactKind = "uses"     // that are left of the action Name
	FactReady    FactKind = "ready"    // 1 if the cooldown of the action Name is over
	FactStatus   FactKind = "status"   // 1 if it bears the status Name
	FactStanding FactKind = "standing" // the units of a side, or of a kind
	FactTotal    FactKind = "total"    // of the stat Name, over the standing enemies
	FactDistance FactKind = "distance" // to the nearest enemy, on a board
	FactRound    FactKind = "round"
	FactWave     FactKind = "wave"
)

// A Survey plays fights by the tactics, and tries the other options at some of the players' decisions.
// It serves one goroutine, and must be closed.
type Survey struct {
	viewer engine.Viewer
	seed   random.Seed

	// Of the fight that is being played.
	trials    Trials
	picks     random.Stream
	fight     SurveyedFight
	described int64 // decisions
	options   int   // at all its decisions
	began     int64 // the sum of the work that came before each of those options
}

// Trials say what a Survey tries. The zero Trials try nothing.
type Trials struct {
	Share    float64 // of the decisions, taken at random
	Rollouts int     // of each option

	// Options, unless nil, picks the indexes of the options to try at one of those decisions.
	Options func(Decision) []int
}

// A SurveyedFight is what a Survey found in one fight.
type SurveyedFight struct {
	Choices   int        // decisions with more than one option
	Decisions []Decision // those that were tried
	Work      int64

	// RolloutWork is roughly the work of one rollout of every option. It is known only if no decision was tried.
	RolloutWork int64
}

// NewSurvey surveys the fights of a seed. The scenario's skills do not count.
func NewSurvey(ctx context.Context, s sim.Scenario, seed uint64) (*Survey, error) {
	s.Skill, s.MonsterSkill = sim.SkillSearch, sim.SkillTactics
	e, err := scenario.Scenario(s).Plan(ctx.Err)
	if err != nil {
		return nil, err
	}
	v := &Survey{seed: random.NewSeed(seed)}
	e.Choosers[sim.Players] = v.choose
	v.viewer, err = e.Viewer()
	return v, err
}

// Close frees its machine.
func (v *Survey) Close() { v.viewer.Release() }

// Fight plays the fight with an index.
func (v *Survey) Fight(index int64, trials Trials) (SurveyedFight, error) {
	v.trials, v.picks = trials, random.NewStream(uint64(random.NewSeed(uint64(v.seed.Fight(index)))))
	v.fight, v.described, v.options, v.began = SurveyedFight{}, 0, 0, 0
	_, _, work, err := v.viewer.Fight(v.seed, index)
	const setUp, perDecision, perRollout = 500, 3000, 15 // for the steps that the fight does not count
	v.fight.Work = work + setUp + perDecision*v.described
	v.fight.RolloutWork = int64(v.options)*(work+perRollout) - v.began
	return v.fight, scenario.Public(err)
}

func (v *Survey) choose(d *engine.Decision) (option int, gain float64, err error) {
	const fine = 1 << 30
	if len(d.Options) == 1 {
		return 0, 0, nil
	}
	v.fight.Choices++
	v.options, v.began = v.options+len(d.Options), v.began+int64(len(d.Options))*d.Work()
	if float64(v.picks.Below(fine)) >= v.trials.Share*fine {
		return 0, 0, nil
	}
	v.described++
	return 0, 0, v.try(d, describe(d))
}

func (v *Survey) try(d *engine.Decision, seen Decision) error {
	var rivals []int
	if v.trials.Options != nil {
		rivals = v.trials.Options(seen)
	} else {
		for i := range seen.Options[1:] {
			rivals = append(rivals, 1+i)
		}
	}
	if len(rivals) == 0 {
		return nil
	}
	for dice := range v.trials.Rollouts {
		usual, err := d.Wins(0, dice)
		if err != nil {
			return err
		}
		for _, i := range rivals {
			won, err := d.Wins(i, dice)
			if err != nil {
				return err
			}
			seen.Options[i].Gain += (truth(won) - truth(usual)) / float64(v.trials.Rollouts)
		}
	}
	v.fight.Decisions = append(v.fight.Decisions, seen)
	return nil
}

func truth(b bool) float64 {
	if b {
		return 1
	}
	return 0
}

func describe(d *engine.Decision) Decision {
	m := d.Machine()
	seen := Decision{Unit: m.BuildAt(d.Actor).Unit.Name}
	for _, o := range d.Options {
		var option Option
		if o.Action != nil {
			option.Action = o.Action.Name
		}
		if b := m.BuildAt(o.Target); b != nil {
			option.Target, option.Self, option.Ally = b.Unit.Name, o.Target == d.Actor, !b.Monster
			option.HP = m.Stats[rules.HP].Now.Get(m.Memory, o.Target)
		}
		seen.Options = append(seen.Options, option)
	}
	facts := &factList{Machine: m}
	facts.addUnit(Fact{}, m.UnitAt(d.Actor))
	facts.addSide(sim.Monsters, d.Actor)
	facts.addSide(sim.Players, d.Actor)
	facts.addDistance(d.Actor)
	facts.add(Fact{}, FactRound, "", float64(m.Round.Int(m.Memory, 0)))
	facts.add(Fact{}, FactWave, "", float64(1+m.Wave.Int(m.Memory, 0)))
	seen.Facts = facts.all
	return seen
}

type factList struct {
	*engine.Machine
	all []FactValue
}

func (l *factList) add(of Fact, kind FactKind, name string, value float64) {
	of.Kind, of.Name = kind, name
	l.all = append(l.all, FactValue{of, value})
}

// changes reports whether a stat is a unit's own, and rises or falls in a fight.
func (l *factList) changes(stat int) bool {
	return !l.Plan.Game.Stats[stat].Shared && (stat == rules.HP || l.Plan.Reached.Written[stat])
}

// addUnit tells of all the player's own stats, and of another unit's that change.
func (l *factList) addUnit(of Fact, u engine.Unit) {
	game := l.Plan.Game
	for stat, def := range game.Stats {
		if of.Unit == "" || l.changes(stat) {
			l.add(of, FactStat, def.Name, u.Now[stat])
		}
	}
	if u.Spawned[rules.HP] > 0 {
		l.add(of, FactHPShare, "", u.Now[rules.HP]/u.Spawned[rules.HP])
	}
	for _, a := range l.Actions {
		action, reached := l.Plan.ActionIndex(a.Rank)
		if !reached || !u.Build.Chooses(action) {
			continue
		}
		def := &game.Actions[action]
		if def.Uses != nil {
			l.add(of, FactUses, def.Name, float64(u.Uses[a.Rank]))
		}
		if def.Cooldown != nil {
			l.add(of, FactReady, def.Name, truth(u.Cooldowns[a.Rank] == 0 && u.Cooling[a.Rank] == 0))
		}
	}
	for _, s := range l.Statuses {
		if status, reached := l.Plan.StatusIndex(s.Rank); reached {
			bears := slices.ContainsFunc(u.Statuses, func(borne engine.Status) bool { return borne.Rank == s.Rank })
			l.add(of, FactStatus, game.Statuses[status].Name, truth(bears))
		}
	}
}

// addSide tells of a side's standing units, apart from the player itself.
func (l *factList) addSide(side sim.Side, player int) {
	ally := side == sim.Players
	hp := func(at int) float64 { return l.Stats[rules.HP].Now.Get(l.Memory, at) }
	weakest, counts, totals, all := map[string]int{}, map[string]float64{}, make([]float64, len(l.Stats)), 0.0
	for at := range l.Side(side, false) {
		if at == player || l.StateAt(at) != sim.Standing {
			continue
		}
		name := l.BuildAt(at).Unit.Name
		if counts[name] == 0 || hp(at) < hp(weakest[name]) {
			weakest[name] = at
		}
		counts[name]++
		all++
		for stat := range totals {
			totals[stat] += l.Stats[stat].Now.Get(l.Memory, at)
		}
	}
	l.add(Fact{Ally: ally}, FactStanding, "", all)
	told := map[string]bool{}
	for _, k := range l.Plan.Kinds {
		of := Fact{Unit: k.Unit.Name, Ally: ally}
		if k.Class.Side != side || told[of.Unit] {
			continue
		}
		told[of.Unit] = true
		l.add(of, FactStanding, "", counts[of.Unit])
		if counts[of.Unit] > 0 {
			l.addUnit(of, l.UnitAt(weakest[of.Unit]))
		}
	}
	for stat, def := range l.Plan.Game.Stats {
		if !ally && l.changes(stat) {
			l.add(Fact{}, FactTotal, def.Name, totals[stat])
		}
	}
}

func (l *factList) addDistance(player int) {
	if !l.X.Exists() {
		return
	}
	var distances []int
	for at := range l.Side(sim.Monsters, false) {
		if l.StateAt(at) == sim.Standing {
			distances = append(distances, l.Ground.Distance(l.Square(player), l.Square(at)))
		}
	}
	if distances != nil {
		l.add(Fact{}, FactDistance, "", float64(slices.Min(distances)))
	}
}
