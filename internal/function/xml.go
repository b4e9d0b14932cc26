package function

import (
	"cmp"

	"github.com/antchfx/xpath"

	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/storage/xml"
)

func xmlFunctions() []Scalar {
	const sample = "'<a><b>1</b><b>2.5</b></a>'"
	scalar := func(kind string, t types.Type, result string, aliases ...string) Scalar {
		return fallible("xpath_"+kind, "The value of a constant XPath expression in an XML text, as a "+t.SQL()+".", Example{"xpath_" + kind + "(" + sample + ", 'a/b[2]')", result},
			checked(2, 2, rest(0, types.String), constant(1), gives(t)), xpathKernel, aliases...)
	}
	return []Scalar{
		fallible("xpath", "The values of the nodes that a constant XPath expression selects in an XML text. An element's is NULL.",
			Example{"xpath(" + sample + ", 'a/b/text()')", `["1","2.5"]`}, checked(2, 2, rest(0, types.String), constant(1), gives(types.Array(types.String))), xpathKernel),
		scalar("boolean", types.Boolean, "true"),
		scalar("short", types.Short, "2"),
		scalar("int", types.Int, "2"),
		scalar("long", types.Long, "2"),
		scalar("float", types.Float, "2.5"),
		scalar("double", types.Double, "2.5", "xpath_number"),
		scalar("string", types.String, "2.5"),
		fallible("from_xml", "Reads an XML text as a struct, given its fields and perhaps a map of options. What does not fit is left out.",
			Example{`from_xml('<a id="7"><b>x</b></a>', '_id INT, b STRING')`, `{"_id":7,"b":"x"}`},
			checked(2, 3, argument(0, types.String), givesSchema, opens(fromXML)), fromXML).seeingNulls(),
		fallible("to_xml", "Writes a struct as XML, perhaps with a map of options.", Example{"to_xml(named_struct('_id', 7))", `<ROW id="7"/>`},
			checked(1, 2, aStruct, gives(types.String), opens(toXML)), toXML),
		schemaOf("xml", Example{"schema_of_xml(" + sample + ")", "STRUCT<b: ARRAY<DOUBLE>>"}, func(s Site) (inferrer, error) {
			options, err := s.formatOptions(1)
			decoder, invalid := xml.NewDecoder(nil, options)
			return decoder, cmp.Or(err, invalid)
		}),
	}
}

var fromXML = decoding(func(s Site, t types.Type) (decoder, error) {
	options, err := s.formatOptions(2)
	d, invalid := xml.NewDecoder(t.Fields, options)
	return d, cmp.Or(err, invalid)
})

func toXML(s Site) (Kernel, error) {
	options, err := s.formatOptions(1)
	encoder, invalid := xml.NewEncoder(s.Args[0].Fields, options)
	return encoding(s, encoder, func(v *vector.Vector) *vector.Vector { return v }), cmp.Or(err, invalid)
}

func xpathKernel(s Site) (Kernel, error) {
	source := s.Constant(1)
	if source.IsNull(0) || len(source.Bytes(0)) == 0 {
		return allNull, nil
	}
	text := string(source.Bytes(0))
	path, err := xpath.Compile(text)
	// XPath's own functions convert by its rules.
	if err == nil && s.Result.IsNumeric() {
		path, err = xpath.Compile("number(" + text + ")")
	} else if err == nil && s.Result.Kind != types.KindArray {
		path, err = xpath.Compile(s.Result.String() + "(" + text + ")")
	}
	if err != nil {
		return nil, sqlerr.New("INVALID_PARAMETER_VALUE.PATTERN", "The XPath expression '%s' is invalid: %v.", text, err)
	}
	return eachCell(func(c *cell) {
		if len(c.text(0)) == 0 {
			c.setNull()
		} else if document, err := xml.Parse(c.text(0)); err != nil {
			c.reject("MALFORMED_RECORD_IN_PARSING.WITHOUT_SUGGESTION", "The text %.200q is no XML: %v.", c.text(0), err)
		} else {
			evaluateXPath(c, path, document)
		}
	})(s)
}

func evaluateXPath(c *cell, path *xpath.Expr, document *xml.Node) {
	defer func() {
		if fault := recover(); fault != nil { // That is how the library reports an operand of the wrong type.
			c.reject("INVALID_PARAMETER_VALUE.PATTERN", "The XPath expression '%s' failed: %v.", c.text(1), fault)
		}
	}()
	switch value := path.Evaluate(document.Navigator()); c.Result.Kind {
	case types.KindArray:
		nodes, ok := value.(*xpath.NodeIterator)
		if !ok {
			c.reject("INVALID_PARAMETER_VALUE.PATTERN", "The XPath expression '%s' does not select nodes.", c.text(1))
			return
		}
		appendList(c.out, c.row, func(values *vector.Vector) {
			for nodes.MoveNext() {
				if node := nodes.Current(); node.NodeType() == xpath.ElementNode || node.NodeType() == xpath.RootNode {
					values.AppendNulls(1)
				} else {
					appendText(values, []byte(node.Value()))
				}
			}
		})
	case types.KindBoolean:
		c.out.Values[bool]()[c.row] = value.(bool)
	case types.KindString:
		c.out.SetBytes(c.row, []byte(value.(string)))
	default:
		if f := value.(float64); c.Result.IsFloating() {
			setFloat(c.out, c.row, f)
		} else {
			n, _ := saturate(f, max(32, 8*c.out.Layout.Width()))
			setInt(c.out, c.row, n)
		}
	}
}
