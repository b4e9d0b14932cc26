package keyed

import (
	"errors"
	"strings"
	"unsafe"

	"github.com/zeebo/xxh3"

	"github.com/gosql/gosql/internal/codec"
)

// index finds the encoded values of a key, in one bucket of up to two sides.
type index struct {
	table table[[2]chain]
	links []link
	space workspace
	// continued says that it holds further values of the one key that it held before.
	continued bool
}

// chain is the values of one key in one side.
type chain struct {
	last  int // in links
	count int
}

type link struct {
	value    []byte
	previous int
}

var (
	errFull    = errors.New("the index is full")
	errFullKey = errors.New("one key fills the index")
)

// indexer indexes the first sides of each bucket in turn, and calls use with the others.
type indexer struct {
	index
	indexed int
	// inParts lets use have the values of a key that is too large in several calls.
	inParts bool
	use     func(x *index, others []Side, bucket int) error
}

func (x *indexer) run(p Partition) error {
	x.index = index{table: newTable[[2]chain](), space: newWorkspace(p.Budget)}
	defer x.space.Release()
	return x.visitEach(p.Sides, p.Buckets, 1)
}

func (x *indexer) visitEach(sides []Side, buckets int, seed uint64) (err error) {
	for bucket := 0; bucket < buckets && err == nil; bucket++ {
		err = x.visit(sides, bucket, seed)
	}
	return err
}

func (x *indexer) visit(sides []Side, bucket int, seed uint64) error {
	switch err := x.fill(sides[:x.indexed], bucket, func(size int64) error {
		switch budget := x.space.budget; {
		case len(x.table.keys) > 1 && seed <= maxSplits:
			return errFull
		case x.inParts:
			return errFullKey
		case 2*size > budget.MostWhole(): // The decoded values are a copy.
			return budget.ErrTooLarge("the values of one key")
		}
		x.space.Insist(size)
		return nil
	}); {
	case errors.Is(err, errFull):
		x.table, x.links = newTable[[2]chain](), nil
		x.space.Release()
		return x.split(sides, bucket, seed, func(parts []Side) error { return x.visitEach(parts, splitWays, seed+1) })
	case errors.Is(err, errFullKey):
		return x.visitApart(sides, bucket, seed, strings.Clone(x.table.keys[0]))
	case err != nil:
		return err
	}
	return x.use(&x.index, sides[x.indexed:], bucket)
}

// visitApart takes one key's values a part at a time, and then the other keys.
func (x *indexer) visitApart(sides []Side, bucket int, seed uint64, key string) error {
	var with, without []Side
	for _, side := range sides {
		with, without = append(with, side.withKey(key, true)), append(without, side.withKey(key, false))
	}
	usePart := func(int64) (err error) {
		if len(x.links) > 0 {
			err = x.use(&x.index, with[x.indexed:], bucket)
		}
		x.reset()
		x.links, x.continued = nil, true
		return err
	}
	err := x.fill(with[:x.indexed], bucket, usePart)
	if err == nil {
		err = usePart(0)
	}
	if x.continued = false; err != nil {
		return err
	}
	return x.visit(without, bucket, seed)
}

// withKey gives the records that have a key, or else the others.
func (s Side) withKey(key string, wanted bool) Side {
	return func(bucket int, use func([]Page) error) error {
		return s.each(bucket, func(page Page) error {
			var kept []byte
			for rest := page.Records; len(rest) > 0; {
				var next record
				size := next.read(rest)
				if size == 0 {
					return codec.ErrDamaged
				}
				if (next.key == key) == wanted {
					kept = append(kept, rest[:size]...)
				}
				rest = rest[size:]
			}
			return use([]Page{{Records: kept, Lasting: true}})
		})
	}
}

func (x *index) reset() {
	x.table.reset()
	clear(x.links)
	x.links = x.links[:0]
}

// fill calls refused with the size of the index whenever the budget cannot hold that.
func (x *index) fill(sides []Side, bucket int, refused func(size int64) error) error {
	x.reset()
	for i, side := range sides {
		add := func(r record) error {
			chains, free := x.table.find(r.key, r.probe())
			if chains == nil {
				chains = x.table.insert(free, r.key, r.probe(), [2]chain{})
			}
			x.links = append(x.links, link{r.value, chains[i].last})
			chains[i] = chain{last: len(x.links) - 1, count: chains[i].count + 1}
			return nil
		}
		err := side.each(bucket, func(page Page) error {
			if err := page.lasting().each(add); err != nil || len(page.Records) == 0 {
				return err
			}
			x.table.extra += int64(len(page.Records))
			if size := x.table.bytes() + int64(cap(x.links))*int64(unsafe.Sizeof(link{})); !x.space.fits(size) {
				return refused(size)
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// split cuts one bucket of every side by the hash of a seed.
func (x *index) split(sides []Side, bucket int, seed uint64, use func(parts []Side) error) error {
	var parts []Side
	for _, side := range sides {
		part := newBuckets(splitWays, x.space.budget)
		defer part.Release()
		move := func(r record) error {
			hash := xxh3.HashStringSeed(r.key, seed)
			return part.add(splitOf(hash), uint32(hash), r.key, r.value)
		}
		if err := side.each(bucket, func(page Page) error { return page.each(move) }); err != nil {
			return err
		}
		part.seal()
		parts = append(parts, part.Read)
	}
	return use(parts)
}

// decodeAll returns the values of a chain in the order of their records, and their encoded size.
func (c *valueCodec[V]) decodeAll(x *index, of chain) (values []V, size int, err error) {
	if of.count == 0 {
		return nil, 0, nil
	}
	values = make([]V, of.count)
	for i, at := of.count-1, of.last; i >= 0 && err == nil; i, at = i-1, x.links[at].previous {
		size += len(x.links[at].value)
		err = c.decode(x.links[at].value, &values[i])
	}
	return values, size, err
}
