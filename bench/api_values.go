package main

import (
	"context"
	"fmt"
	"hash/maphash"
	"path/filepath"
	"time"

	"github.com/gosql/gosql/dataframe"
	"github.com/gosql/gosql/dataframe/fn"
)

type order struct {
	ID       int64
	Price    float64
	Customer string
	Placed   time.Time
	Rating   *int32
}

// digest is equal for equal orders in an equal order.
func digest(seed maphash.Seed, orders []order) uint64 {
	var hash maphash.Hash
	hash.SetSeed(seed)
	for _, o := range orders {
		if o.Rating != nil {
			maphash.WriteComparable(&hash, *o.Rating)
		}
		maphash.WriteComparable(&hash, o.Placed.UnixMicro())
		maphash.WriteComparable(&hash, order{ID: o.ID, Price: o.Price, Customer: o.Customer})
	}
	return hash.Sum64()
}

// ordersFile returns a Parquet file of so many orders.
func ordersFile(ctx context.Context, count int) (string, error) {
	dir, err := cached(fmt.Sprint("orders-", count), func(dir string) error {
		db, err := openDuckDB()
		if err != nil {
			return err
		}
		defer db.Close()
		_, err = db.ExecContext(ctx, fmt.Sprintf(`COPY (SELECT range AS id, hash(range) %% 100000 / 100 AS price,
			'Customer ' || hash(range, 1) %% 1000000 AS customer, TIMESTAMP '2024-01-01' + to_seconds((hash(range, 2) %% 31536000)::BIGINT) AS placed,
			nullif(hash(range, 3) %% 6, 0)::INT AS rating FROM range(%d)) TO %s`, count, duckDBString(filepath.Join(dir, "orders.parquet"))))
		return err
	})
	return filepath.Join(dir, "orders.parquet"), err
}

// collect reads a Parquet file into a slice of structs, with Collect and with DuckDB's driver.
func (a *apiRun) collect(ctx context.Context, _ *workspace) error {
	db, err := openDuckDB()
	if err != nil {
		return err
	}
	defer db.Close()
	count := int(5e6 * a.scale)
	file, err := ordersFile(ctx, count)
	if err != nil {
		return err
	}
	readers := []func() ([]order, error){
		func() ([]order, error) { return a.spark.Read().Parquet(file).Collect[order](ctx) },
		func() ([]order, error) {
			rows, err := db.QueryContext(ctx, "FROM read_parquet(?)", file)
			if err != nil {
				return nil, err
			}
			defer rows.Close()
			orders := make([]order, 0, count)
			for o := new(order); rows.Next(); orders = append(orders, *o) {
				if err := rows.Scan(&o.ID, &o.Price, &o.Customer, &o.Placed, &o.Rating); err != nil {
					return nil, err
				}
			}
			return orders, rows.Err()
		},
	}
	seed, digests := maphash.MakeSeed(), map[uint64]bool{}
	var runs []func() error
	for _, read := range readers {
		orders, err := read()
		if err != nil {
			return err
		}
		digests[digest(seed, orders)] = true
		runs = append(runs, func() error { _, err := read(); return err })
	}
	if len(digests) > 1 {
		return fmt.Errorf("Collect gives other values than DuckDB's driver for %s", file)
	}
	usages, err := a.inTurns(runs...)
	if err == nil {
		a.newReport(fmt.Sprint(count, " rows into structs"), "gosql", "DuckDB").add("read", usages...)
	}
	return err
}

// absolute is a variable, so that no call of it is inlined.
var absolute = func(n int64) int64 { return max(n, -n) }

// goFunction times a sum with the built-in abs, the same with a Go function, and that function alone.
func (a *apiRun) goFunction(ctx context.Context, _ *workspace) error {
	half := int64(1e8 * a.scale)
	checked := func(sum int64, err error) error {
		if err == nil && sum != half*half {
			err = fmt.Errorf("the absolute values add up to %d, not %d", sum, half*half)
		}
		return err
	}
	sumOf := func(value fn.Column) func() error {
		return func() error { return checked(a.spark.Read().Range(-half, half).Agg(fn.Sum(value)).First[int64](ctx)) }
	}
	usages, err := a.inTurns(sumOf(dataframe.Func(absolute).Call("id")), sumOf(fn.Abs("id")), func() error {
		var sum int64
		for n := -half; n < half; n++ {
			sum += absolute(n)
		}
		return checked(sum, nil)
	})
	if err != nil {
		return err
	}
	a.newReport(fmt.Sprint("A function of ", 2*half, " rows"), "Go", "built-in").add("abs", usages[:2]...)
	perRow := func(d time.Duration) float64 { return float64(d) / float64(2*half) }
	fmt.Printf("\nThe Go function costs %.2f ns of CPU a row more. A plain call of it costs %.2f ns.\n", perRow(usages[0].cpu-usages[1].cpu), perRow(usages[2].cpu))
	return nil
}
