package classic

import (
	"cmp"
	"math"
	"slices"

	"github.com/oddsmith/oddsmith/analysis/internal/lists"
	"github.com/oddsmith/oddsmith/analysis/internal/stats"
)

// A Party is the first so many monsters of a line-up, with so many steps of each of their sliders.
type Party struct {
	Monsters int
	Steps    []int // nil if none has moved
}

// A Slider moves one stat of one monster, by whole steps.
type Slider struct {
	Monster, Stat int
	Down, Up      int  // the steps that it can go each way
	Spare         bool // it moves only if none of the others changes a ratio
}

// A Game weighs parties against its players. In pairings, the monsters are numbered after the players.
// An error says that the rules fail with that party, which is then passed over.
type Game interface {
	Odds(Party) (Odds, error)
	Ratios(Party, []Pairing) ([]float64, error) // the players', in those pairings
	Sliders(monsters int) []Slider
}

// A Match is the nearest party that was found.
type Match struct {
	Party
	Odds
	Reached          bool
	Weaker, Stronger bool // some party that was tried fell on that side of the value
	Tried            int
}

// Tolerance is how near the conservative figure must come, as a share of the value.
const Tolerance = 0.1

// Find changes the monsters until the conservative figure is value to 1 in their favour. It evens out the
// numbers, as far as that helps. Then it moves the monsters' stats, so as to leave no anomaly if it can.
func Find(game Game, players, monsters int, value float64) (Match, error) {
	s := &search{game: game, players: players, value: value}
	drawn, err := s.try(Party{Monsters: monsters})
	if err != nil {
		return Match{}, err
	}
	s.evenOut(drawn)
	if !s.done() {
		s.adjust()
	}
	return Match{s.best.Party, s.best.Odds, s.meets(s.best), s.weaker, s.stronger, s.tried}, nil
}

type search struct {
	game    Game
	players int
	value   float64

	sliders []Slider
	ways    map[int]float64 // by stat: 1 if more helps a monster, -1 if less does

	best             *weighed
	weaker, stronger bool
	tried            int
}

type weighed struct {
	Party
	Odds
}

func (w *weighed) anomalies() int { return len(lists.Filter(w.Pairings, Pairing.Anomaly)) }

// miss is how far the conservative figure lies from the value, as a share of it.
func (s *search) miss(w *weighed) float64 {
	if w.Conservative > 0 {
		return (float64(w.Conservative) - 2 + s.value) / s.value
	}
	return math.Abs(float64(-w.Conservative)-s.value) / s.value
}

func (s *search) meets(w *weighed) bool { return s.miss(w) <= Tolerance+stats.Negligible }
func (s *search) tooWeak(e Edge) bool   { return e.Odds()*s.value > 1 }
func (s *search) done() bool            { return s.meets(s.best) && s.best.anomalies() == 0 }

func (s *search) better(a, b *weighed) bool {
	nearer := cmp.Compare(s.miss(a), s.miss(b))
	if s.meets(a) && s.meets(b) {
		return cmp.Or(a.anomalies()-b.anomalies(), nearer) < 0
	}
	return nearer < 0
}

// try weighs a party, and keeps it if it is the best so far.
func (s *search) try(p Party) (*weighed, error) {
	odds, err := s.game.Odds(p)
	if err != nil {
		return nil, err
	}
	w := &weighed{p, odds}
	if s.best == nil || s.better(w, s.best) {
		s.best = w
	}
	weak := s.tooWeak(w.Conservative)
	s.weaker, s.stronger, s.tried = s.weaker || weak, s.stronger || !weak, s.tried+1
	return w, nil
}

// evenOut adds monsters while they are too weak and fewer than the players,
// or takes the last away while they are too strong and more.
func (s *search) evenOut(w *weighed) {
	for !s.meets(w) && w.Monsters != s.players && s.tooWeak(w.Conservative) == (w.Monsters < s.players) {
		next, err := s.try(Party{Monsters: w.Monsters + cmp.Compare(s.players, w.Monsters)})
		if err != nil {
			break
		}
		w = next
	}
	s.best = w
}

// slid moves each monster a share of the way to the strong ends of its sliders, or below 0 to their weak ends.
func (s *search) slid(shares []float64, ways map[int]float64) Party {
	p := Party{len(shares), make([]int, len(s.sliders))}
	for i, slider := range s.sliders {
		share, travel := shares[slider.Monster]*ways[slider.Stat], slider.Up
		if share < 0 {
			travel = slider.Down
		}
		p.Steps[i] = int(math.Round(share * float64(travel)))
	}
	return p
}

