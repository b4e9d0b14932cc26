package catalog

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/planner/spec"
	"github.com/gosql/gosql/sql/spark"
)

// Function is a function written in SQL, with all that gave it its meaning. It never changes.
type Function struct {
	*spec.Function
	Name      spec.Name // in full, in lower case; a temporary one has one part
	Text      string
	ANSI      bool
	TimeZone  string
	Qualified map[string]spec.Name
}

// IsTemporary reports whether f ends with the session.
func (f *Function) IsTemporary() bool { return len(f.Name) == 1 }

// FunctionKey is how a function's short name stands among the Qualified names of what calls it.
func FunctionKey(name string) string { return strings.ToLower(name) + "()" }

// TemporaryFunctions returns the session's functions by their names. The caller must not change the map.
func (c *Catalog) TemporaryFunctions() map[string]*Function {
	c.lock.RLock()
	defer c.lock.RUnlock()
	return c.functions
}

// PutFunction gives a name in lower case to a temporary function, or to none.
func (c *Catalog) PutFunction(name string, f *Function) {
	c.lock.Lock()
	defer c.lock.Unlock()
	all := map[string]*Function{}
	if maps.Copy(all, c.functions); f == nil {
		delete(all, name)
	} else {
		all[name] = f
	}
	c.functions = all
}

// Function returns the function of a name, or nil if there is none. A temporary one hides any other.
func (c *Catalog) Function(ctx context.Context, name spec.Name) (*Function, error) {
	if f := c.TemporaryFunctions()[strings.ToLower(name[0])]; f != nil && len(name) == 1 {
		return f, nil
	}
	full, err := c.Qualify(name)
	if err != nil {
		return nil, err
	}
	state, err := c.Warehouse.Read(ctx)
	if err != nil || state.Databases[full[1]] == nil || state.Databases[full[1]].Functions[full[2]] == nil {
		return nil, err
	}
	stored := state.Databases[full[1]].Functions[full[2]]
	parsed, err := spark.ParseFunction(stored.SQL, spark.Options{Settings: stored.Syntax})
	if err != nil {
		return nil, sqlerr.New("USER_DEFINED_FUNCTIONS.CORRUPTED_CATALOG_FUNCTION", "The text of the function %s cannot be read: %v", full, err)
	}
	return &Function{Function: parsed, Name: full, Text: stored.SQL, ANSI: stored.ANSI, TimeZone: stored.TimeZone, Qualified: stored.Qualified}, nil
}

// FunctionNames returns the names of a database's functions, in order.
func (d *Database) FunctionNames() []string { return slices.Sorted(maps.Keys(d.Functions)) }
