package rig

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"syscall"
	"time"
)

const (
	readyTimeout = time.Minute
	readyPoll    = 20 * time.Millisecond
	logTailLines = 20
)

// Node is one child process.
type Node struct {
	// Addr is the host and port that the node listens on.
	Addr string
	// Client calls the node with AdminKey.
	Client *Client

	cmd     *exec.Cmd
	logFile string
	exited  chan struct{}
	exitErr error // set before exited is closed
}

// Start runs a node and returns once /readyz answers 200. The context bounds
// only the start: the node runs until Stop or Kill or, on Linux, until this
// process ends.
func Start(ctx context.Context, options Options) (*Node, error) {
	n, err := Spawn(options)
	if err != nil {
		return nil, err
	}
	if err := n.awaitReady(ctx); err != nil {
		n.Kill()
		return nil, fmt.Errorf("start a node: %w\n%s", err, n.LogTail())
	}
	return n, nil
}

// Spawn is Start without the wait, for a process that may never be ready.
func Spawn(options Options) (*Node, error) {
	if options.Args == nil {
		options.Args = []string{"serve"}
	}
	if options.Listen == "" {
		addr, err := freeAddr()
		if err != nil {
			return nil, fmt.Errorf("find a free port: %w", err)
		}
		options.Listen = addr
	}
	log, err := os.OpenFile(options.LogFile, os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	if err != nil {
		return nil, fmt.Errorf("open the node's log: %w", err)
	}
	defer func() { _ = log.Close() }()

	cmd := options.command()
	cmd.Dir, cmd.Env = options.Dir, options.environment()
	cmd.Stdout, cmd.Stderr = log, log
	cmd.SysProcAttr = dieWithParent()
	n := &Node{
		Addr:    options.Listen,
		Client:  NewClient("http://"+options.Listen, AdminKey),
		cmd:     cmd,
		logFile: options.LogFile,
		exited:  make(chan struct{}),
	}
	started := make(chan error)
	go n.run(started)
	if err := <-started; err != nil {
		return nil, fmt.Errorf("start a node: %w", err)
	}
	return n, nil
}

// run keeps its thread for as long as the child lives, because Linux sends the
// parent-death signal when the forking thread ends, not the process.
func (n *Node) run(started chan<- error) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	err := n.cmd.Start()
	started <- err
	if err != nil {
		return
	}
	n.exitErr = n.cmd.Wait()
	n.Client.Close()
	close(n.exited)
}

func (n *Node) awaitReady(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, readyTimeout)
	defer cancel()
	for {
		err := n.Client.Ready(ctx)
		if err == nil {
			return nil
		}
		select {
		case <-n.exited:
			return fmt.Errorf("it ended before it was ready (%s)", n.cmd.ProcessState)
		case <-ctx.Done():
			return fmt.Errorf("it never became ready: %w", errors.Join(ctx.Err(), err))
		case <-time.After(readyPoll):
		}
	}
}

// PID returns the child's process id.
func (n *Node) PID() int { return n.cmd.Process.Pid }

// Exited is closed once the child has ended, for whatever reason.
func (n *Node) Exited() <-chan struct{} { return n.exited }

// ExitCode waits for the end. It is -1 if a signal ended the child.
func (n *Node) ExitCode() int {
	<-n.exited
	return n.cmd.ProcessState.ExitCode()
}

// Signal sends a signal, such as SIGSTOP or SIGCONT, and does not wait.
func (n *Node) Signal(signal os.Signal) error { return n.cmd.Process.Signal(signal) }

// Kill is kill -9, and waits for the end. It does nothing to a node that has
// already ended.
func (n *Node) Kill() {
	_ = n.cmd.Process.Kill() // fails only when the child is gone
	<-n.exited
}

// Stop sends SIGTERM and waits for a clean exit. When the context ends first,
// it kills the node and says so.
func (n *Node) Stop(ctx context.Context) error {
	if err := n.Signal(syscall.SIGTERM); err != nil && !errors.Is(err, os.ErrProcessDone) {
		return fmt.Errorf("stop a node: %w", err)
	}
	select {
	case <-n.exited:
	case <-ctx.Done():
		n.Kill()
		return fmt.Errorf("the node did not stop and was killed: %w", ctx.Err())
	}
	if n.exitErr != nil {
		return fmt.Errorf("the node stopped badly: %w", n.exitErr)
	}
	return nil
}

// Log returns all that is in the node's log, or why it cannot be read.
func (n *Node) Log() string {
	log, err := os.ReadFile(n.logFile)
	if err != nil {
		return err.Error()
	}
	return string(log)
}

// LogTail returns the last lines of the node's log, for an error message.
func (n *Node) LogTail() string {
	lines := strings.Split(strings.TrimSpace(n.Log()), "\n")
	return strings.Join(lines[max(0, len(lines)-logTailLines):], "\n")
}
