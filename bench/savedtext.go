package main

import (
	"bufio"
	"errors"
	"fmt"
	"hash/maphash"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// savedText is the folder that each run of an rddJob writes.
type savedText struct {
	dir         string
	newContents func() contents
	first       *textFolder
}

type textFolder struct {
	files    []string
	lines    int
	contents contents
}

// contents stands for the lines of a folder, whichever file each is in: engines hash keys differently.
type contents interface {
	add(line []byte) error
	// compare takes contents of its own type, with as many lines.
	compare(other contents) error
}

// check passes on the outcome of a run if it wrote what the first run did, and removes the folder.
func (s *savedText) check(u usage, err error) (usage, error) {
	if err != nil {
		return u, err
	}
	got, err := s.read()
	switch {
	case err != nil:
		return u, err
	case s.first == nil:
		s.first = got
	case got.lines != s.first.lines || !slices.Equal(got.files, s.first.files):
		return u, fmt.Errorf("the outputs differ: %d lines in %v, and then %d in %v", s.first.lines, s.first.files, got.lines, got.files)
	default:
		if err := s.first.contents.compare(got.contents); err != nil {
			return u, fmt.Errorf("the outputs differ: %w", err)
		}
	}
	return u, os.RemoveAll(s.dir)
}

func (s *savedText) read() (*textFolder, error) {
	entries, err := os.ReadDir(s.dir)
	if err != nil {
		return nil, err
	}
	folder := &textFolder{contents: s.newContents()}
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), ".crc") { // Hadoop's checksums
			continue
		}
		if err := folder.addFile(filepath.Join(s.dir, entry.Name())); err != nil {
			return nil, err
		}
	}
	return folder, nil
}

func (f *textFolder) addFile(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	f.files = append(f.files, filepath.Base(path))
	lines := bufio.NewScanner(file)
	lines.Buffer(make([]byte, 1<<20), 1<<30)
	for ; lines.Scan(); f.lines++ {
		if err := f.contents.add(lines.Bytes()); err != nil {
			return err
		}
	}
	return lines.Err()
}

// exactLines is contents that must be the same to the byte.
type exactLines struct{ sumOfHashes uint64 }

var lineSeed = maphash.MakeSeed()

func newExactLines() contents { return &exactLines{} }

func (l *exactLines) add(line []byte) error {
	l.sumOfHashes += maphash.Bytes(lineSeed, line)
	return nil
}

func (l *exactLines) compare(other contents) error {
	if *l != *other.(*exactLines) {
		return errors.New("they have other lines")
	}
	return nil
}
