package hdfs

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/gosql/gosql/storage"
)

// maxCachedFiles is enough, as a plan asks for the splits of one file after another.
const maxCachedFiles = 1024

type block struct {
	start, end int64
	hosts      []string
}

type blockCache struct {
	sync.Mutex
	byFile map[storage.FileInfo][]block
}

// Hosts returns the hosts of the block that holds most of a range.
func (f *fileSystem) Hosts(ctx context.Context, file storage.FileInfo, start, end int64) (hosts []string) {
	blocks := f.blocksOf(ctx, file)
	first, _ := slices.BinarySearchFunc(blocks, start+1, func(b block, offset int64) int { return cmp.Compare(b.end, offset) })
	var most int64
	for _, b := range blocks[first:] {
		if b.start >= end {
			break
		}
		if overlap := min(b.end, end) - max(b.start, start); overlap > most {
			hosts, most = b.hosts, overlap
		}
	}
	return slices.Clone(hosts)
}

func (f *fileSystem) blocksOf(ctx context.Context, file storage.FileInfo) []block {
	f.blocks.Lock()
	defer f.blocks.Unlock()
	blocks, known := f.blocks.byFile[file]
	if known {
		return blocks
	}
	// After an error there are no hints, and the read reports the cause.
	reply, _ := f.ask(ctx, "getBlockLocations", message{}.withBytes(1, f.Within(file.Path)).withNumber(2, 0).withNumber(3, uint64(file.Size)))
	const locations, locatedBlocks, extent, size, offset, nodes, nodeID, hostName = 1, 2, 1, 4, 2, 3, 1, 2
	for _, located := range reply.get(locations).all(locatedBlocks) {
		b := block{start: int64(located.number(offset))}
		b.end = b.start + int64(located.get(extent).number(size))
		for _, node := range located.all(nodes) {
			b.hosts = append(b.hosts, string(node.get(nodeID).get(hostName)))
		}
		blocks = append(blocks, b)
	}
	if f.blocks.byFile == nil || len(f.blocks.byFile) == maxCachedFiles {
		f.blocks.byFile = map[storage.FileInfo][]block{}
	}
	f.blocks.byFile[file] = blocks
	return blocks
}
