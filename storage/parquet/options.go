package parquet

import "github.com/gosql/gosql/storage/format"

type options struct {
	mergeSchema bool
	compression string
}

func readOptions(given *format.Options) options {
	given.Only("datetimeRebaseMode", "corrected")
	given.Only("int96RebaseMode", "corrected")
	given.Only("parquet.encryption.footer.key")
	given.Only("parquet.encryption.column.keys")
	given.Only("parquet.crypto.factory.class")
	given.IgnoreOthers() // Jobs pass those of other formats, and Hadoop's for tuning.
	return options{
		mergeSchema: given.Bool("mergeSchema", false),
		compression: given.Choice("compression", "snappy", "snappy", "zstd", "gzip", "none", "uncompressed"),
	}
}
