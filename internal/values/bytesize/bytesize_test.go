package bytesize

import (
	"math"
	"math/rand/v2"
	"testing"
)

var readable = map[string]Size{
	"0": 0, "65536": 64 * KiB, "512KiB": 512 * KiB, " 16 mib\n": 16 * MiB, "1GiB": GiB,
	"7b": 7, "7 bytes": 7, "2kB": 2e3, "2MB": 2e6, "2GB": 2e9, "8000000000": 8e9,
}

var unreadable = []string{"", "MiB", "-1", "+1", "1.5MiB", "1M", "1TiB", "1 2", "8589934592GiB", "9223372036854775808"}

func parse(text string) (size Size, err error) {
	err = size.UnmarshalText([]byte(text))
	return size, err
}

func TestUnmarshalText(t *testing.T) {
	for text, want := range readable {
		if got, err := parse(text); got != want || err != nil {
			t.Errorf("%q = %d, %v; want %d", text, got, err, want)
		}
	}
	for _, text := range unreadable {
		if got, err := parse(text); err == nil {
			t.Errorf("%q = %d, want an error", text, got)
		}
	}
}

func TestStringUsesTheLargestExactUnit(t *testing.T) {
	for size, want := range map[Size]string{
		0: "0 bytes", 1025: "1025 bytes", KiB: "1 KiB", MiB + KiB: "1025 KiB", 16 * MiB: "16 MiB", 64 * GiB: "64 GiB",
	} {
		if got := size.String(); got != want {
			t.Errorf("%d is written %q, want %q", size, got, want)
		}
	}
}

func TestEverySizeReadsBackAsWritten(t *testing.T) {
	dice := rand.New(rand.NewPCG(1, 2))
	for _, unit := range []Size{1, KiB, MiB, GiB} {
		for range 2000 {
			want := Size(dice.Int64N(int64(math.MaxInt64/unit))>>dice.IntN(50)) * unit
			if got, err := parse(want.String()); got != want || err != nil {
				t.Fatalf("%v is read as %d (%v)", want, got, err)
			}
		}
	}
}

func FuzzUnmarshalText(f *testing.F) {
	for text := range readable {
		f.Add(text)
	}
	for _, text := range unreadable {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		size, err := parse(text)
		if err != nil {
			return
		}
		if again, err := parse(size.String()); size < 0 || again != size || err != nil {
			t.Errorf("%q is %d, and then %d (%v)", text, size, again, err)
		}
	})
}
