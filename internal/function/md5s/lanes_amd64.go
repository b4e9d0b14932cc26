package md5s

import (
	"crypto/md5"
	"encoding/binary"
	"math"

	"golang.org/x/sys/cpu"
)

const lengthBytes = 8

// sines are the constants of the 64 steps, as RFC 1321 defines them.
var sines = func() (table [64]uint32) {
	for i := range table {
		table[i] = uint32(math.Abs(math.Sin(float64(i+1))) * (1 << 32))
	}
	return table
}()

//go:noescape
func compress(state *[4][Lanes]uint32, blocks *[Lanes]*[md5.BlockSize]byte, sines *[64]uint32)

func blocksOf(text []byte) int { return (len(text)+lengthBytes)/md5.BlockSize + 1 }

// sumInLanes reports false if one text is so much the longest that most lanes would idle.
func sumInLanes(digests *[Lanes][md5.Size]byte, texts *[Lanes][]byte) bool {
	most, total := 0, 0
	for _, text := range texts {
		most, total = max(most, blocksOf(text)), total+blocksOf(text)
	}
	if !cpu.X86.HasAVX2 || total < 2*most {
		return false
	}
	var state [4][Lanes]uint32
	for i, word := range [...]uint32{0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476} {
		for lane := range Lanes {
			state[i][lane] = word
		}
	}
	for index := range most {
		var padded [Lanes][md5.BlockSize]byte
		var blocks [Lanes]*[md5.BlockSize]byte
		for lane, text := range texts {
			blocks[lane] = blockAt(text, index, &padded[lane])
		}
		compress(&state, &blocks, &sines)
		for lane, text := range texts {
			for i := 0; index == blocksOf(text)-1 && i < len(state); i++ {
				binary.LittleEndian.PutUint32(digests[lane][4*i:], state[i][lane])
			}
		}
	}
	return true
}

// blockAt returns a block of a padded text, in a block of zeros unless the text fills it.
func blockAt(text []byte, index int, zeros *[md5.BlockSize]byte) *[md5.BlockSize]byte {
	start := index * md5.BlockSize
	if start+md5.BlockSize <= len(text) {
		return (*[md5.BlockSize]byte)(text[start:])
	}
	if start <= len(text) {
		zeros[copy(zeros[:], text[start:])] = 0x80
	}
	if index == blocksOf(text)-1 {
		binary.LittleEndian.PutUint64(zeros[md5.BlockSize-lengthBytes:], 8*uint64(len(text)))
	}
	return zeros
}
