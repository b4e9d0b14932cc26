package json

import (
	"bytes"

	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/storage/internal/textfile"
)

const (
	faultBroken = "the line is not a whole JSON object. If a value spans lines, set the option multiLine"
	faultSecond = "the line holds more after its JSON value"
	faultFile   = "the JSON that begins here is broken, or is not an object"
)

// records finds the objects that are rows: one on each line, or the elements of an array there.
type records struct {
	syntax
	inArray bool // the next record is an element
	// object reads the record that begins at a place, and returns its end. undo takes back all but some records.
	object func(at int) int
	undo   func(keep int)
}

func (r *records) Begin(*textfile.Window, textfile.Split) error {
	r.inArray = false
	return nil
}

func (r *records) Find(w *textfile.Window) (done int) {
	r.lines = w.Lines
	r.undo(0)
	for len(w.Records) < vector.BatchRows {
		start := done
		for start < len(r.lines) && (r.lines[start] == ' ' || r.lines[start]-'\t' <= '\r'-'\t') {
			start++
		}
		if start == len(r.lines) {
			return start
		}
		end, next, inArray := r.record(start)
		row := len(w.Records)
		switch {
		case next >= 0:
			if end.End > end.Start {
				w.Records = append(w.Records, end)
			}
			done, r.inArray = next, inArray
			continue
		case r.multiLine && !w.Ended && (next == incomplete || !w.Fails()):
			r.undo(row)
			return done
		}
		fault, stop := faultFile, len(r.lines)-1
		if !r.multiLine {
			if fault, stop = faultBroken, start+bytes.IndexAny(r.lines[start:], "\r\n"); end.End > end.Start && !inArray {
				fault = faultSecond
			}
		}
		if fault != faultSecond {
			r.undo(row)
			r.undo(row + 1)
		}
		w.Records = append(w.Records, textfile.Span{Start: uint32(start), End: uint32(stop)})
		w.Fail(row, fault)
		done, r.inArray = stop+1, false
	}
	return done
}

// record reads an object with the punctuation around it, and returns where the next may begin. An empty array has no object.
func (r *records) record(at int) (object textfile.Span, next int, inArray bool) {
	more := true
	if inArray = r.inArray; !inArray && r.lines[at] == '[' {
		at, more = r.first(at)
		inArray = true
	}
	if more {
		if r.lines[at] != '{' {
			return object, broken, inArray
		}
		end := r.object(at)
		if end < 0 {
			return object, end, inArray
		}
		object, at, more = textfile.Span{Start: uint32(at), End: uint32(end)}, end, false
		if inArray {
			at, more = r.next(at, '[')
		}
	}
	if at < 0 || more || r.multiLine {
		return object, at, inArray && (more || at < 0)
	}
	if at = r.space(at); r.lines[at] != '\n' && r.lines[at] != '\r' {
		return object, broken, inArray
	}
	return object, at, false
}
