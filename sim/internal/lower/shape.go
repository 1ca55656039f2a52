package lower

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/oddsmith/oddsmith/sim/internal/combat"
	"github.com/oddsmith/oddsmith/sim/internal/ir"
	"github.com/oddsmith/oddsmith/sim/internal/name"
	"github.com/oddsmith/oddsmith/sim/internal/plan"
	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// Breadth says how much a program assumes of the numbers of the plans that it is made for.
type Breadth uint8

// The breadths, from the fastest code to the most widely used.
const (
	Tight     Breadth = iota // a number that is the same in all of them is a constant
	Loose                    // every number is data, of a like size and sign, and whole if theirs are
	Looser                   // of any sign, and not whole
	Canonical                // nothing is assumed, so the program follows from the forms alone
)

// A Shape is what some plans have in common: the code for all their pieces, and room for any of their rosters.
type Shape struct {
	Plans   []*plan.Plan
	Breadth Breadth

	pieces       map[plan.Key]*plan.Piece
	sorted       []*plan.Piece
	bySlot       map[plan.Slot][]*plan.Piece // the fight's, then the builds' own, then the traits' in group order
	terms        *plan.Terms
	actions      []*plan.Piece
	statuses     []*plan.Piece
	entries      []entry // of all tactics
	classes      []plan.Class
	classID      map[plan.Class]int
	rosters      [2]roster
	grows        bool
	immunities   bool       // of units or traits
	attackValues []name.Key // that on_would_hit reads
	causes       int        // statements of triggers that can set off others
}

// An entry is one tactic of a piece.
type entry struct {
	piece *plan.Piece
	index int
}

// A roster is what is known of a side.
type roster struct {
	fixed         []fixedMember // nil unless every fight has these
	atOnce, inAll int           // the room for units
}

type fixedMember struct {
	count   int
	classes []int
}

// Compatible reports whether two plans can share a program: they differ in no piece that both have.
func Compatible(a, b *plan.Plan) bool {
	for key, piece := range a.Pieces {
		if other := b.Pieces[key]; other != nil && other.Form != piece.Form {
			return false
		}
	}
	return true
}

// NewShape takes plans that are all compatible. With open, it assumes nothing of their rosters but the size.
func NewShape(plans []*plan.Plan, breadth Breadth, open bool) *Shape {
	s := &Shape{
		Plans: plans, Breadth: breadth, classID: map[plan.Class]int{},
		pieces: map[plan.Key]*plan.Piece{}, bySlot: map[plan.Slot][]*plan.Piece{},
	}
	for _, p := range plans {
		maps.Copy(s.pieces, p.Pieces)
		for _, k := range p.Kinds {
			s.classID[k.Class] = 0
		}
		s.grows, s.immunities = s.grows || len(p.Reserves) > 0, s.immunities || p.Immunities
		s.attackValues = slices.AppendSeq(s.attackValues, maps.Keys(p.Reached.AttackValues))
	}
	slices.Sort(s.attackValues)
	s.attackValues = slices.Compact(s.attackValues)
	s.terms = s.pieces[plan.Key{}].Terms
	for _, key := range slices.SortedFunc(maps.Keys(s.pieces), compareKeys) {
		s.file(s.pieces[key])
	}
	s.classes = slices.SortedFunc(maps.Keys(s.classID), func(a, b plan.Class) int {
		return cmp.Or(cmp.Compare(a.Side, b.Side), cmp.Compare(a.Tactics, b.Tactics))
	})
	for i, class := range s.classes {
		s.classID[class] = i
	}
	for _, side := range sides {
		s.rosters[side] = s.roster(side, open || breadth == Canonical)
	}
	return s
}

func compareKeys(a, b plan.Key) int {
	owners := [...]int{plan.OfFight: 0, plan.OfBuild: 1, plan.OfTrait: 2}
	return cmp.Or(cmp.Compare(a.Role, b.Role), owners[a.Owner]-owners[b.Owner],
		a.Trait.Group-b.Trait.Group, a.Trait.Index-b.Trait.Index, a.Index-b.Index, cmp.Compare(a.Own, b.Own))
}

