package engine

import (
	"cmp"
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
)

type placing struct {
	key  int64
	unit uint32
}

// A sorter is the working space of sortOrder.
type sorter struct {
	listed, sorted []placing
	starts         []int32
}

// sortOrder sorts a long order by its keys. Ties stay in listed order.
func (m *Machine) sortOrder(bytes, stride int) {
	s, keys, units := &m.host.sorter, m.OrderKeys.Bytes(m.Memory), m.Order.Bytes(m.Memory)
	s.listed = s.listed[:0]
	for at := 0; at < bytes; at += stride {
		key := int64(binary.LittleEndian.Uint64(keys[at:]))
		s.listed = append(s.listed, placing{key, binary.LittleEndian.Uint32(units[at:])})
	}
	for i, p := range s.sort() {
		binary.LittleEndian.PutUint32(units[i*stride:], p.unit)
	}
}

// sort is a bucket sort, which has few branches to guess. It is stable.
func (s *sorter) sort() []placing {
	low, high := int64(math.MaxInt64), int64(math.MinInt64)
	for _, p := range s.listed {
		low, high = min(low, p.key), max(high, p.key)
	}
	buckets := bits.Len(uint(2 * len(s.listed)))
	shift := max(bits.Len64(uint64(high-low))-buckets, 0) & 63
	s.starts = append(s.starts[:0], make([]int32, 1<<buckets+1)...)
	for _, p := range s.listed {
		s.starts[uint64(p.key-low)>>shift+1]++
	}
	for i := 1; i < len(s.starts); i++ {
		s.starts[i] += s.starts[i-1]
	}
	s.sorted = append(s.sorted[:0], s.listed...)
	for _, p := range s.listed {
		next := &s.starts[uint64(p.key-low)>>shift]
		s.sorted[*next] = p
		*next++
	}
	for i := 1; i < len(s.sorted); i++ {
		if p := s.sorted[i]; p.key < s.sorted[i-1].key { // its bucket holds several keys
			bucket := uint64(p.key-low) >> shift
			first, end := int32(0), s.starts[bucket]
			if bucket > 0 {
				first = s.starts[bucket-1]
			}
			slices.SortStableFunc(s.sorted[first:end], func(a, b placing) int { return cmp.Compare(a.key, b.key) })
		}
	}
	return s.sorted
}
