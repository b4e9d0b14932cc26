package codec

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"unsafe"

	"github.com/gosql/gosql/internal/memory"
)

// maxDepth bounds nesting. Only a slice that holds itself is likely to reach it.
const maxDepth = 200_000

// Encoder collects encoded values. Its zero value is ready, and it belongs to one goroutine.
type Encoder struct {
	Bytes []byte

	seen      map[identity]uint64
	depth     int
	err       *Error
	copying   bool
	functions []uintptr        // nil unless they are listed
	kept      []unsafe.Pointer // what a Copier shares
}

// identity tells apart a struct and its first field, which have one address.
type identity struct {
	address unsafe.Pointer
	plan    *plan
}

// Error is the refusal of a value.
type Error struct {
	Reason string
	// Origin is the user's line that the value belongs to, if a struct around it has a method Origin() string.
	Origin string
	fields []string // innermost first
}

func (e *Error) Error() string {
	if e.Origin != "" {
		return e.Origin + ": " + e.Reason
	}
	if len(e.fields) == 0 {
		return e.Reason
	}
	path := slices.Clone(e.fields)
	slices.Reverse(path)
	return e.Reason + " (in " + strings.Join(path, " > ") + ")"
}

func (e *Encoder) refuse(format string, args ...any) {
	if e.err == nil {
		e.err = &Error{Reason: fmt.Sprintf(format, args...)}
	}
}

func (e *Encoder) finish() error {
	if len(e.seen) > smallMap {
		e.seen = nil // Clearing would cost its size for every later value.
	} else if len(e.seen) > 0 {
		clear(e.seen)
	}
	if err := e.err; err != nil {
		e.err = nil
		return err
	}
	return nil
}

const smallMap, largeBytes = 8, 1 << 20

func (e *Encoder) number(n uint64) { e.Bytes = binary.AppendUvarint(e.Bytes, n) }

func (e *Encoder) memory(p unsafe.Pointer, size uintptr) {
	if need := len(e.Bytes) + int(size); need > cap(e.Bytes) && need > largeBytes {
		e.Bytes = append(memory.Make[byte](2 * need)[:0], e.Bytes...) // Append would grow by a quarter at a time.
	}
	e.Bytes = append(e.Bytes, unsafe.Slice((*byte)(p), size)...)
}

// nested encodes a value that lies behind a reference.
func (e *Encoder) nested(pl *plan, p unsafe.Pointer) {
	if e.depth == maxDepth {
		e.refuse("a value is nested more than %d deep, or is a slice that holds itself", maxDepth)
	}
	if e.err == nil {
		e.depth++
		pl.encode(e, p)
		e.depth--
	}
}
