package function

import (
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/hex"
	"hash/crc32"
	"slices"

	"github.com/gosql/gosql/internal/function/md5s"
	"github.com/gosql/gosql/internal/function/sparkhash"
	"github.com/gosql/gosql/internal/memory"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
)

func hashes() []Scalar {
	return []Scalar{
		safe("hash", "The 32-bit Murmur3 hash of some values, equal to Spark's.", Example{"hash('a')", "1485273170"},
			checked(1, unlimited, hashable, gives(types.Int)), hashKernel[int32](sparkhash.Murmur3)).seeingNulls(),
		safe("xxhash64", "The 64-bit xxHash of some values, equal to Spark's.", Example{"xxhash64('a')", "-8582455328737087284"},
			checked(1, unlimited, hashable, gives(types.Long)), hashKernel[int64](sparkhash.XXHash64)).seeingNulls(),
		safe("crc32", "The CRC-32 checksum of some bytes.", Example{"crc32('a')", "3904355907"}, takes(types.Long, types.Binary),
			giving(func(c *cell) int64 { return int64(crc32.ChecksumIEEE(c.text(0))) })),
		safe("md5", "The MD5 digest of some bytes, in hexadecimal.", Example{"md5('a')", "0cc175b9c0f1b6a831c399e269772661"}, takes(types.String, types.Binary),
			always(md5Digests)),
		safe("sha1", "The SHA-1 digest of some bytes, in hexadecimal.", Example{"sha1('a')", "86f7e437faa5a7fce15d1ddcb9eaeaea377667b8"}, takes(types.String, types.Binary),
			givingText(func(c *cell, dst []byte) []byte { return hex.AppendEncode(dst, new(sha1.Sum(c.text(0)))[:]) }), "sha"),
		safe("sha2", "The SHA-2 digest of some bytes, in hexadecimal: of 224, 256, 384 or 512 bits, where 0 means 256.", Example{"left(sha2('a', 256), 8)", "ca978112"},
			takes(types.String, types.Binary, types.Int), givingText(appendSHA2)),
	}
}

func hashable(s Site) error {
	for _, t := range s.Args {
		if t.Contains(types.KindMap) {
			return s.mismatch("HASH_MAP_TYPE", "equal maps may list their entries in different orders")
		} else if t.Opaque == types.OpaqueVariant {
			return s.mismatch("HASH_VARIANT_TYPE", "a VARIANT has no hash")
		}
	}
	return nil
}

func hashKernel[T int32 | int64](algorithm *sparkhash.Algorithm) kernelMaker {
	return func(Site) (Kernel, error) {
		var sums []uint64
		return func(out *vector.Vector, args []*vector.Vector) error {
			sums = memory.Resize(sums, out.Len)
			for row := range sums {
				sums[row] = sparkhash.Seed
			}
			for _, arg := range args {
				algorithm.Update(sums, arg)
			}
			results := out.Values[T]()
			for row, sum := range sums {
				results[row] = T(sum)
			}
			return nil
		}, nil
	}
}

func appendSHA2(c *cell, dst []byte) []byte {
	switch text := c.text(0); c.int(1) {
	case 224:
		return hex.AppendEncode(dst, new(sha256.Sum224(text))[:])
	case 0, 256:
		return hex.AppendEncode(dst, new(sha256.Sum256(text))[:])
	case 384:
		return hex.AppendEncode(dst, new(sha512.Sum384(text))[:])
	case 512:
		return hex.AppendEncode(dst, new(sha512.Sum512(text))[:])
	}
	c.setNull()
	return dst
}

func md5Digests(out *vector.Vector, args []*vector.Vector) error {
	var texts [md5s.Lanes][]byte
	var digests [md5s.Lanes][md5.Size]byte
	var digits [2 * md5.Size]byte
	for rows := range slices.Chunk(vector.AllRows(out.Len), md5s.Lanes) {
		for lane, row := range rows {
			if texts[lane] = nil; out.Valid.Allows(row) {
				texts[lane] = args[0].Bytes(int(row))
			}
		}
		md5s.Sum(&digests, &texts)
		for lane, row := range rows {
			hex.Encode(digits[:], digests[lane][:])
			out.SetBytes(int(row), digits[:])
		}
	}
	return nil
}
