package vector

// Bitmap holds one bit a row, in Arrow's order. Bits past the last row are arbitrary.
type Bitmap []uint64

// Words returns the length of a Bitmap of n rows.
func Words(n int) int { return (n + 63) >> 6 }

// Has reports whether bit i is set.
func (b Bitmap) Has(i int) bool { return b[i>>6]>>(uint(i)&63)&1 != 0 }

// Allows reports whether a vector with b as its Valid has a value in a row.
func (b Bitmap) Allows(row int32) bool { return b == nil || b.Has(int(row)) }

// Unset returns, as ones, the clear bits of one word of a Bitmap of n rows.
func (b Bitmap) Unset(word, n int) uint64 {
	return ^b[word] & (^uint64(0) >> (64 - min(n-64*word, 64)))
}

// Set sets bit i.
func (b Bitmap) Set(i int) { b[i>>6] |= 1 << (uint(i) & 63) }

// Clear clears bit i.
func (b Bitmap) Clear(i int) { b[i>>6] &^= 1 << (uint(i) & 63) }

// Fill sets every bit.
func (b Bitmap) Fill() {
	for i := range b {
		b[i] = ^uint64(0)
	}
}

// Bit returns 1 for true and 0 for false, without a branch.
func Bit(b bool) int {
	if b {
		return 1
	}
	return 0
}
