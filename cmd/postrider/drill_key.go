package main

import (
	"cmp"
	"fmt"
	"os"
	"strings"

	"example.com/postrider/signing"
)

// makeTestKey saves a new private key, and prints its public half. It overwrites no file.
func makeTestKey(path string) error {
	key := signing.NewPrivateKey()
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err == nil {
		_, err = fmt.Fprintln(file, key.Reveal())
		err = cmp.Or(err, file.Close())
	}
	if err != nil {
		return fmt.Errorf("--new-key cannot save the key: %w", err)
	}
	fmt.Fprintln(os.Stderr, "Have a test copy of your receiver trust this public key, then drill it with --private-key-file and --endpoint.")
	_, err = fmt.Println(key.Public())
	return err
}

func readTestKey(path string) (signing.PrivateKey, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("--private-key-file cannot be read: %w", err)
	}
	key, err := signing.ParsePrivateKey(strings.TrimPrefix(string(content), "\uFEFF"))
	if err != nil {
		return nil, fmt.Errorf("the key in --private-key-file %w; make one with --new-key", err)
	}
	return key, nil
}
