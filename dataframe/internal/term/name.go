package term

import (
	"regexp"
	"strings"
	"sync"

	"github.com/gosql/gosql/dataframe/internal/callsite"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/planner/spec"
)

// namePart matches the start of a name. Unlike in SQL, only a dot or a backquote needs quoting.
var namePart = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("^(?:`((?:[^`]|``)*)`|([^`.]+))(\\.|$)")
})

func named(text string) Term {
	at := callsite.Here()
	var name spec.Name
	for rest := text; ; {
		if rest == "*" {
			return Term{expr: &spec.Star{At: at, Qualifier: name}}
		}
		match := namePart().FindStringSubmatch(rest)
		if match == nil {
			err := sqlerr.New("INVALID_ATTRIBUTE_NAME_SYNTAX", "%q is no column name. Put backquotes around a part that holds a dot.", text)
			return Term{err: sqlerr.Place(err, at)}
		}
		quoted, plain, dot := match[1], match[2], match[3]
		if name = append(name, strings.ReplaceAll(quoted, "``", "`")+plain); dot == "" {
			return Term{expr: &spec.Column{At: at, Name: name}}
		}
		rest = rest[len(match[0]):]
	}
}
