// Package receiver is net/http middleware for receiving webhooks from any
// Standard Webhooks sender. It verifies each one, and lets the handler succeed
// once for each key: it claims the key, runs the handler, and marks the key
// done on a 2xx answer or releases it on any other answer or a panic.
//
// # Answers
//
//	the handler's  the key was claimed; a 2xx is held back until it is recorded
//	200            a finished duplicate, with Webhook-Duplicate: true (409 if configured)
//	400            no webhook-id, or Config.Key gave no key
//	401            a wrong signature or timestamp
//	408, 413       the body broke off, or is too large
//	500            the handler panicked
//	503            the first request still runs, the store is out of reach, or a success could not be recorded
//
// # Handlers
//
// The handler reads the verified bytes from the request's body. Its answer is
// buffered, so it cannot stream. It should answer 5xx to get a retry: senders
// give up on most 4xx, and Postrider reads 409 as "delivered".
//
// Its context outlives a sender that hangs up, so that the work is finished and
// the retry finds it done. The context ends at Config.Timeout, or with the cause
// [ErrLeaseLost]. A handler that then returns without an answer has failed.
//
// # Guarantees
//
// The lease is renewed until the handler returns, however long that takes, so a
// duplicate never runs beside it. A process that cannot renew cancels the
// handler's context before the lease ends, and goes on holding back its own
// duplicates. Only a handler that then ignores its context, or whose process is
// frozen or whose store has lost the key, can overlap one in another process.
//
// An effect is exactly once if it is written through pgstore.Tx, which commits
// it with the key and refuses a handler that was overtaken. Any other effect,
// such as an email, happens again if the process or the store fails between
// the effect and its record.
//
// The stores are in the packages memstore, pgstore and redisstore.
package receiver
