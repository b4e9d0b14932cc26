package function

// Native is a function that a user wrote in Go. It is a pointer to plain data, so that it travels with each Call of it.
type Native interface {
	// Declare returns one of the two, under the name NativeName.
	Declare() (*Scalar, *Aggregate)
}

// NativeName keeps the planner from taking a user's function for a built-in one.
const NativeName = "go_function"

// Scalar returns the declaration of a scalar function's call.
func (c *Call) Scalar() *Scalar {
	if c.Native == nil {
		return LookupScalar(c.Name)
	}
	scalar, _ := c.Native.Declare()
	return scalar
}

// Aggregate returns the declaration of an aggregate function's call.
func (c *Call) Aggregate() *Aggregate {
	if c.Native == nil {
		return LookupAggregate(c.Name)
	}
	_, aggregate := c.Native.Declare()
	return aggregate
}
