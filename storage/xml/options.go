package xml

import (
	"github.com/gosql/gosql/storage/format"
	"github.com/gosql/gosql/storage/internal/cell"
)

type options struct {
	rowTag, valueTag, attributePrefix, elementName, indent string
	null                                                   string
	hasNull                                                bool
	excludeAttributes, trim, ignoreNamespace               bool
	style                                                  cell.Style
}

func readOptions(given *format.Options) options {
	o := options{
		rowTag: given.Text("rowTag", "ROW"), valueTag: given.Text("valueTag", "_VALUE"), attributePrefix: given.Text("attributePrefix", "_"),
		elementName: given.Text("arrayElementName", "item"), indent: given.Text("indent", "    "),
		excludeAttributes: given.Bool("excludeAttribute", false), trim: given.Bool("ignoreSurroundingSpaces", true),
		ignoreNamespace: given.Bool("ignoreNamespace", false), style: cell.StyleOf(given),
	}
	o.null, o.hasNull = given.Lookup("nullValue")
	return o
}
