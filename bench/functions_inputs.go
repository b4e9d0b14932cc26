package main

import (
	"bytes"
	"math/rand/v2"
	"strconv"

	"github.com/gosql/gosql/internal/datetime"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
)

// variation is how far the rows of a function's input stray from its example. The column is always flat, so each row is computed.
type variation int

const (
	wideVariation   variation = iota // text gains a number, and a number moves by up to 100, or a date by years
	slightVariation                  // text has another last digit, and a number is the same or one less
	noVariation
	noInput // the function has no operand that can be a column
)

func (v variation) String() string {
	return [...]string{"varied", "slightly varied", "one value", "none"}[v]
}

// expand repeats a sample's rows to some number, and varies them.
func (v variation) expand(sample *vector.Batch, rows int) *vector.Batch {
	cycle := make([]int32, rows)
	for i := range cycle {
		cycle[i] = int32(i % sample.Len)
	}
	batch, random := sample.Clone(cycle), rand.New(rand.NewPCG(1, 2))
	for _, column := range batch.Columns {
		if v < noVariation {
			v.vary(column, random)
		}
	}
	return batch
}

func (v variation) vary(column *vector.Vector, random *rand.Rand) {
	if column.Type.Opaque != types.Plain {
		return
	}
	for _, child := range column.Children {
		if column.Type.Kind == types.KindMap { // Its keys must stay distinct.
			child = child.Children[1]
		}
		v.vary(child, random)
	}
	var text []byte
	for i := range column.Len {
		step := random.Int64N(2) - 1
		if v == wideVariation {
			step = random.Int64N(100)
		}
		switch kind := column.Type.Kind; {
		case kind == types.KindDate:
			column.Values[int32]()[i] += int32(step * 37)
		case column.Type.IsDatetime():
			column.Values[int64]()[i] += step*37*datetime.Day + random.Int64N(datetime.Day)
		case kind == types.KindDecimal && column.Layout == vector.Int64s: // It must not gain digits.
			value := &column.Values[int64]()[i]
			*value -= *value * random.Int64N(50) / 100
		case kind == types.KindBoolean:
			column.Values[bool]()[i] = step&1 == 0
		case column.Layout == vector.Int32s:
			column.Values[int32]()[i] += int32(step)
		case column.Layout == vector.Int64s:
			column.Values[int64]()[i] += step
		case column.Layout == vector.Float64s:
			column.Values[float64]()[i] *= 1 - random.Float64()/2
		case column.Layout == vector.Views && !column.IsNull(i):
			text = v.varyText(append(text[:0], column.Bytes(i)...), random)
			column.SetBytes(i, text)
		}
	}
}

func (v variation) varyText(text []byte, random *rand.Rand) []byte {
	if v == wideVariation {
		return strconv.AppendInt(append(text, " no. "...), random.Int64N(1e9), 10)
	}
	if at := bytes.LastIndexAny(text, "0123456789"); at >= 0 {
		text[at] = '1' + byte(random.IntN(8))
	}
	return text
}
