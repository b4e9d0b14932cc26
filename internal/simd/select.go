package simd

func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}

// SelectTrue writes to dst, which has room for all, the positions of the true flags, and returns them.
func SelectTrue(dst []int32, flags []bool) []int32 {
	dst, n := dst[:len(flags)], 0
	for i, flag := range flags {
		dst[n] = int32(i)
		n += bit(flag)
	}
	return dst[:n]
}

// SelectByCode is SelectTrue of flags[code], for each code.
func SelectByCode(dst []int32, flags []bool, codes []int32) []int32 {
	dst, n := dst[:len(codes)], 0
	for i, code := range codes {
		dst[n] = int32(i)
		n += bit(flags[code])
	}
	return dst[:n]
}

// SelectInBitmap is SelectTrue of whether bit key-low of the bitmap exists and is set, for each key.
// The bitmap's last bit is clear.
func SelectInBitmap(dst []int32, bitmap []uint64, low int64, keys []int64) []int32 {
	dst, n, last := dst[:len(keys)], 0, uint64(64*len(bitmap)-1)
	for i, key := range keys {
		offset := min(uint64(key-low), last)
		dst[n] = int32(i)
		n += int(bitmap[offset>>6] >> (offset & 63) & 1)
	}
	return dst[:n]
}

// MinMax returns the least and the greatest of at least one value.
func MinMax(values []int64) (least, greatest int64) {
	least, greatest = values[0], values[0]
	for _, value := range values {
		least, greatest = min(least, value), max(greatest, value)
	}
	return least, greatest
}
