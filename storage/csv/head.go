package csv

import (
	"bytes"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/storage/internal/textfile"
)

const maxColumns = 100_000

// head is what the start of a file says.
type head struct {
	length int // of the text before the data
	width  int // of the first record; 0 if there is none
	filled int // the width without a header's spare cells at the end
}

// headReader reads the first records of a file.
type headReader struct {
	tokenizer
	textfile.Reader
	at int // in Lines
}

// next returns the cells of the next record, or nil, and where it begins.
func (r *headReader) next() (cells []string, start int, err error) {
	for {
		r.reset(&r.Reader)
		if start = r.skipBlank(r.at); start < len(r.Lines) {
			if end := r.record(start); end >= 0 {
				if len(r.fields) > maxColumns {
					return nil, 0, r.Malformed(start, "the record has more than %d columns", maxColumns)
				}
				for _, f := range r.fields {
					text, _ := r.text(f)
					cells = append(cells, string(text))
				}
				r.at = end + 1
				return cells, start, nil
			}
		}
		if r.Ended {
			return nil, 0, nil
		}
		if err := r.More(); err != nil {
			return nil, 0, err
		}
	}
}

func (r *headReader) skipLines(count int) error {
	for count > 0 {
		if r.at == len(r.Lines) {
			if err := r.More(); err != nil || r.at == len(r.Lines) {
				return err
			}
		}
		r.at += bytes.IndexAny(r.Lines[r.at:], "\r\n") + 1
		if bytes.HasPrefix(r.Lines[r.at-1:], []byte("\r\n")) {
			r.at++
		}
		count--
	}
	return nil
}

// readHead notes a file's head, checks its header against the table's columns if it has any yet, and returns its first record.
func (t *table) readHead(ctx context.Context, r *headReader, file int) ([]string, error) {
	defer r.Close()
	r.options, r.at = &t.options, 0
	if err := r.Open(ctx, t.Files[file], textfile.Split{End: t.Files[file].Size}, t.Charset); err != nil {
		return nil, err
	}
	if err := r.skipLines(r.skipRows); err != nil {
		return nil, err
	}
	length := r.at
	first, start, err := r.next()
	if err != nil {
		return nil, err
	}
	t.heads[file] = head{length: length, width: len(first), filled: len(first)}
	if !r.header || first == nil {
		return first, nil
	}
	if r.fault != "" && t.policy.Fails() {
		return nil, r.Malformed(start, "%s", r.fault)
	}
	t.heads[file].length, t.heads[file].filled = r.at, filled(first)
	if filled(first) == 1 {
		if strings.ContainsAny(first[0], ";\t") && !r.hasSeparator {
			return nil, r.Malformed(start, "the header is one cell, %q. Name the separator in the option sep", textfile.Excerpt([]byte(first[0])))
		}
		second, _, err := r.next()
		for range 10 { // A title may have a subtitle, and empty rows below it.
			if err == nil && second != nil && filled(second) <= 1 {
				second, _, err = r.next()
			}
		}
		if err == nil && filled(second) > 1 && !r.hasSkipRows {
			err = r.Malformed(start, "the header names one column, but the rows are wider. If it is a title, pass over it with the option skipRows")
		}
		if err != nil {
			return nil, err
		}
	}
	return first, t.checkHeader(r, first, start)
}

func filled(cells []string) int {
	for len(cells) > 0 && cells[len(cells)-1] == "" {
		cells = cells[:len(cells)-1]
	}
	return len(cells)
}

func (t *table) checkHeader(r *headReader, header []string, start int) error {
	if t.Columns == nil || r.enforce == "true" {
		return nil
	}
	places := map[string]int{}
	for _, column := range t.Columns {
		if column.Name != t.policy.CorruptName {
			places[strings.ToLower(column.Name)] = len(places)
		}
	}
	if r.enforce == "false" && len(header) != len(places) {
		return r.Malformed(start, "the header has %d cells and the schema %d columns, and the option enforceSchema is false", len(header), len(places))
	}
	for i, name := range columnNames(header) {
		if place, known := places[strings.ToLower(name)]; known && place != i || !known && r.enforce == "false" {
			return r.Malformed(start, "the header has %q as column %d, and the schema does not. "+
				"Columns are read by position: to do so anyway, set the option enforceSchema to true", name, i+1)
		}
	}
	return nil
}

// columnNames numbers the names that are empty or repeat, as Spark does.
func columnNames(header []string) []string {
	uses := map[string]int{}
	for _, name := range header {
		uses[strings.ToLower(name)]++
	}
	names := slices.Clone(header)
	for i, name := range names {
		if name == "" {
			names[i] = "_c" + strconv.Itoa(i)
		} else if uses[strings.ToLower(name)] > 1 {
			names[i] += strconv.Itoa(i)
		}
	}
	return names
}

// readHeads names the columns after the first record of all, unless the table has some.
func (t *table) readHeads(ctx context.Context) error {
	t.heads = make([]head, len(t.Files))
	done := 0
	for ; t.Columns == nil; done++ {
		if done == len(t.Files) {
			return sqlerr.New("UNABLE_TO_INFER_SCHEMA", "Unable to infer schema for %s: it has no records.", t.Name)
		}
		first, err := t.readHead(ctx, new(headReader), done)
		if err != nil {
			return err
		}
		if !t.options.header {
			clear(first)
		}
		for _, name := range columnNames(first) {
			t.Columns = append(t.Columns, types.Field{Name: name, Type: types.String})
		}
	}
	err := textfile.Each(len(t.Files)-done, func() func(int) error {
		r := new(headReader)
		return func(i int) error {
			_, err := t.readHead(ctx, r, done+i)
			return err
		}
	})
	// A file's first split must hold all of its head.
	t.Splits = slices.DeleteFunc(t.Splits, func(s textfile.Split) bool { return s.Start > 0 && t.hasLongHead(s.File) })
	for i, split := range t.Splits {
		if t.hasLongHead(split.File) {
			t.Splits[i].End = t.Files[split.File].Size
		}
	}
	return err
}

func (t *table) hasLongHead(file int) bool {
	return int64(t.heads[file].length) > textfile.SplitBytes/2
}
