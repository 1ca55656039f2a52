package sim

import (
	"cmp"
	"encoding/base64"
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
)

// A Bin is the values of a measure from Low to High, both included, and the fights or the chance that fall in it.
type Bin struct{ Low, High, Weight float64 }

// mostBins bounds a Histogram.
const mostBins = 2048

// A Histogram counts fights by a measure's value. It keeps up to 2,048 values apart exactly. Of more, it
// drops the fewest binary digits that leave no more bins than that, so a bin's width is in proportion to its
// values. That depends only on the set of values, and so histograms merge in any order to the same bytes.
type Histogram struct {
	packed string // varints: the digits dropped, then each bin's distance from the one before, and its count
}

type keyCount struct{ key, count uint64 }

// keyOf orders as the numbers do.
func keyOf(x float64) uint64 {
	b := math.Float64bits(x + 0) // makes -0 into 0
	return b ^ (uint64(int64(b)>>63) | 1<<63)
}

func valueOf(key uint64) float64 {
	return math.Float64frombits(key ^ (uint64(int64(^key)>>63) | 1<<63))
}

// Bins lists those that hold a fight, from the lowest.
func (h Histogram) Bins() []Bin {
	counts, dropped := h.unpack()
	bins := make([]Bin, len(counts))
	for i, c := range counts {
		bins[i] = Bin{valueOf(c.key << dropped), valueOf((c.key+1)<<dropped - 1), float64(c.count)}
	}
	return bins
}

func (h Histogram) unpack() (counts []keyCount, dropped uint64) {
	data := []byte(h.packed)
	next := func() uint64 {
		x, n := binary.Uvarint(data)
		data = data[min(max(n, 1), len(data)):]
		return x
	}
	dropped = next()
	for key := uint64(0); len(data) > 0; {
		key += next()
		counts = append(counts, keyCount{key, next()})
	}
	return counts, dropped
}

func packed(counts []keyCount, dropped uint64) Histogram {
	if len(counts) == 0 {
		return Histogram{}
	}
	data, last := binary.AppendUvarint(nil, dropped), uint64(0)
	for _, c := range counts {
		data, last = binary.AppendUvarint(binary.AppendUvarint(data, c.key-last), c.count), c.key
	}
	return Histogram{string(data)}
}

// coarsened sorts counts, joins those of one key, and drops more digits until they fit.
func coarsened(counts []keyCount, dropped uint64) ([]keyCount, uint64) {
	slices.SortFunc(counts, func(a, b keyCount) int { return cmp.Compare(a.key, b.key) })
	var apart [65]int // neighbours, by the digits that must be dropped to join them
	for i := 1; i < len(counts); i++ {
		apart[bits.Len64(counts[i].key^counts[i-1].key)]++
	}
	more := 0
	for bins := len(counts) - apart[0]; bins > mostBins; bins -= apart[more] {
		more++
	}
	joined := counts[:0]
	for _, c := range counts {
		if n := len(joined); n > 0 && joined[n-1].key == c.key>>more {
			joined[n-1].count += c.count
		} else {
			joined = append(joined, keyCount{c.key >> more, c.count})
		}
	}
	return joined, dropped + uint64(more)
}

func (h Histogram) plus(other Histogram) Histogram {
	if h.packed == "" || other.packed == "" {
		return cmp.Or(h, other)
	}
	fine, fewer := h.unpack()
	coarse, dropped := other.unpack()
	if fewer > dropped {
		fine, fewer, coarse, dropped = coarse, dropped, fine, fewer
	}
	for _, c := range fine {
		coarse = append(coarse, keyCount{c.key >> (dropped - fewer), c.count})
	}
	return packed(coarsened(coarse, dropped))
}

// MarshalText writes the histogram in a few bytes a bin.
func (h Histogram) MarshalText() ([]byte, error) {
	return base64.StdEncoding.AppendEncode(nil, []byte(h.packed)), nil
}

// UnmarshalText reads what MarshalText wrote.
func (h *Histogram) UnmarshalText(text []byte) error {
	data, err := base64.StdEncoding.AppendDecode(nil, text)
	h.packed = string(data)
	return err
}

// A binCounter builds a Histogram in a hash table with linear probing, which is at most half full.
type binCounter struct {
	table   []keyCount
	bins    int
	dropped uint64
}

// hashOf is Fibonacci hashing (Knuth, volume 3, 6.4), whose high bits are the good ones.
func hashOf(key uint64) uint64 { return (key ^ key>>32) * 0x9e3779b97f4a7c15 }

// add counts a key, and reports whether the table must now be rebuilt.
func (b *binCounter) add(key, count uint64) (full bool) {
	mask := uint64(len(b.table) - 1)
	for at := hashOf(key) >> 40; ; at++ {
		switch c := &b.table[at&mask]; {
		case c.key == key:
			c.count += count
			return false
		case c.count == 0:
			*c = keyCount{key, count}
			b.bins++
			return 2*b.bins > len(b.table)
		}
	}
}

func (b *binCounter) counts() []keyCount {
	return slices.DeleteFunc(slices.Clone(b.table), func(c keyCount) bool { return c.count == 0 })
}

// rebuild makes room, in a larger table or in wider bins.
func (b *binCounter) rebuild() {
	counts, dropped := coarsened(b.counts(), b.dropped)
	*b = binCounter{table: make([]keyCount, min(max(4*len(b.table), 64), 2*mostBins)), dropped: dropped}
	for _, c := range counts {
		b.add(c.key, c.count)
	}
}

func (b *binCounter) histogram() Histogram { return packed(coarsened(b.counts(), b.dropped)) }
