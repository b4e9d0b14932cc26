package shell

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/gosql/gosql/internal/output"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/sql"
)

// shownAround is how many bytes of a long line are shown on each side of an error.
const shownAround = 60

// report prints an error, and its place in a statement:
//
//	Error: [DIVIDE_BY_ZERO] Division by zero.
//	  at job.sql, line 3, column 8:
//	  SELECT 1 / 0
//	         ^^^^^
func report(to io.Writer, err error, source sql.Source, script string) {
	var at sqlerr.Span
	message := strings.Split(strings.TrimSpace(err.Error()), "\n")
	if e, ok := errors.AsType[*sqlerr.Error](err); ok {
		message, at = []string{e.Error()}, e.At
	}
	for i, line := range message {
		message[i] = shown(line)
	}
	if at.End > len(source.Text) {
		at = sqlerr.Span{}
	}
	before := source.Text[:at.Start]
	lineStart := strings.LastIndexByte(before, '\n') + 1
	line, column := source.Line+strings.Count(before, "\n"), 1+utf8.RuneCountInString(before[lineStart:])
	if lineStart == 0 {
		column += source.Column - 1
	}
	if script != "" {
		script += ", "
	}
	fmt.Fprintf(to, "Error: %s\n  at %sline %d, column %d:\n%s",
		strings.Join(message, "\n  "), shown(script), line, column, excerpt(source.Text, lineStart, at))
}

// excerpt shows the line in which a span starts, and marks the span unless it is the zero one.
func excerpt(text string, lineStart int, at sqlerr.Span) string {
	rest, _, _ := strings.Cut(text[at.Start:], "\n")
	rest = strings.TrimSuffix(rest, "\r")
	before, ellipsis := text[lineStart:at.Start], ""
	if len(before) > shownAround {
		before = "..." + before[runeStart(before, len(before)-shownAround):]
	}
	marked := runeStart(rest, min(at.End-at.Start, shownAround))
	if len(rest) > marked+shownAround {
		rest, ellipsis = rest[:runeStart(rest, marked+shownAround)], "..."
	}
	line := "  " + shown(before) + shown(rest) + ellipsis + "\n"
	if at == (sqlerr.Span{}) {
		return line
	}
	width := func(text string) int { return output.Width([]byte(shown(text))) }
	return line + strings.Repeat(" ", 2+width(before)) + strings.Repeat("^", max(width(rest[:marked]), 1)) + "\n"
}

// runeStart returns the first place from i on at which text can be cut.
func runeStart(text string, i int) int {
	for i < len(text) && !utf8.RuneStart(text[i]) {
		i++
	}
	return min(i, len(text))
}

func shown(text string) string { return output.Escape(strings.ReplaceAll(text, "\t", " ")) }
