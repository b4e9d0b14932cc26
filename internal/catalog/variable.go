package catalog

import (
	"maps"
	"slices"
	"strings"

	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/planner/spec"
)

// Variable is a session variable. It never changes.
type Variable struct {
	Value   *vector.Vector // flat, of one row
	Default spec.Expr      // nil for NULL
}

var variableNamespace = spec.Name{"system", "session"}

// VariableKey returns the key of x, session.x or system.session.x.
func VariableKey(name spec.Name) (string, error) {
	last := len(name) - 1
	if last > len(variableNamespace) || !slices.EqualFunc(name[:last], variableNamespace[len(variableNamespace)-last:], strings.EqualFold) {
		return "", sqlerr.New("UNRESOLVED_VARIABLE", "%s is not a variable's name, which only session or system.session qualifies.", name)
	}
	return strings.ToLower(name[last]), nil
}

// Variables returns the session's variables by their keys. The caller must not change the map.
func (c *Catalog) Variables() map[string]*Variable {
	c.lock.RLock()
	defer c.lock.RUnlock()
	return c.variables
}

// Variable returns the value of a session variable, or nil if there is none of that name.
func (c *Catalog) Variable(name spec.Name) *vector.Vector {
	key, err := VariableKey(name)
	if variable := c.Variables()[key]; err == nil && variable != nil {
		return variable.Value
	}
	return nil
}

// PutVariables sets some variables at once, and removes those that are nil.
func (c *Catalog) PutVariables(changed map[string]*Variable) {
	c.lock.Lock()
	defer c.lock.Unlock()
	all := map[string]*Variable{}
	maps.Copy(all, c.variables)
	maps.Copy(all, changed)
	maps.DeleteFunc(all, func(_ string, variable *Variable) bool { return variable == nil })
	c.variables = all
}
