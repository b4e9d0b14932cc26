package shell

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/gosql/gosql/rdd"
)

const (
	quietFor  = time.Second
	redrawn   = 200 * time.Millisecond
	eraseLine = "\r\x1b[K"
)

// progressBar shows how far the stages of a slow statement have come. A nil one shows nothing.
// A query plans each stage after those before it, so their number is not known.
type progressBar struct {
	terminal io.Writer
	width    func() int

	lock             sync.Mutex
	started          time.Time // zero between statements
	timer            *time.Timer
	shown            bool
	stages, running  int
	partitions, done int // of the stages since none was running
}

// ShowProgress draws a bar on Messages for each statement that takes over a second, until stop is called.
func (s *Shell) ShowProgress(width func() int) (stop func()) {
	s.progress = &progressBar{terminal: s.Messages, width: width}
	return s.Engine.Context().Listen(s.progress.record)
}

func (p *progressBar) record(e rdd.Event) {
	p.lock.Lock()
	defer p.lock.Unlock()
	switch e.Kind {
	case rdd.StageStarted:
		if p.running == 0 {
			p.partitions, p.done = 0, 0
		}
		if p.running, p.partitions = p.running+1, p.partitions+e.Partitions; !e.Time.Before(p.started) {
			p.stages++
		}
	case rdd.PartitionEnded:
		p.done++
	case rdd.StageEnded:
		p.running--
	}
}

func (p *progressBar) begin() {
	if p != nil {
		p.hiddenFor(func() { p.started, p.stages, p.timer = time.Now(), 0, time.AfterFunc(quietFor, p.draw) })
	}
}

func (p *progressBar) end() {
	if p != nil {
		p.hiddenFor(func() {
			p.started = time.Time{}
			p.timer.Stop()
		})
	}
}

// hiddenFor keeps the bar off the terminal during an action, such as a write to it.
func (p *progressBar) hiddenFor(action func()) {
	if p != nil {
		p.lock.Lock()
		defer p.lock.Unlock()
		if p.shown {
			fmt.Fprint(p.terminal, eraseLine)
			p.shown = false
		}
	}
	action()
}

func (p *progressBar) draw() {
	p.lock.Lock()
	defer p.lock.Unlock()
	if p.started.IsZero() || time.Since(p.started) < quietFor {
		return
	}
	text := fmt.Sprintf("%.1f s", time.Since(p.started).Seconds())
	if p.stages > 0 {
		done := min(p.done, p.partitions)
		before, after := fmt.Sprintf("Stage %d ▕", p.stages), fmt.Sprintf("▏ %d/%d partitions, %s", done, p.partitions, text)
		length := min(40, cmp.Or(p.width(), 80)-len(before)-len(after)) // A line that wraps could not be erased.
		if full := length * done / p.partitions; length > 0 {
			text = before + strings.Repeat("█", full) + strings.Repeat(" ", length-full) + after
		}
	}
	fmt.Fprint(p.terminal, eraseLine+text)
	p.shown = true
	p.timer.Reset(redrawn)
}
