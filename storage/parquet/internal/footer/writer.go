package footer

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/apache/arrow/go/v15/parquet/metadata"

	"github.com/gosql/gosql/internal/types"
)

// writer is what Spark noted in a file that it wrote.
type writer struct {
	// Whether old days are counted in the Julian calendar.
	legacyDatetime, legacyInt96 bool
	// schema is read only if it has intervals, which Parquet's own schema shows as integers.
	schema *sparkType
}

func writerOf(meta *metadata.FileMetaData) (w writer) {
	for _, pair := range meta.FileMetaData.KeyValueMetadata {
		switch value := pair.GetValue(); pair.Key {
		case "org.apache.spark.version":
			w.legacyDatetime = w.legacyDatetime || versionBefore(value, 3, 0)
			w.legacyInt96 = w.legacyInt96 || versionBefore(value, 3, 1)
		case "org.apache.spark.legacyDateTime":
			w.legacyDatetime = true
		case "org.apache.spark.legacyINT96":
			w.legacyInt96 = true
		case "org.apache.spark.sql.parquet.row.metadata":
			// Spark too goes by Parquet's schema if its own does not parse.
			if strings.Contains(value, `"interval `) && json.Unmarshal([]byte(value), &w.schema) != nil {
				w.schema = nil
			}
		}
	}
	return w
}

// versionBefore reports whether a dotted version is earlier than the given one, or is no version.
func versionBefore(version string, major, minor int) bool {
	var hasMajor, hasMinor int
	_, err := fmt.Sscanf(version, "%d.%d", &hasMajor, &hasMinor)
	return err != nil || hasMajor < major || hasMajor == major && hasMinor < minor
}

// sparkType is a data type in Spark's JSON: a name, or an object for a nested type. It is nil where unknown.
type sparkType struct {
	name    string
	members map[string]*sparkType // by the names that a Node's children have
}

func (t *sparkType) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		return json.Unmarshal(data, &t.name)
	}
	var nested struct {
		ElementType, KeyType, ValueType *sparkType
		Fields                          []struct {
			Name string
			Type *sparkType
		}
	}
	err := json.Unmarshal(data, &nested)
	t.members = map[string]*sparkType{"element": nested.ElementType, "key": nested.KeyType, "value": nested.ValueType}
	for _, field := range nested.Fields {
		t.members[field.Name] = field.Type
	}
	return err
}

func (t *sparkType) member(name string) *sparkType {
	if t == nil {
		return nil
	}
	return t.members[name]
}

// refine returns the interval that Spark stored as the given type, or else that type.
func (t *sparkType) refine(stored types.Type) types.Type {
	first, last := types.Year, types.Month
	if t == nil || stored.Kind != types.KindInt && stored.Kind != types.KindLong {
		return stored
	} else if stored.Kind == types.KindLong {
		first, last = types.Day, types.Second
	}
	for from := first; from <= last; from++ {
		for to := from; to <= last; to++ {
			if interval := types.Interval(from, to); interval.String() == t.name {
				return interval
			}
		}
	}
	return stored
}
