package keyed

const (
	sampleRate = 1024
	maxSample  = 64 << 10
)

// keySample follows one key in sampleRate, chosen by its hash, to tell how many keys there are.
type keySample struct {
	hashes    map[uint64]struct{}
	sightings int
}

func (s *keySample) see(hash uint64) {
	if hash%sampleRate == 0 && s != nil {
		s.add(hash)
	}
}

func (s *keySample) add(hash uint64) {
	if s.hashes == nil {
		s.hashes = map[uint64]struct{}{}
	}
	if len(s.hashes) < maxSample {
		s.hashes[hash] = struct{}{}
		s.sightings++
	}
}

func (s *keySample) distinct() int { return len(s.hashes) * sampleRate }

// repeats reports whether a key has been seen that many times on average.
func (s *keySample) repeats(times int) bool { return s.sightings >= times*len(s.hashes) }
