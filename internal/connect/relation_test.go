package connect

import (
	"errors"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/gosql/gosql/internal/connect/pb"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
)

func tagged(id int, format string, args ...any) string {
	return fmt.Sprintf("common { plan_id: %d } ", id) + fmt.Sprintf(format, args...)
}

func columnOf(id int, name string) string {
	return fmt.Sprintf("unresolved_attribute { unparsed_identifier: %q plan_id: %d }", name, id)
}

func expression(text string) string { return fmt.Sprintf("expression_string { expression: %q }", text) }

func call(name string, args ...string) string {
	return fmt.Sprintf("unresolved_function { function_name: %q arguments { %s } }", name, strings.Join(args, " } arguments { "))
}

func project(input string, exprs ...string) string {
	return tagged(100, "project { input { %s } expressions { %s } }", input, strings.Join(exprs, " } expressions { "))
}

func withColumn(id int, input, name, value string) string {
	return tagged(id, "with_columns { input { %s } aliases { name: %q expr { %s } } }", input, name, expression(value))
}

func sorted(input, key string) string {
	return fmt.Sprintf("sort { input { %s } is_global: true order { child { %s } } }", input, expression(key))
}

var (
	pets   = tagged(0, "%s", sqlPlan("SELECT * FROM VALUES (1, 'cat', 4.5D), (2, 'cat', double('NaN')), (3, NULL, NULL) t(id, kind, kilos)"))
	owners = tagged(1, "%s", sqlPlan("SELECT * FROM VALUES (1, 'Ana') t(id, owner)"))
	owned  = tagged(2, "join { left { %s } right { %s } join_type: JOIN_TYPE_LEFT_OUTER using_columns: 'id' }", pets, owners)
)

func TestColumnsKnowTheirDataFrames(t *testing.T) {
	c := start(t)
	on := func(left, right, condition string) string {
		return tagged(3, "join { left { %s } right { %s } join_condition { %s } }", left, right, condition)
	}
	sameID := call("==", columnOf(0, "id"), columnOf(1, "id"))
	c.want(fmt.Sprintf("drop { input { %s } columns { %s } }", on(pets, owners, sameID), columnOf(0, "id")), "cat 4.5 1 Ana")
	c.want(project(on(pets, owners, sameID), "unresolved_star { plan_id: 1 }"), "1 Ana")
	c.want(project(withColumn(4, sorted(owned, "id"), "more", "0"), columnOf(1, "id")), "1; NULL; NULL")
	c.want(project(pets, columnOf(1, "id")), "CANNOT_RESOLVE_DATAFRAME_COLUMN")
	c.want(on(pets, pets, call("isNull", columnOf(0, "id"))), "AMBIGUOUS_COLUMN_REFERENCE")

	// In a join with itself, a DataFrame is the side that is nothing else.
	first := tagged(4, "deduplicate { input { limit { input { %s } limit: 1 } } column_names: 'kind' }", pets)
	c.want(project(on(pets, first, call("==", columnOf(0, "id"), call("+", columnOf(4, "id"), expression("1")))), columnOf(4, "kilos")), "4.5")

	kinds := tagged(4, "aggregate { input { %s } grouping_expressions { %s } }", pets, columnOf(0, "kind"))
	withKinds := on(pets, kinds, call("<=>", columnOf(0, "kind"), columnOf(4, "kind")))
	c.want(project(withKinds, columnOf(0, "kind")), "AMBIGUOUS_COLUMN_REFERENCE")
	c.want(sorted(project(withKinds, "unresolved_star { plan_id: 0 }"), "id"), "1 cat 4.5; 2 cat NaN; 3 NULL NULL")

	// A filter reaches a column that has been replaced, however many steps come before.
	for _, steps := range []int{0, 40} {
		long := pets
		for i := range steps {
			long = withColumn(10+i, long, "id", "id")
		}
		replaced := withColumn(5, withColumn(4, long, "id", "id * 2"), "id", "id + 2")
		filtered := tagged(6, "filter { input { %s } condition { %s } }", replaced, call("==", columnOf(4, "id"), expression("4")))
		c.want(filtered, "6 cat NaN")
		c.want(project(replaced, columnOf(4, "id")), "UNRESOLVED_COLUMN.WITH_SUGGESTION")
	}
}

