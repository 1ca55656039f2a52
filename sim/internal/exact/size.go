package exact

import (
	"cmp"
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/lower"
	"github.com/oddsmith/oddsmith/sim/internal/opt"
	"github.com/oddsmith/oddsmith/sim/internal/random"
)

// Most fights that are too large for best play are so by far, and exploring them up to the limit would take long.
// A sample of their states shows it in a fraction of a second.
const (
	sizeAfter   = 50_000_000 // the work of exploring after which it is worth sampling
	sampledWork = 100_000_000
)

// A sighting is a state that a random walk passed through.
type sighting struct {
	state      uint64 // its fingerprint
	walk, step int32
}

// checkSize refuses, once, a process that has more states than its limits allow.
func (p *process) checkSize() error {
	if p.sized || p.work < sizeAfter {
		return nil
	}
	p.sized = true
	workPerState := float64(p.work) / float64(len(p.states))
	var seen []sighting
	var err error
	for walk, end := int32(0), p.work+sampledWork; err == nil && p.work < end; walk++ {
		seen, err = p.walk(seen, walk, end)
	}
	if states := leastStates(seen); states > float64(p.limits.states) || states*workPerState > float64(p.limits.work) {
		return ErrTooLarge
	}
	return err
}

// walk plays one fight with random moves, until it ends or the work reaches some amount. It takes unlikely outcomes
// as often as likely ones, and keeps to habits of its own, so that walks spread over the states.
func (p *process) walk(seen []sighting, walk int32, endWork int64) (_ []sighting, err error) {
	const mostRounds = 50 // as far as any process is explored, unless its states recur
	w := walker{chain: p.chain, habits: uint64(random.NewSeed(uint64(walk)))}
	w.stream = random.Key(w.habits).Stream(0)
	rounds := p.Plan.MaxRounds
	if p.Plan.Reached.ReadsRound {
		rounds = min(rounds, mostRounds)
	}
	from, mode := p.unborn(), int64(opt.Running)
	for step := int32(0); p.work < endWork; step++ {
		if err := w.step(from, mode); err != nil || p.Mode == opt.Running || p.Phase == lower.Ended {
			return seen, err
		}
		from, mode = p.save(from), opt.Resuming
		seen = append(seen, sighting{p.store.fingerprint(from), walk, step})
		p.work += int64(len(from) / 2)
		if p.Phase == lower.NewRound {
			rounds--
		}
		if rounds < 0 {
			break
		}
	}
	return seen, nil
}

type walker struct {
	*chain
	stream random.Stream
	habits uint64
}

// step goes down one path to the next pause. A draw's outcomes are known only once it has been made, so each that is
// changed takes another run.
func (w *walker) step(from []uint64, mode int64) error {
	site := w.store.stacks.hash(from[max(len(from)-sitesWords, 0):])
	if mode == opt.Resuming && w.Phase == lower.Deciding {
		w.Decision.Reply = lower.Reply(w.pick(site, 1+int(w.Decision.Count))) + lower.FollowTactics
	}
	w.Paths.Begin()
	err := w.run(from, mode)
	for i := int64(0); err == nil && i < w.Paths.Length; i++ {
		if taken := w.pick(mix(site+uint64(i)), int(w.Paths.Draws[i].Of)); taken != 0 {
			w.Paths.Begin()
			w.Paths.Draws[i].Taken, w.Paths.Length = uint32(taken), i+1
			err = w.run(from, mode)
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

// leastStates is a low estimate of the states in all, from how many were seen by one walk and by two (Chao,
// "Estimating the population size for capture-recapture data with unequal catchability", 1987). The first steps of
// all walks are alike and pull it down, so it is the greatest of those that leave out more and more of them.
func leastStates(seen []sighting) (least float64) {
	const unluckyPairs = 30 // that chance may have hidden
	slices.SortFunc(seen, func(a, b sighting) int { return cmp.Or(cmp.Compare(a.state, b.state), int(a.walk-b.walk)) })
	for skipped := int32(1); len(seen) > 0; skipped *= 2 {
		var seenBy [3]float64 // one walk, two, and more
		for rest := seen; len(rest) > 0; {
			walks, n := 1, 1
			for ; n < len(rest) && rest[n].state == rest[0].state; n++ {
				if rest[n].walk != rest[n-1].walk {
					walks++
				}
			}
			seenBy[min(walks, 3)-1]++
			rest = rest[n:]
		}
		unseen := float64(seenBy[0]*seenBy[0]) / (2 * (seenBy[1] + unluckyPairs))
		least = max(least, seenBy[0]+seenBy[1]+seenBy[2]+unseen)
		seen = slices.DeleteFunc(seen, func(s sighting) bool { return s.step < skipped })
	}
	return least
}
