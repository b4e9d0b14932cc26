//go:build !purego

package encoding

import "github.com/gosql/gosql/internal/vector"

// readViews is readViewsPortable with prefetching. Each length says where
// the next is, so the processor would otherwise wait for every cache line.
//
//go:noescape
func readViews(views []vector.View, data []byte, at, buffer int) (count, next int)
