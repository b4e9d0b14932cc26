package javamath

// Twister is the Mersenne Twister MT19937, seeded and drawn from as in Apache Commons Math.
type Twister struct {
	state [624]uint32
	next  int
}

// Seed starts the generator anew.
func (t *Twister) Seed(seed int64) {
	const size = len(t.state)
	s, key := &t.state, [2]uint32{uint32(seed >> 32), uint32(seed)}
	spread := func(i int) uint32 { return s[i-1] ^ s[i-1]>>30 }
	s[0] = 19650218
	for i := 1; i < size; i++ {
		s[i] = 1812433253*spread(i) + uint32(i)
	}
	for round, i := 0, 1; round < 2*size-1; round++ {
		if round < size {
			s[i] = s[i] ^ spread(i)*1664525 + key[round%2] + uint32(round%2)
		} else {
			s[i] = s[i] ^ spread(i)*1566083941 - uint32(i)
		}
		if i++; i == size {
			s[0], i = s[size-1], 1
		}
	}
	s[0], t.next = 1<<31, 0
}

func (t *Twister) uint32() uint32 {
	const size, ahead = len(t.state), 397
	i := t.next
	t.next = (i + 1) % size
	joined := t.state[i]&(1<<31) | t.state[t.next]&(1<<31-1)
	y := t.state[(i+ahead)%size] ^ joined>>1 ^ joined&1*0x9908b0df
	t.state[i] = y
	y ^= y >> 11
	y ^= y << 7 & 0x9d2c5680
	y ^= y << 15 & 0xefc60000
	return y ^ y>>18
}

// Uint64 returns 64 random bits.
func (t *Twister) Uint64() uint64 { return uint64(t.uint32())<<32 | uint64(t.uint32()) }

// Below returns a number from 0 up to n, which is positive.
func (t *Twister) Below(n int32) int32 {
	for {
		bits := int32(t.uint32() >> 1)
		if n&-n == n {
			return int32(int64(n) * int64(bits) >> 31)
		} else if value := bits % n; bits-value+(n-1) >= 0 {
			return value
		}
	}
}
