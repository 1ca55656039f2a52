package exact

import (
	"cmp"
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/lower"
	"github.com/oddsmith/oddsmith/sim/internal/opt"
	"github.com/oddsmith/oddsmith/sim/internal/random"
)

// Most fights that are too large for best play are so by far, and exploring them up to the limit would take long.
// A sample of their states shows it much sooner. One is taken after this much work, and again whenever that has doubled.
const firstSizing = 20_000_000

// A sighting is a state that a random walk passed through.
type sighting struct {
	state      uint64 // its fingerprint
	walk, step int32
}

// checkSize refuses a process that has more states than its limits allow.
func (p *process) checkSize() (err error) {
	if p.work < max(2*p.sizedAt, firstSizing) {
		return nil
	}
	p.sizedAt = p.work
	var seen []sighting
	for walk, end := int32(0), p.work+p.work/4; err == nil && p.work < end; walk++ {
		seen, err = p.walk(seen, walk, end)
	}
	states, workPerState := leastStates(seen), float64(p.sizedAt)/float64(len(p.states))
	if states > float64(p.limits.states) || float64(states*workPerState) > float64(p.limits.work) {
		return ErrTooLarge
	}
	return err
}

// walk plays on with random moves from one of the states that were found last, until the fight ends or the work
// reaches some amount. It takes unlikely outcomes as often as likely ones, and keeps to habits of its own, so
// that walks spread over the states.
func (p *process) walk(seen []sighting, walk int32, endWork int64) ([]sighting, error) {
	w := walker{chain: p.chain, habits: uint64(random.NewSeed(uint64(walk)))}
	w.stream = random.Key(w.habits).Stream(0)
	start := node(len(p.states) - 1 - w.stream.Below(1+len(p.states)/2))
	if len(p.between) > 0 {
		start = p.between[len(p.between)-1-w.stream.Below(1+(len(p.between)-1)/2)]
	}
	from, rounds := slices.Clone(p.store.unpack(uint32(start))), p.horizon-len(p.reached)
	if !p.Plan.Reached.ReadsRound { // states that recur are all explored, however far
		rounds = p.Plan.MaxRounds - len(p.reached)
	}
	p.Phase, p.Decision.Count = lower.Phase(p.states[start].phase), 0
	for step := int32(0); p.work < endWork && p.Phase != lower.Ended && rounds >= 0; step++ {
		if err := w.step(from); err != nil || p.Mode == opt.Running {
			return seen, err
		}
		from = p.save(from)
		seen = append(seen, sighting{p.store.fingerprint(from), walk, step})
		p.work += int64(40 + len(from)/2)
		if p.Phase == lower.NewRound {
			rounds--
		}
	}
	p.work++
	return seen, nil
}

type walker struct {
	*chain
	stream random.Stream
	habits uint64
}

// step goes down one path to the next pause. A draw's outcomes are known only once it has been made, so each that is
// changed takes another run.
func (w *walker) step(from []uint64) error {
	site := w.store.stacks.hash(from[max(len(from)-sitesWords, 0):])
	if w.Phase == lower.Deciding {
		w.Decision.Reply = lower.Reply(w.pick(site, 1+int(w.Decision.Count))) + lower.FollowTactics
	}
	w.Paths.Begin()
	err := w.run(from, opt.Resuming)
	for i := int64(0); err == nil && i < w.Paths.Length; i++ {
		if taken := w.pick(mix(site+uint64(i)), int(w.Paths.Draws[i].Of)); taken != 0 {
			w.Paths.Begin()
			w.Paths.Draws[i].Taken, w.Paths.Length = uint32(taken), i+1
			err = w.run(from, opt.Resuming)
		}
	}
	return err
}

// sitesWords is how many words at the end of a state say where the program paused, and for which unit.
const sitesWords = 2

// pick draws a number below n. At each site a walk has a favourite, and a strength of its liking for it.
func (w *walker) pick(site uint64, n int) int {
	const strengths = 16
	habit := random.Key(mix(w.habits + site)).Stream(1)
	if habit.Below(strengths) > w.stream.Below(strengths) {
		return habit.Below(n)
	}
	return w.stream.Below(n)
}

// leastStates is a low estimate of the states in all. Walks are alike where they start and where the fight ends,
// which pulls an estimate down. So this is the greatest of those from all steps, and from each stretch of them.
func leastStates(seen []sighting) float64 {
	slices.SortFunc(seen, func(a, b sighting) int { return cmp.Or(cmp.Compare(a.state, b.state), int(a.walk-b.walk)) })
	least := population(seen)
	for from := int32(1); len(seen) > 0; from *= 2 {
		seen = slices.DeleteFunc(seen, func(s sighting) bool { return s.step < from })
		stretch := slices.DeleteFunc(slices.Clone(seen), func(s sighting) bool { return s.step >= 4*from })
		least = max(least, population(stretch))
	}
	return least
}

// population estimates the states from how many were seen by one walk and by two (Chao, "Estimating the population
// size for capture-recapture data with unequal catchability", 1987). The sightings are sorted.
func population(seen []sighting) float64 {
	var seenBy [3]float64 // one walk, two, and more
	all := map[int32]bool{}
	for rest := seen; len(rest) > 0; {
		walks, n := 1, 1
		for ; n < len(rest) && rest[n].state == rest[0].state; n++ {
			if rest[n].walk != rest[n-1].walk {
				walks++
			}
		}
		seenBy[min(walks, 3)-1]++
		all[rest[0].walk], rest = true, rest[n:]
	}
	unluckyPairs := float64(10 + 3*len(seen)/(2*len(all)+1)) // two walks that meet may share all their states
	return seenBy[0] + seenBy[1] + seenBy[2] + float64(seenBy[0]*seenBy[0])/(2*(seenBy[1]+unluckyPairs))
}
