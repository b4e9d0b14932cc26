package column

import (
	"fmt"

	"github.com/gosql/gosql/storage/parquet/internal/encoding"
	"github.com/gosql/gosql/storage/parquet/internal/footer"
)

// valueDecoder decodes a page of values in any encoding but a dictionary's.
type valueDecoder struct {
	// One of these two is set, to one of the fields below.
	fixed   encoding.Fixed
	strings encoding.Strings

	booleans     encoding.Booleans
	plainFixed   encoding.PlainFixed
	split        encoding.Split
	delta        encoding.Delta
	deltaFixed   encoding.DeltaFixed
	plainStrings encoding.PlainStrings
	deltaLengths encoding.DeltaLengths
	deltaStrings encoding.DeltaStrings
}

func (d *valueDecoder) reset(leaf *footer.Leaf, kind encoding.Kind, data []byte) (err error) {
	if len(data) == 0 { // A page of NULLs may do without its encoding's header.
		kind = encoding.Plain
	}
	d.fixed, d.strings = nil, nil
	switch physical := leaf.Physical; {
	case physical == footer.Boolean && kind == encoding.Plain:
		d.fixed = &d.booleans
		d.booleans.ResetPlain(data)
	case physical == footer.Boolean && kind == encoding.RLE:
		d.fixed, err = &d.booleans, d.booleans.ResetRLE(data)
	case physical == footer.ByteArray && kind == encoding.Plain:
		d.strings = &d.plainStrings
		d.plainStrings.Reset(data)
	case physical == footer.ByteArray && kind == encoding.DeltaLengthByteArray:
		d.strings, err = &d.deltaLengths, d.deltaLengths.Reset(data)
	case physical == footer.ByteArray && kind == encoding.DeltaByteArray:
		d.strings, err = &d.deltaStrings, d.deltaStrings.Reset(data)
	case kind == encoding.Plain:
		d.fixed = &d.plainFixed
		d.plainFixed.Reset(data, leaf.Width)
	case physical == footer.FixedBytes && kind == encoding.DeltaByteArray:
		d.fixed, err = &d.deltaFixed, d.deltaFixed.Reset(data, leaf.Width)
	case (physical == footer.Int32 || physical == footer.Int64) && kind == encoding.DeltaBinaryPacked:
		d.fixed, err = &d.delta, d.delta.Reset(data, leaf.Width)
	case physical != footer.Boolean && physical != footer.ByteArray && kind == encoding.ByteStreamSplit:
		d.fixed, err = &d.split, d.split.Reset(data, leaf.Width)
	default:
		err = fmt.Errorf("a page of %s values has the unknown encoding %d", physical, kind)
	}
	return err
}

// addTo consumes n values, and appends to v those at picks, or all for nil.
func (d *valueDecoder) addTo(v *values, n int, picks []int32) error {
	if d.fixed != nil {
		return v.addFixed(d.fixed, n, picks)
	}
	return v.addStrings(d.strings, n, picks)
}

func (d *valueDecoder) skip(n int) error {
	if d.fixed != nil {
		return d.fixed.Skip(n)
	}
	return d.strings.Skip(n)
}
