package random

// maxTotals bounds the totals worth listing: the work grows with their square.
const maxTotals = 2000

// Totals remembers the distributions of sums of dice.
type Totals map[[2]int][]float64

// Of returns the chance of each total of count dice from the lowest up, or nil if there are too many.
func (t Totals) Of(count, sides int) []float64 {
	if count*(sides-1) > maxTotals {
		return nil
	}
	if chances, ok := t[[2]int{count, sides}]; ok {
		return chances
	}
	chances := []float64{1}
	for range count {
		next := make([]float64, len(chances)+sides-1)
		for total, chance := range chances {
			each := chance / float64(sides)
			for face := range sides {
				next[total+face] += each
			}
		}
		chances = next
	}
	t[[2]int{count, sides}] = chances
	return chances
}
