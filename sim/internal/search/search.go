// Package search picks the best of some options by trying each of them many times. It knows nothing of games,
// and depends on no other package of the project.
package search

import (
	"math/bits"
	"slices"
)

// A Trial reports whether an option wins on the dice with some number. Every option is tried on the same
// dice (common random numbers), so that luck which they share drops out of their differences.
type Trial func(option, dice int) (won bool, err error)

// A Search holds room for its counts, and so allocates nothing once it has run. It serves one goroutine.
type Search struct {
	usual  []bool // whether option 0 won, by dice
	rivals []Rival
}

// A Rival is an option's record against option 0, on the same dice.
type Rival struct {
	Option       int
	Trials       int
	Gained, Lost int // trials that only it won, and that only option 0 did
}

func (r Rival) lead() int { return r.Gained - r.Lost }

// Gain is the share of its trials by which it led.
func (r Rival) Gain() float64 { return float64(r.lead()) / float64(max(r.Trials, 1)) }

// Choose spends about trials for each option by sequential halving (Karnin, Koren and Somekh, "Almost optimal
// exploration in multi-armed bandits", 2013): each stage gets an equal share, and drops the worse half. It takes
// fewer where the choice is plain, and more where it is close. Option 0 is the usual one. It stays to the end, and
// wins ties; the result is then the zero Rival.
func (s *Search) Choose(options, trials int, try Trial) (Rival, error) {
	stages := bits.Len(uint(options - 1))
	share := func(left int) int { return max(1, trials*options/(stages*left)) }
	total := 0
	for left := options; left > 1; left = (left + 1) / 2 {
		total += share(left)
	}
	open, err := s.tryUsual(total, try)
	if err != nil {
		return Rival{}, err
	}
	s.rivals = s.rivals[:0]
	for option := 1; option < options && open > 0; option++ {
		s.rivals = append(s.rivals, Rival{Option: option})
	}
	for left, done := options, 0; left > 1 && len(s.rivals) > 0; left = (left + 1) / 2 {
		s.rivals = s.rivals[:min(len(s.rivals), left-1)]
		for range share(left) {
			if err := s.tryRivals(done, try); err != nil {
				return Rival{}, err
			}
			if !s.usual[done] {
				open--
			}
			done++
			// One that would not lead even if it won every trial that option 0 has yet to lose needs no more.
			s.rivals = slices.DeleteFunc(s.rivals, func(r Rival) bool { return r.lead()+open <= 0 })
		}
		slices.SortStableFunc(s.rivals, func(a, b Rival) int { return b.lead() - a.lead() })
	}
	if len(s.rivals) == 0 {
		return Rival{}, nil
	}
	return s.confirm(trials, try)
}

// confirm has the leading rival play on against option 0 until its lead is clear or gone, as in a sequential sign
// test (Wald, 1945). A long fight asks the same question turn after turn, so that without this a poor move,
// such as an early potion, would sooner or later lead by luck.
func (s *Search) confirm(trials int, try Trial) (Rival, error) {
	const clear, longest = 2.5, 6 // standard deviations; times the trials of an option
	s.rivals = s.rivals[:1]
	r := &s.rivals[0]
	for end := r.Trials + longest*trials; r.lead() > 0; {
		if r.Trials == end || float64(r.lead()*r.lead()) >= clear*clear*float64(r.Gained+r.Lost) {
			return *r, nil
		}
		won, err := try(0, r.Trials)
		if s.usual = append(s.usual, won); err == nil {
			err = s.tryRivals(r.Trials, try)
		}
		if err != nil {
			return Rival{}, err
		}
	}
	return Rival{}, nil
}

// tryUsual gives option 0 all its trials first, and returns how many it lost.
func (s *Search) tryUsual(trials int, try Trial) (lost int, err error) {
	s.usual = s.usual[:0]
	for dice := range trials {
		won, err := try(0, dice)
		if err != nil {
			return 0, err
		}
		s.usual = append(s.usual, won)
		if !won {
			lost++
		}
	}
	return lost, nil
}

func (s *Search) tryRivals(dice int, try Trial) error {
	for i := range s.rivals {
		r := &s.rivals[i]
		won, err := try(r.Option, dice)
		r.Trials++
		switch {
		case err != nil:
			return err
		case won && !s.usual[dice]:
			r.Gained++
		case !won && s.usual[dice]:
			r.Lost++
		}
	}
	return nil
}
