package parquet

import (
	"maps"
	"slices"
	"strings"

	"github.com/gosql/gosql/internal/sqlerr"
)

// checkOptions refuses Spark's options that would change a result, unless they
// ask for what happens anyway. Spark ignores those it does not know.
func checkOptions(options map[string]string) error {
	for _, name := range slices.Sorted(maps.Keys(options)) {
		value, harmless := options[name], true
		switch strings.ToLower(name) {
		case "mergeschema", "recursivefilelookup", "ignorecorruptfiles", "ignoremissingfiles":
			harmless = strings.EqualFold(value, "false")
		case "datetimerebasemode", "int96rebasemode":
			harmless = strings.EqualFold(value, "corrected")
		case "pathglobfilter", "modifiedbefore", "modifiedafter", "basepath":
			harmless = false
		}
		if !harmless {
			return sqlerr.Unsupported("the Parquet option %s = '%s'", name, value)
		}
	}
	return nil
}
