package svix

import "testing"

func TestSchemasAreComparedExactly(t *testing.T) {
	t.Parallel()
	const schema = `{"type": "integer", "maximum": 9007199254740993}`
	for other, want := range map[string]bool{
		`{"maximum":9007199254740993,"type":"integer"}`: true,
		`{"maximum":9007199254740992,"type":"integer"}`: false,
	} {
		if got := sameJSON([]byte(schema), []byte(other)); got != want {
			t.Errorf("the same as %s: got %t, want %t", other, got, want)
		}
	}
}
