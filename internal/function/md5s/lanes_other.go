//go:build !amd64

package md5s

import "crypto/md5"

func sumInLanes(*[Lanes][md5.Size]byte, *[Lanes][]byte) bool { return false }