func (s *Shape) file(piece *plan.Piece) {
	slot := piece.Slot
	s.sorted, s.causes = append(s.sorted, piece), s.causes+causes(piece.Script)
	switch piece.Role {
	case plan.Action:
		s.actions = append(s.actions, piece)
	case plan.Status:
		s.statuses = append(s.statuses, piece)
		for _, script := range piece.Status.Triggers {
			s.causes += causes(script)
		}
	case plan.Modifier:
		slot.Index = piece.Modifier.Stat
	case plan.Tactics:
		for i := range piece.Tactics {
			s.entries = append(s.entries, entry{piece, i})
		}
	case plan.FightTerms, plan.Table, plan.Trigger, plan.Formula, plan.Base:
	}
	s.bySlot[slot] = append(s.bySlot[slot], piece)
}

func (s *Shape) roster(side combat.Side, open bool) roster {
	r := roster{fixed: s.fixedMembers(s.Plans[0], side)}
	for _, p := range s.Plans {
		atOnce, inAll := p.Room(side)
		r.atOnce, r.inAll = max(r.atOnce, atOnce), max(r.inAll, inAll)
		open = open || !r.seats(s.fixedMembers(p, side))
	}
	if open || r.fixed == nil {
		r.fixed, r.atOnce, r.inAll = nil, min(roomFor(r.atOnce), rules.MaxSideUnits), roomFor(r.inAll)
	}
	return r
}

// fewUnits is a side that is scanned, sorted and mustered in the plainest way.
const fewUnits = 16

func (s *Shape) isCrowded() bool { return s.rosters[0].atOnce+s.rosters[1].atOnce > 32*fewUnits }

func roomFor(units int) int {
	room := fewUnits
	for room < units {
		room *= 4
	}
	return room
}

func (s *Shape) fixedMembers(p *plan.Plan, side combat.Side) []fixedMember {
	if s.grows || side == combat.Monsters && len(p.Waves) > 1 {
		return nil
	}
	var fixed []fixedMember
	for _, m := range p.Sides()[side] {
		if len(m.Counts.Values) > 1 {
			return nil
		}
		member := fixedMember{count: m.Most}
		for _, k := range m.Kinds {
			member.classes = append(member.classes, s.classID[k.Class])
		}
		slices.Sort(member.classes)
		member.classes = slices.Compact(member.classes)
		fixed = append(fixed, member)
	}
	if units := countUnits(fixed); units == 0 || units > rules.MaxSideUnits {
		return nil
	}
	return fixed
}

func countUnits(members []fixedMember) int {
	units := 0
	for _, m := range members {
		units += m.count
	}
	return units
}

func (r roster) seats(members []fixedMember) bool {
	return slices.EqualFunc(r.fixed, members, func(a, b fixedMember) bool {
		return a.count == b.count && slices.Equal(a.classes, b.classes)
	})
}

// HasCode reports whether the shape has every piece and class of a plan.
func (s *Shape) HasCode(p *plan.Plan) bool {
	for key, piece := range p.Pieces {
		if own := s.pieces[key]; own == nil || own.Form != piece.Form {
			return false
		}
	}
	return (s.immunities || !p.Immunities) && !slices.ContainsFunc(p.Kinds, func(k *plan.Kind) bool {
		_, known := s.classID[k.Class]
		return !known
	})
}

// Covers reports whether it has room for the plan's roster too.
func (s *Shape) Covers(p *plan.Plan) bool {
	return s.HasCode(p) && !slices.ContainsFunc(sides[:], func(side combat.Side) bool {
		r := s.rosters[side]
		atOnce, inAll := p.Room(side)
		return atOnce > r.atOnce || inAll > r.inAll || r.fixed != nil && !r.seats(s.fixedMembers(p, side))
	})
}

