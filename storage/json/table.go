// Package json reads and writes JSON Lines and JSON documents, with Spark's options.
//
// It has a scanner of its own, since the standard one can neither take Spark's
// extensions nor pass over a value without tokenizing it.
package json

import (
	"context"
	"fmt"
	"slices"

	"github.com/gosql/gosql/internal/datetime"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/storage/format"
	"github.com/gosql/gosql/storage/internal/cell"
	"github.com/gosql/gosql/storage/internal/textfile"
)

// Format is JSON.
var Format = format.Format{Name: "json", Open: open, Encode: encode}

type options struct {
	multiLine, primitivesAsString, omitNulls bool
	style                                    cell.Style
}

func readOptions(given *format.Options) options {
	for _, name := range []string{
		"allowComments", "allowUnquotedFieldNames", "allowNumericLeadingZeros", "allowBackslashEscapingAnyCharacter",
		"allowUnquotedControlChars", "prefersDecimal", "dropFieldIfAllNull", "inferTimestamp", "pretty", "writeNonAsciiCharacterAsCodePoint",
	} {
		given.Only(name, "false")
	}
	given.Only("allowSingleQuotes", "true")
	given.Only("allowNonNumericNumbers", "true")
	given.Only("locale", "en", "en-US")
	given.Ignore("samplingRatio", "inferSchema")
	return options{
		multiLine: given.Bool("multiLine", false), primitivesAsString: given.Bool("primitivesAsString", false),
		omitNulls: given.Bool("ignoreNullFields", true), style: cell.StyleOf(given),
	}
}

// checkSchema wants the keys of maps to be strings, unless they are only written.
func checkSchema(schema types.Schema, use datetime.Use) error {
	var isRefused func(types.Field) bool
	isRefused = func(field types.Field) bool {
		t := field.Type
		if t.Kind == types.KindMap && (t.Fields[0].Type.IsNested() || use == datetime.Parsing && t.Fields[0].Type.Kind != types.KindString) {
			return true
		}
		return t.Opaque != types.Plain || slices.ContainsFunc(t.Fields, isRefused)
	}
	if i := slices.IndexFunc(schema, isRefused); i >= 0 {
		return format.ErrType("JSON", schema[i])
	}
	return nil
}

type table struct {
	*textfile.Table
	options options
	policy  textfile.Policy
}

func open(ctx context.Context, source format.Source) (format.FileTable, error) {
	given := source.Options
	t := &table{options: readOptions(given), policy: textfile.PolicyOf(given, source.Schema)}
	charset := textfile.Charset(given)
	textfile.OutputOf(given)
	_, err := t.options.style.Codec(datetime.Parsing)
	given.Fail(err)
	given.Fail(checkSchema(source.Schema, datetime.Parsing))
	if err := given.Err(); err != nil {
		return nil, err
	}
	t.Table, err = textfile.NewTable(ctx, "json", source, charset, t.options.multiLine)
	if err == nil && source.Schema == nil {
		err = t.Infer(fmt.Sprintf("%#v %#v", t.options, t.policy), func() (types.Schema, error) { return t.inferSchema(ctx) })
		if t.policy.Mode != textfile.Permissive {
			t.policy.CorruptName = "" // The records may have any keys.
		}
	}
	return t, err
}

func (t *table) Open(ctx context.Context) format.Scanner {
	return t.NewScanner(ctx, t.policy, t.newParser())
}
