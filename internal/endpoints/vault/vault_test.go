package vault

import (
	"bytes"
	"encoding/base64"
	"errors"
	"math/rand/v2"
	"strings"
	"testing"
)

var (
	oldKey = base64.StdEncoding.EncodeToString(bytes.Repeat([]byte{0xfb}, 32)) // has +, / and =
	newKey = base64.StdEncoding.EncodeToString(bytes.Repeat([]byte{1}, 32))
	owner  = []byte("row 1")
)

func mustParse(t testing.TB, list string) *Vault {
	t.Helper()
	v, err := Parse(list)
	if err != nil {
		t.Fatalf("Parse(%q): %v", list, err)
	}
	return v
}

func TestKeysAreReadAsPasted(t *testing.T) {
	sealed := mustParse(t, oldKey).Seal([]byte("secret"), owner)
	for _, list := range []string{
		" " + oldKey + "\r\n", strings.TrimRight(oldKey, "="), strings.NewReplacer("+", "-", "/", "_").Replace(oldKey),
		oldKey + ",", newKey + ", " + oldKey, newKey + "\n" + oldKey + "\n",
	} {
		if plain, err := mustParse(t, list).Open(sealed, owner); string(plain) != "secret" || err != nil {
			t.Errorf("%q opens %q, %v", list, plain, err)
		}
	}
}

func TestABadKeyIsCountedAndNotShown(t *testing.T) {
	for list, want := range map[string]string{
		"":                       "it holds no key",
		",":                      "it holds no key",
		oldKey[:40]:              "key 1 is not base64 of 32 bytes",
		strings.Repeat("ab", 32): "key 1 is not base64 of 32 bytes", // hex
		newKey + ",hunter2!":     "key 2 is not base64 of 32 bytes",
	} {
		if _, err := Parse(list); err == nil || err.Error() != want {
			t.Errorf("Parse(%q) = %v, want %q", list, err, want)
		}
	}
}

func TestTheFirstKeySeals(t *testing.T) {
	sealed := mustParse(t, newKey+","+oldKey).Seal([]byte("secret"), owner)
	if _, err := mustParse(t, newKey).Open(sealed, owner); err != nil {
		t.Errorf("the new key alone: %v", err)
	}
	if _, err := mustParse(t, oldKey).Open(sealed, owner); !errors.Is(err, ErrWrongKey) {
		t.Errorf("the old key alone: %v, want ErrWrongKey", err)
	}
}

func TestAValueOpensOnlyWholeAndForItsOwner(t *testing.T) {
	v, source := mustParse(t, oldKey), rand.NewChaCha8([32]byte{1})
	dice := rand.New(source)
	for range 500 {
		plain := make([]byte, dice.IntN(300))
		_, _ = source.Read(plain)
		sealed := v.Seal(plain, owner)
		if got, err := v.Open(sealed, owner); !bytes.Equal(got, plain) || err != nil {
			t.Fatalf("%x opens as %x, %v", plain, got, err)
		}
		if bytes.Equal(sealed, v.Seal(plain, owner)) || len(plain) >= 16 && bytes.Contains(sealed, plain) {
			t.Fatalf("%x can be recognised when sealed", plain)
		}
		if _, err := v.Open(sealed, []byte("row 2")); err == nil {
			t.Fatalf("%x opens for another owner", plain)
		}
		if _, err := v.Open(sealed[:dice.IntN(len(sealed))], owner); err == nil {
			t.Fatalf("%x opens when cut short", plain)
		}
		sealed[dice.IntN(len(sealed))] ^= 1 << dice.IntN(8)
		if _, err := v.Open(sealed, owner); err == nil {
			t.Fatalf("%x opens with a bit flipped", plain)
		}
	}
}

func FuzzOpenRefusesWhatItDidNotSeal(f *testing.F) {
	v := mustParse(f, oldKey)
	f.Add([]byte{})
	f.Add([]byte{format})
	f.Add(mustParse(f, newKey).Seal([]byte("secret"), owner))
	f.Fuzz(func(t *testing.T, sealed []byte) {
		if plain, err := v.Open(sealed, owner); err == nil {
			t.Errorf("%x opens as %x", sealed, plain)
		}
	})
}
