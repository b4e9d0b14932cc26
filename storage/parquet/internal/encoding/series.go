package encoding

// series is bit-packed values that may continue through several runs of one length, each after
// a header of one byte. Writers cut all but repeated values into such runs, of 256 or 504.
type series struct {
	data       []byte
	bit, width int // of the first value
	groups     int // of 8 values in a run, or 0 if the series stays within one
	before     int // values of the first run that precede the series
}

// reciprocalBits is precise enough to divide the groups of a batch by those of a run, at most 63.
const reciprocalBits = 18

// reciprocal returns the factor that, with reciprocalBits shifted off, turns a count of groups into whole runs.
func (s *series) reciprocal() int {
	if s.groups == 0 {
		return 0
	}
	return 1<<reciprocalBits/s.groups + 1
}

// position returns where value i begins.
func (s *series) position(i, reciprocal int) int {
	return s.bit + i*s.width + (s.before+i)>>3*reciprocal>>reciprocalBits*8
}

// unpack fills dst with the first values, and returns the greatest.
func (s *series) unpack(dst []int32) (greatest uint32) {
	if s.groups == 0 {
		return unpack(dst, s.data, s.bit, s.width)
	}
	runLen, reciprocal := 8*s.groups, s.reciprocal()
	start := (runLen - s.before) % runLen
	end := len(dst) - (len(dst)-start)%runLen
	if start > 0 {
		greatest = unpack(dst[:start], s.data, s.bit, s.width)
	}
	if start < end {
		greatest = max(greatest, s.unpackRuns(dst[start:end], s.position(start, reciprocal)))
	}
	if end < len(dst) {
		greatest = max(greatest, unpack(dst[end:], s.data, s.position(end, reciprocal), s.width))
	}
	return greatest
}

// unpackRunsPortable fills dst with whole runs from a position on, and returns the greatest value.
func (s *series) unpackRunsPortable(dst []int32, bit int) (greatest uint32) {
	for runLen := 8 * s.groups; len(dst) > 0; dst, bit = dst[runLen:], bit+runLen*s.width+8 {
		greatest = max(greatest, unpackPortable(dst[:runLen], s.data, bit, s.width))
	}
	return greatest
}

// gatherPortable sets dst to the values at picks, which give the first value the number first. It returns the greatest.
func (s *series) gatherPortable(dst, picks []int32, first int) (greatest uint32) {
	mask, reciprocal := uint32(uint64(1)<<s.width-1), s.reciprocal()
	for i, pick := range picks {
		value := uint32(wordAt(s.data, s.position(int(pick)-first, reciprocal))) & mask
		dst[i], greatest = int32(value), max(greatest, value)
	}
	return greatest
}
