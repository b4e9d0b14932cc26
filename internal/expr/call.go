package expr

import (
	"github.com/gosql/gosql/internal/function"
	"github.com/gosql/gosql/internal/hashtable"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
)

type constant struct {
	value           *vector.Vector
	out             vector.Vector
	repeated, slice vector.Vector
}

func newConstant(value *vector.Vector) *constant {
	// A copy, since IDs hold within one process only.
	c := &constant{value: value.Clone(nil)}
	c.value.ID = vector.NewID()
	return c
}

func (c *constant) eval(in selection) (*vector.Vector, error) {
	return c.out.SetConstant(c.value, in.count()), nil
}

// flat returns the value n times, without writing it out again for each batch.
func (c *constant) flat(n int) *vector.Vector {
	if c.repeated.Len < n {
		c.out.SetConstant(c.value, max(n, min(2*c.repeated.Len, vector.BatchRows))).Flat(&c.repeated)
	}
	return c.slice.Slice(&c.repeated, 0, n)
}

// kernelCall hands a kernel flat arguments, and spares it their NULLs.
type kernelCall struct {
	call      *function.Call
	kernel    function.Kernel
	seesNulls bool
	args      []evaluator
	values    []*vector.Vector
	scratch   []vector.Vector
	out       vector.Vector
}

func (c compiler) compileCall(e *Call) (evaluator, error) {
	args, err := c.compileAll(e.Args)
	if err != nil {
		return nil, err
	}
	declaration := e.Declaration()
	kernel, err := declaration.Kernel(function.Site{Call: e.Function, Constant: constantArgument(e.Args), Partition: func() int { return *c.partition }})
	return &kernelCall{
		call: e.Function, kernel: kernel, seesNulls: declaration.SeesNulls,
		args: args, values: make([]*vector.Vector, len(args)), scratch: make([]vector.Vector, len(args)),
	}, sqlerr.Place(err, e.Function.At)
}

func constantArgument(args []Expr) func(int) *vector.Vector {
	return func(i int) *vector.Vector {
		value, _ := Evaluate(args[i]) // An argument that fails here fails again when the query runs.
		return value
	}
}

func (k *kernelCall) eval(in selection) (*vector.Vector, error) {
	n := in.count()
	for i, arg := range k.args {
		if literal, ok := arg.(*constant); ok {
			k.values[i] = literal.flat(n)
			continue
		}
		value, err := arg.eval(in)
		if err != nil {
			return nil, err
		}
		k.values[i] = value.Flat(&k.scratch[i])
	}
	k.out.Reset(k.call.Result, n)
	if !k.seesNulls {
		for _, value := range k.values {
			k.out.AddNulls(value.Valid)
		}
		if k.out.Valid != nil && k.out.Layout >= vector.Views {
			k.out.Blank()
		}
	}
	if err := k.kernel(&k.out, k.values); err != nil {
		return nil, sqlerr.Place(err, k.call.At)
	}
	return &k.out, nil
}

// membership is IN with a list of constants.
type membership struct {
	value     evaluator
	index     *hashtable.Index
	hasNull   bool
	prober    hashtable.Prober
	flat, out vector.Vector
}

func (c compiler) compileMembership(e *InSet) (evaluator, error) {
	value, err := c.compile(e.Value)
	m := &membership{value: value, index: hashtable.NewIndexOfKeys(vector.BatchOf(e.Set), []bool{false}, vector.BatchRows, 1)}
	for i := range e.Set.Len {
		m.hasNull = m.hasNull || e.Set.IsNull(i)
	}
	return m, err
}

func (m *membership) eval(in selection) (*vector.Vector, error) {
	value, err := m.value.eval(in)
	if err != nil {
		return nil, err
	}
	value = value.Flat(&m.flat)
	results := m.out.Reset(types.Boolean, value.Len).Values[bool]()
	clear(results)
	m.out.AddNulls(value.Valid)
	if m.hasNull {
		clear(m.out.Validity())
	}
	for _, row := range m.prober.Find(m.index, vector.BatchOf(value)) {
		if results[row] = true; m.hasNull {
			m.out.Valid.Set(int(row))
		}
	}
	return &m.out, nil
}
