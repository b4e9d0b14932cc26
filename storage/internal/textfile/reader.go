package textfile

import (
	"bytes"
	"context"
	"errors"
	"io"
	"math"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/ianaindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/storage"
	"github.com/gosql/gosql/storage/format"
)

const (
	// MaxRecordBytes is the length of the longest line or record.
	MaxRecordBytes = 1 << 29

	firstBlock = 16 << 10
	fullBlock  = 256 << 10 // stays in cache while its columns are converted
	// slack lets a parser load whole words at the end of the text.
	slack = 128
)

// Reader reads a split as UTF-8, some whole lines at a time.
type Reader struct {
	// Lines is the text that has been read and not dropped. Unless it is empty, it ends in a line break.
	Lines []byte
	// Ended says that no more follows.
	Ended bool
	// Completed says that the last line break is not the file's own.
	Completed bool
	// Checked makes bytes that are not UTF-8 an error.
	Checked bool

	ctx    context.Context
	path   string
	file   storage.File
	closer io.Closer // of a decompressor
	source io.Reader
	start  int64

	buffer  []byte
	filled  []byte // Lines and the start of the next line, within buffer
	dropped int    // lines
	isFirst bool
}

func lookupCharset(name string) (encoding.Encoding, error) {
	for _, index := range []*ianaindex.Index{ianaindex.IANA, ianaindex.MIME} {
		if charset, err := index.Encoding(name); err == nil && charset != nil {
			return charset, nil
		}
	}
	switch string(bytes.ToLower([]byte(name))) {
	case "utf8":
		return unicode.UTF8, nil
	case "cp1252":
		return lookupCharset("windows-1252")
	}
	return nil, sqlerr.Unsupported("the encoding %s", name)
}

// Open puts the reader before a split. Without a charset, a byte order mark decides, and otherwise it is UTF-8.
func (r *Reader) Open(ctx context.Context, info storage.FileInfo, split Split, charset string) (err error) {
	r.Close()
	*r = Reader{ctx: ctx, path: info.Path, buffer: r.buffer, Checked: charset == "", start: split.Start, isFirst: split.Start == 0}
	if r.file, err = storage.Open(ctx, info); err != nil {
		return r.failed(err)
	}
	r.source = &lineRange{file: r.file, offset: split.Start, end: split.End, size: info.Size, skipping: split.Start > 0}
	if split.Start == 0 && split.End == info.Size {
		r.source = io.NewSectionReader(r.file, 0, info.Size)
	}
	decompress, err := storage.Decompressor(info.Path)
	if err == nil && decompress != nil {
		var plain io.ReadCloser
		if plain, err = decompress(r.source); err == nil {
			r.source, r.closer = plain, plain
		}
	}
	if err != nil {
		return r.failed(err)
	}
	var decoder transform.Transformer = transform.Nop
	if charset != "" {
		named, err := lookupCharset(charset)
		if err != nil {
			return err
		}
		decoder = named.NewDecoder()
	}
	if split.Start == 0 {
		mark := make([]byte, 2)
		n, err := readFull(r.source, mark)
		if err != nil && !errors.Is(err, io.EOF) {
			return r.failed(err)
		}
		if r.source = io.MultiReader(bytes.NewReader(mark[:n]), r.source); isWide(mark) || charset != "" {
			decoder = unicode.BOMOverride(decoder)
		}
	}
	if decoder != transform.Nop {
		r.source = transform.NewReader(r.source, decoder)
	}
	return nil
}

func isWide(start []byte) bool {
	return bytes.HasPrefix(start, []byte("\xff\xfe")) || bytes.HasPrefix(start, []byte("\xfe\xff"))
}

// readFull is not io.ReadFull, whose end of input looks like a decompressor's "cut short".
func readFull(source io.Reader, p []byte) (n int, err error) {
	for n < len(p) && err == nil {
		var read int
		read, err = source.Read(p[n:])
		n += read
	}
	return n, err
}

// Drop passes over the first bytes of Lines.
func (r *Reader) Drop(n int) {
	r.dropped += countLines(r.Lines[:n], r.Lines[n:])
	r.Lines, r.filled = r.Lines[n:], r.filled[n:]
}

// Skip passes over some bytes of text, which end in a line break.
func (r *Reader) Skip(n int) error {
	for len(r.Lines) < n && !r.Ended {
		if err := r.More(); err != nil {
			return err
		}
	}
	r.Drop(min(n, len(r.Lines)))
	return nil
}

