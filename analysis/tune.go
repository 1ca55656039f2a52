package analysis

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/oddsmith/oddsmith/sim"
)

// TuneOptions are the options of [Tune]. Fights and Precision bound the checks
// before and after the change, as they do for [Check].
type TuneOptions struct {
	Options
}

// A TuneResult holds the least change found that meets the goals, or else the best attempt.
type TuneResult struct {
	Origin
	Reached bool `json:"reached"`
	Partial bool `json:"partial,omitempty"`

	Changes map[string]string `json:"changes"` // as a Setting takes them; none if the goals were met already
	Diff    []KnobChange      `json:"diff"`    // the same, in the order of the file's ranges

	// Scenario is the tuned one: the given scenario with Changes after its own settings.
	Scenario sim.Scenario `json:"-"`

	// Before and Goals judge the game without and with the changes, on fights that the search did not see.
	Before []GoalResult `json:"before"`
	Goals  []GoalResult `json:"goals"`

	// Conflict, if the goals were not reached, names some that no setting tried met
	// together, although without any one of them the others were. One name is a goal
	// that was out of reach even alone. It is empty if a setting was too near a bound to tell.
	Conflict []string `json:"conflict"`

	Tried    int     `json:"tried"`    // settings that the search fought
	Settings float64 `json:"settings"` // that the ranges allow

	// Warnings tell of settings that were passed over because the rules failed in them.
	Warnings []sim.Problem `json:"-"`
}

// A KnobChange is a new value for one of the file's tune ranges.
type KnobChange struct {
	Path    string `json:"path"`  // as the range writes it
	Place   string `json:"place"` // in full
	From    string `json:"from"`  // empty if the key is not written yet
	To      string `json:"to"`
	File    string `json:"-"`
	InSheet bool   `json:"in_sheet"`
}

// tuneAttempts is how many settings may be put to fresh fights. They share the risk of one check.
const tuneAttempts = 4

// Tune looks within the game's tune ranges for the fewest and smallest changes that
// meet its goals, which it takes as [Check] does. It changes no file.
func Tune(ctx context.Context, s sim.Scenario, o TuneOptions) (*TuneResult, error) {
	t, err := newTuner(ctx, s, o.Options)
	if err != nil {
		return nil, err
	}
	before, err := check(ctx, s, o.fresh(0), checkRisk/tuneAttempts)
	if before == nil {
		return nil, err
	}
	r := &TuneResult{
		Origin: before.Origin, Reached: before.Passed, Scenario: s, Before: before.Goals, Goals: before.Goals,
		Changes: map[string]string{}, Settings: t.space(),
	}
	r.Seed = o.Seed
	if err == nil && !r.Reached {
		err = t.tune(r)
	}
	if err != nil && !stopped(err) {
		return nil, err
	}
	r.Partial, r.Tried, r.Warnings = err != nil, len(t.all), t.faults.warnings("settings")
	return r, err
}

func newTuner(ctx context.Context, s sim.Scenario, o Options) (*tuner, error) {
	outline, err := s.Outline()
	if err != nil {
		return nil, err
	}
	t := &tuner{ctx: ctx, options: o, random: rand.New(rand.NewPCG(o.Seed, 0))}
	if t.plan, err = planGoals(s, outline); err != nil {
		return nil, err
	}
	if len(outline.Knobs) == 0 {
		return nil, refuse("the game does not say what may change; add ranges, as in\n  tune:\n    %s.hp: 10..30", outline.Units[len(outline.Units)-1])
	}
	for _, knob := range outline.Knobs {
		d, err := newDial(s, outline, knob)
		if err != nil {
			return nil, err
		}
		t.dials = append(t.dials, d)
	}
	t.gauge = newGauge(t.plan)
	return t, nil
}

