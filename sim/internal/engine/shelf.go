package engine

import (
	"encoding/binary"
	"math"
	"sync"

	"github.com/oddsmith/oddsmith/sim/internal/rules"
)

// shelfRoom bounds a Shelf, at a few kilobytes a table.
const shelfRoom = 4096

// A Shelf keeps tables by their folded formulas. A study compiles thousands of
// encounters that share most of their attacks, and building a table costs as much
// as hundreds of fights. The zero Shelf is empty, and is safe for concurrent use.
type Shelf struct {
	mutex  sync.Mutex
	tables map[string]*table // nil for an attack that cannot be tabled
}

// table returns what build gives for these formulas, of which any may be nil.
func (s *Shelf) table(formulas []*rules.Expr, build func() *table) *table {
	key, complete := spell(formulas)
	if s == nil || !complete {
		return build()
	}
	s.mutex.Lock()
	t, known := s.tables[string(key)]
	s.mutex.Unlock()
	if known {
		return t
	}
	t = build()
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.tables == nil || len(s.tables) == shelfRoom {
		s.tables = map[string]*table{}
	}
	s.tables[string(key)] = t
	return t
}

// spell writes formulas out, and reports whether that is all their value depends on.
func spell(formulas []*rules.Expr) (key []byte, complete bool) {
	complete = true
	for _, formula := range formulas {
		key = append(key, math.MaxUint8)
		rules.Walk(formula, func(e *rules.Expr) {
			complete = complete && e.Op != rules.Lookup
			key = binary.AppendUvarint(binary.AppendUvarint(append(key, byte(e.Op)), uint64(len(e.Args))), uint64(e.Index))
			key = binary.LittleEndian.AppendUint64(key, math.Float64bits(e.Number))
		})
	}
	return key, complete
}