// findWays finds the stats that move the attack ratios, and which way they do.
func (s *search) findWays() {
	// strength is the monsters' share of each pairing, summed. It is NaN if the rules fail there.
	strength := func(stat int, share float64) (total float64) {
		party := s.slid(slices.Repeat([]float64{share}, s.best.Monsters), map[int]float64{stat: 1})
		ratios, err := s.game.Ratios(party, s.best.Pairings)
		if err != nil {
			return math.NaN()
		}
		for _, ratio := range ratios {
			total += 1 / (1 + ratio)
		}
		return total
	}
	s.ways = map[int]float64{}
	asked := map[int]bool{}
	for _, spare := range []bool{false, true} {
		for _, slider := range s.sliders {
			if slider.Spare != spare || asked[slider.Stat] || spare && len(s.ways) > 0 {
				continue
			}
			asked[slider.Stat] = true
			if gain := strength(slider.Stat, 0.5) - strength(slider.Stat, -0.5); math.Abs(gain) > stats.Negligible {
				s.ways[slider.Stat] = math.Copysign(1, gain)
			}
		}
	}
}

// adjust gives each monster a ratio to aim at, and slides it there. That changes the
// ranking and so the pairings, so it goes round again. Single steps do the rest.
func (s *search) adjust() {
	const mostPasses = 12
	s.sliders = s.game.Sliders(s.best.Monsters)
	s.findWays()
	w, shares := s.best, make([]float64, s.best.Monsters)
	for pass := 0; pass < mostPasses && !s.done(); pass++ {
		next := s.approach(w, shares)
		if slices.Equal(next, shares) {
			break
		}
		moved, err := s.try(s.slid(next, s.ways))
		if err != nil {
			break
		}
		w, shares = moved, next
	}
	s.polish()
}

// aims multiplies every pairing's ratio by the one factor that would meet the value, short of any anomaly.
func (s *search) aims(pairings []Pairing) []Pairing {
	const largest = 9.6 // leaves room for whole steps
	held := func(ratio float64) float64 { return min(max(ratio, 1/largest), largest) }
	aims := slices.Clone(pairings)
	low, high := 0.01, 100.0
	for range 40 {
		factor := math.Sqrt(low * high)
		for i, p := range pairings {
			aims[i].Ratio = held(held(p.Ratio) * factor)
		}
		if s.tooWeak(conservativeEdge(aims)) {
			high = factor
		} else {
			low = factor
		}
	}
	return aims
}

// approach finds each monster's share that comes nearest its aim, by bisection, all monsters at once.
func (s *search) approach(w *weighed, shares []float64) []float64 {
	const halvings = 14
	aims := s.aims(w.Pairings)
	aims = aims[:min(len(aims), w.Monsters)] // players left over all face the first monster
	off := func(ratio float64, aim Pairing) float64 {
		factor := max(ratio/aim.Ratio, aim.Ratio/ratio)
		if (Pairing{Ratio: ratio}).Anomaly() {
			factor *= 2
		}
		return factor
	}
	best, trying := slices.Clone(shares), slices.Clone(shares)
	ratios, nearest, bounds := make([]float64, len(aims)), make([]float64, len(aims)), make([]stats.Span, len(aims))
	for i, aim := range aims {
		ratios[i], bounds[i] = w.Pairings[i].Ratio, stats.Span{Low: -1, High: 1}
		nearest[i] = off(ratios[i], aim)
	}
	for range halvings {
		for i, aim := range aims {
			monster := aim.Monster - s.players
			if ratios[i] > aim.Ratio {
				bounds[i].Low = trying[monster]
			} else {
				bounds[i].High = trying[monster]
			}
			trying[monster] = (bounds[i].Low + bounds[i].High) / 2
		}
		next, err := s.game.Ratios(s.slid(trying, s.ways), aims)
		if err != nil {
			break
		}
		ratios = next
		for i, aim := range aims {
			if monster := aim.Monster - s.players; off(ratios[i], aim) < nearest[i] {
				best[monster], nearest[i] = trying[monster], off(ratios[i], aim)
			}
		}
	}
	return best
}

// polish takes single steps from the best party, for as long as one helps.
func (s *search) polish() {
	mostTried := s.tried + 20_000/(s.players+s.best.Monsters+10)
	for before := (*weighed)(nil); before != s.best; {
		before = s.best
		for i, slider := range s.sliders {
			for _, by := range [2]int{1, -1} {
				if s.tried >= mostTried || s.meets(s.best) {
					return
				}
				steps := make([]int, len(s.sliders))
				copy(steps, s.best.Steps)
				steps[i] += by
				if s.ways[slider.Stat] != 0 && -slider.Down <= steps[i] && steps[i] <= slider.Up {
					_, _ = s.try(Party{s.best.Monsters, steps}) // a party in which the rules fail is not kept
				}
			}
		}
	}
}
