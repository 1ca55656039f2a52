package analysis

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/oddsmith/oddsmith/analysis/internal/stats"
	"github.com/oddsmith/oddsmith/sim"
	"github.com/oddsmith/oddsmith/sim/inspect"
)

// Find names a kind of fight to look for. Any text but those below is a condition, written as a measure
// is, and finds the first fight in which that holds: "won and potions_left == 3".
type Find string

// The kinds of fight. For an outcome, the first such fight is taken.
const (
	FindWin     Find = "win"
	FindLoss    Find = "loss"
	FindDraw    Find = "draw"
	FindTimeout Find = "timeout"
	FindLongest Find = "longest" // the most rounds
	FindClosest Find = "closest" // the win or loss that leaves the winners the least of their hp
)

var findKinds = []string{"win", "loss", "draw", "timeout", "longest", "closest"}

// ReplayOptions are the options of [Replay].
type ReplayOptions struct {
	Seed uint64

	// Index picks that fight of a run with the same seed, from 0.
	Index int64

	// Find, unless empty, picks the fight in place of Index.
	Find Find

	// Fights is how many Find may look through. 0 is a million, or as many as take a few seconds.
	Fights int64

	// Name, unless empty, replaces the first player's.
	Name string

	noTide bool // leave out the tide, which is slow for large parties
}

// A ReplayResult is one fight, event by event.
type ReplayResult struct {
	Origin

	Find      Find
	Condition bool  // Find is one, and not a kind of fight
	Searched  int64 // the fights that Find looked through
	Found     bool  // false only if Find found nothing; all below but Partial is then empty
	Partial   bool  // the search or the fight was stopped

	Ending sim.Ending // only its Index and Rounds are set unless Over
	Over   bool
	Events []sim.Event
	Stats  []sim.Stat // what Unit.Stats holds
	Waves  int

	Timeline bool // as in the outline

	// These are set if it is Over. Values holds that of each measure, or NaN where its when fails.
	Cause    sim.Cause
	Time     float64
	Measures []sim.Measure
	Values   []float64

	// Start holds each unit as it spawned, those of later waves and summoned ones too, and End as it ended.
	Start, End []sim.Unit
	Board      *sim.Board // nil if the fight has none

	// Tides holds, on a board, the tide of battle at the start and after each round but the last.
	Tides []RoundTide
}

// mostEvents bounds the memory of a log, far above what anyone reads.
const mostEvents = 2_000_000

// Replay fights one fight and keeps all that happens in it.
func Replay(ctx context.Context, s sim.Scenario, o ReplayOptions) (*ReplayResult, error) {
	if err := o.check(); err != nil {
		return nil, err
	}
	outline, err := s.Outline()
	if err != nil {
		return nil, err
	}
	r := &ReplayResult{Origin: originOf(outline, o.Seed), Find: o.Find, Found: true}
	r.Ending.Index = o.Index
	if o.Find != "" {
		if err = r.search(ctx, s, outline.Figures, o); err != nil && !(stopped(err) && r.Searched > 0) {
			return nil, err
		}
		r.Partial = err != nil
		if !r.Found {
			return r, err
		}
		if r.Partial { // the best so far is still worth showing
			ctx = context.WithoutCancel(ctx)
		}
	}
	r.Stats, r.Waves = outline.Stats, len(outline.Waves)
	r.Timeline, r.Measures = outline.Timeline, outline.Figures.Measures
	if failed := r.fight(ctx, s, o); stopped(failed) {
		r.Partial, err = true, failed
	} else if failed != nil {
		return nil, failed
	}
	if o.Name != "" && len(r.Start) > 0 && r.Start[0].Side == sim.Players {
		r.Start[0].Name, r.End[0].Name = o.Name, o.Name
	}
	return r, err
}

func (o ReplayOptions) check() error {
	switch {
	case o.Index < 0:
		return refuse("a fight's index is 0 or more, not %d", o.Index)
	case o.Find != "" && o.Index != 0:
		return refuse("give a fight's index or a kind of fight to find, not both")
	}
	return Options{Fights: o.Fights}.check()
}

