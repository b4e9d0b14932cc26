//go:build !amd64

package textfile

func maskVectors([]uint64, []byte, byte, byte, byte) bool { return false }
