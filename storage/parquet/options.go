package parquet

import "github.com/gosql/gosql/storage/format"

type options struct {
	mergeSchema bool
	compression string
}

func readOptions(given *format.Options) options {
	given.Only("datetimeRebaseMode", "corrected")
	given.Only("int96RebaseMode", "corrected")
	given.Ignore("parquet.block.size", "parquet.page.size", "parquet.enable.dictionary")
	return options{
		mergeSchema: given.Bool("mergeSchema", false),
		compression: given.Choice("compression", "snappy", "snappy", "zstd", "gzip", "none", "uncompressed"),
	}
}
