package function_test

import (
	"cmp"
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/gosql/gosql/internal/function"
)

const referenceHead = `# Functions

<!-- Generated from the declarations by: go test ./internal/function -run TestReference -rewrite -->

These are the built-in functions, with the meanings that Spark ` + function.SparkVersion + ` gives them. Unless it says otherwise,
a function gives NULL if an argument is NULL, and an aggregate skips such rows. A test runs each example.

## Missing

A call of one of these fails with ` + "`UNRESOLVED_ROUTINE`" + `.

`

const referenceDifferences = `
## Differences

- Floating-point numbers print as on Java 17, which gives some large whole numbers a digit more than Java 21 does.
  A few above 2^63, such as 2e23, print as on Java 21.
- A year before 1 prints with its sign, where spark-sql shows 45 BC as 0045.
- Some calls work that Spark refuses for their types, such as ` + "`element_at`" + ` with a BIGINT position.
- Rows may lie in other partitions than in Spark, and then a seeded ` + "`rand`" + ` gives them other values.
- The last digit of a sine, cosine or tangent may differ, as it does between JVMs.
- A VARIANT holds what JSON can. A date, timestamp, FLOAT or binary value within one is refused.
- ` + "`to_json`" + ` refuses the option ` + "`pretty`, `format_number` a pattern with an exponent, and `format_string` the conversions `%t`, `%h` and `%a`." + `
- ` + "`array_distinct`" + ` and the other set functions take 0.0 and -0.0 as one value.
- ` + "`from_json`" + ` gives NULL for a TINYINT from 128 to 255, which Spark wraps around.

## Reference

| Function | Meaning | Example | Result |
|---|---|---|---|
`

// missing lists Spark's other functions by subject.
var missing = [][2]string{
	{"Sketches", "approx_top_k approx_top_k_accumulate approx_top_k_combine approx_top_k_estimate count_min_sketch hll_* kll_* theta_*"},
	{"The type TIME", "current_time make_time time time_diff time_trunc to_time try_to_time"},
	{"Collations", "collate collations"},
	{"Avro and Protobuf", "from_avro to_avro schema_of_avro from_protobuf to_protobuf"},
	{"IN and CASE written as calls", "in when"},
	{"Geometry", "st_*"},
	{"The JVM and Spark's own workings", "java_method reflect try_reflect input_file_block_length input_file_block_start python_worker_logs sql_keywords"},
}

func TestReference(t *testing.T) {
	const path = "../../docs/functions.md"
	page, documented := referenceHead, function.Documented()
	names := slices.Sorted(maps.Keys(documented))
	for _, subject := range missing {
		page += "- " + subject[0] + ": `" + strings.ReplaceAll(subject[1], " ", "`, `") + "`\n"
		for name := range strings.FieldsSeq(subject[1]) {
			prefix, family := strings.CutSuffix(name, "*")
			if slices.ContainsFunc(names, func(known string) bool { return known == name || family && strings.HasPrefix(known, prefix) }) {
				t.Errorf("%s is not missing", name)
			}
		}
	}
	page += referenceDifferences
	cell := strings.NewReplacer("|", `\|`, "\t", ", ", "\n", "; ").Replace
	for _, name := range names {
		if f := documented[name]; f.Name == name {
			page += fmt.Sprintf("| `%s` | %s | `%s` | `%s` |\n", cell(strings.Join(append([]string{name}, f.Aliases...), "`, `")), cell(f.Doc),
				cell(f.Examples[0].SQL), cell(cmp.Or(f.Examples[0].Result, " ")))
		}
	}
	if flag.Lookup("rewrite").Value.String() == "true" {
		if err := os.WriteFile(path, []byte(page), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if stored, err := os.ReadFile(path); string(stored) != page {
		t.Errorf("%s is out of date (%v); run this test with -rewrite", path, err)
	}
}
