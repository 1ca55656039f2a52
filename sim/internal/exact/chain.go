package exact

import (
	"errors"
	"math"
	"slices"
	"unsafe"

	"github.com/oddsmith/oddsmith/sim/internal/combat"
	"github.com/oddsmith/oddsmith/sim/internal/engine"
	"github.com/oddsmith/oddsmith/sim/internal/lower"
	"github.com/oddsmith/oddsmith/sim/internal/opt"
)

// maxBytes bounds the chain. The collector's slack can double it.
const maxBytes = 400 << 20

// A chain is the states found so far. Each is explored once, when mass first needs it.
type chain struct {
	*engine.Machine
	halt          func() error
	work, maxWork int64
	polled        int64
	bytes         int

	states []state
	byHash map[uint64]int32 // the latest state with each
	ends   map[combat.Result]int32

	used     [2]int // the words of each side's records, at least
	measured bool   // and exactly

	now   []uint64
	found []edge
}

type state struct {
	words         []uint64       // see save
	end           *combat.Result // instead, once the fight is over
	edges         []edge         // nil until explored
	betweenRounds bool
	unmeasured    bool  // the fight has ended, and its measures are next
	place         int32 // in chain.found, if it is there
	sameHash      int32 // an earlier state, or -1
}

type edge struct {
	to     int32
	chance float64
}

func newChain(m *engine.Machine, halt func() error, maxWork int64) *chain {
	return &chain{
		Machine: m, halt: halt, maxWork: maxWork, byHash: map[uint64]int32{}, ends: map[combat.Result]int32{},
	}
}

func (c *chain) words() []uint64 {
	return unsafe.Slice((*uint64)(unsafe.Pointer(&c.Memory[0])), len(c.Memory)/8)
}

// A state is the fight's numbers, each side's records and the stack, after a word that holds the
// numbers of records. A record is all zeros only if it has not spawned, like all after it.
const header = 1

// records returns the words of a side's records that are in use. A run can only add to them.
func (c *chain) records(side combat.Side) []uint64 {
	room := c.words()[c.Records[side]/8 : [2]int{c.Records[combat.Monsters], c.Stack}[side]/8]
	size, end := c.RecordSize/8, c.used[side]
	for !c.measured && end < len(room) && !isZero(room[end:end+size]) {
		end += size
	}
	c.used[side] = end
	return room[:end]
}

func isZero(words []uint64) bool {
	var all uint64
	for _, word := range words {
		all |= word
	}
	return all == 0
}

func (c *chain) save(words []uint64) []uint64 {
	players, monsters := c.records(combat.Players), c.records(combat.Monsters)
	c.measured = true
	words = append(append(words[:0], uint64(len(players))<<32|uint64(len(monsters))),
		c.words()[c.State/8:c.StateEnd/8]...)
	return append(append(append(words, players...), monsters...), c.words()[c.Stack/8:c.Top/8]...)
}

func (c *chain) load(words []uint64) {
	sizes, rest := [2]int{int(words[0] >> 32), int(uint32(words[0]))}, words[header:]
	rest = rest[copy(c.words()[c.State/8:c.StateEnd/8], rest):]
	for side, size := range sizes {
		used := c.records(combat.Side(side))
		if len(used) > size {
			clear(used[size:])
		}
		rest = rest[copy(used[:size], rest):]
	}
	c.used, c.measured = sizes, false
	c.Top = int64(c.Stack + 8*copy(c.words()[c.Stack/8:], rest))
}

// spawns lists the ways in which a fight begins.
func (c *chain) spawns() ([]edge, error) {
	return c.follow(make([]uint64, header+(c.StateEnd-c.State)/8), opt.Running)
}

// edges lists the ways from a state to the next pause.
func (c *chain) edges(id int32) ([]edge, error) {
	if c.states[id].edges == nil {
		edges, err := c.follow(c.states[id].words, opt.Resuming)
		c.states[id].edges = edges
		return edges, err
	}
	return c.states[id].edges, c.withinLimits()
}

func (c *chain) run(from []uint64, mode int64) error {
	c.load(from)
	c.Mode = mode
	work, err := c.Run()
	c.work += work + int64(20+len(from)/2)
	if errors.Is(err, engine.ErrNoRoom) {
		return ErrTooLarge
	} else if err != nil {
		return err
	}
	return c.withinLimits()
}

