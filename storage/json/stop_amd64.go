package json

// stop is stopPortable for the double quote.
func stop(lines []byte, at int) int { return at + stopSSE2(&lines[at], cap(lines)-at) }

// stopSSE2 reads only whole blocks of the n bytes, and returns n if they hold no stop.
//
//go:noescape
func stopSSE2(text *byte, n int) int
