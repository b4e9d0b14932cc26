package page

import (
	"errors"

	"github.com/gosql/gosql/storage/parquet/internal/encoding"
	"github.com/gosql/gosql/storage/parquet/internal/thrift"
)

// Kind is the type of a page.
type Kind int32

// The kinds. A reader passes over any other.
const (
	DataV1     Kind = 0
	Dictionary Kind = 2
	DataV2     Kind = 3
)

// Header describes a page. No count or size in it is negative.
type Header struct {
	Kind Kind
	// Entries counts a dictionary's values, or a data page's levels: its values, NULLs and empty lists.
	Entries  int
	Encoding encoding.Kind

	RepetitionEncoding, DefinitionEncoding encoding.Kind // of a DataV1 page
	RepetitionBytes, DefinitionBytes       int           // of a DataV2 page, whose levels are never compressed

	size, storedSize int
	checksum         uint32
	hasChecksum      bool
	uncompressed     bool
}

var errHeader = errors.New("its fields contradict each other")

// parse reads the header that data begins with, and returns its length.
func (h *Header) parse(data []byte) (int, error) {
	*h = Header{Kind: -1, size: -1, storedSize: -1}
	described := Kind(-1)
	r := thrift.NewReader(data)
	for f := (thrift.Field{}); r.Next(&f); {
		switch f.ID {
		case 1:
			h.Kind = Kind(r.Int32(f))
		case 2:
			h.size = int(r.Int32(f))
		case 3:
			h.storedSize = int(r.Int32(f))
		case 4:
			h.checksum, h.hasChecksum = uint32(r.Int32(f)), true
		case 5, 7, 8: // They follow the order of the kinds.
			described = Kind(f.ID - 5)
			h.parseDetails(&r, r.Enter(f), described)
		default:
			r.Skip(f)
		}
	}
	if r.Err() != nil {
		return 0, r.Err()
	}
	known := h.Kind == DataV1 || h.Kind == Dictionary || h.Kind == DataV2
	if known && h.Kind != described || min(int(h.Kind), h.Entries, h.RepetitionBytes, h.DefinitionBytes) < 0 ||
		int64(h.RepetitionBytes)+int64(h.DefinitionBytes) > int64(min(h.size, h.storedSize)) {
		return 0, errHeader
	}
	return len(data) - r.Unread(), nil
}

func (h *Header) parseDetails(r *thrift.Reader, f thrift.Field, kind Kind) {
	for r.Next(&f) {
		switch {
		case f.ID == 1:
			h.Entries = int(r.Int32(f))
		case f.ID == 2 && kind != DataV2, f.ID == 4 && kind == DataV2:
			h.Encoding = encoding.Kind(r.Int32(f))
		case f.ID == 3 && kind == DataV1:
			h.DefinitionEncoding = encoding.Kind(r.Int32(f))
		case f.ID == 4 && kind == DataV1:
			h.RepetitionEncoding = encoding.Kind(r.Int32(f))
		case f.ID == 5 && kind == DataV2:
			h.DefinitionBytes = int(r.Int32(f))
		case f.ID == 6 && kind == DataV2:
			h.RepetitionBytes = int(r.Int32(f))
		case f.ID == 7 && kind == DataV2:
			h.uncompressed = !r.Bool(f)
		default:
			r.Skip(f)
		}
	}
}
