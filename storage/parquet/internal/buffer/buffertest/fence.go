// Package buffertest catches assembly that strays past the end of a buffer, which Go's own checks do not see.
package buffertest

const fenceSize = 4 << 20

// Fence is memory that ends where any access faults. The zero Fence is ready, and is never freed.
type Fence struct{ memory []byte }

// Place returns a copy of data whose capacity holds slack, and ends at the fence. It is valid until the next call.
func (f *Fence) Place(data, slack []byte) []byte {
	size := len(data) + len(slack)
	if size > len(f.memory) {
		f.memory = fenced((size/fenceSize + 1) * fenceSize)
	}
	return append(append(f.memory[len(f.memory)-size:][:0:size], data...), slack...)[:len(data)]
}
