package commits

import "sync"

const (
	// capacity bounds the weight of each cache: 300 commits of 50 checks, in a few megabytes.
	capacity = 20_000
	// entryWeight is what an entry weighs besides its parts.
	entryWeight = 10
)

// cache forgets entries at random when it is full. The zero value is ready to use.
type cache[Key comparable, Value any] struct {
	mu      sync.Mutex
	entries map[Key]entry[Value]
	weight  int
}

type entry[Value any] struct {
	value  Value
	weight int
}

func (c *cache[Key, Value]) get(key Key) (Value, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	found, known := c.entries[key]
	return found.value, known
}

// put keeps a value. parts is its size, such as its number of checks, and adds to its weight.
func (c *cache[Key, Value]) put(key Key, value Value, parts int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.entries == nil {
		c.entries = map[Key]entry[Value]{}
	}
	c.forget(key)
	added := entry[Value]{value, entryWeight + parts}
	for old := range c.entries {
		if c.weight+added.weight <= capacity {
			break
		}
		c.forget(old)
	}
	c.entries[key] = added
	c.weight += added.weight
}

func (c *cache[Key, Value]) forget(key Key) {
	c.weight -= c.entries[key].weight
	delete(c.entries, key)
}
