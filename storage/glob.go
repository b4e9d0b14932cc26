package storage

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"syscall"
)

// maxAlternatives bounds the patterns that braces multiply to.
const maxAlternatives = 10_000

func isGlob(pattern string) bool { return strings.ContainsAny(pattern, `*?[{\`) }

// glob returns what a pattern in Hadoop's syntax matches, sorted.
func glob(ctx context.Context, pattern string) (FileSystem, []FileInfo, error) {
	files, resolved, err := Resolve(pattern)
	if err != nil {
		return nil, nil, err
	}
	alternatives := []string{resolved}
	if strings.Contains(resolved, "{") && !exists(ctx, resolved) {
		if alternatives, err = expandBraces(resolved); err != nil {
			return nil, nil, fmt.Errorf("bad glob %s: %w", pattern, err)
		}
	}
	var matches []FileInfo
	for _, alternative := range alternatives {
		more, err := match(ctx, files, alternative)
		if err != nil {
			return nil, nil, err
		}
		matches = append(matches, more...)
	}
	slices.SortFunc(matches, func(a, b FileInfo) int { return strings.Compare(a.Path, b.Path) })
	return files, slices.Compact(matches), nil
}

func isMissing(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

// match finds what a pattern without braces matches.
func match(ctx context.Context, files FileSystem, pattern string) ([]FileInfo, error) {
	// A path that exists is itself, so that "report [final].csv" needs no escapes.
	switch info, err := files.Stat(ctx, pattern); {
	case err == nil:
		return []FileInfo{info}, nil
	case isGlob(pattern):
	case isMissing(err):
		return nil, nil
	default:
		return nil, err
	}
	parent, name := path.Split(strings.TrimSuffix(pattern, "/"))
	name = strings.ReplaceAll(name, "[!", "[^")
	if _, err := path.Match(name, ""); err != nil {
		return nil, fmt.Errorf("bad glob %s: %w", pattern, err)
	}
	folders, err := match(ctx, files, parent)
	if err != nil {
		return nil, err
	}
	var matches []FileInfo
	for _, folder := range folders {
		if !folder.IsDir {
			continue
		}
		entries, err := files.List(ctx, folder.Path)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			if matched, _ := path.Match(name, path.Base(entry.Path)); matched {
				matches = append(matches, entry)
			}
		}
	}
	return matches, nil
}

// expandBraces turns a{b,c}d into abd and acd.
func expandBraces(pattern string) ([]string, error) {
	var expanded []string
	for pending := []string{pattern}; len(pending) > 0; {
		next := pending[0]
		pending = pending[1:]
		open, end := firstBraces(next)
		switch {
		case open < 0:
			expanded = append(expanded, next)
		case end < 0:
			return nil, errors.New("a { is not closed")
		default:
			for _, choice := range splitOutsideBraces(next[open+1 : end]) {
				pending = append(pending, next[:open]+choice+next[end+1:])
			}
		}
		if len(expanded)+len(pending) > maxAlternatives {
			return nil, fmt.Errorf("its braces give more than %d paths", maxAlternatives)
		}
	}
	return expanded, nil
}

// firstBraces returns the places of the first { and its }, or -1.
func firstBraces(pattern string) (open, end int) {
	open = -1
	for i, depth := 0, 0; i < len(pattern); i++ {
		switch c := pattern[i]; {
		case c == '\\':
			i++
		case c == '{':
			if depth++; depth == 1 {
				open = i
			}
		case c == '}' && depth > 0:
			if depth--; depth == 0 {
				return open, i
			}
		}
	}
	return open, -1
}

// splitOutsideBraces splits at the commas that are neither escaped nor between braces.
func splitOutsideBraces(list string) []string {
	var parts []string
	start := 0
	for i, depth := 0, 0; i < len(list); i++ {
		switch c := list[i]; {
		case c == '\\':
			i++
		case c == '{':
			depth++
		case c == '}' && depth > 0:
			depth--
		case c == ',' && depth == 0:
			parts = append(parts, list[start:i])
			start = i + 1
		}
	}
	return append(parts, list[start:])
}

// Glob returns the files and folders that a path or a pattern in Hadoop's syntax matches, sorted, hidden ones too.
func Glob(ctx context.Context, pattern string) ([]FileInfo, error) {
	_, matches, err := glob(ctx, pattern)
	return matches, err
}
