package page

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/klauspost/compress/s2"

	"github.com/gosql/gosql/storage/parquet/internal/compression"
)

// appendFields appends Thrift int32 fields, numbered on from the last.
func appendFields(data []byte, values ...int) []byte {
	for _, value := range values {
		data = binary.AppendVarint(append(data, 0x15), int64(int32(value)))
	}
	return data
}

// pageOf returns a page with a checksum, and a field of the given size that a reader does not know.
func pageOf(kind Kind, body []byte, levels, unknown int) []byte {
	if kind != DataV2 {
		levels = 0
	}
	stored := append(bytes.Clone(body[:levels]), s2.EncodeSnappy(nil, body[levels:])...)
	data := appendFields(nil, int(kind), len(body), len(stored), int(crc32.ChecksumIEEE(stored)))
	data = appendFields(append(data, byte(kind+1)<<4|0x0c), 7, 0, 0, 0, levels, 0)
	data = binary.AppendUvarint(append(data, 0, 0xa8), uint64(unknown))
	return slices.Concat(data, make([]byte, unknown+1), stored)
}

func readerOf(chunk []byte, codec compression.Codec) *Reader {
	r := new(Reader)
	r.Reset(&Source{File: bytes.NewReader(chunk), End: int64(len(chunk))}, codec, 0, int64(len(chunk)))
	return r
}

func TestPages(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	var chunk, got []byte
	bodies, kinds := make([][]byte, 150), []Kind{DataV1, Dictionary, DataV2}
	for i := range bodies {
		bodies[i] = make([]byte, r.IntN(1<<r.IntN(19)))
		for at := range len(bodies[i]) >> r.IntN(2) { // Snappy stores noise as it is.
			bodies[i][at] = byte(r.Uint32())
		}
		chunk = append(chunk, pageOf(kinds[i%3], bodies[i], len(bodies[i])/9, r.IntN(1<<r.IntN(18)))...)
	}
	pages := readerOf(chunk, compression.Snappy)
	for i, want := range bodies {
		err := pages.Next()
		if err != nil || pages.Header.Kind != kinds[i%3] || pages.Header.Entries != 7 {
			t.Fatalf("page %d: got %+v (%v)", i, pages.Header, err)
		}
		if r.IntN(4) == 0 {
			continue
		}
		if got, err = pages.Load(got); err != nil || !bytes.Equal(got, want) {
			t.Fatalf("page %d: wrong body (%v)", i, err)
		}
	}
	if err := pages.Next(); !errors.Is(err, errPastEnd) {
		t.Errorf("after the last page, got %v", err)
	}
}

func TestChecksum(t *testing.T) {
	chunk := pageOf(DataV1, []byte("some values"), 0, 0)
	chunk[len(chunk)-1]++
	pages := readerOf(chunk, compression.Snappy)
	if err := pages.Next(); err != nil {
		t.Fatal(err)
	}
	if _, err := pages.Load(nil); !errors.Is(err, errChecksum) {
		t.Errorf("got %v", err)
	}
}

func FuzzPages(f *testing.F) {
	for _, kind := range []Kind{DataV1, Dictionary, DataV2} {
		f.Add(bytes.Repeat(pageOf(kind, []byte("some values, some values"), 4, 3), 2), uint8(compression.Snappy))
	}
	f.Fuzz(func(t *testing.T, chunk []byte, codec uint8) {
		for pages := readerOf(chunk, compression.Codec(codec%9)); pages.Next() == nil; {
			pages.Header.hasChecksum = false // It would keep nearly every input from the codecs.
			if body, err := pages.Load(nil); err == nil && len(body) != pages.Header.size {
				t.Fatalf("got %d bytes for %+v", len(body), pages.Header)
			}
		}
	})
}

func TestAHeaderPastItsLimitIsRefused(t *testing.T) {
	for unknown, refused := range map[int]bool{maxHeaderSize - 100: false, maxHeaderSize: true} {
		if err := readerOf(pageOf(DataV1, []byte("values"), 0, unknown), compression.Snappy).Next(); (err != nil) != refused {
			t.Errorf("a header of %d bytes gives %v", unknown, err)
		}
	}
}
