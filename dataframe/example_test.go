package dataframe_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/gosql/gosql/dataframe"
	"github.com/gosql/gosql/dataframe/fn"
	"github.com/gosql/gosql/session"
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func Example() {
	spark, err := session.Builder().AppName("Busiest zones").GetOrCreate()
	check(err)
	defer spark.Stop()

	busiest := spark.Read().Parquet("../testdata/sample/trips.parquet").
		Filter(fn.Col("fare").Gt(0)).
		GroupBy("zone").
		Agg(fn.Count("*").As("trips"), fn.Avg("fare").As("fare")).
		OrderBy(fn.Desc("trips")).
		Limit(3)

	type zone struct {
		Zone  string
		Trips int64
		Fare  float64
	}
	zones, err := busiest.Collect[zone](context.Background())
	check(err)
	fmt.Println(zones)
	// Output: [{Station 1193 9.265046} {Old Town 981 7.300408} {Airport 789 37.349556}]
}

func ExampleDataFrame_Join() {
	spark, err := session.Builder().GetOrCreate()
	check(err)
	defer spark.Stop()

	trips := spark.Read().Parquet("../testdata/sample/trips.parquet")
	zones := spark.Read().Parquet("../testdata/sample/zones.parquet")
	check(trips.Join(zones, "zone").
		GroupBy("district").
		Agg(fn.Sum(fn.Col("fare").Plus(fn.Coalesce("tip", fn.Lit(0)))).As("takings")).
		OrderBy("district").
		Show(context.Background()))
	// Output:
	// +--------+--------+
	// |district| takings|
	// +--------+--------+
	// |  Centre|23182.79|
	// |   North|39857.68|
	// |   South|14624.89|
	// +--------+--------+
}

func ExampleDataFrame_CreateTempView() {
	spark, err := session.Builder().GetOrCreate()
	check(err)
	defer spark.Stop()
	ctx := context.Background()

	check(spark.Read().Parquet("../testdata/sample/trips.parquet").CreateTempView(ctx, "trips"))
	cash, err := spark.SQL(ctx, "SELECT * FROM trips WHERE payment = 'cash'").Count(ctx)
	check(err)
	fmt.Println(cash)
	// Output: 1267
}

func ExampleDataFrame_All() {
	spark, err := session.Builder().GetOrCreate()
	check(err)
	defer spark.Stop()

	type trip struct {
		ID  int64
		Tip *string // nil for NULL
	}
	for t, err := range spark.Read().Parquet("../testdata/sample/trips.parquet").All[trip](context.Background()) {
		check(err)
		if t.Tip != nil {
			fmt.Println("The first tip is", *t.Tip, "on trip", t.ID)
			break
		}
	}
	// Output: The first tip is 0.44 on trip 2
}

func ExampleDataFrame_Records() {
	spark, err := session.Builder().GetOrCreate()
	check(err)
	defer spark.Stop()

	for record, err := range spark.Read().Parquet("../testdata/sample/zones.parquet").Limit(3).Records(context.Background()) {
		check(err)
		fmt.Println(record.ColumnName(0), record.Column(0))
	}
	// Output: zone ["Station" "Old Town" "Airport"]
}

func ExampleFunc() {
	spark, err := session.Builder().GetOrCreate()
	check(err)
	defer spark.Stop()
	ctx := context.Background()

	check(spark.RegisterFunction("repeated", dataframe.Func2(strings.Repeat)))
	fmt.Println(spark.SQL(ctx, "SELECT repeated(?, id) FROM range(1, 4)", "ab").Collect[string](ctx))
	// Output: [ab abab ababab] <nil>
}

func ExampleReader_Slice() {
	spark, err := session.Builder().GetOrCreate()
	check(err)
	defer spark.Stop()

	type sale struct {
		Day    int
		Amount float64
	}
	sales := spark.Read().Slice([]sale{{1, 10}, {2, 5}, {3, 7.5}})
	soFar := fn.Sum("amount").Over(dataframe.PartitionBy().OrderBy("day"))
	fmt.Println(sales.Select(soFar).Collect[float64](context.Background()))
	// Output: [10 15 22.5] <nil>
}

func ExampleDataFrame_RDD() {
	spark, err := session.Builder().GetOrCreate()
	check(err)
	defer spark.Stop()
	ctx := context.Background()

	zones, err := spark.Read().Parquet("../testdata/sample/zones.parquet").Select("zone").Limit(2).RDD[string](ctx)
	check(err)
	fmt.Println(spark.Read().RDD(zones.FlatMap(strings.Fields)).Collect[string](ctx))
	// Output: [Station Old Town] <nil>
}

func ExampleWriter() {
	folder, err := os.MkdirTemp("", "trips")
	check(err)
	defer os.RemoveAll(folder)
	spark, err := session.Builder().GetOrCreate()
	check(err)
	defer spark.Stop()
	ctx := context.Background()

	trips := spark.Read().Parquet("../testdata/sample/trips.parquet")
	check(trips.Write().Mode(dataframe.Overwrite).PartitionBy("zone").Parquet(ctx, folder))
	fmt.Println(spark.Read().Parquet(folder).Filter(fn.Col("zone").Eq("Airport")).Filter("fare > 0").Count(ctx))
	// Output: 789 <nil>
}
