//go:build !amd64 || purego

package encoding

func unpack(dst []int32, data []byte, bit, width int) uint32 {
	return unpackPortable(dst, data, bit, width)
}
