// Package buffer recycles page-sized buffers between scans, which spares a short query their page faults.
package buffer

import (
	"math/bits"
	"sync"

	"github.com/gosql/gosql/internal/memory"
)

// Slack is the capacity that a buffer has past its length, where decoders may load and store whole registers.
const Slack = 256

const smallestClass = 12

// pools[n] holds buffers with a capacity of 1<<n.
var pools [26]sync.Pool

// Resize returns n bytes of any content. It takes over old, which is nil or came from Resize.
func Resize(old []byte, n int) []byte {
	if n+Slack <= cap(old) {
		return old[:n]
	}
	Release(old)
	class := max(bits.Len(uint(n+Slack-1)), smallestClass)
	if class >= len(pools) {
		return memory.Make[byte](n + n/8)[:n]
	}
	if idle, ok := pools[class].Get().(*[]byte); ok {
		return (*idle)[:n]
	}
	return memory.Make[byte](1 << class)[:n]
}

// Release gives up a buffer, which is nil or came from Resize.
func Release(b []byte) {
	if class := bits.Len(uint(cap(b))) - 1; class >= smallestClass && class < len(pools) {
		pools[class].Put(new(b))
	}
}
