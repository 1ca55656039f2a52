package match

import (
	"encoding/binary"
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/oddsmith/oddsmith/analysis/internal/lists"
	"github.com/oddsmith/oddsmith/analysis/internal/stats"
)

// A search looks for parties that meet some of the goals, and usually all.
type search struct {
	Options
	*shared
	goals   goals
	least   int      // parties with which it is content, if more are slow to find
	chooser *chooser // nil until a pool is searched

	all    []*candidate // in the order they were thought of
	byKey  map[string]*candidate
	passed []*candidate // on fresh seeds

	budget float64 // the value of spent at which it stops
	total  float64 // the same, with the confirming
	enough int64   // the most fights that the search gives a candidate
	reach  float64 // 1, the edge of the goals, or if enough fights cannot resolve that, what they can
}

// shared is what the searches of one call of Find have in common.
type shared struct {
	game   Game
	every  goals
	random *rand.Rand

	spent         float64 // in seconds of counted work on one core
	fights        int64   // of all candidates
	confirmations int     // streams of fresh seeds
	tested        int     // candidates that were put to them

	// These follow from what a fight costs, and are 0 until that is known.
	first     int64   // the fewest fights that a candidate gets
	fightCost float64 // in seconds
	setup     float64 // the seconds to check and compile a party, each time that it is fought
}

// A candidate is a party that the search has thought of, with its fights on the search's seeds.
type candidate struct {
	*Trial
	opening Score         // after its first few fights
	probe   bool          // the pool does not allow it, and it is fought only to weigh its kind
	verdict stats.Verdict // only fresh seeds give a pass
	change  float64       // how far its stats were moved, as a mean share of how far they can

	fresh    *Trial          // nil until it is put to fresh seeds
	risk     float64         // of its test on those
	looks    int             // at them
	verdicts []stats.Verdict // on every goal, at the last look
}

const (
	finalists = 6    // get the search's full number of fights at a time
	risk      = 1e-3 // of ruling out a party that meets a goal, and the most of calling one reached that is not

	// Seconds of counted work on one core.
	quickSeconds    = 0.5  // for each goal, after which the search is content with a few matches
	patientSeconds  = 3    // after which the search is content with any match
	searchSeconds   = 15   // after which it gives up
	totalSeconds    = 26   // with the confirming
	thinkingSeconds = 150  // the most of that, where the units think
	setupSeconds    = 5e-4 // at the least
)

// errSpent says that the work allowed has run out.
var errSpent = errors.New("the budget is spent")

// candidate returns the candidate that is a party, the same one each time.
func (s *search) candidate(p Party) *candidate {
	if !slices.ContainsFunc(p.Steps, func(step int) bool { return step != 0 }) {
		p.Steps = nil
	}
	key := p.key()
	if s.byKey[key] == nil {
		s.byKey[key] = &candidate{
			Trial: &Trial{Party: p}, verdict: stats.Undecided, probe: s.Pool != nil && !s.Pool.holds(p.Mix),
		}
		s.all = append(s.all, s.byKey[key])
	}
	return s.byKey[key]
}

func (p Party) key() string {
	var key []byte
	for _, kind := range p.Mix.kinds() {
		key = binary.AppendUvarint(binary.AppendUvarint(key, uint64(p.Mix[kind])), uint64(kind))
	}
	key = append(key, 0) // no count is 0
	for _, step := range p.Steps {
		key = binary.AppendVarint(key, int64(step))
	}
	return string(key)
}

// best is the fights that speak for the candidate: the fresh ones, if it has had any.
func (c *candidate) best() *Trial {
	if c.fresh != nil && c.fresh.begun() {
		return c.fresh
	}
	return c.Trial
}

func (c *candidate) tried() bool    { return !c.probe && (c.begun() || c.Failed) }
func (c *candidate) fought() bool   { return c.begun() && !c.Failed }
func (c *candidate) eligible() bool { return c.fought() && !c.probe }

// open reports whether the candidate has been neither ruled out nor put to fresh seeds.
func (c *candidate) open() bool {
	return c.eligible() && c.fresh == nil && c.verdict == stats.Undecided
}

// miss orders candidates: by how far off they are, and then by how one-sided their fights are.
func (s *search) miss(c *candidate) float64 {
	score := &c.best().Score
	miss := s.goals.distance(score, 0.5)
	if wins := s.goals.wins(); wins != nil && wins.distance(score, 0.5) > 1 {
		if share := wins.sample(score); share.Mean < stats.Negligible || share.Mean > 1-stats.Negligible {
			miss += math.Abs(score.lead()) / 10 / wins.half
		}
	}
	for i := 0; len(s.goals) > 1 && i < len(s.goals); i++ { // where the farthest is stuck, the others still lead on
		miss += max(s.goals[i].distance(score, 0)-1, 0) / 4
	}
	if len(s.goals) < len(s.every) { // of those well within these goals, the nearest to the others
		others := s.every.distance(score, 0)
		miss = max(miss, 0.7) + others/(others+5)
	}
	return miss + c.change/1e5 // the change only breaks ties
}

