package analyzer

import (
	"strconv"
	"strings"

	"github.com/gosql/gosql/internal/expr"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/planner/spec"
	"github.com/gosql/gosql/sql/spark"
)

// rewriter writes a call with other functions. The first error sticks, and NULLs stand in for what fails.
type rewriter struct {
	*resolver
	written *spec.Call
	err     error
}

func (b *rewriter) check(e expr.Expr, err error) expr.Expr {
	if b.err == nil {
		b.err = err
	}
	if b.err != nil {
		return expr.Null(types.Null)
	}
	return e
}

func (b *rewriter) apply(name string, args ...expr.Expr) expr.Expr {
	return b.check(b.build.Call(name, b.at(b.written), args...))
}

// argumentCounts has the fewest and the most arguments of the functions that rewrite reads by position.
var argumentCounts = map[string][2]int{
	"nvl": {2, 2}, "ifnull": {2, 2}, "nvl2": {3, 3}, "nanvl": {2, 2}, "nullifzero": {1, 1}, "zeroifnull": {1, 1}, "ilike": {2, 3},
	"typeof": {1, 1}, "assert_true": {1, 2}, "to_char": {2, 2}, "to_varchar": {2, 2},
	"from_json": {2, 3}, "from_csv": {2, 3}, "from_xml": {2, 3}, "variant_get": {2, 3}, "try_variant_get": {2, 3},
}

// scalarCall applies a scalar function to what was written, which is resolved in args.
func (r *resolver) scalarCall(call *spec.Call, written []spec.Expr, args []expr.Expr) (expr.Expr, error) {
	if counts, ok := argumentCounts[call.Name]; ok && (len(args) < counts[0] || len(args) > counts[1]) {
		return nil, errArgumentCount(call.Name, strconv.Itoa(min(max(len(args), counts[0]), counts[1])), len(args))
	}
	b := &rewriter{resolver: r, written: call}
	value := b.rewrite(written, args)
	if form := r.resolvedForm(call.Name, written, args, value); b.err == nil && form != "" {
		r.labels[call] = form
	}
	return b.check(value, nil), b.err
}

func (b *rewriter) rewrite(written []spec.Expr, args []expr.Expr) expr.Expr {
	zero := expr.Constant(types.Int, int32(0))
	switch b.written.Name {
	case "nvl2":
		return b.apply("if", b.apply("isnotnull", args[0]), args[1], args[2])
	case "nullifzero":
		return b.apply("nullif", args[0], zero)
	case "zeroifnull":
		return b.apply("coalesce", args[0], zero)
	case "nanvl":
		return b.unlessNaN(written[0], args)
	case "ilike":
		return b.apply("like", append([]expr.Expr{b.apply("lower", args[0]), b.apply("lower", args[1])}, args[2:]...)...)
	case "typeof":
		return expr.Text(types.String, args[0].Type().String())
	case "assert_true":
		args = append(args, expr.Text(types.String, b.assertion(written[0])))
		return b.apply("if", args[0], expr.Null(types.Null), b.apply("raise_error", args[1]))
	case "decode":
		if len(args) > 2 {
			return b.search(written[0], args)
		}
	case "to_char", "to_varchar":
		return b.toText(args[0], args[1])
	case "from_json", "from_csv", "from_xml":
		args[1] = b.typeArgument(args[1])
	case "variant_get", "try_variant_get":
		if len(args) == 3 {
			args[2] = b.typeArgument(args[2])
		}
	case "arrays_zip":
		return b.zip(written, args)
	}
	return b.apply(b.written.Name, args...)
}

func (a *analyzer) assertion(condition spec.Expr) string {
	return "'" + a.text(condition) + "' is not true!"
}

// reuse gives a further use of a value, which must be the same each time.
func (b *rewriter) reuse(written spec.Expr, value expr.Expr) expr.Expr {
	if expr.IsVolatile(value) {
		return b.check(nil, sqlerr.Unsupported("%s of a value that differs each time it is computed; name it in a subquery first", quote(b.written.Name)))
	}
	return b.check(b.again(written, value))
}

