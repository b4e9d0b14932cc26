package connect

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/apache/arrow/go/v15/arrow"
	"github.com/apache/arrow/go/v15/arrow/ipc"
	"github.com/apache/arrow/go/v15/arrow/util"

	"github.com/gosql/gosql/internal/arrowconv"
	"github.com/gosql/gosql/internal/connect/pb"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
)

const (
	// batchBytes is about the size of an Arrow batch. PySpark makes a call for each, so they are as large as gRPC's default limit allows.
	batchBytes = 2 << 20
	chunkBytes = 32 << 20
)

// query sends the schema and the rows of a relation.
func (x *execution) query(root *pb.Relation) error {
	query, err := x.analyze(root)
	if err != nil {
		return err
	}
	schema, err := arrowSchema(query.Schema())
	if err != nil {
		return err
	}
	out := &batcher{execution: x, schema: schema, heading: schemaOf(query), pending: vector.NewBatch(query.Schema().Types())}
	if err := query.Run(x.ctx, out.add); err != nil {
		return err
	}
	if out.pending.Len == 0 && out.rows > 0 {
		return nil
	}
	return out.send(out.pending) // A client needs at least one batch.
}

// batcher joins the engine's small batches.
type batcher struct {
	*execution
	schema  *arrow.Schema
	heading *pb.DataType // goes with the first batch, which spares the client a call
	pending *vector.Batch
	rows    int64 // that have been sent
}

func (b *batcher) add(batch *vector.Batch) error {
	b.pending.Append(batch, nil)
	size := b.pending.Filled()
	if size < batchBytes {
		return b.ctx.Err()
	}
	defer b.pending.Clear()
	if size < 2*batchBytes {
		return b.send(b.pending)
	}
	for rows := range slices.Chunk(vector.AllRows(b.pending.Len), max(b.pending.Len/int(size/batchBytes), 1)) { // They are wide.
		if err := b.send(new(vector.Batch).Gather(b.pending, rows)); err != nil {
			return err
		}
	}
	return nil
}

func (b *batcher) send(batch *vector.Batch) error {
	data, err := encodeArrow(b.schema, batch)
	if err != nil {
		return err
	}
	chunks := [][]byte{data}
	if b.chunks {
		chunks = slices.Collect(slices.Chunk(data, chunkBytes))
	}
	for i, chunk := range chunks {
		message := &pb.ExecutePlanResponse_ArrowBatch{
			RowCount: int64(batch.Len), Data: chunk, StartOffset: new(b.rows), ChunkIndex: new(int64(i)), NumChunksInBatch: new(int64(len(chunks))),
		}
		if err := b.respond(&pb.ExecutePlanResponse{Schema: b.heading, ResponseType: &pb.ExecutePlanResponse_ArrowBatch_{ArrowBatch: message}}); err != nil {
			return err
		}
		b.heading = nil
	}
	b.rows += int64(batch.Len)
	return nil
}

// encodeArrow returns a whole Arrow stream of one batch.
func encodeArrow(schema *arrow.Schema, batch *vector.Batch) ([]byte, error) {
	record, err := arrowconv.Lend(schema, batch)
	if err != nil {
		return nil, err
	}
	const headers = 1 << 10
	stream := bytes.NewBuffer(make([]byte, 0, util.TotalRecordSize(record)+headers*int64(1+len(batch.Columns)/4)))
	writer := ipc.NewWriter(stream, ipc.WithSchema(schema))
	err = errors.Join(writer.Write(record), writer.Close())
	return stream.Bytes(), err
}

func arrowSchema(schema types.Schema) (*arrow.Schema, error) {
	row, err := forArrow(types.Struct(schema...))
	return arrowconv.Schema(row.Fields), err
}

// forArrow numbers the fields of a struct that share a name, as clients expect.
func forArrow(t types.Type) (_ types.Type, err error) {
	if t.Opaque != types.Plain {
		return t, sqlerr.Unsupported("sending values of the type %s to a client; cast them to STRING", t.SQL())
	}
	t.Fields = slices.Clone(t.Fields)
	for i := 0; i < len(t.Fields) && err == nil; i++ {
		t.Fields[i].Type, err = forArrow(t.Fields[i].Type)
		inner, count, seen := t.Fields[i].Type.Fields, map[string]int{}, map[string]int{}
		for _, field := range inner {
			count[field.Name]++
		}
		for j, field := range inner {
			if count[field.Name] > 1 {
				inner[j].Name = fmt.Sprint(field.Name, "_", seen[field.Name])
				seen[field.Name]++
			}
		}
	}
	return t, err
}