// ranked returns the candidates that were fought and may be chosen, nearest first.
func (s *search) ranked(candidates []*candidate) []*candidate {
	ranked := lists.Filter(lists.Unique(candidates), (*candidate).eligible)
	lists.SortBy(ranked, s.miss)
	return ranked
}

// distinct returns up to n of the candidates, in order, that resemble neither each other nor those taken.
// It takes the first that it can, unless a mix of several kinds then stands in the way of more with fewer.
func (s *search) distinct(candidates []*candidate, n int, taken ...*candidate) []*candidate {
	greedy := func(candidates []*candidate) (chosen []*candidate) {
		for i := 0; i < len(candidates) && len(chosen) < n; i++ {
			if c := candidates[i]; !s.resemblesAny(c, chosen) && !s.resemblesAny(c, taken) {
				chosen = append(chosen, c)
			}
		}
		return chosen
	}
	chosen := greedy(candidates)
	if len(chosen) < min(n, len(candidates)) {
		plainest := slices.Clone(candidates)
		lists.SortBy(plainest, func(c *candidate) float64 { return float64(len(c.Mix)) })
		if more := greedy(plainest); len(more) > len(chosen) {
			return lists.Filter(candidates, func(c *candidate) bool { return slices.Contains(more, c) })
		}
	}
	return chosen
}

func (s *search) resemblesAny(c *candidate, others []*candidate) bool {
	weight := func(int) float64 { return 1 }
	if s.chooser != nil {
		weight = s.chooser.weight
	}
	return slices.ContainsFunc(others, func(other *candidate) bool { return c.Mix.resembles(other.Mix, weight) })
}

// promising reports whether a candidate is worth putting to fresh seeds.
func (s *search) promising(c *candidate) bool {
	return c.open() && c.has(s.enough) && s.goals.distance(&c.Score, 1) <= s.reach
}

// wanted is the number of parties that are still to be found.
func (s *search) wanted() int { return s.Parties - len(s.reached()) }

// found returns the promising candidates that differ from each other and from those reached, best first.
func (s *search) found() []*candidate {
	found, reached := lists.Filter(s.all, s.promising), s.reached()
	// Moving the stats all their way is as bad as missing by the whole
	// tolerance, and so is a fifth of fights undecided.
	lists.SortBy(found, func(c *candidate) float64 { return s.miss(c)/s.reach + c.change + float64(5*c.undecided()) })
	return s.distinct(found, s.Parties-len(reached), reached...)
}

// cost is the seconds that one fight of a candidate takes, or is likely to.
func (s *search) cost(c *candidate) float64 {
	if !c.begun() {
		return s.spent / float64(max(s.fights, 1))
	}
	return max(c.Seconds, 1e-9) / float64(c.paidFor())
}

// run does some work on trials, and counts it.
func (s *search) run(work func([]*Trial, int64) error, trials []*Trial, n int64) error {
	count := func(sign int64) {
		for _, t := range trials {
			s.spent, s.fights = s.spent+float64(float64(sign)*t.Seconds), s.fights+sign*t.paidFor()
		}
	}
	count(-1)
	defer count(1)
	s.spent += float64(s.setup * float64(len(trials)))
	return work(trials, n)
}

// pilot learns what a fight costs from the first candidate that can be fought.
func (s *search) pilot(candidates []*candidate) error {
	for i := 0; s.first == 0 && i < len(candidates); i++ {
		c := candidates[i]
		if err := s.run(s.game.Fight, []*Trial{c.Trial}, fewestFights); err != nil {
			return err
		}
		if c.fought() {
			s.plan(s.cost(c))
			s.review(c)
		}
	}
	return nil
}

const fewestFights, usualFights = 4, 16

// plan shares out the budget, given the seconds that a fight takes.
func (s *search) plan(cost float64) {
	// Setting up is not counted work. Long fights come from large programs, which take many fights' time to compile.
	s.fightCost, s.setup = cost, min(max(60*cost, setupSeconds), 0.15)
	s.budget = max(searchSeconds, 2*float64(s.Fights)*cost) * max(1, float64(s.Parties)/(2*UsualParties))
	s.total = s.budget * totalSeconds / searchSeconds
	if s.Thinking {
		s.setup = min(s.setup, 10*setupSeconds)
		// More time is spent only where it is likely to confirm a party.
		if s.goals.fightsFor(6)*cost <= thinkingSeconds {
			s.total = max(s.total, min(s.goals.fightsFor(14)*cost, thinkingSeconds))
			s.budget = max(s.budget, 0.4*s.total)
		}
	}
	s.first = int64(min(max(s.budget/200/cost, fewestFights), usualFights))
	s.resolve()
}