func (b *rewriter) unlessNaN(first spec.Expr, args []expr.Expr) expr.Expr {
	t := types.Double
	if other := args[1].Type().Kind; args[0].Type().Kind == types.KindFloat && (other == types.KindFloat || other == types.KindNull) {
		t = types.Float
	}
	as := func(e expr.Expr) expr.Expr {
		b.apply("isnan", e) // It refuses what is no number.
		return b.check(b.build.Cast(e, t, b.at(b.written)))
	}
	return b.apply("if", b.apply("isnan", args[0]), as(args[1]), as(b.reuse(first, args[0])))
}

// search is decode as Oracle has it.
func (b *rewriter) search(first spec.Expr, args []expr.Expr) expr.Expr {
	value, branches := args[0], args[1:]
	for i := 0; i+1 < len(branches); i += 2 {
		if i > 0 {
			value = b.reuse(first, args[0])
		}
		branches[i] = b.check(b.compare("<=>", b.at(b.written), value, branches[i]))
	}
	if len(branches)%2 == 0 {
		branches = append(branches, expr.Null(types.String))
	}
	return b.apply("case", branches...)
}

func constantString(e expr.Expr) (string, bool) {
	value, _ := expr.Evaluate(e)
	if value == nil || value.Type.Kind != types.KindString || value.IsNull(0) {
		return "", false
	}
	return string(value.Bytes(0)), true
}

func (b *rewriter) toText(value, format expr.Expr) expr.Expr {
	if t := value.Type(); t.IsDatetime() || t.Opaque == types.OpaqueTime {
		return b.apply("date_format", value, format)
	} else if t.Kind != types.KindBinary {
		return b.apply("to_char", value, format)
	}
	name, ok := constantString(format)
	switch name = strings.ToLower(strings.TrimSpace(name)); {
	case !ok:
		return b.check(nil, sqlerr.New("NON_FOLDABLE_ARGUMENT", "The format of %s must be a constant string.", quote(b.written.Name)))
	case name == "base64" || name == "hex":
		return b.apply(name, value)
	case name == "utf-8":
		return b.apply("decode", value, expr.Text(types.String, name))
	}
	return b.check(nil, sqlerr.New("INVALID_PARAMETER_VALUE.BINARY_FORMAT", "The format of a binary value must be 'base64', 'hex' or 'utf-8', not '%s'.", name))
}

// typeArgument turns the text of a type or a schema into a NULL of that type.
func (b *rewriter) typeArgument(e expr.Expr) expr.Expr {
	text, ok := constantString(e)
	if !ok {
		return b.check(nil, sqlerr.New("INVALID_SCHEMA.NON_STRING_LITERAL", "The schema of %s must be a constant string.", quote(b.written.Name)))
	}
	if ddl, err := types.JSONToDDL([]byte(text)); err == nil {
		text = ddl
	}
	t, err := spark.ParseType(text, spark.Options{})
	if err == nil {
		return expr.Null(t)
	}
	schema, err := spark.ParseSchema(text, spark.Options{})
	if err != nil {
		return b.check(nil, sqlerr.New("PARSE_SYNTAX_ERROR", "'%s' is neither a type nor a list of columns: %v", text, err))
	}
	return expr.Null(types.Struct(schema...))
}

// zip names the fields that come from columns after them.
func (b *rewriter) zip(written []spec.Expr, args []expr.Expr) expr.Expr {
	zipped := b.apply("arrays_zip", args...)
	if b.err != nil {
		return zipped
	}
	fields := append([]types.Field(nil), zipped.Type().Element().Fields...)
	for i, member := range written {
		if name := b.fieldName(member, i); name != positionalName(i) {
			fields[i].Name = name
		} else if name, ok := b.ownName(member); ok {
			fields[i].Name = name
		}
	}
	return b.check(b.build.Cast(zipped, types.Array(types.Struct(fields...)), b.at(b.written)))
}
