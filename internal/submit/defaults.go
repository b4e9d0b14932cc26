package submit

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"github.com/magiconair/properties"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Defaults reads a file of settings or, without a path, any spark-defaults.conf in SPARK_CONF_DIR or under SPARK_HOME.
func Defaults(path string) (map[string]string, error) {
	optional := path == ""
	if folder := os.Getenv("SPARK_CONF_DIR"); optional && folder != "" {
		path = filepath.Join(folder, "spark-defaults.conf")
	} else if home := os.Getenv("SPARK_HOME"); optional && home != "" {
		path = filepath.Join(home, "conf", "spark-defaults.conf")
	}
	data, err := os.ReadFile(path)
	if optional && errors.Is(err, fs.ErrNotExist) {
		return map[string]string{}, nil
	}
	if err == nil {
		data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	}
	if err != nil {
		return nil, err
	}
	data = bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")) // The library would end a continued line at the CR.
	read, err := (&properties.Loader{Encoding: properties.UTF8, DisableExpansion: true}).LoadBytes(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	conf := read.Map()
	maps.DeleteFunc(conf, func(key, _ string) bool {
		return !strings.HasPrefix(key, "spark.") && !strings.HasPrefix(key, "gosql.")
	})
	for key, value := range conf {
		conf[key] = strings.TrimSpace(value)
	}
	return conf, nil
}