// resolve sets how finely the search tells candidates apart.
func (s *search) resolve() {
	wanted := max(min(1.5/s.fightCost, s.goals.fightsFor(3.2)), s.goals.fightsFor(2.5), 256)
	s.enough = max(stats.RoundUp(min(wanted, (s.budget-s.spent)/5/s.fightCost, mostSearched)), s.first)
	s.reach = max(1, 2*math.Sqrt(s.goals.fightsFor(1)/float64(s.enough)))
}

// mostSearched bounds the fights for a range that is next to a single value, which only solving can settle.
const mostSearched = 100_000

// learnVariances replaces the guesses, by the fights of the nearest candidates so far.
func (s *search) learnVariances(candidates []*candidate) {
	nearest, changed := s.ranked(candidates), false
	for _, g := range s.goals {
		var squares, fights float64
		for _, c := range nearest[:min(len(nearest), finalists)] {
			sample := g.sample(&c.Score)
			squares, fights = squares+float64(sample.Variance*float64(sample.N)), fights+float64(sample.N)
		}
		if g.guessed && fights >= 4*usualFights {
			g.variance, g.guessed, changed = squares/fights, false, true
		}
	}
	if changed {
		s.resolve()
	}
}

// fight brings candidates up to n fights, or to the first few if that is more. It takes
// them in order for as long as the budget lasts, and then returns errSpent.
func (s *search) fight(candidates []*candidate, n int64) error {
	if err := s.pilot(candidates); err != nil {
		return err
	}
	n = max(n, s.first)
	waiting := lists.Filter(lists.Unique(candidates), func(c *candidate) bool { return !c.Failed && !c.has(n) })
	for len(waiting) > 0 {
		// Costs are guesses, so a batch takes only a part of what is left.
		var batch []*Trial
		left, cost := s.budget-s.spent, 0.0
		for _, c := range waiting {
			cost += s.setup + float64(s.cost(c)*float64(n-c.Fights))
			if cost > left || len(batch) > 0 && cost > left/4 {
				break
			}
			batch = append(batch, c.Trial)
		}
		if len(batch) == 0 {
			return errSpent
		}
		if err := s.run(s.game.Fight, batch, n); err != nil {
			return err
		}
		for _, c := range waiting[:len(batch)] {
			s.review(c)
		}
		waiting = waiting[len(batch):]
	}
	return nil
}

// review rules a candidate out if its fights so far do. Once it has fresh ones, only those count.
func (s *search) review(c *candidate) {
	if c.Fights == s.first || c.Exact {
		c.opening = c.Score
	}
	if c.fresh == nil {
		c.verdict = stats.Undecided
		if s.rulesOut(c) {
			c.verdict = stats.Fail
		}
	}
}

func (s *search) rulesOut(c *candidate) bool {
	return c.Failed || slices.ContainsFunc(s.goals, func(g *goal) bool { return g.rulesOut(&c.Score) })
}

// race gives more and more fights to the nearest candidates that are not ruled out, and at most width of them get
// the full number. It is a racing algorithm (Maron and Moore, 1994) that narrows as successive halving does.
func (s *search) race(candidates []*candidate, width int) error {
	if err := s.fight(candidates, 0); err != nil {
		return err
	}
	for n := s.first; n < s.enough; {
		if n > s.first && slices.ContainsFunc(s.goals, func(g *goal) bool { return g.guessed }) {
			s.learnVariances(candidates)
		}
		n = s.nextStage(n)
		open := s.ranked(lists.Filter(candidates, func(c *candidate) bool { return c.open() && !c.has(n) }))
		room := min(len(open), int(float64(width)*math.Sqrt(float64(s.enough)/float64(n))))
		if n == s.enough && s.chooser != nil && !s.Adjust { // of parties that are alike, only one will be shown
			open = lists.Unique(append(s.distinct(open, room), open...))
		}
		if err := s.fight(open[:room], n); err != nil {
			return err
		}
	}
	return nil
}

// nextStage is the fights after n. The stages are counted down from the last, where a wasted one costs the most.
func (s *search) nextStage(n int64) int64 {
	stage := s.enough
	for by := int64(3); stage/by >= 2*n; by = 4 {
		stage /= by
	}
	return stage
}