// fight plays the fight of r.Ending.Index.
func (r *ReplayResult) fight(ctx context.Context, s sim.Scenario, o ReplayOptions) error {
	if err := inspect.PrepareBest(ctx, s); err != nil {
		return err
	}
	noteUse(ctx, &trial{scenario: s})
	f, err := s.Start(r.Seed, r.Ending.Index)
	if err != nil {
		return err
	}
	r.Start, r.Board = f.Units(), f.Board()
	for ctx.Err() == nil {
		if ending, over := f.Ending(); over {
			r.Ending, r.Over = ending, true
			watcherOf(ctx).tallied(&sim.Tally{Fights: 1, Stranded: ending.Stranded})
			r.Cause, r.Time, r.Values = f.Cause(), f.Time(), f.Measures()
			break
		}
		events, err := f.Step()
		if err != nil {
			return err
		}
		r.Events = append(r.Events, events...)
		if len(r.Events) > mostEvents {
			return refuse("fight %d is too long to tell: it passed %d events in round %d; lower fight.max_rounds",
				r.Ending.Index, mostEvents, f.Round())
		}
		r.noteComers(f, events)
		if !o.noTide {
			r.noteTide(ctx, f, events)
		}
	}
	r.End = f.Units()
	r.Start = append(r.Start, r.End[len(r.Start):]...)
	if r.Over {
		return nil
	}
	r.Ending.Rounds = f.Round()
	return ctx.Err()
}

// noteComers adds to Start the units that a step has brought. A summoned one is put back as it spawned.
func (r *ReplayResult) noteComers(f *sim.Fight, events []sim.Event) {
	for _, e := range events {
		if e.Kind == sim.WaveBegan || e.Kind == sim.UnitSummoned && e.Unit >= len(r.Start) {
			r.Start = append(r.Start, f.Units()[len(r.Start):]...)
		}
		if e.Kind == sim.UnitSummoned {
			u := &r.Start[e.Unit]
			u.Stats, u.Statuses, u.State, u.Square = u.Spawned, nil, sim.Standing, e.Square
		}
	}
}

// search sets the index of the fight that the options ask for, if it finds one.
func (r *ReplayResult) search(ctx context.Context, s sim.Scenario, figures sim.Figures, o ReplayOptions) error {
	r.Found = false
	searched, condition, err := r.sought(s, figures)
	if err != nil {
		return err
	}
	limit, err := searchLimit(ctx, s, o)
	if err != nil {
		return err
	}
	var best float64
	for ending, err := range inspect.Endings(ctx, searched, o.Seed) {
		if err != nil {
			return err
		}
		r.Searched++
		merit, fits := r.Find.merit(ending.Ending)
		if r.Condition {
			merit, fits = 0, ending.Measures[condition] == 1
		}
		if fits && (!r.Found || merit > best) {
			r.Found, r.Ending.Index, best = true, ending.Index, merit
		}
		if r.Searched == limit || r.Found && (r.Condition || r.Find != FindLongest && r.Find != FindClosest) {
			return nil
		}
	}
	return ctx.Err()
}

// sought reads r.Find. For a condition it returns a scenario that has it as a measure, and its place among those.
func (r *ReplayResult) sought(s sim.Scenario, figures sim.Figures) (sim.Scenario, int, error) {
	text := string(r.Find)
	named := func(m sim.Measure) bool { return sameName(string(m.Name), text) }
	place := slices.IndexFunc(figures.Measures, named)
	kind, unknown := inspect.FindName("kind", text, findKinds)
	if unknown == nil && (place < 0 || !figures.Measures[place].Condition) {
		r.Find = Find(kind)
		return s, 0, nil
	}
	if place < 0 {
		s.Set = append(slices.Clip(s.Set), sim.Setting{Path: "measures.?sought", Value: strconv.Quote(text)})
		outline, err := s.Outline()
		if problems, refused := errors.AsType[sim.Problems](err); refused {
			return s, 0, refuse("cannot look for %q: %s\nGive a condition, written as a measure is, or one of %s",
				text, problems[0].Message, strings.Join(findKinds, ", "))
		} else if err != nil {
			return s, 0, err
		}
		figures, place = outline.Figures, len(outline.Figures.Measures)-1
	}
	if !figures.Measures[place].Condition {
		return s, 0, refuse("cannot look for %q, which is a number; give a condition, such as \"round > 5\"", text)
	}
	r.Condition = true
	return s, place, nil
}

