//go:build !purego

package encoding

import "testing"

func TestHybridWithoutAVX512(t *testing.T) {
	if !hasAVX512 {
		t.Skip("the other tests run without it")
	}
	hasAVX512 = false
	defer func() { hasAVX512 = true }()
	TestHybrid(t)
	TestValuePastTheLimit(t)
}
