package codec

import (
	"fmt"
	"runtime"
	"sync"
	"unsafe"
	"weak"
)

// bindings leads from a closure to the way to get its Proxy. Both ends are weak,
// so that a closure is collected even if its proxy leads back to it.
var bindings sync.Map // from weak.Pointer[byte] to func() Proxy

// Bind lets a closure travel as a proxy. The closure must capture the proxy, which keeps it alive.
func Bind[F, P any, PointerToP interface {
	*P
	Proxy
}](closure F, proxy PointerToP) F {
	address := *(**byte)(unsafe.Pointer(&closure))
	key, target := weak.Make(address), weak.Make((*P)(proxy))
	bindings.Store(key, func() Proxy { return PointerToP(target.Value()) })
	runtime.AddCleanup(address, func(key weak.Pointer[byte]) { bindings.Delete(key) }, key)
	return closure
}

// compileFunc relies on a func value being the address of its code's address and then its captures.
func (pl *plan) compileFunc() {
	pl.encodeWord(func(e *Encoder, _, address unsafe.Pointer) {
		if e.imageReference(address) {
			if e.functions != nil {
				e.functions = append(e.functions, *(*uintptr)(address))
			}
			return
		}
		if e.keep(address) {
			return
		}
		if proxy, ok := bindings.Load(weak.Make((*byte)(address))); ok {
			e.proxy(proxy.(func() Proxy)(), address, pl)
			return
		}
		e.refuse("the function %s captures variables, so it cannot go to another process; pass them with rdd.With",
			describeFunc(*(*uintptr)(address)))
	})
	pl.decodeWord(nil)
}

func describeFunc(code uintptr) string {
	f := runtime.FuncForPC(code)
	file, line := f.FileLine(code)
	return fmt.Sprintf("%s (%s:%d)", f.Name(), file, line)
}
