package main

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"os/exec"
	"time"
)

// process is an engine that stays alive between runs, and takes a line and answers in lines.
type process struct {
	cmd    *exec.Cmd
	input  io.WriteCloser
	output *bufio.Scanner
	log    bytes.Buffer
}

func startProcess(cmd *exec.Cmd) (p *process, err error) {
	p = &process{cmd: cmd}
	cmd.Stderr = &p.log
	if p.input, err = cmd.StdinPipe(); err != nil {
		return nil, err
	}
	output, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	p.output = bufio.NewScanner(output)
	return p, cmd.Start()
}

// ask sends a request, and passes lines to take until it reports the last one.
// After an error the process is stopped.
func (p *process) ask(request string, take func(line string) (last bool)) (usage, error) {
	u, err := p.exchange(request, take)
	if err != nil {
		p.stop()
		const shown = 4000
		log := bytes.TrimSpace(p.log.Bytes())
		return u, fmt.Errorf("%w (%s)\n%s", err, p.cmd.ProcessState, log[max(0, len(log)-shown):])
	}
	return u, nil
}

func (p *process) exchange(request string, take func(line string) (last bool)) (usage, error) {
	meter, err := startMeter(p.cmd.Process.Pid)
	if err != nil {
		return usage{}, err
	}
	start := time.Now()
	if _, err := io.WriteString(p.input, request+"\n"); err != nil {
		return usage{}, err
	}
	for p.output.Scan() {
		if take(p.output.Text()) {
			wall := time.Since(start)
			u, err := meter.read()
			u.wall = wall
			p.settle()
			return u, err
		}
	}
	if err := p.output.Err(); err != nil {
		return usage{}, err
	}
	return usage{}, io.ErrUnexpectedEOF
}

// settle waits for the compiling or collecting that goes on after a query, which would slow the next engine.
func (p *process) settle() {
	const pause, patience = 10 * time.Millisecond, 2 * time.Second
	before, _ := cpuTime(p.cmd.Process.Pid)
	for range patience / pause {
		time.Sleep(pause)
		now, err := cpuTime(p.cmd.Process.Pid)
		if err != nil || now-before < pause/10 {
			return
		}
		before = now
	}
}

// stop ends the input, so that the process can clean up, and waits for it.
func (p *process) stop() {
	const patience = 20 * time.Second
	_ = p.input.Close()
	defer time.AfterFunc(patience, func() { _ = p.cmd.Process.Kill() }).Stop()
	_ = p.cmd.Wait()
}
