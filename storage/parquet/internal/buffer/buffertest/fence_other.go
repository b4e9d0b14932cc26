//go:build !unix

package buffertest

func fenced(size int) []byte { return make([]byte, size) }
