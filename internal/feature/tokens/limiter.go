package tokens

import (
	"maps"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

// maxAddresses bounds a limiter's memory. Past it, new addresses share one allowance.
const maxAddresses = 10_000

// limiter counts failures by network address.
type limiter struct {
	burst  int
	refill time.Duration

	mu        sync.Mutex
	byAddress map[string]*rate.Limiter
	swept     time.Time
}

func newLimiter(burst int, refill time.Duration) *limiter {
	return &limiter{burst: burst, refill: refill, byAddress: map[string]*rate.Limiter{}}
}

// allow reports whether an address has an attempt left. Only a failed attempt uses one up.
func (l *limiter) allow(address string, failed bool, now time.Time) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if now.Sub(l.swept) > time.Minute {
		l.swept = now
		maps.DeleteFunc(l.byAddress, func(_ string, left *rate.Limiter) bool { return left.TokensAt(now) >= float64(l.burst) })
	}
	if l.byAddress[address] == nil && len(l.byAddress) >= maxAddresses {
		address = ""
	}
	if l.byAddress[address] == nil {
		l.byAddress[address] = rate.NewLimiter(rate.Every(l.refill), l.burst)
	}
	if failed {
		return l.byAddress[address].AllowN(now, 1)
	}
	return l.byAddress[address].TokensAt(now) >= 1
}
