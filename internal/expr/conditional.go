package expr

import (
	"slices"

	"github.com/gosql/gosql/internal/memory"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
)

// These compute each argument only for the rows that need it, so that it cannot fail on the others.

// connective is AND or OR as a value.
type connective struct {
	terms     []evaluator
	decisive  bool // the value that settles a row
	rest      remainder
	undecided []int32
	flat, out vector.Vector
}

func (c compiler) compileConnective(e *Call) (evaluator, error) {
	terms, err := c.conditional().compileAll(e.Args)
	if !slices.ContainsFunc(e.Args, isCostly) {
		return &eagerConnective{terms: terms, decisive: e.Function.Name == "or"}, err
	}
	return &connective{terms: terms, decisive: e.Function.Name == "or"}, err
}

func (c *connective) eval(in selection) (*vector.Vector, error) {
	results := c.out.Reset(types.Boolean, in.count()).Values[bool]()
	c.rest.reset(in)
	for _, term := range c.terms {
		value, err := term.eval(c.rest.selection())
		if err != nil {
			return nil, err
		}
		value, c.undecided = value.Flat(&c.flat), memory.Resize(c.undecided, value.Len)
		n := 0
		for i, flag := range value.Values[bool]() {
			position := int(c.rest.position(int32(i)))
			if value.Valid != nil && !value.Valid.Has(i) {
				c.out.SetNull(position)
				flag = !c.decisive
			} else if c.out.Valid != nil && flag == c.decisive {
				c.out.Valid.Set(position)
			}
			results[position], c.undecided[n] = flag, int32(i)
			n += vector.Bit(flag != c.decisive)
		}
		if c.rest.keep(c.undecided[:n]); n == 0 {
			break
		}
	}
	return &c.out, nil
}

// mosaic puts a vector together from pieces for different rows, as a dictionary of them all.
type mosaic struct {
	result      types.Type
	codes       []int32
	pieces, out vector.Vector
}

func (m *mosaic) reset(n int) {
	m.codes = memory.Resize(m.codes, n)
	m.pieces.Reset(m.result, 0)
}

// set gives the rows at the positions the values of piece, one each.
func (m *mosaic) set(positions []int32, piece *vector.Vector) {
	code, step := int32(m.pieces.Len), int32(1)
	if piece.IsConstant() {
		m.pieces.Append(piece, vector.AllRows(1))
		step = 0
	} else {
		m.pieces.Append(piece, nil)
	}
	for _, position := range positions {
		m.codes[position] = code
		code += step
	}
}

// finish gives the remainder the value of last, and returns the whole.
func (m *mosaic) finish(rest *remainder, last evaluator) (*vector.Vector, error) {
	if rest.count() > 0 {
		piece, err := last.eval(rest.selection())
		if err != nil || rest.positions == nil {
			return piece, err
		}
		m.set(rest.positions, piece)
	}
	return m.out.SetDictionary(&m.pieces, m.codes), nil
}

type caseWhen struct {
	conditions      []selector
	results         []evaluator // the last is the ELSE
	rest            remainder
	positions, rows []int32
	mosaic          mosaic
}

func (c compiler) compileCase(e *Call) (evaluator, error) {
	c = c.conditional()
	if mapped, err := c.compileMapping(e); mapped != nil {
		return mapped, err
	}
	compiled, args := &caseWhen{mosaic: mosaic{result: e.Type()}}, e.Args
	var results []Expr
	for ; len(args) > 1; args = args[2:] {
		condition, err := c.compileSelector(args[0])
		if err != nil {
			return nil, err
		}
		compiled.conditions, results = append(compiled.conditions, condition), append(results, args[1])
	}
	if len(args) == 0 {
		args = []Expr{Null(e.Type())}
	}
	var err error
	compiled.results, err = c.compileAll(append(results, args[0]))
	return compiled, err
}

func (c *caseWhen) eval(in selection) (*vector.Vector, error) {
	c.rest.reset(in)
	c.mosaic.reset(in.count())
	for i, condition := range c.conditions {
		found, err := condition.selectTrue(c.rest.selection())
		switch {
		case err != nil:
			return nil, err
		case len(found) == c.rest.count():
			return c.mosaic.finish(&c.rest, c.results[i])
		case len(found) == 0:
			continue
		}
		positions := vector.Compose(&c.positions, c.rest.positions, found)
		piece, err := c.results[i].eval(selection{in.batch, vector.Compose(&c.rows, in.rows, positions)})
		if err != nil {
			return nil, err
		}
		c.mosaic.set(positions, piece)
		c.rest.drop(found)
	}
	return c.mosaic.finish(&c.rest, c.results[len(c.conditions)])
}

type coalesce struct {
	args             []evaluator
	rest             remainder
	valid, positions []int32
	piece            vector.Vector
	mosaic           mosaic
}

func (c compiler) compileCoalesce(e *Call) (evaluator, error) {
	args, err := c.conditional().compileAll(e.Args)
	return &coalesce{args: args, mosaic: mosaic{result: e.Type()}}, err
}

func (c *coalesce) eval(in selection) (*vector.Vector, error) {
	c.rest.reset(in)
	c.mosaic.reset(in.count())
	last := len(c.args) - 1
	for _, arg := range c.args[:last] {
		value, err := arg.eval(c.rest.selection())
		if err != nil {
			return nil, err
		}
		c.valid = vector.SelectValid(append(c.valid[:0], vector.AllRows(value.Len)...), value)
		if len(c.valid) == in.count() {
			return value, nil
		}
		if len(c.valid) > 0 {
			c.mosaic.set(vector.Compose(&c.positions, c.rest.positions, c.valid), c.piece.Gather(value, c.valid))
		}
		if c.rest.drop(c.valid); c.rest.count() == 0 {
			break
		}
	}
	return c.mosaic.finish(&c.rest, c.args[last])
}
