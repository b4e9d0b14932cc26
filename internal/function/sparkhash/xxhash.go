package sparkhash

import (
	"math/bits"

	"github.com/cespare/xxhash/v2"
)

const (
	prime1 = 0x9E3779B185EBCA87
	prime2 = 0xC2B2AE3D27D4EB4F
	prime3 = 0x165667B19E3779F9
	prime4 = 0x85EBCA77C2B2AE63
	prime5 = 0x27D4EB2F165667C5
)

// XXHash64 is the algorithm of xxhash64. Numbers skip the library, whose seeded digest is slow to start.
var XXHash64 = &Algorithm{
	Int: func(value uint32, seed uint64) uint64 {
		return xxFinish(bits.RotateLeft64((seed+prime5+4)^uint64(value)*prime1, 23)*prime2 + prime3)
	},
	Long: func(value, seed uint64) uint64 {
		return xxFinish(bits.RotateLeft64((seed+prime5+8)^bits.RotateLeft64(value*prime2, 31)*prime1, 27)*prime1 + prime4)
	},
	Bytes: func(value []byte, seed uint64) uint64 {
		var digest xxhash.Digest
		digest.ResetWithSeed(seed)
		_, _ = digest.Write(value) // It never fails.
		return digest.Sum64()
	},
}

func xxFinish(hash uint64) uint64 {
	hash = (hash ^ hash>>33) * prime2
	hash = (hash ^ hash>>29) * prime3
	return hash ^ hash>>32
}
