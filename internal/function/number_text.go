package function

import (
	"strconv"
	"unicode/utf8"

	"github.com/gosql/gosql/internal/function/numberformat"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
)

func numberTexts() []Scalar {
	return append(
		fallible("to_number", "Reads a decimal by a constant format of 0, 9, a point or D, a comma or G, $, S, MI and PR.", Example{"to_number('<1,250.5>', '9,999.99PR')", "-1250.50"},
			checked(2, 2, rest(0, types.String), resolveToNumber), withTemplate(parseByTemplate)).withTry(Example{"try_to_number('1250', '999')", "NULL"}),
		fallible("to_char", "Writes a number by a format of `to_number`, a date or timestamp by a pattern, or bytes as 'base64', 'hex' or 'utf-8'.",
			Example{"to_char(-12.5, '000.00MI')", "012.50-"}, checked(2, 2, anyDecimal(0), argument(1, types.String), gives(types.String), opens(writeByTemplate)), writeByTemplate, "to_varchar"),
		fallible("format_number", "Writes a number with commas and some digits after the point, or by a pattern of Java's DecimalFormat.",
			Example{"format_number(1234.565, 2)", "1,234.56"}, checked(2, 2, resolveFormatNumber, gives(types.String)), perKernel(formatNumber)),
		fallible("format_string", "Writes values by a format of Java's printf.", Example{"format_string('%-3s|%,08.1f', 'a', 1234.56d)", "a  |01,234.6"},
			checked(1, unlimited, argument(0, types.String), gives(types.String)), perKernel(formatString), "printf").seeingNulls())
}

// template returns nil for a format that is NULL.
func (s Site) template() (*numberformat.Template, error) {
	format := s.Constant(1)
	if format == nil {
		return nil, s.mismatch("NON_FOLDABLE_INPUT", "the format must be a constant")
	}
	if format.IsNull(0) {
		return nil, nil
	}
	return numberformat.CompileTemplate(string(Printer{}.Append(nil, format, 0)))
}

func withTemplate(kernel func(*numberformat.Template) kernelMaker) kernelMaker {
	return func(s Site) (Kernel, error) {
		template, err := s.template()
		if template == nil {
			return allNull, err
		}
		return kernel(template)(s)
	}
}

func resolveToNumber(s Site) error {
	template, err := s.template()
	switch {
	case template == nil:
		s.Result = types.Decimal(10, 0)
	case template.Precision > types.MaxPrecision:
		err = sqlerr.New("DECIMAL_PRECISION_EXCEEDS_MAX_PRECISION", "The format has %d digits, but a decimal has at most %d.", template.Precision, types.MaxPrecision)
	default:
		s.Result = types.Decimal(template.Precision, template.Scale)
	}
	return err
}

func parseByTemplate(template *numberformat.Template) kernelMaker {
	return eachCell(func(c *cell) {
		if value, ok := template.Parse(c.text(0)); ok {
			c.out.SetDecimal(c.row, value)
		} else {
			c.reject("INVALID_FORMAT.MISMATCH_INPUT", "The text %q does not fit the format '%s'. try_to_number gives NULL for such text.", c.text(0), c.text(1))
		}
	})
}

var writeByTemplate = withTemplate(func(template *numberformat.Template) kernelMaker {
	return givingText(func(c *cell, dst []byte) []byte {
		return template.Append(dst, c.args[0].Decimal(c.row), int(c.Args[0].Scale))
	})
})

func resolveFormatNumber(s Site) error {
	if t := s.Args[0]; !t.IsNumeric() && t.Kind != types.KindNull {
		return s.errArgument(0, "a number")
	}
	if s.Args[1].Kind == types.KindString {
		return s.expectNumber(0)
	}
	return checked(2, 2, number(0), exactly(1, types.Int))(s)
}

func formatNumber(Site) kernelMaker {
	patterns := memo[numberformat.Pattern]{compile: numberformat.CompilePattern}
	var n numberformat.Number
	return givingText(func(c *cell, dst []byte) []byte {
		var pattern numberformat.Pattern
		if c.Args[1].Kind == types.KindString {
			pattern, c.err = patterns.get(c.text(1))
		} else if pattern = numberformat.Grouped(int(c.int(1))); c.int(1) < 0 {
			c.setNull()
			return dst
		}
		if c.Args[0].IsFloating() {
			return pattern.AppendFloat(dst, c.float(0), &n)
		}
		n.SetDecimal(exactValue(c.args[0], c.row), int(c.Args[0].Scale))
		return pattern.Append(dst, &n)
	})
}

func formatString(Site) kernelMaker {
	formats := memo[[]numberformat.Directive]{compile: numberformat.CompilePrintf}
	var n numberformat.Number
	return givingText(func(c *cell, dst []byte) []byte {
		if c.isNull(0) {
			c.setNull()
			return dst
		}
		directives, err := formats.get(c.text(0))
		c.passes(err)
		for i := range directives {
			d := &directives[i]
			if dst = append(dst, d.Literal...); d.Conversion == 0 {
				continue
			}
			if d.Argument+1 >= len(c.args) {
				c.reject("INVALID_FORMAT.MISMATCH_INPUT", "The format '%s' needs more than %d values.", c.text(0), len(c.args)-1)
				break
			}
			dst = appendConverted(c, dst, d, c.args[d.Argument+1], &n)
		}
		return dst
	})
}

// appendConverted follows Spark in taking a date, a timestamp or an interval as the integer that holds it.
func appendConverted(c *cell, dst []byte, d *numberformat.Directive, v *vector.Vector, n *numberformat.Number) []byte {
	text, integer := c.scratch[:0], v.Layout.IsInteger() && v.Type.Kind != types.KindDecimal
	switch conversion := d.Conversion; {
	case conversion == 'b':
		text = strconv.AppendBool(text, !v.IsNull(c.row) && (v.Type.Kind != types.KindBoolean || v.Data[c.row] != 0))
	case v.IsNull(c.row):
		text = append(text, "null"...)
	case conversion == 's':
		text = appendStored(text, v, c.row)
	case conversion == 'c' && integer:
		text = utf8.AppendRune(text, rune(v.Int(c.row)))
	case integer && (conversion == 'd' || conversion == 'o' || conversion == 'x'):
		return d.AppendInteger(dst, v.Int(c.row), 8*v.Layout.Width())
	case v.Type.IsFloating() && 'e' <= conversion && conversion <= 'g':
		return d.AppendFloat(dst, v.Float(c.row), n)
	default:
		c.reject("INVALID_FORMAT.MISMATCH_INPUT", "The conversion %%%c does not take a %s. Cast the value.", conversion, v.Type.SQL())
	}
	c.scratch = text
	return d.AppendText(dst, text)
}
