package storage

import (
	"compress/bzip2"
	"io"
	"path"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"

	"github.com/gosql/gosql/internal/sqlerr"
)

type decompressor func(io.Reader) (io.ReadCloser, error)

// decompressorFor goes by a file's suffix, and returns nil if that is not one of a compression.
func decompressorFor(file string) (decompressor, error) {
	switch suffix := strings.ToLower(path.Ext(file)); suffix {
	case ".gz", ".gzip":
		return func(r io.Reader) (io.ReadCloser, error) { return gzip.NewReader(r) }, nil
	case ".deflate":
		return zlib.NewReader, nil
	case ".bz2":
		return func(r io.Reader) (io.ReadCloser, error) { return io.NopCloser(bzip2.NewReader(r)), nil }, nil
	case ".zst", ".zstd":
		return func(r io.Reader) (io.ReadCloser, error) {
			decoder, err := zstd.NewReader(r, zstd.WithDecoderConcurrency(1))
			if err != nil {
				return nil, err
			}
			return decoder.IOReadCloser(), nil
		}, nil
	case ".snappy", ".sz", ".lz4":
		return readHadoopBlocks(suffix == ".lz4"), nil
	case ".lzo", ".lzo_deflate", ".xz", ".lzma", ".lz", ".br", ".z", ".zip", ".7z", ".rar", ".tgz":
		return nil, sqlerr.Unsupported("text compressed as %s, as in %s", suffix, file)
	}
	return nil, nil
}

// Decompressor returns what reads a file's plain bytes, going by its suffix, or nil if it is not compressed.
func Decompressor(file string) (func(io.Reader) (io.ReadCloser, error), error) {
	return decompressorFor(file)
}
