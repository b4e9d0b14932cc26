package dataset

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/storage/internal/cell"
)

// nullValue stands in a folder's name for NULL, and for the empty string.
const nullValue = "__HIVE_DEFAULT_PARTITION__"

// escape hides what Hive hides in a folder's name, so that no value can add to a path.
func escape(text string) string {
	var escaped strings.Builder
	for _, c := range []byte(text) {
		if c < ' ' || strings.IndexByte("\"#%'*/:=?\\\x7f{[]^", c) >= 0 {
			fmt.Fprintf(&escaped, "%%%02X", c)
		} else {
			escaped.WriteByte(c)
		}
	}
	return escaped.String()
}

func unescape(text string) string {
	var plain strings.Builder
	for i := 0; i < len(text); i++ {
		c := text[i]
		if c == '%' && i+2 < len(text) {
			if code, err := strconv.ParseUint(text[i+1:i+3], 16, 8); err == nil {
				c, i = byte(code), i+2
			}
		}
		plain.WriteByte(c)
	}
	return plain.String()
}

func splitName(folder string) (key, value string) {
	key, value, _ = strings.Cut(folder, "=")
	return unescape(key), unescape(value)
}

// folderName returns key=value for a row of any vector.
func folderName(codec *cell.Codec, key string, values *vector.Vector, row int) string {
	text := nullValue
	if values, row := values.At(row); !values.IsNull(row) {
		if written := codec.Append(nil, values, row); len(written) > 0 {
			text = escape(string(written))
		}
	}
	key = escape(key)
	if strings.HasPrefix(key, ".") { // It would hide the folder.
		key = "%2E" + key[1:]
	}
	return key + "=" + text
}

// inferPartitions returns the columns that the folders of some files give.
func inferPartitions(codec *cell.Codec, files []entry) types.Schema {
	var columns types.Schema
	for _, file := range files {
		for i, folder := range file.partition {
			key, value := splitName(folder)
			if i == len(columns) {
				columns = append(columns, types.Field{Name: key})
			}
			if value != nullValue && value != "" {
				codec.Infer(&columns[i].Type, []byte(value))
			}
		}
	}
	for i, column := range columns {
		if column.Type.Kind == types.KindBoolean {
			columns[i].Type = types.String
		}
	}
	return columns
}

// partitionValues returns a row for each entry.
func partitionValues(codec *cell.Codec, columns types.Schema, entries []entry) ([]*vector.Vector, error) {
	values := make([]*vector.Vector, len(columns))
	for i, column := range columns {
		values[i] = vector.New(column.Type, len(entries))
	}
	for row, e := range entries {
		if !slices.EqualFunc(e.partition, columns, func(folder string, column types.Field) bool {
			key, _ := splitName(folder)
			return types.SameName(key, column.Name)
		}) {
			return nil, sqlerr.New("CONFLICTING_PARTITION_COLUMN_NAMES", "%s does not lie in folders for the partition columns (%s). "+
				"Move it, or name the folders to read.", e.Path, strings.Join(names(columns), ", "))
		}
		for i, folder := range e.partition {
			if _, text := splitName(folder); text == nullValue || text == "" {
				values[i].SetNull(row)
			} else if !codec.Parse(values[i], row, []byte(text)) {
				return nil, sqlerr.New("INVALID_PARTITION_VALUE", "The value '%s' in %s is not a %s, as the partition column %s is.",
					text, e.Path, columns[i].Type.SQL(), columns[i].Name)
			}
		}
	}
	return values, nil
}

func names(columns types.Schema) []string {
	all := make([]string, len(columns))
	for i, column := range columns {
		all[i] = column.Name
	}
	return all
}
