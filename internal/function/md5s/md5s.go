// Package md5s computes the MD5 digests of several texts at once. One digest is a single long chain of steps,
// so a vector of them takes about as long.
package md5s

import "crypto/md5"

// Lanes is how many texts Sum takes.
const Lanes = 8

// Sum sets the digest of each text.
func Sum(digests *[Lanes][md5.Size]byte, texts *[Lanes][]byte) {
	if sumInLanes(digests, texts) {
		return
	}
	for i, text := range texts {
		digests[i] = md5.Sum(text)
	}
}
