package encoding

import (
	"github.com/gosql/gosql/internal/memory"
	"github.com/gosql/gosql/internal/vector"
)

// Booleans decodes the PLAIN and RLE encodings of booleans.
type Booleans struct {
	runs   Hybrid
	bits   vector.Bitmap
	values []uint64
}

// ResetPlain begins bare bits, which are one packed run.
func (d *Booleans) ResetPlain(data []byte) {
	d.runs.ResetLevels(data, 1)
	d.runs.packed, d.runs.left, d.runs.next = true, 8*len(data), len(data)
}

// ResetRLE begins runs.
func (d *Booleans) ResetRLE(data []byte) error {
	_, err := d.runs.ResetPrefixed(data, 1)
	return err
}

func (d *Booleans) Read(n int) ([]byte, error) {
	d.bits = memory.Resize(d.bits, vector.Words(n))
	d.bits.Fill()
	if _, err := d.runs.ReadBits(d.bits, 0, n); err != nil {
		return nil, err
	}
	d.values = memory.Resize(d.values, 8*len(d.bits))
	for i, eight := range As[byte](d.bits) {
		// Byte k keeps bit k of its copy, and the sum carries that to the byte's top.
		d.values[i] = (uint64(eight)*0x0101010101010101&0x8040201008040201 + 0x7f7f7f7f7f7f7f7f) >> 7 & 0x0101010101010101
	}
	return As[byte](d.values)[:n], nil
}

func (d *Booleans) Skip(n int) error { return d.runs.Skip(n) }
