package cluster

import (
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"
)

// A cache remembers the last few values that it was asked for.
type cache[K comparable, V any] struct{ entries *lru.Cache[K, *entry[V]] }

type entry[V any] struct {
	sync.Mutex
	value V
	made  bool
}

func newCache[K comparable, V any]() cache[K, V] {
	entries, _ := lru.New[K, *entry[V]](8) // it fails only for a size below 1
	return cache[K, V]{entries}
}

// get returns the value for a key. Of those who ask at once, one makes it and the
// others wait. A failure is not remembered.
func (c cache[K, V]) get(key K, create func() (V, error)) (value V, err error) {
	e := new(entry[V])
	if known, ok, _ := c.entries.PeekOrAdd(key, e); ok {
		e = known
		c.entries.Get(key) // which marks it as used
	}
	e.Lock()
	defer e.Unlock()
	if !e.made {
		e.value, err = create()
		e.made = err == nil
	}
	return e.value, err
}
