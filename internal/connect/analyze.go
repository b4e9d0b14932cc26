package connect

import (
	"cmp"
	"context"
	"encoding/binary"
	"math"
	"strings"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protopath"
	"google.golang.org/protobuf/reflect/protorange"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/gosql/gosql/internal/connect/pb"
	"github.com/gosql/gosql/internal/engine"
	"github.com/gosql/gosql/internal/types"
)

// sparkVersion is the release whose behaviour gosql follows.
const sparkVersion = "4.1.2"

// AnalyzePlan answers a question about a plan or a type.
func (s *Server) AnalyzePlan(ctx context.Context, r *pb.AnalyzePlanRequest) (*pb.AnalyzePlanResponse, error) {
	return within(ctx, s, r, func(ctx context.Context, used *session) (*pb.AnalyzePlanResponse, error) {
		t := newTranslator(engine.WithDescription(ctx, "Finding the columns of a DataFrame"), used)
		response := &pb.AnalyzePlanResponse{SessionId: used.key.id, ServerSideSessionId: used.serverID}
		t.answer(r, response)
		return response, t.err
	})
}

// ask calls use with the query of a plan, unless that fails.
func (t *translator) ask(plan *pb.Plan, use func(*engine.Query)) {
	query, err := t.analyze(plan.GetRoot())
	if t.fail(err); err == nil {
		use(query)
	}
}

