package sparkhash

import (
	"encoding/binary"
	"math/bits"
)

// Murmur3 is the algorithm of hash, which has 32 bits. It departs from the standard one
// in taking each byte after the last whole word as a word.
var Murmur3 = &Algorithm{
	Int: func(value uint32, seed uint64) uint64 { return murmurFinish(murmurMix(uint32(seed), value), 4) },
	Long: func(value, seed uint64) uint64 {
		return murmurFinish(murmurMix(murmurMix(uint32(seed), uint32(value)), uint32(value>>32)), 8)
	},
	Bytes: func(value []byte, seed uint64) uint64 {
		hash, length := uint32(seed), len(value)
		for ; len(value) >= 4; value = value[4:] {
			hash = murmurMix(hash, binary.LittleEndian.Uint32(value))
		}
		for _, b := range value {
			hash = murmurMix(hash, uint32(int8(b)))
		}
		return murmurFinish(hash, length)
	},
}

func murmurMix(hash, word uint32) uint32 {
	return bits.RotateLeft32(hash^bits.RotateLeft32(word*0xcc9e2d51, 15)*0x1b873593, 13)*5 + 0xe6546b64
}

func murmurFinish(hash uint32, length int) uint64 {
	hash ^= uint32(length)
	hash = (hash ^ hash>>16) * 0x85ebca6b
	hash = (hash ^ hash>>13) * 0xc2b2ae35
	return uint64(hash ^ hash>>16)
}
