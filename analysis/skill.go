package analysis

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync/atomic"

	"github.com/oddsmith/oddsmith/analysis/internal/lists"
	"github.com/oddsmith/oddsmith/analysis/internal/mistakes"
	"github.com/oddsmith/oddsmith/analysis/internal/stats"
	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/inspect"
)

// SkillOptions are the options of [Skill].
type SkillOptions struct {
	Options

	// Stage, unless nil, hears what the study turns to next, as in "solving best play". Some stages fight nothing.
	Stage func(string)
}

// A SkillResult says how much playing well matters in an encounter.
type SkillResult struct {
	Origin
	Partial bool `json:"partial"`

	// Choices is about how often, in a fight by the tactics, a player has more than one option.
	Choices float64 `json:"choices"`

	// Ladder has the result of each skill, from the weakest. It lacks best where that cannot be
	// solved, and search where one fight would take too long.
	Ladder []Rung `json:"ladder"`

	// Mistakes are where the tactics lose most, the costliest over a whole fight first. Surveyed counts the fights
	// in which they were looked for.
	Mistakes []Mistake `json:"-"`
	Surveyed int64     `json:"surveyed"`

	// Actions are each player's, the most needed first, under the Expert: the last skill of the Ladder.
	Actions []ActionWorth `json:"actions"`
	Expert  sim.Skill     `json:"expert"`

	Skipped []Skip `json:"skipped"`
}

// A Rung is the result of one skill.
type Rung struct {
	Skill sim.Skill `json:"skill"`
	Result
}

// A Mistake is a kind of decision at which a Unit's tactics take one move, Taken, and a Better one wins more often.
// Conditions describe it. Gain estimates the rise in the chance to win from that one change, with the tactics playing
// on; it rests on so many Fights. PerFight is about how often a fight comes to such a decision.
type Mistake = mistakes.Mistake

// A MistakeMove is an action of a [Mistake], and its target where there is a choice of those.
type MistakeMove = mistakes.Move

// A MistakeCondition is one fact of the situation of a [Mistake].
type MistakeCondition = mistakes.Condition

// The ranks by which a [MistakeMove] picks one of several targets.
const (
	AnyTarget = mistakes.Any
	LeastHP   = mistakes.LeastHP
	MostHP    = mistakes.MostHP
)

// The counted work of a study of skill. Together it stays near 40 seconds of one core.
var (
	rungBudget   = budget{seconds: 0.5, most: 100_000, maySolve: true}
	searchBudget = budget{seconds: 5, most: 10_000}
	banBudget    = budget{seconds: 8, most: 10_000}
)

const (
	suspectSeconds = 3
	confirmSeconds = 2.5
	bestSeconds    = 15
	expertSeconds  = 28 // for the rung of search and the bans together, if that rung needs it
	searchMargin   = 0.05
)

// A skillStudy is a study of skill in the making.
type skillStudy struct {
	*SkillResult
	scenario sim.Scenario
	options  Options
	expert   *trial

	ownWork, rolloutWork float64 // of a surveyed fight, and of one rollout of each of its options
}

// Skill measures an encounter at each skill of the players, whatever the scenario's own. It
// then finds where their tactics go wrong, and what each action is worth to an expert.
func Skill(ctx context.Context, s sim.Scenario, o SkillOptions) (*SkillResult, error) {
	k, err := newSkillStudy(ctx, s, o.Options)
	if err != nil {
		return nil, err
	}
	return k.run(ctx, o.Stage, append(k.rungs(),
		stage{"looking for mistakes", k.findMistakes}, stage{"banning each action", k.banActions}))
}

func newSkillStudy(ctx context.Context, s sim.Scenario, o Options) (*skillStudy, error) {
	if err := o.check(); err != nil {
		return nil, err
	}
	s.Skill = sim.SkillTactics
	outline, err := s.Outline()
	if err != nil {
		return nil, err
	}
	k := &skillStudy{SkillResult: &SkillResult{Origin: originOf(outline, o.Seed)}, scenario: s, options: o}
	k.Rollouts = outline.Rollouts
	return k, k.countChoices(ctx)
}

