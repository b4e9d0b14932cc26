package hdfs

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/gosql/gosql/internal/hadooprpc"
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
	reply, _ := f.ask(ctx, "getBlockLocations", hadooprpc.Message{}.With(1, f.Within(file.Path)).WithNumber(2, 0).WithNumber(3, file.Size))
	const locations, locatedBlocks, extent, size, offset, nodes, nodeID, hostName = 1, 2, 1, 4, 2, 3, 1, 2
	for _, located := range reply.Get(locations).All(locatedBlocks) {
		b := block{start: located.Number(offset)}
		b.end = b.start + located.Number(extent, size)
		for _, node := range located.All(nodes) {
			b.hosts = append(b.hosts, node.Text(nodeID, hostName))
		}
		blocks = append(blocks, b)
	}
	if f.blocks.byFile == nil || len(f.blocks.byFile) == maxCachedFiles {
		f.blocks.byFile = map[storage.FileInfo][]block{}
	}
	f.blocks.byFile[file] = blocks
	return blocks
}

// ask makes a call that the library lacks. It tries each NameNode once, and returns the active one's reply.
func (c *cluster) ask(ctx context.Context, method string, request hadooprpc.Message) (reply hadooprpc.Message, err error) {
	client := hadooprpc.Client{Protocol: "org.apache.hadoop.hdfs.protocol.ClientProtocol", User: c.options.User}
	reply, _, err = client.CallActive(ctx, c.options.Addresses, method, request)
	return reply, err
}