// follow runs down each path from some words, and notes where it leads.
func (c *chain) follow(from []uint64, mode int64) ([]edge, error) {
	c.found = c.found[:0]
	c.Paths.Begin()
	for more := true; more; more = c.Paths.Next() {
		if err := c.run(from, mode); err != nil {
			return nil, err
		}
		id := c.intern()
		s := &c.states[id]
		if int(s.place) >= len(c.found) || c.found[s.place].to != id {
			s.place, c.found = int32(len(c.found)), append(c.found, edge{to: id})
		}
		c.found[s.place].chance += c.Paths.Mass
	}
	c.bytes += 16 * len(c.found)
	return slices.Clone(c.found), nil
}

// timeOut returns the result of a state between rounds, were there no more.
func (c *chain) timeOut(id int32) (combat.Result, error) {
	c.Paths.Begin()
	c.TimeUp = 1
	err := c.run(c.states[id].words, opt.Resuming)
	return c.Results(1)[0], err
}

func (c *chain) withinLimits() error {
	switch {
	case c.work > c.maxWork || c.bytes > maxBytes || c.Paths.TooWide != 0:
		return ErrTooLarge
	case c.halt != nil && c.work > c.polled+1_000_000:
		c.polled = c.work
		return c.halt()
	default:
		return nil
	}
}

const fewEdges = 4

// sameBytes is slices.Equal, by the runtime's vector instructions.
func sameBytes(a, b []uint64) bool {
	text := func(words []uint64) string {
		return unsafe.String((*byte)(unsafe.Pointer(unsafe.SliceData(words))), 8*len(words))
	}
	return text(a) == text(b)
}

// intern returns the state that the fight is in.
func (c *chain) intern() int32 {
	next := int32(len(c.states))
	if c.Mode == opt.Running {
		end := c.Results(1)[0]
		end.Rounds = 0 // the flow counts them
		if id, known := c.ends[end]; known {
			return id
		}
		c.ends[end], c.bytes = next, c.bytes+300
		c.states = append(c.states, state{end: new(end)})
		return next
	}
	c.now = c.save(c.now)
	for _, e := range c.found[:min(len(c.found), fewEdges)] {
		if sameBytes(c.now, c.states[e.to].words) {
			return e.to // as most paths from one state do
		}
	}
	c.work += int64(8 + len(c.now)/2)
	hash := c.hash(c.now)
	first, known := c.byHash[hash]
	if !known {
		first = -1
	}
	for id := first; id >= 0; id = c.states[id].sameHash {
		if c.equal(c.now, c.states[id].words) {
			return id
		}
	}
	c.work, c.bytes, c.byHash[hash] = c.work+40, c.bytes+130+8*len(c.now), next
	c.states = append(c.states, state{
		words: slices.Clone(c.now), sameHash: first,
		betweenRounds: c.Phase == lower.NewRound, unmeasured: c.Phase == lower.Ended,
	})
	return next
}

// eachFloat visits the index of each word of a state that is a float.
func (c *chain) eachFloat(words []uint64, visit func(i int)) {
	at, end := header, header+len(c.FloatWords[0])+int(words[0]>>32)+int(uint32(words[0]))
	for floats := c.FloatWords[0]; at < end; at, floats = at+len(floats), c.FloatWords[1] {
		for i, isFloat := range floats {
			if isFloat {
				visit(at + i)
			}
		}
	}
}

// rounded rounds a fraction to about 1e-12, far inside what the rules count as
// equal, so that the same blows in another order lead to the same state.
func rounded(bits uint64) uint64 {
	x := math.Float64frombits(bits)
	if math.Abs(x) < 1<<12 {
		x = math.RoundToEven(x*0x1p40) * 0x1p-40
	}
	return math.Float64bits(x + 0)
}

// hash is a sum over the words, so that a float can be exchanged for its rounding afterwards.
func (c *chain) hash(words []uint64) (sum uint64) {
	term := func(i int, word uint64) uint64 {
		z := (word ^ word>>29 + uint64(i)*0x9e3779b97f4a7c15) * 0xbf58476d1ce4e5b9
		return (z ^ z>>32) * 0x94d049bb133111eb
	}
	for i, word := range words {
		sum += term(i, word)
	}
	c.eachFloat(words, func(i int) {
		if near := rounded(words[i]); near != words[i] {
			sum += term(i, near) - term(i, words[i])
		}
	})
	return sum
}

func (c *chain) equal(a, b []uint64) bool {
	if len(a) != len(b) || a[0] != b[0] {
		return false
	}
	differences := 0
	for i := range a {
		if a[i] != b[i] {
			differences++
		}
	}
	if differences > 0 {
		c.eachFloat(a, func(i int) {
			if a[i] != b[i] && rounded(a[i]) == rounded(b[i]) {
				differences--
			}
		})
	}
	return differences == 0
}
