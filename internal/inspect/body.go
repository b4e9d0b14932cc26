package inspect

import (
	"encoding/binary"
	"runtime"
	"sync"
	"unsafe"
)

// body is what one function does.
type body struct {
	callees []uintptr // also the function literals in it
	reads   []access
	managed []uintptr // the variables that it writes, or takes the address of
	erratic bool
}

// access is an instruction's use of a package variable.
type access struct {
	pc, address uintptr
	size        int
}

var bodies sync.Map // from an entry to its *body

func bodyOf(entry uintptr) *body {
	known, ok := bodies.Load(entry)
	if !ok {
		b, size := &body{}, uintptr(1)
		for f := runtime.FuncForPC(entry + size); f != nil && f.Entry() == entry; f = runtime.FuncForPC(entry + size) {
			size++
		}
		b.decode(entry, image(entry, size))
		known, _ = bodies.LoadOrStore(entry, b)
	}
	return known.(*body)
}

// image returns some of the program's code or constants.
//
//go:nocheckptr
func image(address, size uintptr) []byte {
	return unsafe.Slice((*byte)(unsafe.Add(unsafe.Pointer(&constantsStart), address-addressOf(&constantsStart))), size)
}

func isEntry(address uintptr) bool {
	f := runtime.FuncForPC(address)
	return f != nil && f.Entry() == address
}

func (b *body) jumps(entry, target uintptr) {
	if f := runtime.FuncForPC(target); f != nil && f.Entry() != entry {
		b.callees = append(b.callees, f.Entry())
	}
}

func (b *body) loads(a access) {
	if isVariable(a.address) && a.address != addressOf(&writeBarrier) && isUsers(a.pc) {
		b.reads = append(b.reads, a)
	}
}

func (b *body) stores(address uintptr) {
	if isVariable(address) {
		b.managed, b.erratic = append(b.managed, address), true
	}
}

// pointsAt notes an address that the code takes: of a variable, a function's code, or a func value.
func (b *body) pointsAt(address uintptr) {
	switch {
	case isVariable(address):
		b.managed = append(b.managed, address)
	case isEntry(address):
		b.callees = append(b.callees, address)
	case address%8 == 0 && address >= addressOf(&constantsStart) && address < addressOf(&variablesStart):
		if code := uintptr(binary.NativeEndian.Uint64(image(address, 8))); isEntry(code) {
			b.callees = append(b.callees, code)
		}
	}
}