func TestRelations(t *testing.T) {
	c := start(t)
	over := func(name, rest string) string { return fmt.Sprintf("%s { input { %s } %s }", name, pets, rest) }
	nested := sqlPlan("SELECT * FROM VALUES (named_struct('a', 1, 'in', named_struct('b', 2))), (NULL) t(s)")
	field := func(of, path, value string) string {
		return fmt.Sprintf("update_fields { struct_expression { %s } field_name: %q %s }", of, path, value)
	}
	for relation, want := range map[string]string{
		over("fill_na", "cols: ['kind', 'kilos'] values { string: 'none' } values { long: 0 }"):                        "1 cat 4.5; 2 cat 0.0; 3 none 0.0",
		over("drop_na", "min_non_nulls: 2"):                                                                            "1 cat 4.5; 2 cat NaN",
		over("tail", "limit: 1"):                                                                                       "3 NULL NULL",
		over("cov", "col1: 'id' col2: 'id'"):                                                                           "1.0",
		over("freq_items", "cols: 'kind' support: 0.5"):                                                                "[cat]",
		over("approx_quantile", "cols: ['id', 'kilos'] probabilities: 1"):                                              "[[3.0], [4.5]]",
		over("sample_by", "col { "+expression("kind")+" } fractions { stratum { null {} } fraction: 1 }"):              "3 NULL NULL",
		over("to_schema", "schema { unparsed { data_type_string: 'other int, id string' } }"):                          "NULL 1; NULL 2; NULL 3",
		over("show_string", "num_rows: 1 vertical: true"):                                                              "-RECORD 0----\n id    | 1   \n kind  | cat \n kilos | 4.5 \nonly showing top 1 row",
		project(pets, "unresolved_regex { col_name: '`(kind|kilos)?+.+`' }"):                                           "1; 2; 3",
		project(pets, call("product", expression("id + 1"))):                                                           "24.0",
		fmt.Sprintf("transpose { input { %s } }", sqlPlan("SELECT * FROM VALUES ('y', 1, 2), ('x', 3, 4) t(k, b, a)")): "b 3 1; a 4 2",
		project(nested, field(field(expression("s"), "in.c", "value_expression { "+expression("5")+" }"), "a", "")):    "{{2, 5}}; NULL",
		fmt.Sprintf("set_op { left_input { %s } right_input { %s } set_op_type: SET_OP_TYPE_UNION is_all: true by_name: true allow_missing_columns: true }",
			nested, sqlPlan("SELECT named_struct('z', 'new', 'a', 7) AS s")): "{1, {2}, NULL}; NULL; {7, NULL, new}",
		"project { expressions { literal { decimal { value: '-1.50' precision: 10 } } } expressions { literal { date: -1 } } }": "-1.50 1969-12-31",
		fmt.Sprintf("drop_na { input { %s } cols: 's.in.b' }", nested):                                                          "{1, {2}}",
		sorted(over("aggregate", fmt.Sprintf("group_type: GROUP_TYPE_PIVOT grouping_expressions { %s } pivot { col { %s } } aggregate_expressions { %s }",
			expression("id"), expression("kind"), expression("1"))), "id"): "1 NULL 1; 2 NULL 1; 3 1 NULL",
		// The values are Spark 4.1's.
		sqlPlan("SELECT uuid(3)"):                    "46531ce3-3cad-4022-abcd-83550a3bfb79",
		sqlPlan("SELECT shuffle(sequence(0, 8), 1)"): "[5, 0, 4, 6, 2, 1, 3, 8, 7]",
	} {
		c.want(relation, want)
	}
	repeats := "sample { input { range { end: 100000 step: 1 } } upper_bound: 2 with_replacement: true seed: 1 }"
	c.want(project(repeats, expression("round(count(*) / 100000, 1)"), expression("round(count(DISTINCT id) / 100000, 1)")), "2.0 0.9")
}

func TestWideRowsArriveInSmallBatches(t *testing.T) {
	var want []string
	for id := range 1000 {
		want = append(want, []string{"NULL", fmt.Sprint(id), fmt.Sprint(id)}[id%3]+" "+strings.Repeat("x", 20_000))
	}
	wide := sqlPlan("SELECT if(id % 3 = 0, NULL, id), repeat('x', 20000 + int(id) * 0) FROM range(1000)")
	if got := start(t).run("root { " + wide + " }"); got != strings.Join(want, "; ") { // The client takes no message over 4 MB.
		t.Errorf("got %d bytes, which end in %q", len(got), got[max(len(got)-30, 0):])
	}
}

