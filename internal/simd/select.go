package simd

// positionsOf lists the set bits of a byte in the bytes of a word.
var positionsOf = func() (table [256]uint64) {
	for mask := range table {
		for lane := lanes - 1; lane >= 0; lane-- {
			if mask>>lane&1 != 0 {
				table[mask] = table[mask]<<8 | uint64(lane)
			}
		}
	}
	return table
}()

// SelectTrue writes to dst, which has room for all, the positions of the true flags, and returns them.
func SelectTrue(dst []int32, flags []bool) []int32 {
	dst = dst[:len(flags)]
	i, n := vectorized(len(flags)), 0
	if i > 0 {
		n = selectTrue(&dst[0], &positionsOf, &flags[0], i)
	}
	for ; i < len(flags); i++ {
		dst[n] = int32(i)
		n += bit(flags[i])
	}
	return dst[:n]
}

// RegisterWords is the length of the bitmap with which SelectByCode is fastest.
const RegisterWords = 4

// SelectByCode is SelectTrue of bit code of the bitmap, for each code.
func SelectByCode(dst []int32, bitmap []uint64, codes []int32) []int32 {
	dst = dst[:len(codes)]
	i, n := vectorized(len(codes)), 0
	if i > 0 {
		n = selectByCode(&dst[0], &positionsOf, &codes[0], i, &bitmap[0], 64*len(bitmap)-1)
	}
	for ; i < len(codes); i++ {
		dst[n] = int32(i)
		n += int(bitmap[codes[i]>>6] >> (codes[i] & 63) & 1)
	}
	return dst[:n]
}

// SelectInBitmap is SelectTrue of whether bit key-low of the bitmap exists and is set, for each key.
// The bitmap has fewer than 2³¹ bits, and its last is clear.
func SelectInBitmap(dst []int32, bitmap []uint64, low int64, keys []int64) []int32 {
	dst = dst[:len(keys)]
	i, n, last := vectorized(len(keys)), 0, 64*len(bitmap)-1
	if i > 0 {
		n = selectInBitmap(&dst[0], &positionsOf, &keys[0], i, &bitmap[0], last, low)
	}
	for ; i < len(keys); i++ {
		offset := min(uint64(keys[i]-low), uint64(last))
		dst[n] = int32(i)
		n += int(bitmap[offset>>6] >> (offset & 63) & 1)
	}
	return dst[:n]
}

// TakeBits sets bit i of dst to the bit of the bitmap that places[i] names. Later bits are arbitrary.
func TakeBits(dst, bitmap []uint64, places []int32) {
	dst = dst[:(len(places)+63)>>6]
	i := vectorized(len(places))
	if i > 0 {
		takeBits(&dst[0], &places[0], &bitmap[0], i, 64*len(bitmap)-1)
	}
	for ; i < len(places); i++ {
		dst[i>>6] = dst[i>>6]&^(1<<(i&63)) | bitmap[places[i]>>6]>>(places[i]&63)&1<<(i&63)
	}
}
