package footer

import (
	"encoding/binary"
	"math"
	"strings"

	"github.com/apache/arrow/go/v15/parquet/metadata"
)

// maxBound is the longest bound worth keeping in memory.
const maxBound = 256

// boundsTrust says which of a leaf's statistics follow SQL's order.
type boundsTrust struct {
	current    bool // min_value and max_value
	deprecated bool // min and max, which compare everything as signed
	physical   Physical
}

func trustIn(meta *metadata.FileMetaData, leaf *element) boundsTrust {
	isBytes := leaf.physical == ByteArray || leaf.physical == FixedBytes
	signed := !isBytes && leaf.annotation.kind != noteUnsigned
	trust := boundsTrust{current: signed, deprecated: signed, physical: leaf.physical}
	if leaf.chunk < len(meta.ColumnOrders) {
		trust.current = meta.ColumnOrders[leaf.chunk].IsSetTYPE_ORDER()
	}
	if leaf.physical == Int96 || isBytes && leaf.annotation.kind == noteDecimal && !ordersDecimalBytes(meta.GetCreatedBy()) {
		return boundsTrust{}
	}
	return trust
}

// ordersDecimalBytes reports whether a writer is known to compare decimals
// that it stores as bytes by their values. Several have compared the bytes.
func ordersDecimalBytes(createdBy string) bool {
	if version, ok := strings.CutPrefix(createdBy, "parquet-cpp-arrow version "); ok {
		return !versionBefore(version, 4, 0)
	}
	return strings.HasPrefix(createdBy, "parquet-mr ") || strings.HasPrefix(createdBy, "DuckDB ") || strings.HasPrefix(createdBy, "gosql ")
}

func (t boundsTrust) bounds(minValue, maxValue, oldMin, oldMax []byte) (low, high []byte) {
	switch {
	case t.current && minValue != nil && maxValue != nil:
		low, high = minValue, maxValue
	case t.deprecated && oldMin != nil && oldMax != nil:
		low, high = oldMin, oldMax
	}
	switch {
	case len(low) > maxBound || len(high) > maxBound:
		return nil, nil
	case t.physical != Float && t.physical != Double:
		return low, high
	case isNaN(low) || isNaN(high): // Then the writer's comparisons went astray.
		return nil, nil
	}
	return low, nil // NaN is the greatest value in SQL, and writers leave it out.
}

func isNaN(value []byte) bool {
	if len(value) == 4 {
		return math.IsNaN(float64(math.Float32frombits(binary.LittleEndian.Uint32(value))))
	}
	return len(value) == 8 && math.IsNaN(math.Float64frombits(binary.LittleEndian.Uint64(value)))
}
