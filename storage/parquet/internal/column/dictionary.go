package column

import (
	"fmt"
	"slices"

	"github.com/gosql/gosql/internal/memory"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/storage/parquet/internal/encoding"
	"github.com/gosql/gosql/storage/parquet/internal/footer"
	"github.com/gosql/gosql/storage/parquet/internal/page"
)

// dictionary is the dictionary of one chunk. Its vectors have no ID until they are built.
type dictionary struct {
	entries  vector.Vector
	nullable vector.Vector // entries, and then a NULL

	page    []byte
	values  values
	decoder valueDecoder
	valid   vector.Bitmap
}

func (d *dictionary) reset() {
	d.entries, d.nullable = vector.Vector{}, vector.Vector{}
}

func (d *dictionary) load(pages *page.Reader, node *footer.Node) (err error) {
	header := &pages.Header
	if header.Encoding != encoding.Plain && header.Encoding != encoding.PlainDictionary {
		return fmt.Errorf("a dictionary has the encoding %d", header.Encoding)
	}
	if d.page, err = pages.Load(d.page); err != nil {
		return err
	}
	// These two decoders set memory aside before they look at the page.
	if kind := node.Leaf.Physical; kind == footer.ByteArray && header.Entries > len(d.page)/4 || kind == footer.Boolean && header.Entries > 8*len(d.page) {
		return encoding.ErrShort
	}
	d.values.reset(node, nil)
	if err := d.decoder.reset(node.Leaf, encoding.Plain, d.page); err != nil {
		return err
	}
	if err := d.decoder.addTo(&d.values, header.Entries, nil); err != nil {
		return err
	}
	d.values.data = slices.Grow(d.values.data, d.values.layout.Width())
	d.values.finish(&d.entries, header.Entries, nil).ID = vector.NewID()
	return nil
}

// withNull returns the entries followed by a NULL.
func (d *dictionary) withNull() *vector.Vector {
	if v := &d.nullable; v.ID == 0 {
		d.valid = memory.Resize(d.valid, vector.Words(d.entries.Len+1))
		d.valid.Fill()
		d.valid.Clear(d.entries.Len)
		*v = d.entries
		v.Data = v.Data[:len(v.Data)+v.Layout.Width()]
		clear(v.Data[len(d.entries.Data):])
		v.Len, v.Valid, v.ID = v.Len+1, d.valid, vector.NewID()
	}
	return &d.nullable
}
