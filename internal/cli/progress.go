package cli

import (
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// progress is a bar on standard error. Its zero value draws nothing.
type progress struct{ bar *progressbar.ProgressBar }

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// startProgress draws only on a terminal. With no total, the bar is a spinner.
func (s *session) startProgress(total int64) {
	if !isTerminal(s.Err) {
		return
	}
	if total <= 0 {
		total = -1
	}
	s.progress.bar = progressbar.NewOptions64(total,
		progressbar.OptionSetWriter(s.Err),
		progressbar.OptionSetWidth(20),
		progressbar.OptionThrottle(100*time.Millisecond),
		progressbar.OptionSetSpinnerChangeInterval(0), // or a goroutine would draw over other output
		progressbar.OptionClearOnFinish(),
	)
}

func (p *progress) set(done int64, description string) {
	if p.bar != nil {
		p.bar.Describe(description)
		_ = p.bar.Set64(done) // fails only for a file that has grown
	}
}

// clear makes room for a line of output. The next set draws the bar again.
func (p *progress) clear() {
	if p.bar != nil {
		_ = p.bar.Clear()
	}
}

func (p *progress) stop() {
	p.clear()
	p.bar = nil
}
