// Package sqlerr holds the errors that users see: Spark's condition name for
// programs, and a message and a place in the statement for people.
package sqlerr

import (
	"errors"
	"fmt"
)

// Span is a range of bytes in a statement. The zero Span is no place.
type Span struct{ Start, End int }

// Error is a failure that Spark has a name for.
type Error struct {
	Condition string // such as "DIVIDE_BY_ZERO" or "UNRESOLVED_COLUMN.WITH_SUGGESTION"
	Message   string
	At        Span
}

func (e *Error) Error() string { return "[" + e.Condition + "] " + e.Message }

// New returns an error with no place yet.
func New(condition, format string, args ...any) *Error {
	return &Error{Condition: condition, Message: fmt.Sprintf(format, args...)}
}

// Unsupported refuses a feature by name.
func Unsupported(format string, args ...any) *Error {
	return New("UNSUPPORTED_FEATURE", "gosql does not support %s.", fmt.Sprintf(format, args...))
}

// Place returns err with a place, unless it has one already or is no *Error.
func Place(err error, at Span) error {
	if e, ok := errors.AsType[*Error](err); ok && e.At == (Span{}) {
		return &Error{Condition: e.Condition, Message: e.Message, At: at}
	}
	return err
}
