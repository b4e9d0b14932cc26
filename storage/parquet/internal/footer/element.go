package footer

import (
	"errors"
	"fmt"

	"github.com/apache/arrow/go/v15/parquet"
	"github.com/apache/arrow/go/v15/parquet/metadata"
	"github.com/apache/arrow/go/v15/parquet/schema"
)

// maxDepth bounds the nesting of a schema, so that a level fits a byte.
const maxDepth = 200

var errSchema = errors.New("the schema is corrupt")

// element is a node of the schema as the file has it.
type element struct {
	name       string
	repeated   bool
	annotation annotation
	// How many of the element and those above it are not required, and are repeated.
	definition, repetition uint8

	isGroup  bool
	children []*element

	physical Physical
	length   int // of FixedBytes
	chunk    int
}

// annotation is a logical type, from whichever of its two forms the file has.
type annotation struct {
	kind             noteKind
	bits             int // of an integer
	precision, scale int
	unit             string // of a time or timestamp
	utc              bool
	name             string // of noteOther
}

type noteKind uint8

const (
	noteNone noteKind = iota
	noteString
	noteBSON
	noteList
	noteMap
	noteDecimal
	noteDate
	noteTime
	noteTimestamp
	noteSigned
	noteUnsigned
	noteInterval
	noteUUID
	noteVoid
	noteFuture // newer than Arrow's reader
	noteOther  // one that Spark refuses
)

// String spells an annotation as Spark's errors do.
func (a annotation) String() string {
	switch a.kind {
	case noteDecimal:
		return fmt.Sprintf("DECIMAL(%d,%d)", a.precision, a.scale)
	case noteTime:
		return fmt.Sprintf("TIME(%s,%t)", a.unit, a.utc)
	case noteTimestamp:
		return fmt.Sprintf("TIMESTAMP(%s,%t)", a.unit, a.utc)
	case noteSigned, noteUnsigned:
		return fmt.Sprintf("INTEGER(%d,%t)", a.bits, a.kind == noteSigned)
	case noteOther:
		return a.name
	}
	return [...]string{noteString: "STRING", noteBSON: "BSON", noteList: "LIST", noteMap: "MAP", noteDate: "DATE", noteInterval: "INTERVAL", noteUUID: "UUID", noteVoid: "UNKNOWN", noteFuture: ""}[a.kind]
}

// parseElements builds the tree that the footer lists depth first.
func parseElements(meta *metadata.FileMetaData) (root *element, leaves []*element, err error) {
	listed, next := meta.FileMetaData.Schema, 0
	var parse func(parent *element, depth int) (*element, error)
	parse = func(parent *element, depth int) (*element, error) {
		if next == len(listed) {
			return nil, errSchema
		} else if depth > maxDepth {
			return nil, fmt.Errorf("the schema is nested more than %d deep", maxDepth)
		}
		raw := listed[next]
		e := &element{name: raw.Name, annotation: annotationOf(meta, next), isGroup: parent == nil || !raw.IsSetType() || raw.GetNumChildren() > 0}
		next++
		if parent != nil {
			e.definition, e.repetition = parent.definition, parent.repetition
			switch parquet.Repetition(raw.GetRepetitionType()) {
			case parquet.Repetitions.Required:
			case parquet.Repetitions.Optional:
				e.definition++
			case parquet.Repetitions.Repeated:
				e.definition, e.repetition, e.repeated = e.definition+1, e.repetition+1, true
			default:
				return nil, errSchema
			}
		}
		if !e.isGroup {
			e.physical, e.length, e.chunk = Physical(raw.GetType()), int(raw.GetTypeLength()), len(leaves)
			if e.physical < Boolean || e.physical > FixedBytes || e.physical == FixedBytes && e.length <= 0 {
				return nil, errSchema
			}
			leaves = append(leaves, e)
		}
		for range raw.GetNumChildren() {
			child, err := parse(e, depth+1)
			if err != nil {
				return nil, err
			}
			e.children = append(e.children, child)
		}
		return e, nil
	}
	if root, err = parse(nil, 0); err == nil && next != len(listed) {
		err = errSchema
	}
	return root, leaves, err
}

