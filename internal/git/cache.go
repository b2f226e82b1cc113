package git

import "sync"

// cacheSize bounds every cache.
const cacheSize = 1024

// cache remembers facts about immutable things, such as a commit's tree. When
// full it forgets one at random. The zero value is ready to use.
type cache[V any] struct {
	mu     sync.Mutex
	values map[string]V
}

// get returns what is known of key, or else computes it. Failures are not kept.
func (c *cache[V]) get(key string, compute func() (V, error)) (V, error) {
	c.mu.Lock()
	value, ok := c.values[key]
	c.mu.Unlock()
	if ok {
		return value, nil
	}
	value, err := compute()
	if err != nil {
		return value, err
	}

	c.mu.Lock()
	defer c.mu.Unlock()
	if c.values == nil {
		c.values = map[string]V{}
	}
	for old := range c.values {
		if len(c.values) < cacheSize {
			break
		}
		delete(c.values, old)
	}
	c.values[key] = value
	return value, nil
}