func (k *skillStudy) rungs() []stage {
	return []stage{{"random and tactics", k.plainRungs}, {"searching", k.searchRung}, {"solving best play", k.bestRung}}
}

func (k *skillStudy) run(ctx context.Context, hear func(string), stages []stage) (*SkillResult, error) {
	err := runStages(ctx, hear, stages...)
	if err != nil && !(stopped(err) && len(k.Ladder) > 0) {
		return nil, err
	}
	k.Partial = err != nil
	return k.SkillResult, err
}

func (k *skillStudy) trial(skill sim.Skill) *trial {
	t := &trial{scenario: k.scenario}
	t.scenario.Skill = skill
	return t
}

// climb adds a trial to the ladder, unless it has nothing to show.
func (k *skillStudy) climb(t *trial) {
	if t.begun() {
		k.Ladder, k.Expert, k.expert = append(k.Ladder, Rung{t.scenario.Skill, t.result()}), t.scenario.Skill, t
	}
}

// work is the study's portion of so many seconds of counted work.
func (k *skillStudy) work(seconds float64) float64 { return budget{seconds: seconds}.usual(k.options) }

func (k *skillStudy) plainRungs(ctx context.Context) error {
	b := rungBudget
	if k.scenario.MonsterSkill == sim.SkillSearch {
		b = searchBudget
	}
	for _, skill := range []sim.Skill{sim.SkillRandom, sim.SkillTactics} {
		t := k.trial(skill)
		err := measure(ctx, k.options, []*trial{t}, b)
		if k.climb(t); err != nil {
			return err
		}
	}
	return nil
}

// countChoices looks at some fights without trying any option, which shows what trying them will cost.
func (k *skillStudy) countChoices(ctx context.Context) error {
	const mostFights = 400
	survey, err := inspect.NewSurvey(ctx, k.scenario, k.Seed)
	if err != nil {
		return err
	}
	defer survey.Close()
	n := int64(0)
	for ; n < mostFights && k.ownWork < k.work(0.1); n++ {
		fight, err := survey.Fight(n, inspect.Trials{})
		if err != nil {
			return err
		}
		k.Choices += float64(fight.Choices)
		k.ownWork, k.rolloutWork = k.ownWork+float64(fight.Work), k.rolloutWork+float64(fight.RolloutWork)
	}
	k.Choices, k.ownWork, k.rolloutWork = k.Choices/float64(n), k.ownWork/float64(n), k.rolloutWork/float64(n)
	return nil
}

// searchRung takes its usual work and then, if it can afford that, as many more fights as give searchMargin.
func (k *skillStudy) searchRung(ctx context.Context) error {
	o, t, most := k.options, k.trial(sim.SkillSearch), k.work(expertSeconds*0.8)
	o.Exact = false
	if !o.usualEffort() {
		err := measure(ctx, o, []*trial{t}, searchBudget)
		k.climb(t)
		return err
	}
	if each := k.rolloutWork * float64(k.Rollouts); each*float64(max(o.fewest, 2)) > most {
		k.Skipped = append(k.Skipped, Skip{"search", fmt.Sprintf("one fight would take about %.0f seconds; "+
			"ask for a number of fights, or for fewer rollouts", math.Ceil(each/sim.WorkPerSecond))})
		return nil
	}
	o.fewest = 0
	err := measure(ctx, o, []*trial{t}, searchBudget)
	for err == nil && t.winMargin() > searchMargin {
		short := t.winMargin() / searchMargin
		n := stats.RoundUp(1.02 * short * short * float64(t.tally.Fights))
		if float64(n)*t.workPerFight() > 2*most { // it is out of reach, so the bans get their share
			most /= 2
		}
		n = min(n, int64(most/t.workPerFight()), cmp.Or(o.most, mostFights))
		if n <= t.tally.Fights {
			break
		}
		err = sample(ctx, o, []*trial{t}, n)
	}
	k.climb(t)
	return err
}

