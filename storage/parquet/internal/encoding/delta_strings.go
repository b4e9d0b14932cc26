package encoding

import (
	"github.com/gosql/gosql/internal/vector"
)

// DeltaLengths decodes DELTA_LENGTH_BYTE_ARRAY: all the lengths, and then all the bytes.
type DeltaLengths struct {
	lengths Delta
	data    []byte
	next    int
}

// Reset begins a page.
func (d *DeltaLengths) Reset(data []byte) (err error) {
	if err = d.lengths.Reset(data, 4); err == nil {
		d.data, err = d.lengths.rest()
	}
	d.next = 0
	return err
}

// take consumes n values, and returns their lengths and where the first begins.
func (d *DeltaLengths) take(n int) (lengths []uint32, start int, err error) {
	raw, err := d.lengths.Read(n)
	if err != nil {
		return nil, 0, err
	}
	lengths, start = As[uint32](raw), d.next
	end := start
	for _, length := range lengths {
		end += int(length)
	}
	if end > len(d.data) {
		return nil, 0, ErrShort
	}
	d.next = end
	return lengths, start, nil
}

func (d *DeltaLengths) Read(views []vector.View, heap *Heap) error {
	lengths, at, err := d.take(len(views))
	buffer := heap.share(d.data)
	for i, length := range lengths {
		views[i] = vector.MakeView(d.data[at:][:length], buffer, at)
		at += int(length)
	}
	return err
}

func (d *DeltaLengths) Skip(n int) (err error) {
	for ; n > 0 && err == nil; n -= vector.BatchRows {
		_, _, err = d.take(min(n, vector.BatchRows))
	}
	return err
}

// DeltaStrings decodes DELTA_BYTE_ARRAY, where each value begins with a part of the one before.
type DeltaStrings struct {
	prefixes Delta
	suffixes DeltaLengths
	value    []byte
}

// Reset begins a page.
func (d *DeltaStrings) Reset(data []byte) (err error) {
	d.value = d.value[:0]
	if err = d.prefixes.Reset(data, 4); err != nil {
		return err
	}
	if data, err = d.prefixes.rest(); err != nil {
		return err
	}
	return d.suffixes.Reset(data)
}

// each hands the next n values to use.
func (d *DeltaStrings) each(n int, use func(i int, value []byte) error) error {
	prefixes, err := d.prefixes.Read(n)
	if err != nil {
		return err
	}
	lengths, at, err := d.suffixes.take(n)
	if err != nil {
		return err
	}
	for i, prefix := range As[uint32](prefixes) {
		if int(prefix) > len(d.value) {
			return errDelta
		}
		d.value = append(d.value[:prefix], d.suffixes.data[at:][:lengths[i]]...)
		at += int(lengths[i])
		if err := use(i, d.value); err != nil {
			return err
		}
	}
	return nil
}

func (d *DeltaStrings) Read(views []vector.View, heap *Heap) error {
	return d.each(len(views), func(i int, value []byte) (err error) {
		views[i], err = heap.Copy(value)
		return err
	})
}

func (d *DeltaStrings) Skip(n int) (err error) {
	for ; n > 0 && err == nil; n -= vector.BatchRows {
		err = d.each(min(n, vector.BatchRows), func(int, []byte) error { return nil })
	}
	return err
}

// DeltaFixed decodes DELTA_BYTE_ARRAY for arrays of a fixed length.
type DeltaFixed struct {
	strings DeltaStrings
	width   int
	values  []byte
}

// Reset begins values of width bytes.
func (d *DeltaFixed) Reset(data []byte, width int) error {
	d.width = width
	return d.strings.Reset(data)
}

func (d *DeltaFixed) Read(n int) ([]byte, error) {
	d.values = d.values[:0]
	err := d.strings.each(n, func(_ int, value []byte) error {
		if len(value) != d.width || len(d.values) > maxCopied {
			return errDelta
		}
		d.values = append(d.values, value...)
		return nil
	})
	return d.values, err
}

func (d *DeltaFixed) Skip(n int) error { return d.strings.Skip(n) }
