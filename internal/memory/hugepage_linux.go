package memory

import (
	"os"
	"syscall"
	"unsafe"
)

func adviseHugePages(region []byte) {
	toPageStart := -uintptr(unsafe.Pointer(&region[0])) % uintptr(os.Getpagesize())
	_ = syscall.Madvise(region[toPageStart:], syscall.MADV_HUGEPAGE) // Only a hint.
}
