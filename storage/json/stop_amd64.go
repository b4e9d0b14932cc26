package json

// stop is stopPortable for the double quote.
func stop(lines []byte, at int) int { return at + stopSSE2(&lines[at]) }

//go:noescape
func stopSSE2(text *byte) int
