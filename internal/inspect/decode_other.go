//go:build !amd64 && !arm64

package inspect

func (b *body) decode(uintptr, []byte) { b.erratic = true }
