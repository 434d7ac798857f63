package rig

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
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
	stat, err := readStat(fmt.Sprintf("/proc/%d/stat", n.PID()))
	if err != nil {
		return Usage{}, err
	}
	rss, rssErr := statusBytes(string(status), "VmRSS")
	peak, peakErr := statusBytes(string(status), "VmHWM")
	return Usage{RSS: rss, PeakRSS: peak, CPU: stat.own}, errors.Join(rssErr, peakErr)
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

// FamilyCPU is the CPU time of a process and its children, living and ended.
func FamilyCPU(pid int) (time.Duration, error) {
	paths, err := filepath.Glob("/proc/[0-9]*/stat")
	if err != nil || len(paths) == 0 {
		return 0, errors.New("this system has no /proc")
	}
	var total time.Duration
	for _, path := range paths {
		// A process may end while the others are read.
		if stat, err := readStat(path); err == nil && (stat.pid == pid || stat.parent == pid) {
			total += stat.own + stat.endedChildren
		}
	}
	return total, nil
}

type processStat struct {
	pid, parent        int
	own, endedChildren time.Duration
}

func readStat(path string) (stat processStat, err error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return stat, err
	}
	// The program's name may hold spaces, so count from its closing bracket.
	pid, _, _ := strings.Cut(string(content), " ")
	fields := strings.Fields(string(content[bytes.LastIndexByte(content, ')')+1:]))
	const parent, firstTime = 1, 11
	if len(fields) < firstTime+4 {
		return stat, fmt.Errorf("read the CPU time of a process from %q", content)
	}
	var user, system, childUser, childSystem int64
	_, err = fmt.Sscan(pid+" "+fields[parent]+" "+strings.Join(fields[firstTime:], " "),
		&stat.pid, &stat.parent, &user, &system, &childUser, &childSystem)
	stat.own, stat.endedChildren = time.Duration(user+system)*clockTick, time.Duration(childUser+childSystem)*clockTick
	return stat, err
}
