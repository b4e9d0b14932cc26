//go:build !amd64 || purego

package encoding

import "github.com/gosql/gosql/internal/vector"

func unpack(dst []int32, data []byte, bit, width int) uint32 {
	return unpackPortable(dst, data, bit, width)
}

func (s *series) unpackRuns(dst []int32, bit int) uint32 { return s.unpackRunsPortable(dst, bit) }

func (s *series) gather(dst, picks []int32, first int) uint32 {
	return s.gatherPortable(dst, picks, first)
}

func readViews(views []vector.View, data []byte, at, buffer int) (count, next int) {
	return readViewsPortable(views, data, at, buffer)
}

// Spread moves the first count values to the rows that are valid, and gives the others the value null.
func Spread[T vector.Value](values []T, count int, valid vector.Bitmap, null T) {
	spreadPortable(values, count, valid, null)
}
