package listen

import (
	"fmt"
	"net/http"
	"sync"

	"example.com/postrider/signing"
)

// failFirst fails each webhook that many times. It counts for itself, since not
// every sender numbers its attempts.
func failFirst(times, status int, next http.Handler) http.Handler {
	if times == 0 {
		return next
	}
	var mu sync.Mutex
	tries := map[string]int{}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		id := r.Header.Get(signing.HeaderID)
		mu.Lock()
		tries[id]++
		try := tries[id]
		mu.Unlock()
		if try > times {
			next.ServeHTTP(w, r)
			return
		}
		remark := fmt.Sprintf("on purpose, %d of %d", try, times)
		notesOf(r).remark = remark
		http.Error(w, "failed "+remark, status)
	})
}
