package users

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/base64"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/crypto/argon2"
	"golang.org/x/text/unicode/norm"

	"example.com/postrider/internal/values/problem"
)

const minPassword, maxPassword = 12, 1024

const hasNoPassword = "it cannot have a password"

// cost is argon2id's, as OWASP advises it. It is stored with each hash, so it can be raised.
type cost struct {
	memoryKiB, passes uint32
	threads           uint8
}

var currentCost = cost{memoryKiB: 19 << 10, passes: 2, threads: 1}

const hashForm = "$argon2id$v=19$m=%d,t=%d,p=%d$%s"

// NewPassword returns a random password, for an account's first sign-in.
func NewPassword() string { return strings.ToLower(rand.Text()[:20]) }

func (s *Store) hash(ctx context.Context, password string) (string, error) {
	if err := s.refuseIfNoPasswords(); err != nil {
		return "", err
	}
	if utf8.RuneCountInString(password) < minPassword || len(password) > maxPassword {
		return "", problem.Invalid("password", "must be %d to %d characters long", minPassword, maxPassword)
	}
	salt := []byte(rand.Text())
	key, err := s.derive(ctx, password, salt, currentCost)
	encode := base64.RawStdEncoding.EncodeToString
	return fmt.Sprintf(hashForm, currentCost.memoryKiB, currentCost.passes, currentCost.threads, encode(salt)+"$"+encode(key)), err
}

// matches takes as long for an empty hash, so that timing does not tell which names exist.
func (s *Store) matches(ctx context.Context, password, hash string) (bool, error) {
	var stored cost
	var rest string
	if _, err := fmt.Sscanf(hash, hashForm, &stored.memoryKiB, &stored.passes, &stored.threads, &rest); err != nil {
		stored = currentCost
	}
	saltText, keyText, _ := strings.Cut(rest, "$")
	salt, _ := base64.RawStdEncoding.DecodeString(saltText)
	want, _ := base64.RawStdEncoding.DecodeString(keyText)
	got, err := s.derive(ctx, password, salt, stored)
	return err == nil && subtle.ConstantTimeCompare(got, want) == 1, err
}

// derive makes one hash at a time, so that a flood of sign-ins cannot take the
// node's memory or its cores from delivery.
func (s *Store) derive(ctx context.Context, password string, salt []byte, c cost) (key []byte, err error) {
	err = s.hashing.pass(ctx, func() error {
		key = argon2.IDKey([]byte(norm.NFKC.String(password)), salt, c.passes, c.memoryKiB, c.threads, 32)
		return nil
	})
	return key, err
}