func (t *translator) answer(r *pb.AnalyzePlanRequest, out *pb.AnalyzePlanResponse) {
	switch kind := r.GetAnalyze().(type) {
	case *pb.AnalyzePlanRequest_Schema_:
		t.ask(kind.Schema.Plan, func(q *engine.Query) {
			out.Result = &pb.AnalyzePlanResponse_Schema_{Schema: &pb.AnalyzePlanResponse_Schema{Schema: schemaOf(q)}}
		})
	case *pb.AnalyzePlanRequest_Explain_:
		t.ask(kind.Explain.Plan, func(q *engine.Query) {
			mode := strings.TrimPrefix(max(kind.Explain.ExplainMode, pb.AnalyzePlanRequest_Explain_EXPLAIN_MODE_SIMPLE).String(), "EXPLAIN_MODE_")
			plan, err := q.Explain(t.ctx, strings.ToLower(mode))
			t.fail(err)
			out.Result = &pb.AnalyzePlanResponse_Explain_{Explain: &pb.AnalyzePlanResponse_Explain{ExplainString: strings.ToValidUTF8(plan, "\ufffd")}}
		})
	case *pb.AnalyzePlanRequest_TreeString_:
		t.ask(kind.TreeString.Plan, func(q *engine.Query) {
			var tree strings.Builder
			writeTree(&tree, types.Struct(q.StrictSchema()...), " |", int(cmp.Or(kind.TreeString.GetLevel(), math.MaxInt32)))
			out.Result = &pb.AnalyzePlanResponse_TreeString_{TreeString: &pb.AnalyzePlanResponse_TreeString{TreeString: "root\n" + tree.String()}}
		})
	case *pb.AnalyzePlanRequest_IsLocal_:
		t.ask(kind.IsLocal.Plan, func(q *engine.Query) {
			out.Result = &pb.AnalyzePlanResponse_IsLocal_{IsLocal: &pb.AnalyzePlanResponse_IsLocal{IsLocal: q.IsLocal()}}
		})
	case *pb.AnalyzePlanRequest_IsStreaming_:
		t.ask(kind.IsStreaming.Plan, func(*engine.Query) {
			out.Result = &pb.AnalyzePlanResponse_IsStreaming_{IsStreaming: &pb.AnalyzePlanResponse_IsStreaming{}}
		})
	case *pb.AnalyzePlanRequest_InputFiles_:
		t.ask(kind.InputFiles.Plan, func(q *engine.Query) {
			out.Result = &pb.AnalyzePlanResponse_InputFiles_{InputFiles: &pb.AnalyzePlanResponse_InputFiles{Files: q.Files()}}
		})
	case *pb.AnalyzePlanRequest_SparkVersion_:
		out.Result = &pb.AnalyzePlanResponse_SparkVersion_{SparkVersion: &pb.AnalyzePlanResponse_SparkVersion{Version: sparkVersion}}
	case *pb.AnalyzePlanRequest_DdlParse:
		parsed, _ := t.parseType(kind.DdlParse.DdlString)
		out.Result = &pb.AnalyzePlanResponse_DdlParse{DdlParse: &pb.AnalyzePlanResponse_DDLParse{Parsed: typeMessage(parsed)}}
	case *pb.AnalyzePlanRequest_JsonToDdl:
		parsed, _ := t.parseType(kind.JsonToDdl.JsonString)
		out.Result = &pb.AnalyzePlanResponse_JsonToDdl{JsonToDdl: &pb.AnalyzePlanResponse_JsonToDDL{DdlString: strings.Join(each(columnsOf(parsed), columnDDL), ",")}}
	case *pb.AnalyzePlanRequest_SameSemantics_:
		same := meaningOf(kind.SameSemantics.TargetPlan) == meaningOf(kind.SameSemantics.OtherPlan)
		out.Result = &pb.AnalyzePlanResponse_SameSemantics_{SameSemantics: &pb.AnalyzePlanResponse_SameSemantics{Result: same}}
	case *pb.AnalyzePlanRequest_SemanticHash_:
		meaning := meaningOf(kind.SemanticHash.Plan)
		out.Result = &pb.AnalyzePlanResponse_SemanticHash_{SemanticHash: &pb.AnalyzePlanResponse_SemanticHash{Result: int32(binary.BigEndian.Uint32(meaning[:]))}}
	case *pb.AnalyzePlanRequest_Persist_:
		t.persist(kind.Persist.Relation, kind.Persist.StorageLevel)
		out.Result = &pb.AnalyzePlanResponse_Persist_{Persist: &pb.AnalyzePlanResponse_Persist{}}
	case *pb.AnalyzePlanRequest_Unpersist_:
		t.unpersist(kind.Unpersist.Relation)
		out.Result = &pb.AnalyzePlanResponse_Unpersist_{Unpersist: &pb.AnalyzePlanResponse_Unpersist{}}
	case *pb.AnalyzePlanRequest_GetStorageLevel_:
		level := t.storageLevel(kind.GetStorageLevel.Relation)
		out.Result = &pb.AnalyzePlanResponse_GetStorageLevel_{GetStorageLevel: &pb.AnalyzePlanResponse_GetStorageLevel{StorageLevel: level}}
	default:
		t.fail(refusal(r))
	}
}

func columnDDL(column types.Field) string {
	ddl := types.QuoteIfNeeded(column.Name) + " " + column.Type.DDL()
	if column.NotNull {
		ddl += " NOT NULL"
	}
	return ddl
}

// meaningOf is equal for plans that are written alike, wherever in a program that was.
func meaningOf(plan *pb.Plan) fingerprint {
	plan, numbers := proto.CloneOf(plan), map[int64]int64{}
	_ = protorange.Options{Stable: true}.Range(plan.ProtoReflect(), func(path protopath.Values) error { // It only returns its callback's errors.
		m, ok := path.Index(-1).Value.Interface().(protoreflect.Message)
		if !ok {
			return nil
		}
		fields := m.Descriptor().Fields()
		if origin := fields.ByName("origin"); origin != nil {
			m.Clear(origin)
		}
		if id := fields.ByName("plan_id"); id != nil && m.Has(id) {
			if _, met := numbers[m.Get(id).Int()]; !met {
				numbers[m.Get(id).Int()] = int64(len(numbers))
			}
			m.Set(id, protoreflect.ValueOfInt64(numbers[m.Get(id).Int()]))
		}
		return nil
	}, nil)
	return fingerprintOf(plan)
}
