package keyed

import (
	"errors"
	"unsafe"

	"github.com/zeebo/xxh3"
)

// index finds the encoded values of a key, in one bucket of up to two sides.
type index struct {
	table table[[2]chain]
	links []link
	space workspace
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

var errFull = errors.New("the index is full")

// indexEach indexes the first sides of each bucket in turn, and calls use with the others.
func indexEach(p Partition, indexed int, use func(x *index, others []Side, bucket int) error) error {
	x := &index{table: newTable[[2]chain](), space: newWorkspace(p.Budget)}
	defer x.space.Release()
	var visit func(sides []Side, buckets int, seed uint64) error
	visit = func(sides []Side, buckets int, seed uint64) error {
		for bucket := range buckets {
			err := x.fill(sides[:indexed], bucket, seed > maxSplits)
			if errors.Is(err, errFull) {
				x.table, x.links = newTable[[2]chain](), nil
				x.space.Release()
				err = x.split(sides, bucket, seed, func(parts []Side) error { return visit(parts, splitWays, seed+1) })
			} else if err == nil {
				err = use(x, sides[indexed:], bucket)
			}
			if err != nil {
				return err
			}
		}
		return nil
	}
	return visit(p.Sides, p.Buckets, 1)
}

// fill gives up with errFull if the budget refuses and a split could help.
func (x *index) fill(sides []Side, bucket int, regardless bool) error {
	x.table.reset()
	clear(x.links)
	x.links = x.links[:0]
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
			if err := page.lasting().each(add); err != nil {
				return err
			}
			x.table.extra += int64(len(page.Records))
			if size := x.table.bytes() + int64(cap(x.links))*int64(unsafe.Sizeof(link{})); !x.space.fits(size) {
				if len(x.table.keys) > 1 && !regardless {
					return errFull
				}
				x.space.Resize(size)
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
