// Package textfile is what the text formats share: splits, character sets, blocks of
// lines, what becomes of a bad record, and compressed output.
package textfile

import (
	"context"
	"crypto/sha256"
	"fmt"
	"runtime"
	"sync"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/gosql/gosql/internal/parallel"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/storage"
	"github.com/gosql/gosql/storage/format"
)

// SplitBytes is the size of a split. Tests make it small.
var SplitBytes int64 = 8 << 20

// Split is a range of one of a table's files. It has the lines that follow an LF within it, and any at the file's start.
type Split = format.Extent

// Table is a format.FileTable but for Open. It is plain data.
type Table struct {
	Name    string
	Columns types.Schema
	Files   []storage.FileInfo
	Splits  []Split
	Charset string
}

// Charset reads the option encoding.
func Charset(options *format.Options) string {
	name, given := options.Lookup("encoding", "charset")
	if given {
		_, err := lookupCharset(name)
		options.Fail(err)
	}
	options.Only("lineSep", "\n", "\r\n", "\r")
	return name
}

// NewTable cuts files into splits, unless their records span lines.
func NewTable(ctx context.Context, kind string, source format.Source, charset string, whole bool) (*Table, error) {
	t := &Table{Name: kind + " " + source.Name, Columns: source.Schema, Files: source.Files, Charset: charset}
	if charset != "" {
		named, _ := lookupCharset(charset) // Charset has checked it.
		_, singleByte := named.(*charmap.Charmap)
		whole = whole || named != unicode.UTF8 && (!singleByte || named.(*charmap.Charmap).DecodeByte('\n') != '\n')
	}
	for i, file := range t.Files {
		decompress, err := storage.Decompressor(file.Path)
		if err != nil {
			return nil, err
		}
		step := file.Size
		if !whole && decompress == nil && file.Size > SplitBytes {
			if wide, err := startsWide(ctx, file); err != nil {
				return nil, err
			} else if !wide {
				step = SplitBytes
			}
		}
		for start := int64(0); start < file.Size; start += step {
			t.Splits = append(t.Splits, Split{File: i, Start: start, End: min(start+step, file.Size)})
		}
	}
	return t, nil
}

func startsWide(ctx context.Context, info storage.FileInfo) (bool, error) {
	file, err := storage.Open(ctx, info)
	if err != nil {
		return false, err
	}
	defer file.Close()
	mark := make([]byte, 2)
	if n, err := file.ReadAt(mark, 0); n < len(mark) {
		return false, err
	}
	return isWide(mark), nil
}

func (t *Table) String() string                 { return t.Name }
func (t *Table) Schema() types.Schema           { return t.Columns }
func (t *Table) Extent(split int) format.Extent { return t.Splits[split] }
func (*Table) Stats(int) format.Stats           { return format.Stats{} }

// SplitRows guesses from the number of columns.
func (t *Table) SplitRows() []int64 {
	rows := make([]int64, len(t.Splits))
	for i, split := range t.Splits {
		rows[i] = 1 + (split.End-split.Start)/int64(16+8*len(t.Columns))
	}
	return rows
}

// Each does n pieces of work on all cores, as Crew.Try does.
func Each(n int, newWorker func() func(piece int) error) error {
	return parallel.Crew(runtime.GOMAXPROCS(0)).Try(n, newWorker)
}

const rememberedSchemas = 256

var inferred struct {
	sync.Mutex
	schemas map[[sha256.Size]byte]types.Schema
}

// Infer sets the table's columns. It calls infer only if these very files have not lately been read with the same settings.
func (t *Table) Infer(settings string, infer func() (types.Schema, error)) (err error) {
	key := sha256.Sum256(fmt.Appendf(nil, "%#v %q %q", t.Files, t.Charset, settings))
	inferred.Lock()
	t.Columns = inferred.schemas[key]
	inferred.Unlock()
	if t.Columns != nil {
		return nil
	}
	schema, err := infer()
	if err != nil {
		return err
	}
	inferred.Lock()
	defer inferred.Unlock()
	if inferred.schemas == nil || len(inferred.schemas) >= rememberedSchemas {
		inferred.schemas = map[[sha256.Size]byte]types.Schema{}
	}
	t.Columns, inferred.schemas[key] = schema, schema
	return nil
}
