package storage

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"
	"unicode/utf8"
	"unsafe"

	"golang.org/x/text/encoding/unicode"
)

const (
	// MaxLineBytes is the length of the longest line that ReadLines reads.
	MaxLineBytes = 1 << 30

	textBlock     = 64 << 10 // small enough to stay in cache while its lines are used
	minTextBlock  = 512
	linesPerChunk = 1024
	noLastLine    = math.MaxInt64 - textBlock
)

// ReadLines passes the lines of a split to emit, as Spark reads them: LF, CR and
// CRLF end a line, a leading byte order mark is dropped, and bytes that are not
// UTF-8 become U+FFFD. The slice is reused. The strings are not, but neighbours
// share memory, so copy the few that are to be kept for long.
func ReadLines(ctx context.Context, split Split, emit func([]string) error) error {
	decompress, err := decompressorFor(split.File.Path)
	if err != nil {
		return err
	}
	file, err := Open(ctx, split.File)
	if err != nil {
		return err
	}
	defer file.Close()
	r := lineReader{
		path:   split.File.Path,
		source: io.NewSectionReader(file, split.Start, split.File.Size-split.Start),
		offset: split.Start, last: split.End, skipping: split.Start > 0,
	}
	if decompress != nil {
		plain, err := decompress(r.source)
		if err != nil {
			return cannotRead(r.path, err)
		}
		defer plain.Close()
		r.source, r.last = plain, noLastLine
	}
	return r.read(ctx, emit)
}

// ScanLines is ReadLines for a stream.
func ScanLines(ctx context.Context, source io.Reader, emit func([]string) error) error {
	r := lineReader{path: "the text", source: source, last: noLastLine}
	return r.read(ctx, emit)
}

func (r *lineReader) read(ctx context.Context, emit func([]string) error) error {
	for r.offset <= r.last && (!r.ended || len(r.rest) > 0) {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := r.fill(); err != nil {
			return cannotRead(r.path, err)
		}
		if err := r.emitWholeLines(emit); err != nil {
			return err
		}
	}
	return nil
}

type lineReader struct {
	path     string
	source   io.Reader
	ended    bool
	rest     []byte // read and not yet passed on
	offset   int64  // of rest in the file
	last     int64  // offset at which the last owned line may begin
	skipping bool   // rest begins within a line of the split before
	lines    []string
}

func cannotRead(path string, err error) error { return fmt.Errorf("cannot read %s: %w", path, err) }

func refuseUTF16(start []byte) error {
	if bytes.HasPrefix(start, []byte("\xff\xfe")) || bytes.HasPrefix(start, []byte("\xfe\xff")) {
		return errors.New("it is UTF-16 text; save it as UTF-8")
	}
	return nil
}

// fill reads on, into a new block, as strings point into the old one.
func (r *lineReader) fill() error {
	if len(r.rest) > MaxLineBytes+1 { // It may end in a CR.
		return fmt.Errorf("the line at byte %d is longer than %d bytes", r.offset, MaxLineBytes)
	}
	more := max(len(r.rest), int(min(r.last-r.offset+minTextBlock, textBlock)))
	block := make([]byte, min(max(more, 2*len(r.rest)), MaxLineBytes+2))
	n := copy(block, r.rest)
	// Not io.ReadFull, whose end of input looks like a decompressor's "cut short".
	for n < len(block) && !r.ended {
		read, err := r.source.Read(block[n:])
		if n, r.ended = n+read, err == io.EOF; err != nil && !r.ended {
			return err
		}
	}
	r.rest = block[:n]
	if r.offset == 0 {
		return refuseUTF16(r.rest)
	}
	return nil
}

// emitWholeLines leaves in rest only what may go on in the next block.
func (r *lineReader) emitWholeLines(emit func([]string) error) error {
	all := unsafe.String(unsafe.SliceData(r.rest), len(r.rest))
	text, settled := all, all
	if !r.ended {
		settled = strings.TrimSuffix(all, "\r") // An LF may follow.
		text = all[:strings.LastIndexAny(settled, "\r\n")+1]
	}
	if r.skipping && text == "" {
		r.advance(len(settled))
		return nil
	}
	hasCR, valid := strings.IndexByte(text, '\r') >= 0, utf8.ValidString(text)
	lines, at := r.lines[:0], 0
	nextLF := -1
	for last := r.last - r.offset; at < len(text) && int64(at) <= last; {
		if nextLF < at {
			if nextLF = at + strings.IndexByte(text[at:], '\n'); nextLF < at {
				nextLF = len(text)
			}
		}
		end, next := nextLF, nextLF+1
		if hasCR {
			if cr := strings.IndexByte(text[at:end], '\r'); cr >= 0 {
				if end = at + cr; end+1 != nextLF {
					next = end + 1
				}
			}
		}
		line := text[at:end]
		if at == 0 && r.offset == 0 {
			if line = strings.TrimPrefix(line, "\ufeff"); line == "" && end == len(text) {
				break // The file is a byte order mark alone.
			}
		}
		at = next
		if r.skipping {
			r.skipping = false
			continue
		}
		if !valid && !utf8.ValidString(line) {
			line, _ = unicode.UTF8.NewDecoder().String(line) // It replaces, and never fails.
		}
		if lines = append(lines, line); len(lines) == linesPerChunk {
			if err := emit(lines); err != nil {
				return err
			}
			lines = lines[:0]
		}
	}
	r.advance(len(text))
	if r.lines = lines; len(lines) == 0 {
		return nil
	}
	return emit(lines)
}

func (r *lineReader) advance(n int) { r.rest, r.offset = r.rest[n:], r.offset+int64(n) }