// Code is equal for shapes that have the same pieces and classes.
func (s *Shape) Code() string {
	key := []byte{byte(truth(s.immunities))}
	for _, piece := range s.sorted {
		key = append(key, byte(piece.Role), byte(piece.Owner))
		for _, n := range [...]int{piece.Index, piece.Trait.Group, piece.Trait.Index, len(piece.Form)} {
			key = binary.AppendUvarint(key, uint64(n))
		}
		key = append(key, piece.Form...)
	}
	for _, class := range s.classes {
		key = append(binary.AppendUvarint(append(key, byte(class.Side)), uint64(len(class.Tactics))), class.Tactics...)
	}
	return string(key)
}

// Room is equal for those that have the same rosters too.
func (s *Shape) Room() string { return fmt.Sprint(s.rosters) }

// Cost is in proportion to the time that the shape takes to compile.
func (s *Shape) Cost() int {
	const overhead, perEntry = 150, 30
	cost := overhead + perEntry*len(s.entries)
	for _, piece := range s.pieces {
		cost += len(piece.Places)
	}
	return cost
}

// Action returns the number by which the program knows the action of a rank.
func (s *Shape) Action(rank int) int { return numberOf(s.actions, rank) }

func numberOf(pieces []*plan.Piece, rank int) int {
	n, _ := slices.BinarySearchFunc(pieces, rank, func(p *plan.Piece, rank int) int { return p.Index - rank })
	return n
}

// MeasureCount is the number of measures that a fight ends with.
func (s *Shape) MeasureCount() int { return len(s.terms.Measures) }

// StatusNumber is Action for a status.
func (s *Shape) StatusNumber(rank int) int { return numberOf(s.statuses, rank) }

// RankOf is the inverse of Action.
func (s *Shape) RankOf(action int) int { return s.actions[action].Index }

// Tactic returns the number of the first tactic of a piece.
func (s *Shape) Tactic(key plan.Key) int {
	n, _ := slices.BinarySearchFunc(s.entries, key, func(e entry, key plan.Key) int {
		return compareKeys(e.piece.Key, key)
	})
	return n
}

func (s *Shape) piece(role plan.Role, index int) *plan.Piece {
	return s.pieces[plan.Key{Slot: plan.Slot{Role: role, Index: index}}]
}

// assume returns the range that a program takes for a number, given those that its plans have.
func (s *Shape) assume(seen []ir.Range, kind *source) ir.Range {
	if s.Breadth == Canonical {
		return kind.domain
	}
	r, varies := ir.Empty, s.Breadth > Tight
	for _, each := range seen {
		varies = varies || !r.IsEmpty() && !each.IsEmpty() && each != r
		r = r.Union(each)
	}
	if !varies || r.IsEmpty() || kind.structural {
		return r
	}
	if s.Breadth == Looser {
		r = ir.Range{Low: -r.Size() - 1, High: r.Size()}
	}
	return widen(r, ir.Empty, 4096, 1<<32, 0x1p128).Meet(kind.domain)
}

// widen moves each end of a range that lies outside was to the next of some sizes, so that a
// rising series of ranges is short.
func widen(r, was ir.Range, sizes ...float64) ir.Range {
	next := func(x float64) float64 {
		if i := slices.IndexFunc(sizes, func(size float64) bool { return x <= size }); i >= 0 {
			return sizes[i]
		}
		return max(x, math.MaxFloat64)
	}
	if r.High > was.High {
		r.High = next(r.High)
	}
	switch {
	case r.Low >= was.Low:
	case r.Low >= 1:
		r.Low = 1
	case r.Low >= 0:
		r.Low = 0
	default:
		r.Low = -next(-r.Low)
	}
	return r
}

// IsLight reports whether a unit's record stays small with all of the shape's rules, and it compiles within a second.
func (s *Shape) IsLight() bool {
	const maxFields, maxCost = 64, 20_000
	fields := 0
	for _, piece := range s.sorted {
		if a := piece.Action; piece.Role == plan.Status || a != nil && (a.Uses != nil || a.Cooldown != nil) {
			fields++
		} else if piece.Owner == plan.OfBuild {
			fields += len(piece.Numbers)
		}
	}
	return fields <= maxFields && s.Cost() <= maxCost
}
