package sim

import (
	"math"
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/engine"
	"github.com/oddsmith/oddsmith/sim/internal/figure"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// load turns at most figure.BatchSize results into columns.
func load(b *figure.Batch, results []engine.Result) {
	for i := range results {
		b.Put(uint8(i), &results[i])
	}
	b.Close(len(results))
}

// A counter is one worker's running tally of a scenario. Counting a fight allocates nothing.
type counter struct {
	waves    int
	outcomes [4]int64
	rounds   histogram
	beaten   histogram
	longest  Longest
	figures  []sums // as figure.BuiltIn
	measures []measureCounter
	work     int64
	stranded int64
	batch    figure.Batch // the fights that were added last
}

// A histogram counts fights by a small whole number.
type histogram []int64

// histogramRoom keeps two workers' counts out of one cache line.
const histogramRoom = 32

func (h *histogram) add(n int) {
	if n >= len(*h) {
		*h = append(*h, make([]int64, n+histogramRoom-len(*h))...)
	}
	(*h)[n]++
}

func (h histogram) at(n int) int64 {
	if n >= len(h) {
		return 0
	}
	return h[n]
}

// add takes at most figure.BatchSize results, of the fights from an index on. Indexes rise from call to call.
func (c *counter) add(first int64, results []engine.Result) {
	if c.figures == nil && len(results) > 0 {
		c.figures, c.longest.Index = make([]sums, len(figure.BuiltIn)), first
	}
	var stranded int64
	for i := range results {
		r := &results[i]
		c.batch.Put(uint8(i), r) // as load does, but in the same pass
		stranded += int64(r.Stranded)
		if r.Rounds > c.longest.Rounds {
			c.longest = Longest{r.Rounds, first + int64(i)}
		}
		c.rounds.add(r.Rounds)
	}
	c.batch.Close(len(results))
	c.stranded += stranded
	for outcome, fights := range c.batch.Ended {
		c.outcomes[outcome] += fights.Len()
	}
	for i := 0; c.waves > 1 && i < len(results); i++ {
		c.beaten.add(results[i].Beaten)
	}
	for i := range c.figures {
		if f := &figure.BuiltIn[i]; f.Kind == figure.Condition {
			n := f.Holds(&c.batch).Len()
			c.figures[i].addWhole(n, uint64(n))
		} else {
			c.figures[i].addColumn(f.Kind, f.Values(&c.batch))
		}
	}
}

// expect says which measures the fights have.
func (c *counter) expect(measures []Measure) {
	c.measures = each(measures, func(m Measure) measureCounter { return measureCounter{Measure: m} })
}

// addMeasures takes the measures of each fight in turn.
func (c *counter) addMeasures(values []float64) {
	for i := 0; i < len(c.measures) && i < len(values); i++ {
		c.measures[i].add(values[i:], len(c.measures))
	}
}

func (c *counter) tally() Tally {
	t := Tally{
		Outcomes: c.outcomes, Rounds: map[int]int64{}, Longest: c.longest, Figures: map[Figure]Moments{},
		Waves: wavesBeaten(c.waves, c.beaten.at), Work: c.work, Stranded: c.stranded,
	}
	for length, n := range c.rounds {
		if n > 0 {
			t.Fights, t.Rounds[length] = t.Fights+n, n
		}
	}
	for i := range c.figures {
		t.Figures[figure.BuiltIn[i].Name] = c.figures[i].moments(t.Fights)
	}
	for i := range c.measures {
		m, moments := c.measures[i].tally()
		t.Measures, t.Figures[m.Name] = append(t.Measures, m), moments
	}
	return t
}

// A pairCounter tallies a base scenario, and how each fight differs from it.
type pairCounter struct {
	base        counter
	differences []sums // as figure.BuiltIn
	changed     figure.Batch
	measures    []differenceCounter
}

// expect says which measures the fights have, and which the base's.
func (p *pairCounter) expect(own, base []Measure) {
	p.base.expect(base)
	for i, m := range own {
		if j := slices.IndexFunc(base, m.Matches); j >= 0 {
			p.measures = append(p.measures, differenceCounter{own: i, base: j})
		}
	}
}

func (p *pairCounter) addMeasures(fights int, own, base []float64) {
	p.base.addMeasures(base)
	for i := 0; i < len(p.measures) && fights > 0; i++ {
		c, stride, baseStride := &p.measures[i], len(own)/fights, len(base)/fights
		for fight := range fights {
			c.add(own[fight*stride+c.own], base[fight*baseStride+c.base])
		}
	}
}

func (p *pairCounter) add(first int64, results, baseResults []engine.Result) {
	if p.differences == nil && len(results) > 0 {
		p.differences = make([]sums, len(figure.BuiltIn))
	}
	p.base.add(first, baseResults)
	load(&p.changed, results)
	for i := range p.differences {
		if f := &figure.BuiltIn[i]; f.Compared {
			before, after := f.Column(&p.base.batch), f.Column(&p.changed)
			changes := p.changed.Scratch[:len(after)]
			for j, x := range after {
				changes[j] = x - before[j]
			}
			p.differences[i].addColumn(f.Kind, changes)
		}
	}
}

func (p *pairCounter) pair() *Pair {
	pair := &Pair{Base: p.base.tally(), Differences: map[Figure]Moments{}}
	for i := range p.differences {
		if f := &figure.BuiltIn[i]; f.Compared {
			pair.Differences[f.Name] = p.differences[i].moments(pair.Base.Fights)
		}
	}
	if p.measures != nil {
		pair.Measures = map[Figure]MeasurePair{}
	}
	for i := range p.measures {
		c := &p.measures[i]
		name := p.base.measures[c.base].Name
		pair.Differences[name], pair.Measures[name] = c.both.moments(), c.pair()
	}
	return pair
}

// An exactCounter sums the ways in which a fight can end, each by its chance.
type exactCounter struct {
	outcomes       [4]float64
	stranded       float64
	rounds, beaten map[int]float64
	figures        []float64 // as figure.BuiltIn

	game   *rules.Game
	values []map[float64]float64 // by measure, the chance of each
	fault  error                 // for a value that is too large

	results []engine.Result // not yet in figures
	chances []float64
	batch   figure.Batch
}

func newExactCounter(game *rules.Game) *exactCounter {
	return &exactCounter{
		rounds: map[int]float64{}, beaten: map[int]float64{}, figures: make([]float64, len(figure.BuiltIn)),
		game:   game,
		values: each(game.Measures, func(rules.Measure) map[float64]float64 { return map[float64]float64{} }),
	}
}

func (c *exactCounter) add(result engine.Result, measures []float64, chance float64) {
	if _, err := tallyable(c.game, measures); c.fault == nil {
		c.fault = err
	}
	for i, x := range measures {
		if !math.IsNaN(x) && chance > 0 {
			c.values[i][x+0] += chance
		}
	}
	if result.Stranded > 0 {
		c.stranded += chance
	}
	c.outcomes[result.Outcome] += chance
	c.rounds[result.Rounds] += chance
	c.beaten[result.Beaten] += chance
	c.results, c.chances = append(c.results, result), append(c.chances, chance)
	if len(c.results) == figure.BatchSize {
		c.flush()
	}
}

func (c *exactCounter) flush() {
	load(&c.batch, c.results)
	for i := range c.figures {
		for j, x := range figure.BuiltIn[i].Column(&c.batch) {
			c.figures[i] += float64(c.chances[j] * x)
		}
	}
	c.results, c.chances = c.results[:0], c.chances[:0]
}

// solution scales the chances to a total of 1, so that a sure outcome is exactly that.
func (c *exactCounter) solution(waves int) *Solution {
	c.flush()
	total := c.outcomes[Win] + c.outcomes[Loss] + c.outcomes[Draw] + c.outcomes[Timeout]
	for _, chances := range []map[int]float64{c.rounds, c.beaten} {
		for n := range chances {
			chances[n] /= total
			if len(chances) == 1 {
				chances[n] = 1
			}
		}
	}
	s := &Solution{
		Rounds: c.rounds, Figures: map[Figure]float64{}, Stranded: c.stranded / total,
		Waves: wavesBeaten(waves, func(n int) float64 { return c.beaten[n] }),
	}
	for outcome, chance := range c.outcomes {
		s.Outcomes[outcome] = chance / total
	}
	for i, sum := range c.figures {
		s.Figures[figure.BuiltIn[i].Name] = sum / total
	}
	for i, m := range c.game.Figures().Measures {
		solved, mean := solvedMeasure(m, c.values[i], total)
		s.Measures, s.Figures[m.Name] = append(s.Measures, solved), mean
	}
	return s
}
