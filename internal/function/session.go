package function

import (
	"cmp"
	"os"
	"os/user"

	"github.com/gosql/gosql/internal/types"
)

// SparkVersion is the release of Spark whose answers gosql gives.
const SparkVersion = "4.1.2"

func sessionFunctions() []Scalar {
	fact := func(name, doc string, example Example, text func(Site) string, aliases ...string) Scalar {
		return safe(name, doc, example, takes(types.String), repeatedText(text), aliases...)
	}
	raise := fallible("raise_error", "Fails the query with a message.", Example{"if(true, 'fine', raise_error('never'))", "fine"}, takes(types.Null, types.String),
		eachCell(func(c *cell) { c.reject("USER_RAISED_EXCEPTION", "%s", Printer{}.Append(nil, c.args[0], c.row)) })).seeingNulls()
	return []Scalar{
		fact("current_schema", "The session's database.", Example{"current_schema()", "default"}, func(s Site) string { return cmp.Or(s.Env.Database, "default") }, "current_database"),
		fact("current_catalog", "The session's catalog.", Example{"current_catalog()", "spark_catalog"}, func(Site) string { return "spark_catalog" }),
		fact("current_user", "The user who runs the session.", Example{"current_user() IS NULL", "false"}, userName, "user", "session_user"),
		fact("version", "The release of Spark whose answers gosql gives, and the word gosql.", Example{"version()", SparkVersion + " gosql"}, func(Site) string { return SparkVersion + " gosql" }),
		safe("collation", "The collation of a string, which is always that of its bytes.", Example{"collation('a')", "SYSTEM.BUILTIN.UTF8_BINARY"},
			takes(types.String, types.String), repeatedText(func(Site) string { return "SYSTEM.BUILTIN.UTF8_BINARY" })).seeingNulls(),
		raise,
		rewritten("assert_true", "Gives NULL if a condition holds, and otherwise fails the query, perhaps with a given message.", Example{"assert_true(1 < 2)", "NULL"}),
		rewritten("typeof", "The name of an expression's type.", Example{"typeof(1.5)", "decimal(2,1)"}),
	}
}

func userName(Site) string {
	name := os.Getenv("SPARK_USER")
	if account, err := user.Current(); err == nil {
		return cmp.Or(name, account.Username)
	}
	return name
}
