package md5s

import (
	"crypto/md5"
	"math/rand/v2"
	"testing"
)

func TestSumAgreesWithCryptoMD5(t *testing.T) {
	r, bytes := rand.New(rand.NewPCG(1, 2)), make([]byte, 5000)
	for i := range bytes {
		bytes[i] = byte(r.Uint32())
	}
	for range 2000 {
		var texts [Lanes][]byte
		var digests [Lanes][md5.Size]byte
		for i := range texts {
			if texts[i] = bytes[r.IntN(100):][:r.IntN(200)]; r.IntN(100) == 0 {
				texts[i] = bytes
			}
		}
		Sum(&digests, &texts)
		for i, text := range texts {
			if digests[i] != md5.Sum(text) {
				t.Fatalf("the digest of %x is not %x", text, digests[i])
			}
		}
	}
}
