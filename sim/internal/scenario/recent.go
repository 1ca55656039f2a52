package scenario

import (
	"slices"
	"sync"
)

// recent keeps the values that were last asked for. A study asks for the same few thousands of times.
type recent[T any] struct {
	mu    sync.Mutex
	room  int
	asked []recalled[T] // the latest last
}

type recalled[T any] struct {
	key   string
	value func() (T, error)
}

// get returns the value with a key. Callers that ask at once share one making of it.
func (c *recent[T]) get(key string, create func() (T, error)) (T, error) {
	c.mu.Lock()
	var entry recalled[T]
	if i := slices.IndexFunc(c.asked, func(r recalled[T]) bool { return r.key == key }); i >= 0 {
		entry = c.asked[i]
		c.asked = slices.Delete(c.asked, i, i+1)
	} else {
		entry = recalled[T]{key, sync.OnceValues(create)}
		if len(c.asked) == c.room {
			c.asked = slices.Delete(c.asked, 0, 1)
		}
	}
	c.asked = append(c.asked, entry)
	c.mu.Unlock()
	return entry.value()
}
