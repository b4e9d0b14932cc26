package textfile

import "golang.org/x/sys/cpu"

func maskVectors(dst []uint64, lines []byte, a, b, c byte) bool {
	if cpu.X86.HasAVX2 && len(dst) > 0 {
		maskAVX2(&dst[0], &lines[0], len(dst), &[5]byte{'\r', '\n', a, b, c})
	}
	return cpu.X86.HasAVX2
}

//go:noescape
func maskAVX2(dst *uint64, text *byte, words int, wanted *[5]byte)
