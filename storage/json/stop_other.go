//go:build !amd64

package json

func stop(lines []byte, at int) int { return stopPortable(lines, at, '"') }