func TestCachedRowsLastUntilTheirFilesChange(t *testing.T) {
	c, dir := start(t), t.TempDir()
	write := func(folder string) {
		c.command("write_operation { input { %s } path: %q mode: SAVE_MODE_APPEND }", owners, filepath.Join(dir, folder))
	}
	write("read")
	drawn := withColumn(7, fmt.Sprintf("read { data_source { paths: %q } }", filepath.Join(dir, "read")), "u", "uuid()")
	c.command("create_dataframe_view { input { %s } name: 'drawn' }", drawn)
	c.analyze("persist { relation { %s } }", drawn)
	c.want("catalog { is_cached { table_name: 'drawn' } }", "true")
	first := c.run("root { " + drawn + " }")
	write("other")
	c.want(drawn, first)
	c.want(sqlPlan("TABLE drawn"), first)
	write("read")
	c.want(project(drawn, expression("count(*)")), "2")
	c.analyze("unpersist { relation { %s } }", drawn)
	if a, b := c.run("root { "+drawn+" }"), c.run("root { "+drawn+" }"); a == b {
		t.Errorf("the rows are still kept: %s", a)
	}

	again := tagged(8, "%s", sqlPlan("SELECT id FROM drawn"))
	c.command("create_dataframe_view { input { %s } name: 'drawn' replace: true }", again)
	c.analyze("persist { relation { %s } }", again)
	c.want(again, "1; 1")

	c.analyze("persist { relation { %s } }", owned)
	c.want(project(owned, call("count", columnOf(1, "id"))), "1")
}

func TestUploadedRows(t *testing.T) {
	c := start(t)
	schema := must(arrowSchema(types.Schema{{Name: "x", Type: types.Int}}))
	data := must(encodeArrow(schema, vector.BatchOf(vector.Of[int32](types.Int, 7, 8))))
	piece := func(data []byte) *pb.AddArtifactsRequest_ArtifactChunk {
		return &pb.AddArtifactsRequest_ArtifactChunk{Data: data, Crc: int64(crc32.ChecksumIEEE(data))}
	}
	upload := func(name string, first []byte, rest ...[]byte) error {
		stream := must(c.AddArtifacts(t.Context()))
		begun := &pb.AddArtifactsRequest_BeginChunkedArtifact{Name: name, NumChunks: int64(1 + len(rest)), InitialChunk: piece(first)}
		_ = stream.Send(&pb.AddArtifactsRequest{SessionId: c.id, Payload: &pb.AddArtifactsRequest_BeginChunk{BeginChunk: begun}})
		for _, data := range rest {
			_ = stream.Send(&pb.AddArtifactsRequest{Payload: &pb.AddArtifactsRequest_Chunk{Chunk: piece(data)}})
		}
		_, err := stream.CloseAndRecv()
		return err
	}
	if err := errors.Join(upload("cache/rows", data[:9], data[9:]), upload("cache/schema", []byte("n double")), upload("cache/cut", data[:len(data)-20])); err != nil {
		t.Fatal(err)
	}
	c.want(project("chunked_cached_local_relation { dataHashes: ['rows', 'rows'] schemaHash: 'schema' }", expression("n")), "7.0; 8.0; 7.0; 8.0")
	c.want("chunked_cached_local_relation { dataHashes: 'cut' }", "CONNECT_INVALID_PLAN")
	c.another().want("chunked_cached_local_relation { dataHashes: 'rows' }", "CONNECT_INVALID_PLAN")
	if err := upload("pyfiles/code.py", nil); details(err)["errorClass"] != "UNSUPPORTED_FEATURE" {
		t.Errorf("code gives %v", err)
	}
}

func TestCatalog(t *testing.T) {
	c := start(t)
	c.command("write_operation { input { %s } partitioning_columns: 'id' table { table_name: 'kept' } }", owners)
	c.command("create_dataframe_view { input { %s } name: 'Pets' }", pets)
	c.want("catalog { list_tables {} }", "kept spark_catalog [default] NULL MANAGED false; Pets NULL [] NULL TEMPORARY true")
	c.want("catalog { list_columns { table_name: 'kept' } }", "owner NULL string true false false false; id NULL int true true false false")
	c.want("catalog { table_exists { table_name: 'none.kept' } }", "false")
	c.want("catalog { function_exists { function_name: 'abs' } }", "true")
	c.want("catalog { drop_temp_view { view_name: 'pets' } }", "true")
	made := tagged(5, "catalog { create_table { table_name: 'made' schema { unparsed { data_type_string: 'a int' } } } }")
	c.want(made, "")
	c.sql("INSERT INTO made VALUES (1)")
	c.want(made, "1")
}

