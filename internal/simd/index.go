package simd

import "bytes"

// Index is bytes.Index, and faster for a needle of common letters in a long text.
func Index(text, needle []byte) int {
	const step = 32
	at := 0
	for last := len(needle) - 1; hasAssembly && last > 0 && len(text)-last-at >= step; at++ {
		n := (len(text) - last - at) &^ (step - 1)
		skipped := findPair(&text[at], &text[at+last], n, needle[0], needle[last])
		if at += skipped; skipped == n {
			break
		}
		if string(text[at:at+len(needle)]) == string(needle) {
			return at
		}
	}
	if found := bytes.Index(text[at:], needle); found >= 0 {
		return at + found
	}
	return -1
}
