package main

import (
	"errors"
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"example.com/postrider/internal/test/rig"
)

const noAnswer = "unanswered"

var problemCode = regexp.MustCompile(`"code":"(\w+)"`)

// describeAnswer gives the status and the code. A batch's 200 has the code of its first failure.
func describeAnswer(status int, content []byte, err error) string {
	if problem, ok := errors.AsType[*rig.Problem](err); ok {
		return strings.TrimSpace(fmt.Sprint(problem.Status, " ", problem.Code))
	}
	if _, broken := errors.AsType[*url.Error](err); broken {
		return noAnswer
	}
	if err != nil {
		return fmt.Sprintf("%s (%.80s)", noAnswer, err)
	}
	if code := problemCode.FindSubmatch(content); code != nil {
		return fmt.Sprintf("%d %s", status, code[1])
	}
	return strconv.Itoa(status)
}

// answers counts what calls were answered, such as "batch 429 intake_full".
type answers struct {
	mu     sync.Mutex
	counts map[string]int
}

func (a *answers) add(answer string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.counts == nil {
		a.counts = map[string]int{}
	}
	a.counts[answer]++
}

// matching counts the answers that a regular expression finds.
func (a *answers) matching(pattern string) (total int) {
	a.mu.Lock()
	defer a.mu.Unlock()
	wanted := regexp.MustCompile(pattern)
	for answer, count := range a.counts {
		if wanted.MatchString(answer) {
			total += count
		}
	}
	return total
}

func (a *answers) total() int { return a.matching("") }

func (a *answers) String() string {
	a.mu.Lock()
	defer a.mu.Unlock()
	var parts []string
	for _, answer := range slices.Sorted(maps.Keys(a.counts)) {
		parts = append(parts, fmt.Sprintf("%s: %d", answer, a.counts[answer]))
	}
	return strings.Join(parts, ", ")
}
