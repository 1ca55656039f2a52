package random

// Paths visits every way that a piece of code can draw, by running it again and
// again: each run repeats the draws of the last, up to the deepest one that has
// an outcome left. It holds no pointer, so it can lie in a compiled program's memory.
//
//	for p.Begin(); ; { run(p); use(p.Mass); if !p.Next() { break } }
type Paths struct {
	Mass    float64 // the chance of the draws made so far in this run
	Width   int64   // the product of their numbers of outcomes, up to MaxWidth
	Depth   int64   // how many they are
	Length  int64   // of Draws
	TooWide int64   // 1 once some draw has had too many outcomes to list
	Draws   [MaxDepth]Draw
}

// The bounds of a run. With more draws, the runs could never all be made.
const (
	MaxDepth = 256
	MaxWidth = 1 << 20
)

// A Draw is the outcome that the present run takes, among so many.
type Draw struct{ Taken, Of uint32 }

// Begin starts the first run.
func (p *Paths) Begin() { p.Mass, p.Width, p.Depth, p.Length, p.TooWide = 1, 1, 0, 0, 0 }

// Next starts the next run, and reports whether there is one.
func (p *Paths) Next() bool {
	p.Mass, p.Width, p.Depth = 1, 1, 0
	for ; p.Length > 0; p.Length-- {
		last := &p.Draws[p.Length-1]
		last.Taken++
		if last.Taken < last.Of {
			return true
		}
	}
	return false
}

func (p *Paths) take(of int) int {
	switch {
	case of == 1:
		return 0
	case p.Depth == MaxDepth:
		p.TooWide = 1
		return 0
	case p.Depth == p.Length:
		p.Draws[p.Depth] = Draw{Of: uint32(of)}
		p.Length++
	}
	p.Depth, p.Width = p.Depth+1, min(p.Width*int64(of), MaxWidth)
	return int(p.Draws[p.Depth-1].Taken)
}

// Below draws a whole number from 0 to n-1.
func (p *Paths) Below(n int) int {
	p.Mass /= float64(n)
	return p.take(n)
}

// Among implements [Source].
func (p *Paths) Among(t *Table) int { return p.Weighted(t.Chances) }

// Chance implements [Source].
func (p *Paths) Chance(of float64) bool {
	return of >= 1 || of > 0 && p.Weighted([]float64{of, 1 - of}) == 0
}

// Weighted implements [Source].
func (p *Paths) Weighted(chances []float64) int {
	i := p.take(len(chances))
	p.Mass *= chances[i]
	return i
}