// searchLimit is as many fights as a run would take, so that what a run counted can be found.
func searchLimit(ctx context.Context, s sim.Scenario, o ReplayOptions) (int64, error) {
	if o.Fights > 0 {
		return o.Fights, nil
	}
	if s.Skill == sim.SkillBest { // a run solves it, and counts none
		return 100_000, nil
	}
	trials := []*trial{{scenario: s}}
	_, err := pilot(ctx, Options{Seed: o.Seed}, trials, pilotFights, runBudget.ceiling(Options{}))
	return runBudget.fights(Options{}, trials), err
}

// merit says whether a fight is of this kind, and how good an example.
func (f Find) merit(e sim.Ending) (merit float64, fits bool) {
	switch {
	case f == FindLongest:
		return float64(e.Rounds), true
	case f == FindClosest && e.Outcome == sim.Win:
		return -e.HPLeft[sim.Players], true
	case f == FindClosest && e.Outcome == sim.Loss:
		return -e.HPLeft[sim.Monsters], true
	}
	return 0, string(f) == e.Outcome.String()
}

// PlayOptions are the options of the figures for a fight that a human plays. Their
// fights are bounded by counted work, so equal positions give equal figures.
type PlayOptions struct {
	// Seed may be the fight's own: the figures never use its draws.
	Seed uint64

	// Fights, unless 0, is the number of fights behind each figure, however long they take.
	Fights int64
}

// What a player can be asked to wait for.
var (
	oddsBudget = budget{seconds: 0.25, most: 10_000}
	hintBudget = budget{seconds: 0.4, most: 10_000} // before the search
	parBudget  = budget{seconds: 1, most: 10_000}
)

func (o PlayOptions) effort(b budget) (sim.RolloutOptions, error) {
	own := Options{Seed: o.Seed, Fights: o.Fights}
	r := sim.RolloutOptions{Seed: own.fresh(0).Seed, Fights: o.Fights}
	if r.Fights == 0 {
		r.Fights, r.Work = b.most, int64(b.seconds*sim.WorkPerSecond)
	}
	return r, own.check()
}

func (o PlayOptions) rollouts(ctx context.Context, p sim.Position, b budget) ([]sim.Rollout, error) {
	effort, err := o.effort(b)
	if err != nil {
		return nil, err
	}
	return p.Rollouts(ctx, effort)
}

// LiveOdds says how a fight ends from a position, if the file's tactics play the rest of it.
func LiveOdds(ctx context.Context, p sim.Position, o PlayOptions) (Result, error) {
	rollouts, err := o.rollouts(ctx, p, oddsBudget)
	if err != nil {
		return Result{}, err
	}
	return Sampled(rollouts[0].Tally), nil
}

// A Hint says how a fight ends if a move is made, and the file's tactics play the rest.
type Hint struct {
	Move  sim.Move
	Usual bool // the tactics would make this move
	Result
}