func TestErrorsHaveSparksClasses(t *testing.T) {
	c := start(t)
	for relation, want := range map[string]string{
		sqlPlan("SELEC 1"):                               "PARSE_SYNTAX_ERROR 42601 ParseException",
		sqlPlan("SELECT none"):                           "UNRESOLVED_COLUMN.WITHOUT_SUGGESTION 42703 AnalysisException",
		sqlPlan("SELECT 1 / id FROM range(1)"):           "DIVIDE_BY_ZERO 22012 ArithmeticException",
		sqlPlan("SELECT int('DATE')"):                    "CAST_INVALID_INPUT 22018 NumberFormatException",
		sqlPlan("SELECT date('x')"):                      "CAST_INVALID_INPUT 22018 DateTimeException",
		sqlPlan("SELECT raise_error(repeat('é', 9000))"): "USER_RAISED_EXCEPTION P0001 SparkRuntimeException",
		"map_partitions {}":                              "UNSUPPORTED_FEATURE 0A000 UnsupportedOperationException",
		"read { is_streaming: true }":                    "UNSUPPORTED_FEATURE 0A000 UnsupportedOperationException",
	} {
		_, err := c.another().begin(t.Context(), "", "root { "+relation+" }").Recv()
		d := details(err)
		_, class, _ := strings.CutLast(strings.Trim(d["classes"], `["]`), ".")
		if got := d["errorClass"] + " " + d["sqlState"] + " " + class; got != want {
			t.Errorf("%s gives %s, want %s: %v", relation, got, want, err)
		}
	}
}

// fill gives a message random fields, with many left out.
func fill(r *rand.Rand, m protoreflect.Message, depth int) {
	fields := m.Descriptor().Fields()
	for range min(fields.Len(), 4) {
		field := fields.Get(r.IntN(fields.Len()))
		var value protoreflect.Value
		switch {
		case field.IsMap() || field.Name() == "catalog" || field.Name() == "data_source": // which would touch files
			continue
		case field.Message() != nil && depth > 0:
			if value = m.NewField(field); field.IsList() {
				value = value.List().NewElement()
			}
			if relation, ok := value.Message().Interface().(*pb.Relation); ok && r.IntN(2) == 0 {
				proto.Merge(relation, message[pb.Relation]("%s", pets))
			} else if e, ok := value.Message().Interface().(*pb.Expression); ok && r.IntN(2) == 0 {
				proto.Merge(e, message[pb.Expression]("%s", columnOf(0, "id")))
			} else {
				fill(r, value.Message(), depth-1)
			}
		case field.Kind() == protoreflect.StringKind:
			value = protoreflect.ValueOfString([]string{"", "id", "kind", "*", "when", "in", "lag", "{"}[r.IntN(8)])
		case field.Kind() == protoreflect.Int32Kind:
			value = protoreflect.ValueOfInt32(r.Int32N(5) - 2)
		case field.Kind() == protoreflect.EnumKind:
			value = protoreflect.ValueOfEnum(protoreflect.EnumNumber(r.IntN(7)))
		default:
			continue
		}
		if field.IsList() {
			m.Mutable(field).List().Append(value)
		} else {
			m.Set(field, value)
		}
	}
}

func TestMalformedPlansGetClearErrors(t *testing.T) {
	c, r, answered := start(t), rand.New(rand.NewPCG(1, 2)), 0
	for range 2500 {
		relation := &pb.Relation{}
		fill(r, relation.ProtoReflect(), 5)
		got := readAll(must(c.ExecutePlan(t.Context(), &pb.ExecutePlanRequest{SessionId: c.id, Plan: &pb.Plan{OpType: &pb.Plan_Root{Root: relation}}})))
		if strings.HasSuffix(got, "INTERNAL_ERROR") {
			t.Errorf("%v", relation)
		} else if strings.Contains(got, "cat") {
			answered++
		}
	}
	if answered < 30 {
		t.Errorf("only %d plans gave rows", answered)
	}
}
