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

// limits bound a chain. The collector's slack can double its bytes.
type limits struct {
	work          int64
	bytes, states int
}

// A chain is the states found so far. Each is explored once, when it is first needed.
type chain struct {
	*engine.Machine
	halt   func() error
	limits limits
	work   int64
	polled int64

	store   store
	states  []state // by their numbers in the store
	endings []combat.Result
	ends    map[combat.Result]node

	situations map[node]uint64 // of the decisions, unless it is nil

	moves   []move
	targets []node        // of each move in turn
	chances table[uint64] // the bits of those of a move, which many share

	used      [2]int   // the words of each side's records, at least
	measured  bool     // and exactly
	unspawned []uint64 // a record of zeros
	sides     [3]int   // the word at which each side's records begin, and then the stack

	now   []uint64
	found struct { // by the move that is being followed
		targets []node
		chances []float64
	}
}

// A node is the number of a state or, below 0, the complement of an ending's.
type node int32

type state struct {
	first, moves int32 // in chain.moves; none until it is explored
	place        int32 // in chain.found, if it is there
	phase        uint8 // a lower.Phase
	won          bool  // if the fight has Ended, and its measures are next
}

func (s *state) is(phase lower.Phase) bool { return lower.Phase(s.phase) == phase }

// A move is one way to go on from a state: the only one, unless a player is to choose. The first is the tactics'.
type move struct {
	first, chances uint32 // in chain.targets and chain.chances
	reply          int32  // a lower.Reply
}

func newChain(m *engine.Machine, halt func() error, l limits) *chain {
	return &chain{
		Machine: m, halt: halt, limits: l, store: newStore(m.FloatWords), ends: map[combat.Result]node{},
		unspawned: make([]uint64, m.RecordSize/8),
		sides:     [3]int{m.Records[combat.Players] / 8, m.Records[combat.Monsters] / 8, m.Stack / 8},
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
	room := c.words()[c.sides[side]:c.sides[side+1]]
	size, end := len(c.unspawned), c.used[side]
	for !c.measured && end < len(room) && !sameBytes(room[end:end+size], c.unspawned) {
		end += size
	}
	c.used[side] = end
	return room[:end]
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

// spawns is the ways in which a fight begins.
func (c *chain) spawns() (move, error) {
	err := c.follow(c.unborn(), opt.Running)
	return c.keep(lower.FollowTactics), err
}

// unborn is the state before the fight.
func (c *chain) unborn() []uint64 { return make([]uint64, header+(c.StateEnd-c.State)/8) }

// movesOf explores a state if it has not been.
func (c *chain) movesOf(id node) ([]move, error) {
	if s := c.states[id]; s.moves > 0 {
		return c.moves[s.first:][:s.moves], c.withinLimits()
	}
	from, first, choices := c.store.unpack(uint32(id)), len(c.moves), lower.Reply(0)
	if c.states[id].is(lower.Deciding) {
		choices = lower.Reply(c.states[id].first)
	}
	for reply := lower.FollowTactics; reply < choices; reply++ {
		c.Decision.Reply = reply
		if err := c.follow(from, opt.Resuming); err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(c.moves[first:], c.isFound) {
			c.moves = append(c.moves, c.keep(reply))
		}
	}
	c.states[id].first, c.states[id].moves = int32(first), int32(len(c.moves)-first)
	return c.moves[first:], nil
}

// edges returns where a move leads, and how likely each is.
func (c *chain) edges(m move) (targets []node, chances []float64) {
	bits := c.chances.list(m.chances)
	return c.targets[m.first:][:len(bits)], unsafe.Slice((*float64)(unsafe.Pointer(unsafe.SliceData(bits))), len(bits))
}

// isFound reports whether a move is the same as that which was just followed.
func (c *chain) isFound(m move) bool {
	targets, chances := c.edges(m)
	return slices.Equal(targets, c.found.targets) && slices.Equal(chances, c.found.chances)
}

// keep stores the move that was just followed.
func (c *chain) keep(reply lower.Reply) move {
	c.now = c.now[:0]
	for _, chance := range c.found.chances {
		c.now = append(c.now, math.Float64bits(chance))
	}
	m := move{uint32(len(c.targets)), c.chances.number(c.now), int32(reply)}
	c.targets = append(c.targets, c.found.targets...)
	return m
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

// follow runs down each path from some words to the next pause, and notes where it leads.
func (c *chain) follow(from []uint64, mode int64) error {
	found := &c.found
	found.targets, found.chances = found.targets[:0], found.chances[:0]
	c.Paths.Begin()
	for more := true; more; more = c.Paths.Next() {
		if err := c.run(from, mode); err != nil {
			return err
		}
		id := c.intern()
		place := c.placeOf(id)
		if place < 0 {
			place = len(found.targets)
			found.targets, found.chances = append(found.targets, id), append(found.chances, 0)
		}
		if id >= 0 {
			c.states[id].place = int32(place)
		}
		found.chances[place] += c.Paths.Mass
	}
	return nil
}

// placeOf finds a node among those that the present move leads to, or returns -1.
func (c *chain) placeOf(id node) int {
	if id < 0 {
		return slices.Index(c.found.targets, id)
	}
	if place := int(c.states[id].place); place < len(c.found.targets) && c.found.targets[place] == id {
		return place
	}
	return -1
}

// timeOut returns the result of a state between rounds, were there no more.
func (c *chain) timeOut(id node) (combat.Result, error) {
	c.Paths.Begin()
	c.TimeUp = 1
	err := c.run(c.store.unpack(uint32(id)), opt.Resuming)
	c.TimeUp = 0
	return c.Results(1)[0], err
}

func (c *chain) bytes() int {
	const perState, perMove, perEnding = 16 + 12, 12, 300 // a state's with its mass or value
	return c.store.bytes() + c.chances.bytes() + 4*len(c.targets) +
		perState*len(c.states) + perMove*len(c.moves) + perEnding*len(c.endings)
}

func (c *chain) withinLimits() error {
	const pollWork = 100_000
	switch {
	case c.work > c.limits.work || len(c.states) > c.limits.states || c.Paths.TooWide != 0:
		return ErrTooLarge
	case c.work < c.polled+pollWork:
		return nil
	case c.bytes() > c.limits.bytes:
		return ErrTooLarge
	}
	c.polled = c.work
	if c.halt == nil {
		return nil
	}
	return c.halt()
}

// intern returns the node that the fight is at.
func (c *chain) intern() node {
	if c.Mode == opt.Running {
		end := c.Results(1)[0]
		end.Rounds = 0 // the flow counts them
		if _, known := c.ends[end]; !known {
			c.ends[end], c.endings = ^node(len(c.endings)), append(c.endings, end)
		}
		return c.ends[end]
	}
	c.now = c.save(c.now)
	// Memory counts as work, or an attempt of a second on large states could take a gigabyte.
	held := c.store.bytes()
	id := c.store.number(c.now)
	c.work += 8 + int64(c.store.bytes()-held)
	if int(id) == len(c.states) {
		s := state{phase: uint8(c.Phase), won: c.Phase == lower.Ended && c.Answer == float64(combat.Win)}
		if c.Phase == lower.Deciding {
			s.first = int32(c.Decision.Count) // kept there until it is explored
			if c.situations != nil {
				c.situations[node(id)] = c.Situation(c.Plan.Reached)
			}
		}
		c.work, c.states = c.work+40, append(c.states, s)
	}
	return node(id)
}
