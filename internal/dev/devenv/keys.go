package devenv

import (
	"crypto/rand"
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"example.com/postrider/internal/auth/users"
)

const (
	adminKeyFile      = "admin.key"
	passwordFile      = "admin.password"
	encryptionKeyFile = "encryption.key"

	shortestAdminKey   = 24
	encryptionKeyBytes = 32
)

// loadKeys refuses a damaged key instead of replacing it: a new encryption key
// could not read the stored endpoint secrets.
func (e *Env) loadKeys() (err error) {
	path := filepath.Join(e.Dir, adminKeyFile)
	if e.AdminKey, err = keep(path, "prk_"+rand.Text()); err != nil {
		return err
	}
	if len(e.AdminKey) < shortestAdminKey {
		return fmt.Errorf("the key in %s is shorter than %d characters: delete the file to get a new one", path, shortestAdminKey)
	}

	if e.Password, err = keep(filepath.Join(e.Dir, passwordFile), users.NewPassword()); err != nil {
		return err
	}

	fresh := make([]byte, encryptionKeyBytes)
	rand.Read(fresh)
	path = filepath.Join(e.Dir, encryptionKeyFile)
	if e.EncryptionKey, err = keep(path, base64.StdEncoding.EncodeToString(fresh)); err != nil {
		return err
	}
	if key, err := base64.StdEncoding.DecodeString(e.EncryptionKey); err != nil || len(key) != encryptionKeyBytes {
		return fmt.Errorf("the key in %s is not base64 of %d bytes: restore the file, or name another folder with --data", path, encryptionKeyBytes)
	}
	return nil
}

// keep returns the key stored at path, which is fresh if there was none.
func keep(path, fresh string) (string, error) {
	kept, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return fresh, writeAtomically(path, fresh+"\n")
	}
	return strings.TrimSpace(string(kept)), err
}

// writeAtomically leaves the whole file or none, even when the power fails.
func writeAtomically(path, text string) error {
	f, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".*") // mode 0600
	if err != nil {
		return err
	}
	defer os.Remove(f.Name())
	_, err = f.WriteString(text)
	if err := errors.Join(err, f.Sync(), f.Close()); err != nil {
		return err
	}
	if err := os.Rename(f.Name(), path); err != nil {
		return err
	}
	dir, err := os.Open(filepath.Dir(path))
	if err != nil {
		return err
	}
	return errors.Join(dir.Sync(), dir.Close())
}
