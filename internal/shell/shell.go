// Package shell runs SQL for people and scripts: it reads statements from a
// file, a pipe or a terminal, and prints their results and errors.
package shell

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"time"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/gosql/gosql/internal/engine"
	"github.com/gosql/gosql/internal/output"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/planner/spec"
	"github.com/gosql/gosql/sql"
)

// Shell runs statements one after another.
type Shell struct {
	Engine          *engine.Engine
	Format          output.Format
	Results         io.Writer
	Messages        io.Writer // errors and times
	ContinueOnError bool
	Timing          bool
	// Width, if not nil, returns the columns of the terminal that shows the results.
	Width func() int

	progress *progressBar // nil unless it is shown
}

// ErrFailed says that a statement failed. Its error has been printed.
var ErrFailed = errors.New("a statement failed")

// RunScript runs each statement as soon as its semicolon arrives. Errors name the script, unless name is empty.
// It returns ErrFailed, or else whatever keeps it from reading the script or writing results.
func (s *Shell) RunScript(ctx context.Context, script io.Reader, name string) error {
	splitter := sql.NewSplitter(transform.NewReader(script, unicode.BOMOverride(transform.Nop)))
	results := &watchedWriter{Writer: s.Results, progress: s.progress}
	var outcome error
	for {
		source, err := splitter.Next(s.Engine.Dialect())
		if errors.Is(err, io.EOF) {
			return outcome
		} else if err != nil {
			return err
		}
		started := time.Now()
		s.progress.begin()
		err = s.run(engine.WithDescription(ctx, source.Text), &source, results)
		s.progress.end()
		switch {
		case results.err != nil:
			return results.err
		case err != nil && ctx.Err() != nil:
			return ctx.Err()
		case err != nil:
			report(s.Messages, err, source, name)
			if outcome = ErrFailed; !s.ContinueOnError {
				return outcome
			}
		case s.Timing:
			fmt.Fprintf(s.Messages, "Time: %.3f ms\n", time.Since(started).Seconds()*1000)
		}
	}
}

// run runs one statement, and leaves in source the text that an error's place refers to.
func (s *Shell) run(ctx context.Context, source *sql.Source, results io.Writer) (err error) {
	defer func() {
		if value := recover(); value != nil {
			err = fmt.Errorf("[INTERNAL_ERROR] gosql has a bug: %v\n%s", value, debug.Stack())
		}
	}()
	if err := errors.Join(ctx.Err(), checkEncoding(source.Text)); err != nil {
		return err
	}
	statement, text, err := s.Engine.Parse(source.Text)
	if text != "" {
		source.Text = text
	}
	if err != nil {
		return err
	}
	return s.execute(ctx, statement, results)
}

func (s *Shell) execute(ctx context.Context, statement spec.Statement, results io.Writer) error {
	relation, err := s.Engine.Execute(ctx, statement)
	if err != nil {
		return err
	}
	query, err := s.Engine.Analyze(ctx, relation)
	if err != nil {
		return err
	}
	result := output.Result{Kind: kindOf(statement), Schema: query.Schema(), Zone: query.Zone()}
	if _, isQuery := statement.(*spec.Query); !isQuery && len(result.Schema) == 0 {
		return nil
	}
	if s.Width != nil {
		result.Width = s.Width()
	}
	writer := s.Format.NewWriter(results, result)
	if err := query.Run(ctx, writer.Write); err != nil {
		return err
	}
	return writer.Close()
}

func checkEncoding(text string) error {
	for i, r := range text {
		if _, size := utf8.DecodeRuneInString(text[i:]); r == utf8.RuneError && size == 1 {
			err := sqlerr.New("INVALID_UTF8_STRING", "The statement has the byte 0x%X, which is not UTF-8. Save the script as UTF-8.", text[i])
			return sqlerr.Place(err, sqlerr.Span{Start: i, End: i + 1})
		}
	}
	return nil
}

func kindOf(statement spec.Statement) output.Kind {
	switch s := statement.(type) {
	case *spec.DescribeQuery:
		return output.Description
	case *spec.DescribeTable:
		if s.Column == nil {
			return output.Description
		}
	case *spec.ShowTables:
		if !s.Extended {
			return output.Names
		}
	case *spec.ShowTable:
		if s.Detail == spec.TableDefinition {
			return output.Text
		}
	case *spec.Explain, *spec.DescribeFunction:
		return output.Text
	case *spec.Query, *spec.ExecuteImmediate:
		return output.Rows
	}
	return output.Report
}

// watchedWriter tells a failure to write from the failure of a statement.
type watchedWriter struct {
	io.Writer
	progress *progressBar
	err      error
}

func (w *watchedWriter) Write(data []byte) (n int, err error) {
	w.progress.hiddenFor(func() { n, w.err = w.Writer.Write(data) })
	return n, w.err
}