// tune searches, and fills in r with what fresh fights bear out.
func (t *tuner) tune(r *TuneResult) error {
	goals := make([]int, len(t.plan.goals))
	for i := range goals {
		goals[i] = i
	}
	base := r.Scenario
	err := t.begin()
	if err == nil {
		t.all[0].refuted = true // it has had its check
		err = t.try(t.scan(), goals)
	}
	for attempt := 1; attempt < tuneAttempts && err == nil; attempt++ {
		const patience = 600
		if attempt == 1 || t.cheapest(goals) == nil && slices.ContainsFunc(t.all, func(s *setting) bool { return s.verdict(goals) == Pass }) {
			err = t.search(goals, true, patience/attempt, tuneSeconds)
		}
		best := t.pick(goals)
		if err != nil || best == nil || attempt > 1 && best.verdict(goals) == Fail {
			break
		}
		if err = t.confirm(r, base, best, attempt); r.Reached {
			return err
		}
		best.refuted = true
	}
	if stopped(err) && len(r.Diff) == 0 && len(t.fought()) > 1 {
		if best := t.pick(goals); best != nil {
			t.note(r, base, best)
			unconfirmed := &checker{plan: t.plan, trials: best.trials, looks: make([]int, len(best.trials)), risk: checkRisk / mostSettings}
			r.Goals = unconfirmed.results()
		}
	}
	// Goals that the best attempt may yet meet are not known to be in conflict.
	if err != nil || len(r.Goals) > 0 && !slices.ContainsFunc(r.Goals, func(g GoalResult) bool { return g.Verdict == Fail }) {
		return err
	}
	conflict, err := t.conflict(goals)
	for _, goal := range conflict {
		r.Conflict = append(r.Conflict, t.plan.goals[goal].Name)
	}
	return err
}

// pick returns the setting to confirm next: the cheapest that seems to meet the goals, or else the nearest.
func (t *tuner) pick(goals []int) *setting {
	if best := t.cheapest(goals); best != nil {
		return best
	}
	nearest := t.nearest(goals)
	for _, s := range nearest {
		if !s.refuted && s.verdict(goals) == Undecided && fewestFights(s.open) >= t.most {
			return s
		}
	}
	if nearest[0].refuted {
		return nil
	}
	return nearest[0]
}

// note puts a setting's changes in r.
func (t *tuner) note(r *TuneResult, base sim.Scenario, s *setting) {
	r.Scenario, r.Changes, r.Diff = base, map[string]string{}, nil
	r.Scenario.Set = slices.Concat(base.Set, t.changes(s.at))
	for i, d := range t.dials {
		if s.at[i] != d.home {
			to := d.stops[s.at[i]].text
			r.Changes[d.path] = to
			r.Diff = append(r.Diff, KnobChange{d.path, d.place.Path, d.place.Value, to, d.place.File, d.place.InSheet})
		}
	}
}

// confirm checks a setting on fresh seeds. It replaces an earlier attempt in r only if it passes.
func (t *tuner) confirm(r *TuneResult, base sim.Scenario, s *setting, attempt int) error {
	tuned := base
	tuned.Set = slices.Concat(base.Set, t.changes(s.at))
	after, err := check(t.ctx, tuned, t.options.fresh(attempt), checkRisk/tuneAttempts)
	if after != nil && (after.Passed || len(r.Diff) == 0) {
		t.note(r, base, s)
		r.Reached, r.Goals = after.Passed, after.Goals
	}
	return err
}

// conflict returns some goals that no setting met together, with none to spare.
func (t *tuner) conflict(goals []int) ([]int, error) {
	met := func(goals []int) bool {
		return slices.ContainsFunc(t.all, func(s *setting) bool {
			return s.verdict(goals) == Pass || s.verdict(goals) == Undecided && fewestFights(s.open) >= t.most
		})
	}
	if met(goals) {
		return nil, nil
	}
	// The search aimed at all the goals, so each smaller set gets a short one of its own.
	seconds := t.spent() + tuneSeconds/2
	for _, goal := range slices.Backward(goals) {
		rest := filter(goals, func(other int) bool { return other != goal })
		if !met(rest) {
			const patience = 100
			if err := t.search(rest, false, patience, seconds); err != nil {
				return nil, err
			}
		}
		if !met(rest) {
			goals = rest
		}
	}
	return goals, nil
}
