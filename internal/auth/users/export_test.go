package users

// PauseStrangers keeps unknown browsers from the hashing until resume is called.
func (s *Store) PauseStrangers() (resume func()) {
	s.strangers.front <- struct{}{}
	return func() { <-s.strangers.front }
}

// StrangersWaiting counts the sign-ins in their line.
func (s *Store) StrangersWaiting() (waiting int) {
	s.strangers.mu.Lock()
	defer s.strangers.mu.Unlock()
	for _, from := range s.strangers.senders {
		waiting += from.waiting
	}
	return waiting
}
