package mysqlserver

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"vitess.io/vitess/go/vt/sqlparser"

	"github.com/gosql/gosql/internal/function"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/planner/spec"
)

const (
	on, off     = "ON", "OFF"
	timeZoneKey = "spark.sql.session.timeZone"
	noLimit     = "18446744073709551615"
)

// systemVariable is one of those that clients read and set.
type systemVariable struct {
	initial string // the server knows some better: see initialValue
	// set takes a new value, or refuses it. Without it, the variable only takes the value that it has.
	set func(c *connection, value string) error
}

// ignore takes any value for a variable that cannot change a result.
func ignore(*connection, string) error { return nil }

var systemVariables = map[string]systemVariable{
	"auto_increment_increment":       {"1", ignore},
	"auto_increment_offset":          {"1", ignore},
	"autocommit":                     {on, setAutocommit},
	"character_set_client":           {charset, checkCharset},
	"character_set_connection":       {charset, checkCharset},
	"character_set_database":         {initial: charset},
	"character_set_results":          {charset, checkCharset},
	"character_set_server":           {initial: charset},
	"collation_connection":           {collation, checkCharset},
	"collation_database":             {initial: collation},
	"collation_server":               {initial: collation},
	"default_storage_engine":         {initial: engineName},
	"foreign_key_checks":             {on, ignore},
	"init_connect":                   {},
	"innodb_lock_wait_timeout":       {"50", ignore},
	"interactive_timeout":            {set: ignore},
	"license":                        {},
	"lower_case_file_system":         {initial: off},
	"lower_case_table_names":         {initial: "1"},
	"max_allowed_packet":             {initial: strconv.Itoa(mostCommandBytes)},
	"max_execution_time":             {"0", checkCount},
	"max_prepared_stmt_count":        {initial: strconv.Itoa(mostPrepared)},
	"net_buffer_length":              {"16384", ignore},
	"net_read_timeout":               {"30", ignore},
	"net_write_timeout":              {"60", ignore},
	"performance_schema":             {initial: off},
	"read_only":                      {initial: off},
	"session_track_schema":           {off, ignore},
	"session_track_system_variables": {set: ignore},
	"sql_auto_is_null":               {initial: off},
	"sql_mode":                       {"ONLY_FULL_GROUP_BY,STRICT_TRANS_TABLES,ERROR_FOR_DIVISION_BY_ZERO", setMode},
	"sql_notes":                      {on, ignore},
	"sql_quote_show_create":          {on, ignore},
	"sql_safe_updates":               {off, ignore},
	"sql_select_limit":               {noLimit, checkCount},
	"system_time_zone":               {},
	"time_zone":                      {set: setTimeZone},
	"transaction_isolation":          {"READ-COMMITTED", ignore},
	"transaction_read_only":          {off, ignore},
	"unique_checks":                  {on, ignore},
	"version":                        {initial: version},
	"version_comment":                {initial: "gosql"},
	"wait_timeout":                   {set: ignore},
}

// otherNames has older names, and the words of SET NAMES and SET CHARACTER SET.
var otherNames = map[string]string{
	"tx_isolation": "transaction_isolation", "tx_read_only": "transaction_read_only", "names": "character_set_client", "charset": "character_set_client",
}

func findVariable(written *sqlparser.Variable) (string, error) {
	name := written.Name.Lowered()
	if other, ok := otherNames[name]; ok {
		return other, nil
	} else if _, ok := systemVariables[name]; !ok {
		return "", newError(unknownVariable, "Unknown system variable '%s'", name)
	}
	return name, nil
}

func (c *connection) initialValue(name string) string {
	switch name {
	case "time_zone", "system_time_zone":
		return c.server.root.TimeZone()
	case "wait_timeout", "interactive_timeout":
		return strconv.Itoa(int(c.server.idleTimeout / time.Second))
	}
	return systemVariables[name].initial
}

func (c *connection) variable(name string) string {
	if name == "time_zone" { // SET TIME ZONE changes it too.
		return c.engine.TimeZone()
	} else if value, ok := c.variables[name]; ok {
		return value
	}
	return c.initialValue(name)
}

// number returns a variable's value, if an INT holds it.
func (c *connection) number(name string) (int64, bool) {
	value, err := strconv.ParseInt(c.variable(name), 10, 32)
	return value, err == nil
}

func (c *connection) valueOf(written *sqlparser.Variable) (spec.Expr, error) {
	if written.Scope == sqlparser.VariableScope {
		if value := c.userVariables[written.Name.Lowered()]; value != nil {
			return &spec.Value{Value: value}, nil
		}
		return &spec.Literal{}, nil
	}
	name, err := findVariable(written)
	value := c.variable(name)
	if written.Scope == sqlparser.GlobalScope {
		value = c.initialValue(name)
	}
	if value == on || value == off {
		value = strconv.Itoa(vector.Bit(value == on))
	}
	if number, err := strconv.ParseInt(value, 10, 64); err == nil {
		return &spec.Literal{Type: types.Long, Int: number}, nil
	}
	return stringLiteral(value), err
}

