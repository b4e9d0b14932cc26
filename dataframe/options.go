package dataframe

import (
	"maps"
	"strings"

	"github.com/gosql/gosql/dataframe/internal/term"
)

// OptionValue is what an option of a Reader or a Writer may be.
type OptionValue interface{ string | bool | int }

// options have their names in lower case. They never change.
type options map[string]string

func (o options) with(key, value string) options {
	more := options{}
	maps.Copy(more, o)
	more[strings.ToLower(key)] = value
	return more
}

// takePath parts the option path from the others. It cannot stand beside a path that was given otherwise.
func (o options) takePath(given bool) (path string, others options, err error) {
	path, others = o["path"], maps.Clone(o)
	if delete(others, "path"); given && path != "" {
		err = term.Misuse("Both an argument and the option path name the files. Give one.")
	}
	return path, others, err
}
