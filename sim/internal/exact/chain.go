package exact

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/engine"
	"github.com/oddsmith/oddsmith/sim/internal/random"
)

// maxBytes bounds the chain. The collector's slack can double it.
const maxBytes = 400 << 20

// A chain is the states found so far. Each is explored once, when mass first needs it.
type chain struct {
	fight   *engine.Fight
	paths   random.Paths
	maxWork int64
	polled  int64
	bytes   int

	states []state
	ids    map[string]int32
	ends   map[engine.Result]int32

	before, after engine.Snapshot
	key           []byte
	found         []edge
	latest        int32
}

type state struct {
	snapshot      engine.Snapshot
	end           *engine.Result // instead, once the fight is over
	edges         []edge         // nil until explored
	betweenRounds bool
	place         int32 // in chain.found, if it is there
}

type edge struct {
	to     int32
	chance float64
}

func newChain(f *engine.Fight, maxWork int64) *chain {
	c := &chain{fight: f, maxWork: maxWork, ids: map[string]int32{}, ends: map[engine.Result]int32{}}
	f.FollowPaths(&c.paths)
	return c
}

func (c *chain) spawns() ([]edge, error) {
	spawn := func() { c.fight.Begin(0, -1) }
	c.paths.Begin()
	spawn()
	return c.follow(spawn)
}

// edges plays from a state up to the first step that draws, or the round's end, and then lists that step.
func (c *chain) edges(id int32) ([]edge, error) {
	if known := c.states[id].edges; known != nil {
		return known, c.withinLimits()
	}
	f := c.fight
	f.Load(c.states[id].snapshot)
	for c.paths.Begin(); ; {
		c.before = f.Save(c.before[:0])
		f.Work += int64(2 + len(c.before)/8)
		if f.Step(); c.paths.Drew() || f.Ended() || f.BetweenRounds() || f.Err() != nil || f.Work > c.maxWork {
			break
		}
	}
	edges, err := c.follow(func() {
		f.Load(c.before)
		f.Step()
	})
	c.states[id].edges = edges
	return edges, err
}

// follow notes where the path just run has led, then runs each of the others.
func (c *chain) follow(run func()) ([]edge, error) {
	c.found = c.found[:0]
	for {
		if err := c.withinLimits(); err != nil {
			return nil, err
		}
		id := c.intern()
		c.latest = id
		s := &c.states[id]
		if int(s.place) >= len(c.found) || c.found[s.place].to != id {
			s.place, c.found = int32(len(c.found)), append(c.found, edge{to: id})
		}
		c.found[s.place].chance += c.paths.Mass
		if !c.paths.Next() {
			c.bytes += 16 * len(c.found)
			return slices.Clone(c.found), nil
		}
		run()
	}
}

func (c *chain) withinLimits() error {
	f := c.fight
	switch {
	case f.Err() != nil:
		return f.Err()
	case f.Work > c.maxWork || c.bytes > maxBytes || c.paths.TooWide:
		return ErrTooLarge
	case f.Halt != nil && f.Work > c.polled+1_000_000:
		c.polled = f.Work
		return f.Halt()
	default:
		return nil
	}
}

// intern returns the state that the fight is in.
func (c *chain) intern() int32 {
	f, next := c.fight, int32(len(c.states))
	if f.Ended() {
		end := f.Result
		end.Rounds = 0 // the flow counts them
		if id, known := c.ends[end]; known {
			return id
		}
		c.ends[end], c.bytes = next, c.bytes+300
		c.states = append(c.states, state{end: new(end)})
		return next
	}
	c.after = f.Save(c.after[:0])
	if int(c.latest) < len(c.states) && slices.Equal(c.after, c.states[c.latest].snapshot) {
		f.Work += int64(6 + len(c.after)/3)
		return c.latest // as neighbouring paths mostly do
	}
	c.key = appendKey(c.key[:0], c.after)
	f.Work += int64(12 + len(c.after))
	if id, known := c.ids[string(c.key)]; known {
		return id
	}
	f.Work += 100
	c.ids[string(c.key)], c.bytes = next, c.bytes+200+len(c.key)+8*len(c.after)
	c.states = append(c.states, state{snapshot: slices.Clone(c.after), betweenRounds: f.BetweenRounds()})
	return next
}

// appendKey rounds each fraction to about 1e-12, far inside what the rules count
// as equal, so that the same blows in another order lead to the same state.
func appendKey(key []byte, s engine.Snapshot) []byte {
	for _, x := range s {
		if small := byte(x); float64(small) == x && small < 255 {
			key = append(key, small)
			continue
		}
		if math.Abs(x) < 1<<12 {
			x = math.RoundToEven(x*0x1p40) * 0x1p-40
			if small := byte(x); float64(small) == x && small < 255 {
				key = append(key, small)
				continue
			}
		}
		key = binary.LittleEndian.AppendUint64(append(key, 255), math.Float64bits(x))
	}
	return key
}