// countLines counts LFs or, in text that has none, CRs.
func countLines(text, after []byte) int {
	if count := bytes.Count(text, []byte("\n")); count > 0 || bytes.HasPrefix(after, []byte("\n")) {
		return count
	}
	return bytes.Count(text, []byte("\r"))
}

// More adds at least a line to Lines, unless the split ends. It may move what is there.
func (r *Reader) More() error {
	had := len(r.Lines)
	for len(r.Lines) == had && !r.Ended {
		if err := r.ctx.Err(); err != nil {
			return err
		}
		if len(r.filled) >= MaxRecordBytes {
			return r.Malformed(0, "the record that begins here is longer than %d MiB", MaxRecordBytes>>20)
		}
		size := max(firstBlock, 2*len(r.filled), min(4*len(r.buffer), fullBlock))
		if size+slack > len(r.buffer) {
			r.buffer = make([]byte, size+slack)
		}
		kept := copy(r.buffer, r.filled)
		n, err := readFull(r.source, r.buffer[kept:size])
		if r.Ended = err == io.EOF; err != nil && !r.Ended { //nolint:errorlint // A wrapped EOF is a fault.
			return r.failed(err)
		}
		if r.filled = r.buffer[:kept+n]; r.isFirst {
			r.filled, r.isFirst = bytes.TrimPrefix(r.filled, []byte("\xef\xbb\xbf")), false
		}
		last := len(r.filled) - 1
		if r.Ended && last >= 0 && r.filled[last] != '\n' && r.filled[last] != '\r' {
			r.filled, r.Completed = append(r.filled, '\n'), true
		}
		end := len(r.filled)
		if !r.Ended { // An LF may follow a CR at the very end.
			end = max(had, bytes.LastIndexByte(r.filled, '\n')+1)
			end += bytes.LastIndexByte(r.filled[end:max(end, last)], '\r') + 1
		}
		r.Lines = r.filled[:end]
	}
	if added := r.Lines[had:]; r.Checked && !utf8.Valid(added) {
		return r.Malformed(had+firstInvalid(added), "the text is not UTF-8. Name its character set in the option encoding, as in 'windows-1252'")
	}
	return nil
}

func firstInvalid(text []byte) (at int) {
	for {
		c, size := utf8.DecodeRune(text[at:])
		if c == utf8.RuneError && size <= 1 {
			return at
		}
		at += size
	}
}

// Malformed returns the error for a fault at an offset in Lines.
func (r *Reader) Malformed(offset int, cause string, args ...any) error {
	line := 1 + r.dropped + countLines(r.Lines[:offset], r.Lines[offset:])
	if r.start > 0 {
		line++ // The split begins after the line that holds its start.
		before, block := io.NewSectionReader(r.file, 0, r.start), make([]byte, fullBlock)
		for n, err := 0, error(nil); err == nil; {
			n, err = before.Read(block)
			line += bytes.Count(block[:n], []byte("\n"))
		}
	}
	return sqlerr.New("MALFORMED_RECORD_IN_PARSING", "In %s, line %d: "+cause+".", append([]any{r.path, line}, args...)...)
}

func (r *Reader) failed(cause error) error {
	return format.ErrRead("FAILED_READ_FILE.NO_HINT", r.path, cause)
}

// Close releases the file. The reader can be opened again.
func (r *Reader) Close() {
	if r.closer != nil {
		r.closer.Close()
	}
	if r.file != nil {
		r.file.Close()
	}
	r.closer, r.file = nil, nil
}

// lineRange reads from after the first LF at or past a start, through the first LF at or past an end.
type lineRange struct {
	file              io.ReaderAt
	offset, end, size int64
	skipping          bool
}

func (l *lineRange) Read(p []byte) (int, error) {
	if l.offset >= l.size || l.skipping && l.offset >= l.end {
		return 0, io.EOF
	}
	const overrun = 4 << 10
	p = p[:min(int64(len(p)), l.size-l.offset, max(l.end-l.offset, 0)+overrun)]
	if n, err := l.file.ReadAt(p, l.offset); n < len(p) {
		return 0, errors.Join(io.ErrUnexpectedEOF, err)
	}
	owned := int(min(max(l.end-l.offset, 0), int64(len(p))))
	l.offset += int64(len(p))
	first := 0
	if l.skipping {
		if first = bytes.IndexByte(p[:owned], '\n') + 1; first == 0 {
			return 0, nil
		}
		l.skipping = false
	}
	if last := bytes.IndexByte(p[owned:], '\n'); last >= 0 {
		p, l.offset = p[:owned+last+1], math.MaxInt64
	}
	if first > 0 {
		return copy(p, p[first:]), nil
	}
	return len(p), nil
}
