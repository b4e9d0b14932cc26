package connect

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/gosql/gosql/internal/connect/pb"
	"github.com/gosql/gosql/internal/engine"
	"github.com/gosql/gosql/internal/sqlerr"
)

const appNameKey = "spark.app.name"

// clientDefaults has the settings that clients and their programs read, and the engine does not.
var clientDefaults = map[string]string{
	appNameKey: "gosql",
	"spark.connect.session.planCompression.defaultAlgorithm":          "NONE",
	"spark.connect.session.planCompression.threshold":                 "-1",
	"spark.sql.adaptive.enabled":                                      "true",
	"spark.sql.autoBroadcastJoinThreshold":                            "10485760b",
	"spark.sql.connect.serverStacktrace.enabled":                      "false",
	"spark.sql.execution.arrow.pyspark.enabled":                       "true",
	"spark.sql.execution.arrow.pyspark.selfDestruct.enabled":          "false",
	"spark.sql.execution.arrow.useLargeVarTypes":                      "false",
	"spark.sql.execution.pandas.convertToArrowArraySafely":            "true",
	"spark.sql.execution.pandas.inferPandasDictAsMap":                 "false",
	"spark.sql.execution.pandas.structHandlingMode":                   "legacy",
	"spark.sql.execution.pyspark.binaryAsBytes":                       "true",
	"spark.sql.execution.pythonUDF.arrow.enabled":                     "false",
	"spark.sql.execution.pythonUDTF.arrow.enabled":                    "false",
	"spark.sql.pyspark.inferNestedDictAsStruct.enabled":               "false",
	"spark.sql.pyspark.jvmStacktrace.enabled":                         "false",
	"spark.sql.pyspark.legacy.inferArrayTypeFromFirstElement.enabled": "false",
	"spark.sql.pyspark.legacy.inferMapTypeFromFirstPair.enabled":      "false",
	"spark.sql.pyspark.plotting.max_rows":                             "1000",
	"spark.sql.repl.eagerEval.enabled":                                "false",
	"spark.sql.repl.eagerEval.maxNumRows":                             "20",
	"spark.sql.repl.eagerEval.truncate":                               "20",
	"spark.sql.session.localRelationBatchOfChunksSizeBytes":           "268435456",
	"spark.sql.session.localRelationCacheThreshold":                   "1048576",
	"spark.sql.session.localRelationChunkSizeBytes":                   "67108864",
	"spark.sql.session.localRelationChunkSizeRows":                    "1048576",
	"spark.sql.shuffle.partitions":                                    "200",
}

// Config reads or changes a session's settings.
func (s *Server) Config(ctx context.Context, r *pb.ConfigRequest) (*pb.ConfigResponse, error) {
	return within(ctx, s, r, func(_ context.Context, used *session) (*pb.ConfigResponse, error) {
		response := &pb.ConfigResponse{SessionId: used.key.id, ServerSideSessionId: used.serverID}
		return response, used.configure(r.Operation, response)
	})
}

func (s *session) configure(operation *pb.ConfigRequest_Operation, response *pb.ConfigResponse) error {
	answer := func(key string, value *string) {
		response.Pairs = append(response.Pairs, &pb.KeyValue{Key: key, Value: value})
	}
	switch kind := operation.GetOpType().(type) {
	case *pb.ConfigRequest_Operation_Set:
		for _, pair := range kind.Set.Pairs {
			// A builder sends all its settings silently, those that only a starting server could follow too.
			if err := s.set(pair.Key, pair.GetValue()); err != nil && kind.Set.GetSilent() && engine.IsStatic(pair.Key) {
				response.Warnings = append(response.Warnings, err.Error())
			} else if err != nil {
				return err
			}
		}
	case *pb.ConfigRequest_Operation_Unset:
		for _, key := range kind.Unset.Keys {
			if err := s.engine.Reset(key); err != nil {
				return err
			}
		}
	case *pb.ConfigRequest_Operation_Get:
		for _, key := range kind.Get.Keys {
			value := s.get(key)
			if value == nil {
				return sqlerr.New("SQL_CONF_NOT_FOUND", "The setting %q cannot be found.", key)
			}
			answer(key, value)
		}
	case *pb.ConfigRequest_Operation_GetOption:
		for _, key := range kind.GetOption.Keys {
			answer(key, s.get(key))
		}
	case *pb.ConfigRequest_Operation_GetWithDefault:
		for _, pair := range kind.GetWithDefault.Pairs {
			answer(pair.Key, cmp.Or(s.given(pair.Key), pair.Value))
		}
	case *pb.ConfigRequest_Operation_GetAll:
		all := s.engine.Settings()
		for _, key := range slices.Sorted(maps.Keys(all)) {
			if rest, ok := strings.CutPrefix(key, kind.GetAll.GetPrefix()); ok {
				answer(rest, new(all[key]))
			}
		}
	case *pb.ConfigRequest_Operation_IsModifiable:
		for _, key := range kind.IsModifiable.Keys {
			answer(key, new(strconv.FormatBool(strings.HasPrefix(key, "spark.sql.") && !engine.IsStatic(key) && s.get(key) != nil)))
		}
	default:
		return refusal(operation)
	}
	return nil
}

func (s *session) set(key, value string) error {
	if key != appNameKey {
		return s.engine.Set(key, value)
	}
	s.appName.Store(&value)
	return nil
}

// given returns a setting that the session or the engine has, or nil.
func (s *session) given(key string) *string {
	if name := s.appName.Load(); key == appNameKey && name != nil {
		return name
	} else if value, ok := s.engine.Get(key); ok {
		return &value
	}
	return nil
}

// get is given, with the defaults of clients' settings.
func (s *session) get(key string) *string {
	if value, ok := clientDefaults[key]; ok {
		return cmp.Or(s.given(key), &value)
	}
	return s.given(key)
}
