package localpg

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

const stopTimeout = time.Minute

// watchdogScript leads the process group of one Postgres program. Its input
// ends when this process dies, however it dies, and it then interrupts the
// group. The second signal is for a program too young to have heard the first.
const watchdogScript = `trap '' INT HUP; read -r _; kill -s INT 0; sleep 1; kill -s INT 0`

// process is a running Postgres program. It has a process group of its own, so
// a Ctrl-C at the terminal does not reach it.
type process struct {
	cmd      *exec.Cmd
	log      string
	logStart int64
	done     chan struct{}
	err      error // set before done is closed
}

// spawn starts a Postgres program that works in dir. args is given the path by
// which the program can reach that folder.
func (s *Server) spawn(program, dir string, args func(dir string) []string) (*process, error) {
	log, err := os.OpenFile(s.path(logFile), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	logStart, err := log.Seek(0, io.SeekEnd)
	if err != nil {
		return nil, err
	}
	folder, err := os.Open(dir)
	if err != nil {
		return nil, err
	}
	defer folder.Close()

	const folderFD = 3 // the first of ExtraFiles
	route, err := s.account.routeTo(dir, folderFD)
	if err != nil {
		return nil, err
	}
	cmd := s.account.command(filepath.Join(s.binDir, program), args(route)...)
	cmd.Stdout, cmd.Stderr = log, log
	cmd.ExtraFiles = []*os.File{folder, s.locks.processes}

	p := &process{cmd: cmd, log: log.Name(), logStart: logStart, done: make(chan struct{})}
	if err := p.start(); err != nil {
		return nil, fmt.Errorf("run %s: %w", program, err)
	}
	return p, nil
}

// start runs the watchdog first, so the program is never unwatched.
func (p *process) start() error {
	watchdog := exec.Command("/bin/sh", "-c", watchdogScript)
	watchdog.Dir = "/"
	watchdog.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	// The pipe stays open until watchdog.Wait, or until this process dies.
	if _, err := watchdog.StdinPipe(); err != nil {
		return err
	}
	if err := watchdog.Start(); err != nil {
		return err
	}
	endGroup := func() {
		_ = syscall.Kill(-watchdog.Process.Pid, syscall.SIGKILL)
		_ = watchdog.Wait()
	}

	p.cmd.SysProcAttr.Pgid = watchdog.Process.Pid
	if err := p.cmd.Start(); err != nil {
		endGroup()
		return err
	}
	go func() {
		p.err = p.cmd.Wait()
		endGroup()
		close(p.done)
	}()
	return nil
}

func (p *process) pid() int { return p.cmd.Process.Pid }

// stop signals the program and waits for its end. It kills one that will not stop.
func (p *process) stop(signal syscall.Signal) error {
	if err := p.cmd.Process.Signal(signal); err != nil && !errors.Is(err, os.ErrProcessDone) {
		return err
	}
	select {
	case <-p.done:
		return nil
	case <-time.After(stopTimeout):
		_ = p.cmd.Process.Kill()
		<-p.done
		return fmt.Errorf("killed, because it still ran after %s", stopTimeout)
	}
}

// failure explains an early exit with the program's last words.
func (p *process) failure() error {
	const keep = 6
	text, _ := os.ReadFile(p.log)
	text = text[min(p.logStart, int64(len(text))):]
	lines := strings.Split(strings.TrimSpace(string(text)), "\n")
	lines = lines[max(0, len(lines)-keep):]
	return fmt.Errorf("%s ended (%s): %s", filepath.Base(p.cmd.Path), p.cmd.ProcessState, strings.Join(lines, "; "))
}
