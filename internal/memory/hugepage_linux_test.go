//go:build !race

package memory

import (
	"runtime"
	"syscall"
	"testing"
)

func TestPreparingTheHeapTakesNoMemory(t *testing.T) {
	// Go would clear all of an array that begins in memory which has been used.
	runtime.KeepAlive(Make[byte](32 << 20))
	runtime.GC()
	prepareHeap(4 << 30)
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil || usage.Maxrss > 512<<10 {
		t.Errorf("the process took %d KiB: %v", usage.Maxrss, err)
	}
}