func annotationOf(meta *metadata.FileMetaData, i int) annotation {
	raw := meta.FileMetaData.Schema[i]
	switch l := raw.LogicalType; {
	case l == nil:
	case l.IsSetUNKNOWN():
		return annotation{kind: noteVoid}
	case l.IsSetSTRING(), l.IsSetENUM(), l.IsSetJSON():
		return annotation{kind: noteString}
	case l.IsSetBSON():
		return annotation{kind: noteBSON}
	case l.IsSetLIST():
		return annotation{kind: noteList}
	case l.IsSetMAP():
		return annotation{kind: noteMap}
	case l.IsSetDECIMAL():
		return annotation{kind: noteDecimal, precision: int(l.DECIMAL.Precision), scale: int(l.DECIMAL.Scale)}
	case l.IsSetDATE():
		return annotation{kind: noteDate}
	case l.IsSetTIME():
		return annotation{kind: noteTime, unit: unitName(l.TIME.Unit), utc: l.TIME.IsAdjustedToUTC}
	case l.IsSetTIMESTAMP():
		return annotation{kind: noteTimestamp, unit: unitName(l.TIMESTAMP.Unit), utc: l.TIMESTAMP.IsAdjustedToUTC}
	case l.IsSetINTEGER() && l.INTEGER.IsSigned:
		return annotation{kind: noteSigned, bits: int(l.INTEGER.BitWidth)}
	case l.IsSetINTEGER():
		return annotation{kind: noteUnsigned, bits: int(l.INTEGER.BitWidth)}
	case l.IsSetUUID():
		return annotation{kind: noteUUID}
	case l.IsSetFLOAT16():
		return annotation{kind: noteOther, name: "FLOAT16"}
	case !raw.IsSetConvertedType():
		return annotation{kind: noteFuture}
	}
	if !raw.IsSetConvertedType() {
		return annotation{}
	}
	return convertedAnnotation(schema.ConvertedType(raw.GetConvertedType()), int(raw.GetPrecision()), int(raw.GetScale()))
}

const (
	millis = "MILLIS"
	micros = "MICROS"
	nanos  = "NANOS"
)

func unitName(unit interface {
	IsSetMILLIS() bool
	IsSetMICROS() bool
}) string {
	if unit.IsSetMILLIS() {
		return millis
	} else if unit.IsSetMICROS() {
		return micros
	}
	return nanos
}

func convertedAnnotation(c schema.ConvertedType, precision, scale int) annotation {
	switch is := &schema.ConvertedTypes; c {
	case is.UTF8, is.Enum, is.JSON:
		return annotation{kind: noteString}
	case is.BSON:
		return annotation{kind: noteBSON}
	case is.List:
		return annotation{kind: noteList}
	case is.Map, is.MapKeyValue:
		return annotation{kind: noteMap}
	case is.Decimal:
		return annotation{kind: noteDecimal, precision: precision, scale: scale}
	case is.Date:
		return annotation{kind: noteDate}
	case is.TimeMillis:
		return annotation{kind: noteTime, unit: millis, utc: true}
	case is.TimeMicros:
		return annotation{kind: noteTime, unit: micros, utc: true}
	case is.TimestampMillis:
		return annotation{kind: noteTimestamp, unit: millis, utc: true}
	case is.TimestampMicros:
		return annotation{kind: noteTimestamp, unit: micros, utc: true}
	case is.Int8, is.Int16, is.Int32, is.Int64:
		return annotation{kind: noteSigned, bits: 8 << (c - is.Int8)}
	case is.Uint8, is.Uint16, is.Uint32, is.Uint64:
		return annotation{kind: noteUnsigned, bits: 8 << (c - is.Uint8)}
	case is.Interval:
		return annotation{kind: noteInterval}
	}
	return annotation{kind: noteOther, name: fmt.Sprintf("converted type %d", int(c))}
}
