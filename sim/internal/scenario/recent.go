package scenario

import (
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"
)

// recent keeps the values that were last asked for. A study asks for the same few thousands of times.
type recent[T any] struct {
	values *lru.Cache[string, func() (T, error)]
}

func newRecent[T any](room int) *recent[T] {
	values, _ := lru.New[string, func() (T, error)](max(room, 1)) // it fails only for no room
	return &recent[T]{values}
}

// get returns the value with a key. Callers that ask at once share one making of it.
func (c *recent[T]) get(key string, create func() (T, error)) (T, error) {
	value, kept := c.values.Get(key)
	if !kept {
		value = sync.OnceValues(create)
		if earlier, raced, _ := c.values.PeekOrAdd(key, value); raced {
			value = earlier
		}
	}
	return value()
}
