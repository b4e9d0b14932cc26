package inspect

import (
	"bytes"
	"encoding/binary"
	"os"
	"unsafe"
)

// The linker's symbols around the program's constants and variables.

//go:linkname constantsStart runtime.rodata
var constantsStart byte

//go:linkname variablesStart runtime.noptrdata
var variablesStart byte

//go:linkname variablesEnd runtime.enoptrbss
var variablesEnd byte

// writeBarrier is read by all code that stores a pointer.
//
//go:linkname writeBarrier runtime.writeBarrier
var writeBarrier byte

func addressOf(p *byte) uintptr { return uintptr(unsafe.Pointer(p)) }

func isVariable(address uintptr) bool {
	return address >= addressOf(&variablesStart) && address < addressOf(&variablesEnd)
}

// ownMemory can be read at any address, at no risk and unseen by the race detector.
const ownMemory = "/proc/self/mem"

// Snapshot is the package variables as they were at one time.
type Snapshot struct {
	words map[uintptr]uint64 // those that are not 0
	// targets has the first word of what they point to on the heap: a flag's value, a map's length.
	targets map[uint64]uint64
}

// TakeSnapshot returns nil on a system that does not allow one.
func TakeSnapshot() *Snapshot {
	memory, err := os.Open(ownMemory)
	if err != nil {
		return nil
	}
	defer memory.Close()
	s := &Snapshot{words: map[uintptr]uint64{}, targets: map[uint64]uint64{}}
	const blockSize, heapReach = 64 << 10, 1 << 38
	buffer := make([]byte, 2*blockSize)
	block, zeros, heap := buffer[:blockSize], buffer[blockSize:], uint64(addressOf(&buffer[0]))
	for start, end := addressOf(&variablesStart)&^7, addressOf(&variablesEnd); start < end; start += blockSize {
		block = block[:min(blockSize, (end-start+7)&^7)]
		if _, err := memory.ReadAt(block, int64(start)); err != nil {
			return nil
		}
		if bytes.Equal(block, zeros) {
			continue
		}
		for at := 0; at < len(block); at += 8 {
			if word := binary.LittleEndian.Uint64(block[at:]); word != 0 {
				if s.words[start+uintptr(at)] = word; word-heap+heapReach < 2*heapReach && word > uint64(end) {
					s.targets[word] = targetOf(memory, word)
				}
			}
		}
	}
	return s
}

// read returns 0 for an address that has no memory.
func read(memory *os.File, address uint64, size int) uint64 {
	var value [8]byte
	_, _ = memory.ReadAt(value[:size], int64(address))
	return binary.LittleEndian.Uint64(value[:])
}

// targetOf reads no more than a value of that alignment can be.
func targetOf(memory *os.File, pointer uint64) uint64 {
	return read(memory, pointer, int(min(pointer&-pointer, 8)))
}

func (s *Snapshot) firstChanged(reads []access) (access, bool) {
	if s == nil || len(reads) == 0 {
		return access{}, false
	}
	memory, err := os.Open(ownMemory)
	if err != nil {
		return access{}, false
	}
	defer memory.Close()
	for _, a := range reads {
		for address, end := a.address, a.address+uintptr(a.size); address < end; address = address&^7 + 8 {
			size := int(min(end, address&^7+8) - address)
			before := s.words[address&^7] >> (8 * (address & 7)) & (1<<(8*size) - 1)
			target, points := s.targets[before]
			if read(memory, uint64(address), size) != before || points && targetOf(memory, before) != target {
				return a, true
			}
		}
	}
	return access{}, false
}
