package exact

import (
	"math"
	"slices"
	"unsafe"
)

// A table numbers lists of words, from 0, so that equal lists get one number. It holds no pointer for each
// list, which keeps millions of them small and out of the collector's way.
type table[W uint32 | uint64] struct {
	words  []W
	ends   []uint32 // of each list in words
	slots  []slot   // open addressing, with linear probing
	floats []bool   // marks the words of a list that are floats, and so need only be nearly equal
}

type slot struct {
	hash   uint32
	number uint32 // 1 more than the list's, and 0 for none
}

func (t *table[W]) bytes() int {
	return len(t.words)*int(unsafe.Sizeof(W(0))) + 4*len(t.ends) + 8*len(t.slots)
}

func (t *table[W]) list(number uint32) []W {
	if number == 0 {
		return t.words[:t.ends[0]]
	}
	return t.words[t.ends[number-1]:t.ends[number]]
}

// number returns a list's, which is the size before the call if the list is new.
func (t *table[W]) number(list []W) uint32 {
	if 4*len(t.ends) >= 3*len(t.slots) {
		t.grow()
	}
	hash, mask := uint32(t.hash(list)>>32), uint32(len(t.slots)-1)
	for at := hash & mask; ; at = (at + 1) & mask {
		switch s := &t.slots[at]; {
		case s.number == 0:
			t.words = append(t.words, list...)
			t.ends = append(t.ends, uint32(len(t.words)))
			*s = slot{hash, uint32(len(t.ends))}
			return s.number - 1
		case s.hash == hash && t.equal(list, t.list(s.number-1)):
			return s.number - 1
		}
	}
}

func (t *table[W]) grow() {
	old := t.slots
	t.slots = make([]slot, max(64, 2*len(old)))
	mask := uint32(len(t.slots) - 1)
	for _, s := range old {
		if s.number == 0 {
			continue
		}
		at := s.hash & mask
		for t.slots[at].number != 0 {
			at = (at + 1) & mask
		}
		t.slots[at] = s
	}
}

// word is a list's word as it is compared.
func (t *table[W]) word(list []W, i int) uint64 {
	if i < len(t.floats) && t.floats[i] {
		return rounded(uint64(list[i]))
	}
	return uint64(list[i])
}

func (t *table[W]) hash(list []W) (sum uint64) {
	for i := range list {
		sum += mix(t.word(list, i) + uint64(i)*0x9e3779b97f4a7c15)
	}
	return mix(sum)
}

func mix(z uint64) uint64 {
	z = (z ^ z>>29) * 0xbf58476d1ce4e5b9
	return (z ^ z>>32) * 0x94d049bb133111eb
}

func (t *table[W]) equal(a, b []W) bool {
	if t.floats == nil || len(a) != len(b) {
		return slices.Equal(a, b)
	}
	for i := range a {
		if a[i] != b[i] && t.word(a, i) != t.word(b, i) {
			return false
		}
	}
	return true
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

// sameBytes is slices.Equal, by the runtime's vector instructions.
func sameBytes(a, b []uint64) bool {
	text := func(words []uint64) string {
		return unsafe.String((*byte)(unsafe.Pointer(unsafe.SliceData(words))), 8*len(words))
	}
	return text(a) == text(b)
}

// A store numbers the states of a fight. Millions of states are made of far fewer records, so it numbers each part
// of a state, and keeps only the list of those: collapse compression (Holzmann, "State compression in SPIN", 1997).
type store struct {
	numbers, records, stacks table[uint64]
	keys                     table[uint32] // the players' records, and then the number of each part

	numbersSize, recordSize int // in words

	// The state that was last unpacked. Those that follow it share most of its parts.
	known    []uint64
	knownKey []uint32
	key      []uint32

	// The states that were looked up last. Many rolls of the dice end in one of a few.
	recent [3]numbered
	oldest int
}

type numbered struct {
	words  []uint64
	number uint32
}

func newStore(floats [2][]bool) store {
	return store{
		numbers: table[uint64]{floats: floats[0]}, numbersSize: len(floats[0]),
		records: table[uint64]{floats: floats[1]}, recordSize: len(floats[1]),
	}
}

func (s *store) bytes() int {
	return s.numbers.bytes() + s.records.bytes() + s.stacks.bytes() + s.keys.bytes()
}

// eachPart visits the parts of a state's words: its numbers, each record, and its stack.
func (s *store) eachPart(words []uint64, visit func(of *table[uint64], from, to int)) {
	at := header + s.numbersSize
	visit(&s.numbers, header, at)
	for end := at + int(words[0]>>32) + int(uint32(words[0])); at < end; at += s.recordSize {
		visit(&s.records, at, at+s.recordSize)
	}
	visit(&s.stacks, at, len(words))
}

// number returns that of a state's words.
func (s *store) number(words []uint64) uint32 {
	for _, r := range &s.recent {
		if sameBytes(words, r.words) {
			return r.number
		}
	}
	r := &s.recent[s.oldest]
	*r, s.oldest = numbered{append(r.words[:0], words...), s.lookUp(words)}, (s.oldest+1)%len(s.recent)
	return r.number
}

func (s *store) lookUp(words []uint64) uint32 {
	alike := len(s.known) > 0 && s.known[0] == words[0]
	s.key = append(s.key[:0], uint32(words[0]>>32))
	s.eachPart(words, func(of *table[uint64], from, to int) {
		if alike && of != &s.stacks && sameBytes(words[from:to], s.known[from:to]) {
			s.key = append(s.key, s.knownKey[len(s.key)])
		} else {
			s.key = append(s.key, of.number(words[from:to]))
		}
	})
	return s.keys.number(s.key)
}

// unpack returns a state's words, which are good until the next call.
func (s *store) unpack(number uint32) []uint64 {
	key := s.keys.list(number)
	players, parts := uint64(key[0]), key[1:]
	records := parts[1 : len(parts)-1]
	s.known = append(s.known[:0], players<<32|(uint64(len(records)*s.recordSize)-players))
	s.known = append(s.known, s.numbers.list(parts[0])...)
	for _, record := range records {
		s.known = append(s.known, s.records.list(record)...)
	}
	s.known, s.knownKey = append(s.known, s.stacks.list(parts[len(parts)-1])...), key
	return s.known
}

// fingerprint tells states apart nearly always, and keeps nothing.
func (s *store) fingerprint(words []uint64) (sum uint64) {
	s.eachPart(words, func(of *table[uint64], from, to int) { sum = mix(sum + of.hash(words[from:to])) })
	return sum
}