func (k *skillStudy) bestRung(ctx context.Context) error {
	if k.scenario.MonsterSkill == sim.SkillSearch {
		k.Skipped = append(k.Skipped, Skip{"best", "it cannot be solved against monsters that search"})
		return nil
	}
	t := k.trial(sim.SkillBest)
	var bare bool
	t.scenario, bare = inspect.WithoutTotals(t.scenario)
	work := k.work(bestSeconds)
	if k.Choices == 0 { // it is then unlikely to differ from the tactics
		work /= 10
	}
	err := solve(ctx, k.options, []*trial{t}, func(*trial) int64 { return int64(work) }, false)
	switch k.climb(t); {
	case err == nil && !t.solved():
		k.Skipped = append(k.Skipped, Skip{"best", "this fight can go too many ways to solve here"})
	case err == nil && bare:
		k.Skipped = append(k.Skipped, Skip{"the measures under best", "the totals that they read take too many states"})
	}
	return err
}

// findMistakes tries every option at a few decisions in each of many fights, since those of one fight tell much
// the same. Fresh fights then try only the moves that looked better, and so can afford far more decisions.
func (k *skillStudy) findMistakes(ctx context.Context) error {
	const mostFights, mostDecisions, fewRollouts, manyRollouts, pilot = 4000, 10_000, 8, 32, 16
	if k.Choices == 0 {
		return nil
	}
	work := k.work(suspectSeconds)
	fights := min(mostFights, max(int(work/4/k.ownWork), 1))
	each := 0.75 * work / float64(fights) / k.rolloutWork // the rollouts that every option could have
	trials := inspect.Trials{Share: min(1, each/fewRollouts, mostDecisions/k.Choices/float64(fights))}
	trials.Rollouts = int(min(max(each/trials.Share, fewRollouts), manyRollouts))
	found, _, err := k.survey(ctx, 0, fights, trials)
	if err != nil {
		return err
	}
	var sample mistakes.Sample
	for _, d := range slices.Concat(found...) {
		sample.Add(d)
	}
	if suspects := sample.Suspects(); suspects != nil {
		trials.Share, trials.Options = min(1, 8*trials.Share), suspects.Options
		first := min(pilot, fights)
		fresh, spent, err := k.survey(ctx, fights, first, trials)
		if err != nil {
			return err
		}
		afforded := min(mostFights, k.work(confirmSeconds)/spent*float64(first), 2*mostDecisions/k.Choices/trials.Share)
		more, _, err := k.survey(ctx, fights+first, max(int(afforded)-first, 0), trials)
		if err != nil {
			return err
		}
		k.Mistakes, fights = suspects.Confirm(append(fresh, more...), trials.Share), fights+first+len(more)
	}
	k.Surveyed = int64(fights)
	return nil
}

// survey returns the decisions that were tried in each of n fights, and the work of them all.
func (k *skillStudy) survey(
	ctx context.Context, first, n int, trials inspect.Trials,
) (found [][]inspect.Decision, work float64, err error) {
	parts := min(n, 4*k.options.cores())
	var spent atomic.Int64
	found = make([][]inspect.Decision, n)
	err = inParallel(k.options.cores(), parts, func(part int) error {
		survey, err := inspect.NewSurvey(ctx, k.scenario, k.Seed)
		if err != nil {
			return err
		}
		defer survey.Close()
		for i := part * n / parts; i < (part+1)*n/parts && err == nil; i++ {
			var fight inspect.SurveyedFight
			fight, err = survey.Fight(int64(first+i), trials)
			found[i], err = fight.Decisions, cmp.Or(err, ctx.Err())
			spent.Add(fight.Work)
		}
		return err
	})
	return found, float64(spent.Load()), err
}

// An ActionWorth says what an expert loses when one action of one unit is banned.
type ActionWorth struct {
	Unit    string   `json:"unit"`
	Action  string   `json:"action"`
	Without Estimate `json:"without"` // the change in the win rate
	Fights  int64    `json:"fights"`
	Exact   bool     `json:"exact"`
	Need    Need     `json:"need"`
}

