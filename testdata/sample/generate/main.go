// Generate writes the sample tables: a month of made-up taxi trips in a made-up city.
// Each run writes the same rows.
//
//	go generate ./testdata/sample/generate
package main

//go:generate go run . ..

import (
	"bytes"
	"errors"
	"log"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"time"

	"github.com/apache/arrow/go/v15/parquet"
	"github.com/apache/arrow/go/v15/parquet/compress"
	"github.com/apache/arrow/go/v15/parquet/file"
	"github.com/apache/arrow/go/v15/parquet/schema"
)

const tripCount = 5000

// zones stand in order of how busy they are.
var zones = []struct {
	name, district string
	typicalKm      float64
}{
	{"Station", "Centre", 3}, {"Old Town", "Centre", 2}, {"Airport", "North", 18}, {"Harbour", "South", 5},
	{"University", "North", 4}, {"Market", "Centre", 2.5}, {"Stadium", "South", 7}, {"Hills", "North", 9},
}

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: generate FOLDER")
	}
	err := errors.Join(write(filepath.Join(os.Args[1], "trips.parquet"), tripColumns()), write(filepath.Join(os.Args[1], "zones.parquet"), zoneColumns()))
	if err != nil {
		log.Fatal(err)
	}
}

func zoneColumns() []column {
	var names, districts []parquet.ByteArray
	for _, zone := range zones {
		names, districts = append(names, []byte(zone.name)), append(districts, []byte(zone.district))
	}
	return []column{textColumn("zone", names), textColumn("district", districts)}
}

func tripColumns() []column {
	var (
		ids, starts, fares, tips []int64
		passengers               []int32
		distances                []float64
		places, payments         []parquet.ByteArray
		hasTip                   []int16
	)
	random, now := rand.New(rand.NewPCG(1, 2)), time.Date(2026, time.March, 1, 0, 0, 0, 0, time.UTC)
	for id := range int64(tripCount) {
		now = now.Add(time.Duration(random.IntN(1040)) * time.Second)
		zone := zones[min(random.IntN(len(zones)), random.IntN(len(zones)))]
		km := math.Round(zone.typicalKm*float64(40+random.IntN(121))/10) / 10
		cents := 350 + int64(math.Round(km*19))*10
		if random.IntN(100) == 0 {
			cents = 0 // cancelled
		}
		// A tip in cash goes unrecorded, so it is NULL.
		if random.IntN(4) == 0 {
			payments, hasTip = append(payments, []byte("cash")), append(hasTip, 0)
		} else {
			payments, hasTip, tips = append(payments, []byte("card")), append(hasTip, 1), append(tips, cents*random.Int64N(5)/20)
		}
		ids, starts, places = append(ids, id+1), append(starts, now.UnixMicro()), append(places, []byte(zone.name))
		passengers, distances, fares = append(passengers, 1+min(random.Int32N(4), random.Int32N(4))), append(distances, km), append(fares, cents)
	}
	money := schema.NewDecimalLogicalType(10, 2)
	return []column{
		newColumn("id", parquet.Types.Int64, schema.NoLogicalType{}, ids, nil),
		newColumn("started", parquet.Types.Int64, schema.NewTimestampLogicalType(false, schema.TimeUnitMicros), starts, nil),
		textColumn("zone", places),
		newColumn("passengers", parquet.Types.Int32, schema.NoLogicalType{}, passengers, nil),
		newColumn("distance_km", parquet.Types.Double, schema.NoLogicalType{}, distances, nil),
		newColumn("fare", parquet.Types.Int64, money, fares, nil),
		newColumn("tip", parquet.Types.Int64, money, tips, hasTip),
		textColumn("payment", payments),
	}
}

type column struct {
	node  schema.Node
	write func(file.ColumnChunkWriter) error
}

// newColumn takes the values that are not NULL and, if any are, a 1 or a 0 for each row.
func newColumn[T any](name string, physical parquet.Type, logical schema.LogicalType, values []T, present []int16) column {
	repetition := parquet.Repetitions.Required
	if present != nil {
		repetition = parquet.Repetitions.Optional
	}
	node := schema.MustPrimitive(schema.NewPrimitiveNodeLogical(name, repetition, logical, physical, -1, -1))
	return column{node, func(w file.ColumnChunkWriter) error {
		_, err := w.(interface {
			WriteBatch([]T, []int16, []int16) (int64, error)
		}).WriteBatch(values, present, nil)
		return errors.Join(err, w.Close())
	}}
}

func textColumn(name string, values []parquet.ByteArray) column {
	return newColumn(name, parquet.Types.ByteArray, schema.StringLogicalType{}, values, nil)
}

func write(path string, columns []column) error {
	var nodes schema.FieldList
	for _, c := range columns {
		nodes = append(nodes, c.node)
	}
	var contents bytes.Buffer
	root := schema.MustGroup(schema.NewGroupNode("schema", parquet.Repetitions.Required, nodes, -1))
	w := file.NewParquetWriter(&contents, root, file.WithWriterProps(parquet.NewWriterProperties(parquet.WithCompression(compress.Codecs.Snappy))))
	rows := w.AppendRowGroup()
	for _, c := range columns {
		chunk, err := rows.NextColumn()
		if err == nil {
			err = c.write(chunk)
		}
		if err != nil {
			return err
		}
	}
	if err := errors.Join(rows.Close(), w.Close()); err != nil {
		return err
	}
	return os.WriteFile(path, contents.Bytes(), 0o644)
}
