package source

import "github.com/oddsmith/oddsmith/sim/internal/name"

// keyed gathers a map's entries, and finds one in constant time however many there are.
type keyed struct {
	entries []Entry
	index   map[name.Key]int // nil while a search is as quick
}

func keyedOf(n *Node) (k keyed) {
	for _, e := range n.entries() {
		k.add(e)
	}
	return k
}

// get returns a key's value, or nil.
func (k *keyed) get(key name.Key) *Node {
	if i := k.find(key); i >= 0 {
		return k.entries[i].Value
	}
	return nil
}

func (k *keyed) find(key name.Key) int {
	if k.index == nil {
		return (&Node{Entries: k.entries}).find(key)
	}
	return k.index[key] - 1
}

func (k *keyed) add(e Entry) {
	const searched = 16
	k.entries = append(k.entries, e)
	if k.index == nil && len(k.entries) > searched {
		k.index = make(map[name.Key]int, cap(k.entries))
	}
	for k.index != nil && len(k.index) < len(k.entries) {
		i := len(k.index)
		k.index[k.entries[i].Key] = i + 1
	}
}

// addNew adds an entry unless its key is there, and returns the key's index.
func (k *keyed) addNew(e Entry) int {
	if i := k.find(e.Key); i >= 0 {
		return i
	}
	k.add(e)
	return len(k.entries) - 1
}
