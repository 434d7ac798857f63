package rig

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"
)

// clockTick is the unit of CPU time in /proc, whatever the kernel's own rate.
const clockTick = 10 * time.Millisecond

// Usage is what a process has taken of the machine since it started.
type Usage struct {
	// RSS and PeakRSS are resident memory in bytes: now, and at its highest.
	RSS, PeakRSS int64
	// CPU is user and system time together.
	CPU time.Duration
}

// Usage reads /proc, so it works only on Linux and only while the node lives.
func (n *Node) Usage() (Usage, error) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", n.PID()))
	if err != nil {
		return Usage{}, err
	}
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", n.PID()))
	if err != nil {
		return Usage{}, err
	}
	rss, rssErr := statusBytes(string(status), "VmRSS")
	peak, peakErr := statusBytes(string(status), "VmHWM")
	cpu, cpuErr := statCPU(string(stat))
	return Usage{RSS: rss, PeakRSS: peak, CPU: cpu}, errors.Join(rssErr, peakErr, cpuErr)
}

// ResetPeakRSS lowers PeakRSS to the present RSS, so that one phase of a run
// can be measured by itself.
func (n *Node) ResetPeakRSS() error {
	return os.WriteFile(fmt.Sprintf("/proc/%d/clear_refs", n.PID()), []byte("5"), 0o200)
}

func statusBytes(status, name string) (int64, error) {
	_, rest, _ := strings.Cut(status, name+":")
	var kib int64
	if _, err := fmt.Sscan(rest, &kib); err != nil {
		return 0, fmt.Errorf("read %s of a process: %w", name, err)
	}
	return kib << 10, nil
}

func statCPU(stat string) (time.Duration, error) {
	// The program's name may hold spaces, so count from its closing bracket.
	fields := strings.Fields(stat[strings.LastIndexByte(stat, ')')+1:])
	const utime, stime = 11, 12
	if len(fields) <= stime {
		return 0, fmt.Errorf("read the CPU time of a process from %q", stat)
	}
	user, userErr := strconv.ParseInt(fields[utime], 10, 64)
	system, systemErr := strconv.ParseInt(fields[stime], 10, 64)
	return time.Duration(user+system) * clockTick, errors.Join(userErr, systemErr)
}
