package exec

import (
	"sync/atomic"

	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/rdd"
)

// A partition with more than this is a long result, whose reader may want only its beginning.
const previewRows, previewBytes = 1 << 16, 4 << 20

// preview hands the driver the first rows of a long first partition while its task goes on. It never makes the task wait.
type preview struct {
	taken atomic.Bool // by the first attempt
	ready chan []*vector.Batch
}

// previewing is storing that fills a preview, if the task runs in the driver's process.
type previewing struct {
	storing
	preview *preview `codec:"-"`
}

func (p previewing) open(task *rdd.Task, out *spool) (filling, error) {
	store, err := p.storing.open(task, out)
	if p.preview == nil {
		return store, err
	}
	return &previewer{filling: store, preview: p.preview}, err
}

type previewer struct {
	filling
	preview     *preview
	active      bool // it is filling the preview
	blocks      []*vector.Batch
	rows, bytes int64
}

func (p *previewer) write(partition int, batch *vector.Batch) error {
	if partition > 0 {
		p.blocks = nil
	} else if p.active = p.active || p.preview.taken.CompareAndSwap(false, true); p.active {
		block := batch.Clone(nil)
		p.blocks, p.rows, p.bytes = append(p.blocks, block), p.rows+int64(block.Len), p.bytes+block.Size()
		if p.rows > previewRows || p.bytes > previewBytes {
			p.preview.ready <- p.blocks
			p.blocks, p.active = nil, false
		}
	}
	return p.filling.write(partition, batch)
}
