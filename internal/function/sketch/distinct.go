package sketch

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
)

// Distinct is a HyperLogLog of 2^precision registers. The precision is at least 4, and the same in each call.
type Distinct struct{ registers []byte }

// Add adds a value by its hash.
func (d *Distinct) Add(hash uint64, precision int) {
	if d.registers == nil {
		d.registers = make([]byte, 1<<precision)
	}
	register := &d.registers[hash>>(64-precision)]
	*register = max(*register, byte(bits.LeadingZeros64(hash<<precision|1<<(precision-1))+1))
}

// Append adds the summary's words to a list.
func (d *Distinct) Append(words []int64) []int64 {
	for eight := range slices.Chunk(d.registers, 8) {
		words = append(words, int64(binary.LittleEndian.Uint64(eight)))
	}
	return words
}

// Merge adds the values of another summary.
func (d *Distinct) Merge(words []int64) {
	if d.registers == nil && len(words) > 0 {
		d.registers = make([]byte, 8*len(words))
	}
	for i := range 8 * len(words) {
		d.registers[i] = max(d.registers[i], byte(words[i/8]>>(i%8*8)))
	}
}

// Size returns the bytes held.
func (d *Distinct) Size() int64 { return int64(len(d.registers)) }

// Count estimates the number of distinct values. Few are counted by the empty registers, and many by the harmonic
// mean, as in HyperLogLog++. In between, Ertl's correction for empty registers stands in for its tables of bias.
func (d *Distinct) Count() int64 {
	if d.registers == nil {
		return 0
	}
	var empty, sum float64
	for _, register := range d.registers {
		if register == 0 {
			empty++
		} else {
			sum += math.Ldexp(1, -int(register))
		}
	}
	m := float64(len(d.registers))
	scale := 0.7213 / (1 + 1.079/m) * m * m
	switch linear, raw := m*math.Log(m/empty), scale/(sum+empty); {
	case linear <= 0.8*m:
		return int64(math.Round(linear))
	case raw >= 5*m:
		return int64(math.Round(raw))
	}
	share := empty / m
	for power, weight, before := share, 1.0, -1.0; share != before; weight *= 2 {
		power *= power
		before, share = share, share+power*weight
	}
	return int64(math.Round(scale / (sum + m*share)))
}
