//go:build !linux

package memory

func adviseHugePages([]byte) {}

func prepareHeap(int64) {}
