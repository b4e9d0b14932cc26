package main

import (
	"fmt"
	"os"
	"os/exec"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// usage is what one run took.
type usage struct {
	wall, cpu time.Duration
	peak      int64 // resident bytes
}

// takeTurns runs each of the turns once a round, so that a change in the machine's load meets them all.
func takeTurns(rounds int, turns ...func() (usage, error)) ([]usage, error) {
	runs := make([][]usage, len(turns))
	for range rounds {
		for i, turn := range turns {
			u, err := turn()
			if err != nil {
				return nil, err
			}
			runs[i] = append(runs[i], u)
		}
	}
	summaries := make([]usage, len(turns))
	for i := range runs {
		summaries[i] = summarize(runs[i])
	}
	return summaries, nil
}

func warmUpAndTakeTurns(rounds int, turns ...func() (usage, error)) ([]usage, error) {
	if _, err := takeTurns(1, turns...); err != nil {
		return nil, err
	}
	return takeTurns(rounds, turns...)
}

// summarize returns the median times and the highest peak.
func summarize(runs []usage) usage {
	var walls, cpus []time.Duration
	var peak int64
	for _, u := range runs {
		walls, cpus, peak = append(walls, u.wall), append(cpus, u.cpu), max(peak, u.peak)
	}
	return usage{wall: median(walls), cpu: median(cpus), peak: peak}
}

func median(times []time.Duration) time.Duration {
	slices.Sort(times)
	return (times[(len(times)-1)/2] + times[len(times)/2]) / 2
}

// followedBy returns the usage of two runs, one after the other.
func (u usage) followedBy(next usage) usage {
	return usage{wall: u.wall + next.wall, cpu: u.cpu + next.cpu, peak: max(u.peak, next.peak)}
}

// measureCommand runs a command from start to end. The kernel's figure for
// its peak is never below what this process held when it started the command.
func measureCommand(cmd *exec.Cmd) (usage, error) {
	start := time.Now()
	if err := runQuietly(cmd); err != nil {
		return usage{}, err
	}
	state := cmd.ProcessState
	return usage{
		wall: time.Since(start),
		cpu:  state.UserTime() + state.SystemTime(),
		peak: state.SysUsage().(*syscall.Rusage).Maxrss << 10,
	}, nil
}

// measureCall runs a function in this process, which starts without the garbage of earlier ones.
func measureCall(f func() error) (usage, error) {
	debug.FreeOSMemory()
	m, err := startMeter(os.Getpid())
	if err != nil {
		return usage{}, err
	}
	start := time.Now()
	if err := f(); err != nil {
		return usage{}, err
	}
	wall := time.Since(start)
	u, err := m.read()
	u.wall = wall
	return u, err
}

// meter measures a stretch in the life of a process.
type meter struct {
	pid       int
	cpuBefore time.Duration
}

func startMeter(pid int) (meter, error) {
	const resetPeak = "5" // See proc_pid_clear_refs(5).
	if err := os.WriteFile(fmt.Sprintf("/proc/%d/clear_refs", pid), []byte(resetPeak), 0); err != nil {
		return meter{}, err
	}
	cpu, err := cpuTime(pid)
	return meter{pid: pid, cpuBefore: cpu}, err
}

func (m meter) read() (usage, error) {
	cpu, err := cpuTime(m.pid)
	if err != nil {
		return usage{}, err
	}
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", m.pid))
	if err != nil {
		return usage{}, err
	}
	_, peak, _ := strings.Cut(string(status), "VmHWM:")
	var kibibytes int64
	_, err = fmt.Sscan(peak, &kibibytes)
	return usage{cpu: cpu - m.cpuBefore, peak: kibibytes << 10}, err
}

// cpuTime reads the clock that clock_getcpuclockid(3) names. /proc has only hundredths of a second.
func cpuTime(pid int) (time.Duration, error) {
	const schedulerClock = 2
	var t unix.Timespec
	err := unix.ClockGettime(int32(^pid<<3|schedulerClock), &t)
	return time.Duration(t.Nano()), err
}
