package sql

import (
	"slices"
	"strings"
	"unicode"

	"github.com/gosql/gosql/internal/sqlerr"
)

// Limits on variables that refer to variables, which can multiply without end.
const (
	maxVariableDepth = 40
	maxExpansion     = 16 << 20 // bytes of values read
)

// Substitute replaces each ${name} in text with its value, as Spark does before
// it parses: in quotes and comments too, and within values.
//
// The prefixes hivevar:, hiveconf:, spark: and sparkconf: mean the same as none,
// and such a name without a value gives empty text. A name with any other prefix,
// such as env:HOME, goes to lookup whole, and stays as written if it has no value.
func Substitute(text string, lookup func(name string) (value string, ok bool)) (string, error) {
	if !strings.Contains(text, "${") {
		return text, nil
	}
	s := substitution{lookup: lookup}
	if err := s.expand(text, nil); err != nil {
		return "", err
	}
	return s.result.String(), nil
}

type substitution struct {
	lookup   func(name string) (string, bool)
	result   strings.Builder
	expanded int
}

// expand writes text, which is the value of the last of the enclosing variables.
func (s *substitution) expand(text string, enclosing []string) error {
	for {
		before, rest, found := strings.Cut(text, "${")
		s.result.WriteString(before)
		if !found {
			return nil
		}
		end := strings.IndexFunc(rest, func(r rune) bool { return r == '}' || unicode.IsSpace(r) })
		if end < 0 {
			end = len(rest)
		}
		reference := rest[:end]
		value, ok := "", false
		if text, found = strings.CutPrefix(rest[end:], "}"); found && reference != "" {
			value, ok = s.valueOf(reference)
		}
		if !ok {
			s.result.WriteString("${" + rest[:len(rest)-len(text)])
			continue
		}
		if slices.Contains(enclosing, reference) {
			return sqlerr.New("INVALID_VARIABLE_SUBSTITUTION", "The value of ${%s} refers to itself.", reference)
		}
		if s.expanded += len(value); s.expanded > maxExpansion || len(enclosing) == maxVariableDepth {
			return sqlerr.New("INVALID_VARIABLE_SUBSTITUTION",
				"Variables expand to more than %d MB or nest more than %d deep.", maxExpansion>>20, maxVariableDepth)
		}
		if err := s.expand(value, append(enclosing, reference)); err != nil {
			return err
		}
	}
}

func (s *substitution) valueOf(reference string) (string, bool) {
	switch prefix, name, prefixed := strings.Cut(reference, ":"); {
	case !prefixed:
	case prefix == "hivevar" || prefix == "hiveconf" || prefix == "spark" || prefix == "sparkconf":
		reference = name
	default:
		return s.lookup(reference)
	}
	value, _ := s.lookup(reference)
	return value, true
}
