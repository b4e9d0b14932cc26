package storage

// Split is a range of a text file. It owns the lines that begin after Start and
// no later than End; the first split of a file also owns the line at 0.
type Split struct {
	File       FileInfo
	Start, End int64
}

// TextSplits cuts files into about minSplits splits or more, exactly where Spark does.
// It refuses a compression that ReadLines cannot read.
func TextSplits(files []FileInfo, minSplits int) ([]Split, error) {
	var total int64
	for _, file := range files {
		total += file.Size
	}
	goal := total / int64(max(minSplits, 1))
	var splits []Split
	for _, file := range files {
		decompress, err := decompressorFor(file.Path)
		if err != nil {
			return nil, err
		}
		var start int64
		if decompress == nil {
			// The last split may be a tenth larger, rather than leave a sliver.
			for size := max(1, min(goal, file.BlockSize)); float64(file.Size-start)/float64(size) > 1.1; start += size {
				splits = append(splits, Split{File: file, Start: start, End: start + size})
			}
		}
		if start < file.Size {
			splits = append(splits, Split{File: file, Start: start, End: file.Size})
		}
	}
	return splits, nil
}

// FileGroups cuts files into runs of about equal size: minGroups of them if their sizes allow, and none much over a block.
func FileGroups(files []FileInfo, minGroups int) (groups [][]FileInfo) {
	var left int64
	for _, file := range files {
		left += file.Size
	}
	var size, goal int64
	for _, file := range files {
		if len(groups) == 0 || size >= goal {
			groups, size = append(groups, nil), 0
			goal = max(1, min(left/int64(max(minGroups-len(groups)+1, 1)), file.BlockSize))
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], file)
		size, left = size+file.Size, left-file.Size
	}
	return groups
}
