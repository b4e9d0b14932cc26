package dataframe

import (
	"errors"
	"fmt"

	"github.com/gosql/gosql/dataframe/internal/callsite"
	"github.com/gosql/gosql/internal/sqlerr"
)

// Error is a fault in a query or in its data.
type Error struct {
	// Condition is Spark's name for the fault, such as "DIVIDE_BY_ZERO".
	Condition string
	Message   string
	// File and Line are those of the call that caused it, or else of the action.
	File string
	Line int
	// SQLLine and SQLPosition count from 1 in the SQL text of that call. They are 0 if it has none.
	SQLLine, SQLPosition int
}

func (e *Error) Error() string {
	text := fmt.Sprintf("%s:%d: [%s] %s", e.File, e.Line, e.Condition, e.Message)
	if e.SQLLine > 0 {
		text += fmt.Sprintf(" (SQL line %d, position %d)", e.SQLLine, e.SQLPosition)
	}
	return text
}

// public turns one of Spark's conditions into an *Error. Others, such as context.Canceled, stay as they are.
func public(err error) error {
	cause, ok := errors.AsType[*sqlerr.Error](err)
	if !ok {
		return err
	}
	place, ok := callsite.Lookup(cause.At)
	if !ok {
		place, _ = callsite.Lookup(callsite.Here())
	}
	return &Error{
		Condition: cause.Condition, Message: cause.Message,
		File: place.File, Line: place.Line, SQLLine: place.SQLLine, SQLPosition: place.SQLPosition,
	}
}
