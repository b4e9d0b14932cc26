package storage

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"unicode/utf8"
	"unsafe"

	"golang.org/x/text/encoding/unicode"
)

// MaxWholeBytes is the size of the largest content that ReadBytes and ReadText return.
const MaxWholeBytes = 2 << 30

// ReadBytes returns the content of a file as it is.
func ReadBytes(ctx context.Context, info FileInfo) ([]byte, error) { return readWhole(ctx, info, nil) }

// ReadText returns the text of a file, decompressed and decoded as by ReadLines.
func ReadText(ctx context.Context, info FileInfo) (string, error) {
	decompress, err := decompressorFor(info.Path)
	if err != nil {
		return "", err
	}
	text, err := readWhole(ctx, info, decompress)
	if err != nil {
		return "", err
	}
	if err := refuseUTF16(text); err != nil {
		return "", cannotRead(info.Path, err)
	}
	if text = bytes.TrimPrefix(text, []byte("\ufeff")); !utf8.Valid(text) {
		text, _ = unicode.UTF8.NewDecoder().Bytes(text) // It replaces, and never fails.
	}
	return unsafe.String(unsafe.SliceData(text), len(text)), nil
}

var errTooLarge = fmt.Errorf("it has more than %d bytes, the most that is read as one value", int64(MaxWholeBytes))

func readWhole(ctx context.Context, info FileInfo, decompress decompressor) ([]byte, error) {
	if info.Size > MaxWholeBytes {
		return nil, cannotRead(info.Path, errTooLarge)
	}
	file, err := Open(ctx, info)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	content := make([]byte, info.Size)
	if _, err := io.ReadFull(io.NewSectionReader(file, 0, info.Size), content); err != nil {
		return nil, cannotRead(info.Path, err)
	}
	if decompress == nil || len(content) == 0 {
		return content, nil
	}
	plain, err := decompress(bytes.NewReader(content))
	if err != nil {
		return nil, cannotRead(info.Path, err)
	}
	defer plain.Close()
	if content, err = io.ReadAll(io.LimitReader(plain, MaxWholeBytes+1)); err == nil && int64(len(content)) > MaxWholeBytes {
		err = errTooLarge
	}
	if err != nil {
		return nil, cannotRead(info.Path, err)
	}
	return content, nil
}
