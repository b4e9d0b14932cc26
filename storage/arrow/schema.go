package arrow

import (
	"errors"

	flatbuffers "github.com/google/flatbuffers/go"
)

const maxDepth = 64

// The places of some members in their tables, as Arrow's File.fbs, Message.fbs and Schema.fbs number them.
const (
	footerSchema   = 1
	messageHeader  = 2
	schemaFields   = 1
	schemaMetadata = 2
	fieldChildren  = 5
	fieldMetadata  = 6
)

// checkSchema bounds the depth and the counts of the schema in a member of a buffer's root.
// Arrow's reader trusts them, and a process does not survive a full stack or memory.
func checkSchema(buffer []byte, member int) error {
	offsetOf := func(t *flatbuffers.Table, member int) flatbuffers.UOffsetT {
		return flatbuffers.UOffsetT(t.Offset(flatbuffers.VOffsetT(4 + 2*member)))
	}
	room := len(buffer) // Each entry takes a few bytes.
	count := func(t *flatbuffers.Table, member int) int {
		if offsetOf(t, member) == 0 {
			return 0
		}
		n := t.VectorLen(offsetOf(t, member))
		room -= n
		return n
	}
	var fits func(at flatbuffers.UOffsetT, children, metadata, depth int) bool
	fits = func(at flatbuffers.UOffsetT, children, metadata, depth int) bool {
		t := &flatbuffers.Table{Bytes: buffer, Pos: at}
		count(t, metadata)
		for i := range count(t, children) {
			child := t.Vector(offsetOf(t, children)) + flatbuffers.UOffsetT(i*flatbuffers.SizeUOffsetT)
			if room < 0 || depth == maxDepth || !fits(t.Indirect(child), fieldChildren, fieldMetadata, depth+1) {
				return false
			}
		}
		return room >= 0
	}
	root := &flatbuffers.Table{Bytes: buffer, Pos: flatbuffers.GetUOffsetT(buffer)}
	if offsetOf(root, member) == 0 || !fits(root.Indirect(root.Pos+offsetOf(root, member)), schemaFields, schemaMetadata, 0) {
		return errors.New("its schema is damaged, or nested too deeply")
	}
	return nil
}