// Hints rates each legal move of a position on the same draws. The move that search takes is first; the others
// follow by win rate and, among equals, by hp left. It is empty unless a player is to act.
// An action that moves is rated once, on the target that it picks, beside each free step.
func Hints(ctx context.Context, p sim.Position, o PlayOptions) ([]Hint, error) {
	f, err := p.Resume(ctx)
	if err != nil {
		return nil, err
	}
	choice, open := f.Choice()
	if !open {
		return nil, nil
	}
	effort, err := o.effort(hintBudget)
	if err != nil {
		return nil, err
	}
	effort.Moves = legalMoves(choice)
	found, err := p.Search(ctx, effort)
	if err != nil {
		return nil, err
	}
	hints := make([]Hint, len(effort.Moves))
	for i, m := range effort.Moves {
		hints[i] = Hint{m, i == found.Usual, Sampled(found.Rollouts[i].Tally)}
	}
	best := hints[found.Best]
	hints = slices.Delete(hints, found.Best, found.Best+1)
	slices.SortStableFunc(hints, func(a, b Hint) int {
		return cmp.Or(cmp.Compare(b.Outcomes.Win.Value, a.Outcomes.Win.Value),
			cmp.Compare(b.Players.HPLeft.Value, a.Players.HPLeft.Value))
	})
	return slices.Insert(hints, 0, best), nil
}

func legalMoves(c sim.Choice) []sim.Move {
	var moves []sim.Move
	for _, o := range c.Offers {
		targets := o.Targets
		if len(targets) > 1 && (o.Moves || o.Most == len(targets)) {
			targets = []int{-1}
		}
		for _, target := range targets {
			moves = append(moves, sim.Move{Kind: sim.UseAction, Action: o.Action, Target: target})
		}
	}
	for _, to := range c.Steps {
		moves = append(moves, sim.Move{Kind: sim.StepTo, Square: to})
	}
	return append(moves, sim.Move{Kind: sim.EndTurn})
}

// pursuitTurns is how soon a monster must be able to reach a player to count against it.
const pursuitTurns = 3

// Vulnerability sums the attack ratios of the monsters whose latest target is that
// player of [sim.Fight.Units], and that can reach it within 3 turns. It is infinite if
// the player cannot hurt one of them. Its ends differ only if a ratio rests on samples.
func Vulnerability(ctx context.Context, f *sim.Fight, player int) (Estimate, error) {
	if units := f.Units(); player < 0 || player >= len(units) || units[player].Side != sim.Players {
		return Estimate{}, refuse("vulnerability is a player's, and unit %d of the fight is none", player)
	}
	var sum Estimate
	for _, monster := range inspect.Pursuers(f, player, pursuitTurns) {
		m, err := matchupOf(ctx, inspect.SpecimenOf(f, player), inspect.SpecimenOf(f, monster), quickProbe, false)
		if err != nil {
			return Estimate{}, err
		}
		ratio := m.Reversed().Ratio
		sum = Estimate{Value: sum.Value + ratio.Value, Low: sum.Low + ratio.Low, High: sum.High + ratio.High}
	}
	return sum, nil
}

// A Rating is a human's generalship. A score is 100 times the share of the monsters
// that fell less the share of the players, and so lies from -100 to 100.
type Rating struct {
	Estimate // Score less Par

	Score  float64  // the human's
	Par    Estimate // the mean score of the file's tactics, from the same start
	Fights int64    // behind Par
}

// fewestRated is the fewest monsters against which a fight is rated.
const fewestRated = 6

// Generalship rates a fight that began at start, and left its units as end has them.
// It is nil unless there were more than 5 monsters.
func Generalship(ctx context.Context, start sim.Position, end []sim.Unit, o PlayOptions) (*Rating, error) {
	var all, fallen [2]float64
	for _, u := range end {
		if all[u.Side]++; u.State == sim.Fallen {
			fallen[u.Side]++
		}
	}
	if all[sim.Monsters] < fewestRated {
		return nil, nil
	}
	rollouts, err := o.rollouts(ctx, start, parBudget)
	if err != nil {
		return nil, err
	}
	toll := rollouts[0].Toll
	r := &Rating{
		Score:  100 * (fallen[sim.Monsters]/all[sim.Monsters] - fallen[sim.Players]/max(all[sim.Players], 1)),
		Fights: toll.Count(),
	}
	r.Par = stats.Clamp(stats.Around(100*toll.Mean(), 100*sampleOf(toll).Interval(2, 1).Margin()), -100, 100)
	r.Estimate = stats.Minus(stats.Exactly(r.Score), r.Par)
	return r, nil
}
