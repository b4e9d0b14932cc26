//go:build unix

package engine_test

import (
	"errors"
	"fmt"
	"regexp"
	"testing"

	"github.com/gosql/gosql/internal/sqlerr"
)

// parsers are the calls that parse a value a, perhaps by a pattern or a schema b, each with a pair to start from.
var parsers = [][3]string{
	{"from_xml(a, b)", `<r k="1"><x>2</x><x>&lt;</x></r>`, "_k INT, x ARRAY<STRING>"},
	{"xpath(a, b)", "<r><x>2</x><!-- c --></r>", "r/x[1]/text()"},
	{"from_json(a, b)", `{"x":[1.5,null]}`, `{"type":"struct","fields":[{"name":"x","type":{"type":"array","elementType":"double"}}]}`},
	{"from_csv(a, b)", `1,"a""b",2024-01-02`, "x INT, y STRING, z DATE"},
	{"schema_of_json(a), schema_of_csv(b)", `{"x":[{"y":1e3}]}`, "1,a"},
	{"variant_get(parse_json(a), b), schema_of_variant(parse_json(a))", `{"x":[1,"\u00e9",2.50]}`, "$.x[1]"},
	{"get_json_object(a, b), json_object_keys(a)", `{"x":[{"y":1}]}`, "$.x[*].y"},
	{"try_cast(a AS DECIMAL(38, 9)), try_cast(a AS DOUBLE), try_cast(a AS BIGINT), try_cast(b AS TIMESTAMP), try_cast(b AS DATE)", "-1.5e3", "2024-02-29T01:02:03.4+01:00"},
	{"try_cast(a AS INTERVAL YEAR TO MONTH), try_cast(b AS INTERVAL DAY TO SECOND)", "1-2", "1 02:03:04.5"},
	{"date_format(try_to_timestamp(a, b), b)", "29 Feb 2024 PM", "d MMM yyyy[ a]"},
	{"to_char(try_to_number(a, b), b)", "$1,234.5", "$9,999.99"},
	{"format_string(a, 1, 2.5D, b), format_number(1234.5, b)", "%05d %.2f %s", "#,##0.0"},
	{"try_parse_url(a, b), try_url_decode(a)", "http://u@h:1/p%20?q=1#f", "QUERY"},
	{"try_to_binary(a, 'base64'), unhex(a), conv(a, 36, -2), decode(binary(a), b)", "QUJD", "UTF-16"},
	{"regexp_replace(left(a, 12), b, '$0'), a LIKE a", "abc", `(?i)[a-c&&[^b]]+\b`},
}

var argument = regexp.MustCompile(`\b[ab]\b`)

// FuzzTextFunctions holds that any text gives a value, or an error that has a name.
func FuzzTextFunctions(f *testing.F) {
	for i, p := range parsers {
		f.Add(uint8(i), p[1], p[2])
	}
	e, _ := newSmallEngine(f, "64m")
	f.Fuzz(func(t *testing.T, which uint8, a, b string) {
		p := parsers[int(which)%len(parsers)]
		_, err := attempt(t.Context(), e, "SELECT "+argument.ReplaceAllStringFunc(p[0], func(name string) string {
			return fmt.Sprintf("string(X'%x')", map[string]string{"a": a, "b": b}[name])
		}))
		if _, named := errors.AsType[*sqlerr.Error](err); err != nil && (!named || a == p[1] && b == p[2]) {
			t.Errorf("%s of %q and %q gives %v", p[0], a, b, err)
		}
	})
}