func variableRows(value func(name string) string) (rows []row) {
	for _, name := range slices.Sorted(maps.Keys(systemVariables)) {
		rows = append(rows, row{"VARIABLE_NAME": name, "VARIABLE_VALUE": value(name)})
	}
	return rows
}

// set lowers SET. All values are those from before its first assignment.
func (h *host) set(assignments sqlparser.SetExprs, lower func(sqlparser.Expr) spec.Expr) action {
	values := make([]spec.Expr, len(assignments)) // nil for DEFAULT
	for i, assignment := range assignments {
		_, isDefault := assignment.Expr.(*sqlparser.Default)
		if word, ok := assignment.Expr.(*sqlparser.ColName); ok && assignment.Var.Scope != sqlparser.VariableScope {
			values[i] = stringLiteral(word.Name.String())
		} else if !isDefault {
			values[i] = lower(assignment.Expr)
		}
	}
	return action{perform: func() error {
		for i, assignment := range assignments {
			value, err := h.evaluate(h.ctx, values[i])
			if err == nil {
				err = h.assign(assignment.Var, value)
			}
			if err != nil {
				return err
			}
		}
		return nil
	}}
}

func (c *connection) evaluate(ctx context.Context, written spec.Expr) (*vector.Vector, error) {
	if written == nil {
		return nil, nil
	}
	value, err := c.engine.Constant(ctx, written)
	if value == nil && err == nil {
		err = sqlerr.Unsupported("SET of a variable to anything but a constant")
	}
	return value, err
}

// assign gives a variable a value, or its default for nil.
func (c *connection) assign(written *sqlparser.Variable, value *vector.Vector) error {
	switch written.Scope {
	case sqlparser.VariableScope:
		c.userVariables[written.Name.Lowered()] = value
		return nil
	case sqlparser.NoScope, sqlparser.SessionScope, sqlparser.NextTxScope:
	default:
		return sqlerr.Unsupported("SET of a variable beyond the session")
	}
	name, err := findVariable(written)
	if err != nil {
		return err
	}
	variable, text := systemVariables[name], c.initialValue(name)
	if value != nil {
		text = string(function.Printer{}.Append(nil, value, 0))
	}
	if variable.initial == on || variable.initial == off {
		if text = map[string]string{"on": on, "1": on, "true": on, "off": off, "0": off, "false": off}[strings.ToLower(text)]; text == "" {
			return newError(wrongValue, "The variable %s takes ON or OFF.", name)
		}
	}
	switch {
	case name == "transaction_read_only" && written.Scope == sqlparser.NextTxScope:
		c.transaction.readOnly = text == on
	case variable.set == nil && !strings.EqualFold(text, c.variable(name)):
		return newError(wrongValue, "The variable %s cannot change from '%s'.", name, c.variable(name))
	case variable.set != nil:
		if err = variable.set(c, text); err == nil && !strings.HasPrefix(name, "collation") { // Text goes on comparing by its bytes.
			c.variables[name] = text
		}
	}
	return err
}

func setAutocommit(c *connection, value string) error {
	if value == on && c.variables["autocommit"] == off {
		return c.commit()
	}
	return nil
}

// checkCharset also takes a collation, whose name begins with its character set. NULL asks for text as it is stored.
func checkCharset(_ *connection, value string) error {
	if lower := strings.ToLower(value); !strings.HasPrefix(lower, "utf8") && lower != "null" && lower != "binary" {
		return sqlerr.Unsupported("the character set %s, only %s", value, charset)
	}
	return nil
}

func checkCount(_ *connection, value string) error {
	if _, err := strconv.ParseUint(value, 10, 64); err != nil {
		return newError(wrongValue, "'%s' is not a count.", value)
	}
	return nil
}

func setTimeZone(c *connection, value string) error {
	if strings.EqualFold(value, "system") {
		return c.engine.Reset(timeZoneKey)
	}
	return c.engine.Set(timeZoneKey, value)
}

// setMode follows or refuses the modes that change how text is read. The others choose between an error and a guess, and gosql never guesses.
func setMode(c *connection, value string) error {
	modes := strings.Split(strings.ToUpper(value), ",")
	for _, mode := range []string{"ANSI", "HIGH_NOT_PRECEDENCE", "NO_BACKSLASH_ESCAPES", "ORACLE", "PIPES_AS_CONCAT", "REAL_AS_FLOAT"} {
		if slices.Contains(modes, mode) {
			return sqlerr.Unsupported("the sql_mode %s", mode)
		}
	}
	return c.engine.Set("spark.sql.ansi.doubleQuotedIdentifiers", strconv.FormatBool(slices.Contains(modes, "ANSI_QUOTES")))
}
