package codec

import (
	"reflect"
	"unsafe"
)

// The linker puts a program's types, variables and capture-free function values
// between these two symbols. Their distances are the same in every process,
// wherever the program is loaded, and nothing between them is on the heap.

//go:linkname imageStart runtime.rodata
var imageStart byte

//go:linkname imageEnd runtime.end
var imageEnd byte

func imageOffset(address unsafe.Pointer) uint64 {
	return uint64(uintptr(address) - uintptr(unsafe.Pointer(&imageStart)))
}

func inImage(offset uint64) bool { return offset < imageOffset(unsafe.Pointer(&imageEnd)) }

// imageReference encodes an address, if it lies in the binary.
func (e *Encoder) imageReference(address unsafe.Pointer) bool {
	offset := imageOffset(address)
	if !inImage(offset) {
		return false
	}
	e.number(tagImage)
	e.number(offset)
	return true
}

// imageAddress returns nil for an offset outside the binary. The race
// detector's pointer check takes the binary's sections for separate allocations.
//
//go:nocheckptr
func imageAddress(offset uint64) unsafe.Pointer {
	if !inImage(offset) {
		return nil
	}
	return unsafe.Add(unsafe.Pointer(&imageStart), offset)
}

func addressOfType(t reflect.Type) unsafe.Pointer { return reflect.ValueOf(t).UnsafePointer() }

// typeAt relies on the first word of an empty interface being its type.
func typeAt(address unsafe.Pointer) reflect.Type {
	var value any
	*(*unsafe.Pointer)(unsafe.Pointer(&value)) = address
	return reflect.TypeOf(value)
}
