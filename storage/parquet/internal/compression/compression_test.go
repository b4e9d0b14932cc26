package compression

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/s2"
	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"
)

type sample struct {
	name  string
	codec Codec
	data  []byte
}

func samples(t *testing.T, page []byte) []sample {
	must := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	stream := func(newWriter func(io.Writer) io.WriteCloser, parts ...[]byte) []byte {
		var out bytes.Buffer
		for _, part := range parts {
			w := newWriter(&out)
			_, err := w.Write(part)
			must(err)
			must(w.Close())
		}
		return out.Bytes()
	}
	block := func(part []byte) []byte {
		out := make([]byte, lz4.CompressBlockBound(len(part)))
		n, err := lz4.CompressBlock(part, out, nil)
		must(err)
		return out[:n]
	}
	var frames []byte
	for frame := range slices.Chunk(page, 50_000) {
		frames = binary.BigEndian.AppendUint32(frames, uint32(len(frame)))
		for part := range slices.Chunk(frame, 30_000) {
			frames = append(binary.BigEndian.AppendUint32(frames, uint32(len(block(part)))), block(part)...)
		}
	}
	newZstd := func(w io.Writer) io.WriteCloser {
		z, err := zstd.NewWriter(w)
		must(err)
		return z
	}
	return []sample{
		{"Snappy", Snappy, s2.EncodeSnappy(nil, page)},
		{"gzip of two members", Gzip, stream(func(w io.Writer) io.WriteCloser { return gzip.NewWriter(w) }, page[:9], page[9:])},
		{"Brotli", Brotli, stream(func(w io.Writer) io.WriteCloser { return brotli.NewWriterLevel(w, 2) }, page)},
		{"zstd of two frames", Zstd, stream(newZstd, page[:9], page[9:])},
		{"raw LZ4", LZ4Raw, block(page)},
		{"bare LZ4", LZ4, block(page)},
		{"Hadoop's LZ4", LZ4, frames},
	}
}

func TestCodecs(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	var text []byte
	for range 30_000 {
		text = fmt.Appendf(text, "%d ", r.IntN(999))
	}
	var d Decompressor
	defer d.Close()
	for _, page := range [][]byte{text, text[:20], make([]byte, 2*plausibleSize)} {
		for _, s := range samples(t, page) {
			for _, size := range []int{len(page) - 1, len(page) + 1} {
				if _, err := d.Decompress(s.codec, nil, 0, s.data, size); err == nil {
					t.Errorf("%s: %d bytes passed for %d", s.name, len(page), size)
				}
			}
			if _, err := d.Decompress(s.codec, nil, 0, s.data[:len(s.data)/2], len(page)); err == nil {
				t.Errorf("%s: half a page passed", s.name)
			}
			if got, err := d.Decompress(s.codec, nil, 3, s.data, len(page)); err != nil || !bytes.Equal(got[3:], page) {
				t.Errorf("%s: wrong output for %d bytes (%v)", s.name, len(page), err)
			}
		}
	}
}

func TestFalseSizeTakesNoMemory(t *testing.T) {
	var d Decompressor
	defer d.Close()
	for _, s := range samples(t, bytes.Repeat([]byte("page"), 1000)) {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := d.Decompress(s.codec, nil, 0, s.data, math.MaxInt32)
		runtime.ReadMemStats(&after)
		if taken := after.TotalAlloc - before.TotalAlloc; err == nil || taken > 32<<20 {
			t.Errorf("%s: took %d bytes, and gave %v", s.name, taken, err)
		}
	}
}

func TestRefusedCodecs(t *testing.T) {
	for codec, words := range map[Codec]string{LZO: "LZO", 99: "unknown codec 99"} {
		if _, err := new(Decompressor).Decompress(codec, nil, 0, []byte{1}, 1); err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("got %v, want %s", err, words)
		}
	}
}
