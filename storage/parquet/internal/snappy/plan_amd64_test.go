//go:build !purego

package snappy

import "testing"

func TestRandomBlocksWithoutAVX512(t *testing.T) {
	if !hasAVX512 {
		t.Skip("the other tests run without it")
	}
	hasAVX512 = false
	defer func() { hasAVX512 = true }()
	TestRandomBlocks(t)
}
