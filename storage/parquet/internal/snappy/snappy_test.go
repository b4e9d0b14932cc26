package snappy

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/klauspost/compress/s2"

	"github.com/gosql/gosql/storage/parquet/internal/buffer"
	"github.com/gosql/gosql/storage/parquet/internal/buffer/buffertest"
)

// expand is the format's definition, a byte at a time. The portable decoder
// cannot judge broken blocks, since it takes an offset of 0 for an extension.
func expand(src []byte, size int) (out []byte, ok bool) {
	stated, at := binary.Uvarint(src)
	if at <= 0 || at > binary.MaxVarintLen32 || stated != uint64(size) {
		return nil, false
	}
	number := func(width int) (n int) {
		for i := range width {
			if at++; at <= len(src) {
				n |= int(src[at-1]) << (8 * i)
			}
		}
		return n
	}
	for at < len(src) && len(out) <= size {
		tag := number(1)
		length, offset := tag>>2+1, 0
		switch tag & 3 {
		case 0:
			if length > 60 {
				length = number(length-60) + 1
			}
			if at += length; at <= len(src) {
				out = append(out, src[at-length:at]...)
			}
			continue
		case 1:
			length, offset = tag>>2&7+4, tag>>5<<8|number(1)
		default:
			offset = number(2 * (tag&3 - 1))
		}
		if offset == 0 || offset > len(out) {
			return nil, false
		}
		for range length {
			out = append(out, out[len(out)-offset])
		}
	}
	return out, at == len(src) && len(out) == size
}

var srcFence, dstFence buffertest.Fence

// check decodes with junk in the slack of src, fences after both buffers, and a guard before dst.
func check(t *testing.T, block []byte, junk byte) (valid bool) {
	t.Helper()
	size, _ := binary.Uvarint(block)
	if size > 1<<20 {
		return false
	}
	guard := bytes.Repeat([]byte{0xa5}, 128)
	src := srcFence.Place(block, bytes.Repeat([]byte{junk}, buffer.Slack))
	arena := dstFence.Place(bytes.Repeat(guard[:1], len(guard)+int(size)+buffer.Slack), nil)
	dst := arena[len(guard):][:size]
	err := Decode(dst, src)
	if !bytes.HasPrefix(arena, guard) {
		t.Fatalf("wrote before the output of %x", block)
	}
	want, valid := expand(block, len(dst))
	twin := make([]byte, size)
	twinErr := decodePortable(twin, block)
	switch {
	case valid && (err != nil || twinErr != nil || !bytes.Equal(dst, want) || !bytes.Equal(twin, want)):
		t.Fatalf("wrong output (%v, %v) for %x", err, twinErr, block)
	case !valid && err == nil && (twinErr != nil || !bytes.Equal(dst, twin)):
		t.Fatalf("accepted %x", block)
	}
	return valid
}

// randomBlock strings tags together, in stretches that suit each of the decoder's loops and none.
func randomBlock(r *rand.Rand, sequences int) []byte {
	var tags []byte
	size, style := 0, r.IntN(6)
	for range sequences {
		if r.IntN(300) == 0 {
			style = r.IntN(6)
		}
		literal, length, offset := r.IntN(4), 0, 1+r.IntN(1<<r.IntN(18))
		switch {
		case style == 0 && r.IntN(50) > 0:
			length, offset = 8-literal-r.IntN(2), offset+7
		case style == 1 && r.IntN(50) > 0:
			literal, length, offset = r.IntN(8), 1+r.IntN(64), 8
		case style == 2 && r.IntN(50) > 0:
			length, offset = 1+r.IntN(13), offset+15
		case style == 3 && r.IntN(50) > 0:
			literal, length, offset = r.IntN(13), 1+r.IntN(64), offset+70
		default:
			literal, length = r.IntN(1<<r.IntN(10)), r.IntN(65)
		}
		if width := 1 + r.IntN(4); literal > 60 || literal > 0 && r.IntN(100) == 0 {
			width = max(width, 1+literal/257)
			tags = append(append(tags, byte(59+width)<<2), binary.LittleEndian.AppendUint32(nil, uint32(literal-1))[:width]...)
		} else if literal > 0 {
			tags = append(tags, byte(literal-1)<<2)
		}
		for range literal {
			tags = append(tags, byte(r.Uint32()))
		}
		size += literal
		switch offset = min(offset, size); {
		case offset == 0 || length == 0:
			continue
		case offset > 0xffff || r.IntN(200) == 0:
			tags = binary.LittleEndian.AppendUint32(append(tags, byte(length-1)<<2|3), uint32(offset))
		case offset < 2048 && length >= 4 && length < 12 && r.IntN(4) > 0:
			tags = append(tags, byte(offset>>8<<5|(length-4)<<2|1), byte(offset))
		default:
			tags = binary.LittleEndian.AppendUint16(append(tags, byte(length-1)<<2|2), uint16(offset))
		}
		size += length
	}
	if r.IntN(2) == 0 {
		tags, size = append(tags, 1<<2, 'a', 'b'), size+2
	}
	return append(binary.AppendUvarint(nil, uint64(size)), tags...)
}

func TestRandomBlocks(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 1500 {
		block := randomBlock(r, r.IntN(1<<r.IntN(14)))
		if !check(t, block, byte(r.Uint32())) {
			t.Fatalf("the test made an invalid block: %x", block)
		}
		check(t, block[:r.IntN(len(block))], byte(r.Uint32()))
		block[r.IntN(len(block))] = byte(r.Uint32())
		check(t, block, byte(r.Uint32()))
	}
}

func FuzzDecode(f *testing.F) {
	r := rand.New(rand.NewPCG(3, 4))
	for i := range 30 {
		f.Add(randomBlock(r, 4*i), byte(i))
	}
	f.Fuzz(func(t *testing.T, block []byte, junk byte) { check(t, block, junk) })
}

func BenchmarkDecode(b *testing.B) {
	r := rand.New(rand.NewPCG(5, 6))
	var random, sorted, text []byte
	for i := range uint64(1 << 17) {
		random = binary.LittleEndian.AppendUint64(random, r.Uint64N(1e6))
		sorted = binary.LittleEndian.AppendUint64(sorted, 1e6+i)
		text = fmt.Appendf(text, "%x ", r.Uint64N(300)*0x9e3779b1)
	}
	for name, page := range map[string][]byte{"random": random, "sorted": sorted, "text": text} {
		block := s2.EncodeSnappyBetter(nil, page)
		src, dst := buffer.Resize(nil, len(block)), buffer.Resize(nil, len(page))
		copy(src, block)
		for decoder, decode := range map[string]func(dst, src []byte) error{"fastest": Decode, "portable": decodePortable} {
			b.Run(name+"/"+decoder, func(b *testing.B) {
				b.SetBytes(int64(len(page)))
				for b.Loop() {
					if err := decode(dst, src); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
