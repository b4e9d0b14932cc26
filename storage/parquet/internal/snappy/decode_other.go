//go:build !amd64 || purego

package snappy

// Decode fills dst with the block in src, which must be exactly as long.
func Decode(dst, src []byte) error { return decodePortable(dst, src) }
