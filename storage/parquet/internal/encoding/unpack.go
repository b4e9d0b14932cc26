package encoding

import "encoding/binary"

// wordAt returns at least the 57 bits of data from a position on. Past the end of data they are arbitrary.
func wordAt(data []byte, bit int) uint64 {
	if at := bit >> 3; at+8 <= cap(data) {
		return binary.LittleEndian.Uint64(data[at:at+8]) >> (bit & 7)
	}
	var padded [8]byte
	copy(padded[:], data[bit>>3:])
	return binary.LittleEndian.Uint64(padded[:]) >> (bit & 7)
}

// unpackPortable fills dst with the values of up to 32 bits that data holds from a position on, and returns the greatest.
func unpackPortable(dst []int32, data []byte, bit, width int) (greatest uint32) {
	mask := uint32(uint64(1)<<width - 1)
	for i := range dst {
		value := uint32(wordAt(data, bit)) & mask
		dst[i], greatest = int32(value), max(greatest, value)
		bit += width
	}
	return greatest
}
