package cluster

import (
	"slices"
	"sync"
)

// recent remembers the last few values that it was asked for.
type recent[K comparable, V any] struct {
	mu      sync.Mutex
	entries []*entry[K, V] // the latest first
}

type entry[K comparable, V any] struct {
	key K

	mu    sync.Mutex
	value V
	made  bool
}

const mostRecent = 8

// get returns the value for a key. Of those who ask at once, one makes it and the
// others wait. A failure is not remembered.
func (r *recent[K, V]) get(key K, create func() (V, error)) (V, error) {
	e := r.touch(key)
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.made {
		return e.value, nil
	}
	var err error
	e.value, err = create()
	e.made = err == nil
	return e.value, err
}

func (r *recent[K, V]) touch(key K) *entry[K, V] {
	r.mu.Lock()
	defer r.mu.Unlock()
	e := &entry[K, V]{key: key}
	if i := slices.IndexFunc(r.entries, func(e *entry[K, V]) bool { return e.key == key }); i >= 0 {
		e = r.entries[i]
		r.entries = slices.Delete(r.entries, i, i+1)
	}
	r.entries = slices.Insert(r.entries[:min(len(r.entries), mostRecent-1)], 0, e)
	return e
}
