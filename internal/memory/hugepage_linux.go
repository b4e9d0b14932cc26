package memory

import (
	"os"
	"runtime/debug"
	"syscall"
	"unsafe"
)

func adviseHugePages(region []byte) {
	toPageStart := -uintptr(unsafe.Pointer(&region[0])) % uintptr(os.Getpagesize())
	_ = syscall.Madvise(region[toPageStart:], syscall.MADV_HUGEPAGE) // Only a hint.
}

// prepareHeap has the heap grow into huge pages where Linux gives them only on request, which makes queries a tenth faster.
// It asks for them on an array that it never touches, and hands that back: the advice stays with the addresses.
func prepareHeap(budget int64) {
	// Huge pages round memory use up, for which a small budget leaves no room.
	const leastBudget, mostBytes = 1 << 30, 1 << 30
	if budget < leastBudget {
		return
	}
	percent := debug.SetGCPercent(-1)
	Uncleared[byte](int(min(budget/4, mostBytes)))
	debug.FreeOSMemory()
	debug.SetGCPercent(percent)
}
