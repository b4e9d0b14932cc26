package engine

import (
	"slices"
	"strings"

	"github.com/gosql/gosql/internal/sqlerr"
)

// checkUnfollowed judges a setting that the engine does not read. Scripts written for
// Spark set many, so those that cannot change a result pass. What is not Spark SQL's is a variable.
func checkUnfollowed(key, value string) error {
	name, isSQL := strings.CutPrefix(key, "spark.sql.")
	only, isFixed := fixed[key]
	if !isFixed && isSQL && strings.Contains(strings.ToLower(name), "legacy") {
		only, isFixed = "false", true
	}
	switch {
	case isFixed && !strings.EqualFold(strings.TrimSpace(value), only):
		return sqlerr.Unsupported("the setting %s = %s, only %s", key, value, only)
	case isFixed, isSQL && hasAnyPrefix(name, tuning...):
		return nil
	case hasAnyPrefix(strings.ToLower(key), "spark.sql.", "gosql."):
		return sqlerr.Unsupported("the setting %s", key)
	}
	return nil
}

func hasAnyPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

// tuning has the beginnings, after "spark.sql.", of the settings that only change how Spark goes about a query, or what a client does.
var tuning = []string{
	"adaptive.", "autoBroadcastJoinThreshold", "broadcastTimeout", "bucketing.", "cartesianProductExec.", "cbo.", "codegen.",
	"columnVector.", "constraintPropagation.", "debug.", "exchange.", "execution.arrow.", "files.maxPartition",
	"files.minPartitionNum", "files.openCostInBytes", "inMemoryColumnarStorage.", "join.", "leafNodeDefaultParallelism", "limit.",
	"maxBroadcastTableSize", "maxMetadataStringLength", "maxPlanStringLength", "objectHashAggregate.", "optimizeNullAwareAntiJoin",
	"optimizer.", "parquet.aggregatePushdown", "parquet.columnarReaderBatchSize", "parquet.enable", "parquet.filterPushdown",
	"parquet.pushdown.", "planChangeLog.", "shuffle.", "shuffledHashJoinFactor", "sort.", "sortMergeJoinExec.", "sources.bucketing.",
	"sources.parallelPartitionDiscovery.", "statistics.", "subexpressionElimination.", "ui.", "windowExec.",

	"connect.", "execution.pandas.", "execution.pyspark.", "execution.pythonUD", "pyspark.", "repl.eagerEval.", "session.localRelation",
}

// fixed has settings that change results, each with the one value by which gosql behaves.
// For a legacy setting that is not listed, that is false.
var fixed = map[string]string{
	"spark.hadoop.fs.defaultFS":                             "file:///",
	"spark.sql.ansi.enforceReservedKeywords":                "false",
	"spark.sql.ansi.relationPrecedence":                     "false",
	"spark.sql.caseSensitive":                               "false",
	"spark.sql.cli.print.header":                            "false",
	"spark.sql.crossJoin.enabled":                           "true",
	"spark.sql.files.ignoreCorruptFiles":                    "false",
	"spark.sql.files.ignoreMissingFiles":                    "false",
	"spark.sql.groupByAliases":                              "true",
	"spark.sql.lateralColumnAlias.enableImplicitResolution": "true",
	"spark.sql.optimizer.metadataOnly":                      "false",
	"spark.sql.parquet.binaryAsString":                      "false",
	"spark.sql.parquet.datetimeRebaseModeInRead":            "CORRECTED",
	"spark.sql.parquet.inferTimestampNTZ.enabled":           "true",
	"spark.sql.parquet.int96AsTimestamp":                    "true",
	"spark.sql.parquet.int96RebaseModeInRead":               "CORRECTED",
	"spark.sql.catalogImplementation":                       "in-memory",
	"spark.sql.parser.escapedStringLiterals":                "false",
	"spark.sql.parser.quotedRegexColumnNames":               "false",
	"spark.sql.runSQLOnFiles":                               "true",
	"spark.sql.sources.default":                             "parquet",
	"spark.sql.storeAssignmentPolicy":                       "ANSI",
	"spark.sql.timestampType":                               "TIMESTAMP_LTZ",

	"spark.sql.legacy.ctePrecedencePolicy":                 "CORRECTED",
	"spark.sql.legacy.followThreeValuedLogicInArrayExists": "true",
	"spark.sql.legacy.literal.pickMinimumPrecision":        "true",
	"spark.sql.legacy.sizeOfNull":                          "true",
	"spark.sql.legacy.timeParserPolicy":                    "CORRECTED",
}