// A Need is a verdict on an [ActionWorth]. It allows for all the actions that were tested.
type Need string

// The needs.
const (
	NeedEssential Need = "essential" // without it, a quarter or more of the wins are lost
	NeedUseful    Need = "useful"    // some are
	NeedSlight    Need = "slight"    // at most 2 points are
	NeedNone      Need = "none"      // none is, or the expert wins more without it
	NeedUnsure    Need = "unsure"
)

// banActions pairs the expert's fights with the same ones in which an action is banned.
func (k *skillStudy) banActions(ctx context.Context) error {
	bans, err := inspect.Bans(k.scenario)
	if err != nil {
		return err
	}
	trials := make([]*trial, len(bans))
	for i, ban := range bans {
		trials[i] = &trial{scenario: k.expert.scenario, base: &k.expert.scenario}
		trials[i].scenario.Bans = append(slices.Clip(k.scenario.Bans), ban)
	}
	if k.Expert == sim.SkillBest {
		err = k.solveBans(ctx, trials)
	} else {
		err = k.sampleBans(ctx, trials)
	}
	for i, t := range trials {
		if !t.begun() {
			continue
		}
		k.Actions = append(k.Actions, ActionWorth{
			Unit: bans[i].Unit, Action: bans[i].Action, Without: t.change(sim.FigureWin, 1).usual,
			Fights: t.tally.Fights, Exact: t.solved(),
			Need: needOf(t.change(sim.FigureWin, len(trials)).safe, k.expert.result().Outcomes.Win.Estimate),
		})
	}
	lists.SortBy(k.Actions, func(a ActionWorth) float64 { return stats.Rounded(a.Without.Value) })
	return err
}

func (k *skillStudy) solveBans(ctx context.Context, trials []*trial) error {
	err := inParallel(k.options.cores(), len(trials), func(i int) (err error) {
		t := trials[i]
		t.solution, err = sim.Solve(ctx, t.scenario, sim.SolveOptions{})
		t.baseSolution = k.expert.solution
		if errors.Is(err, sim.ErrTooLarge) {
			return nil
		}
		return err
	})
	for _, t := range unsolved(trials) {
		if ban := t.scenario.Bans[len(t.scenario.Bans)-1]; err == nil {
			what := ban.Action + " of " + ban.Unit
			k.Skipped = append(k.Skipped, Skip{what, "the fight is too large to solve without it"})
		}
	}
	return err
}

func (k *skillStudy) sampleBans(ctx context.Context, trials []*trial) error {
	o := k.options
	o.Exact = false
	if !o.usualEffort() || k.Expert != sim.SkillSearch {
		return measure(ctx, o, trials, banBudget)
	}
	// A search does less work where it is sure to win, so a ban may cost far more than the expert's own fights did.
	left := min(banBudget.usual(o), k.work(expertSeconds)-float64(k.expert.tally.Work))
	guess := max(k.expert.workPerFight(), k.rolloutWork*float64(k.Rollouts)/2) * float64(len(trials)+1)
	for n := max(min(int64(left/guess/4), pilotFights), 1); ; {
		if err := sample(ctx, o, trials, n); err != nil || len(trials) == 0 {
			return err
		}
		base := float64(trials[0].tally.Pair.Base.Work) / float64(n) // which is fought once for all
		each := workPerFight(trials) - float64(base*float64(len(trials)-1))
		afforded := min(int64(left/each), banBudget.most)
		if n >= pilotFights || afforded <= 2*n {
			return sample(ctx, o, trials, afforded)
		}
		n *= 2 // a few fights are a poor guide to the cost of many
	}
}

// needOf judges the change in a win rate that a ban makes.
func needOf(change, win Estimate) Need {
	const slight, essential = 0.02, 0.25
	switch {
	case change.Low > -stats.Negligible*10:
		return NeedNone
	case change.High < 0 && -change.High >= essential*win.High:
		return NeedEssential
	case change.Low >= -slight:
		return NeedSlight
	case change.High < 0:
		return NeedUseful
	}
	return NeedUnsure
}
