package brand

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"
)

func TestContrastIsWCAGs(t *testing.T) {
	for color, want := range map[string]float64{"#000000": 21, "#767676": 4.54, "#ff0000": 4, "#00ff00": 1.37, "#0000ff": 8.59} {
		if got := contrast(rgbOf(color), white); math.Abs(got-want) > 0.01 {
			t.Errorf("%s on white has %.2f, want %.2f", color, got, want)
		}
	}
}

func TestAnyColorIsReadableInLightAndDark(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	colors := []string{"", "#ffff00", "#0000ff", "#ff0000"}
	for level := range 256 {
		colors = append(colors, rgb{uint8(level), uint8(level), uint8(level)}.String())
	}
	for range 3000 {
		colors = append(colors, rgb{uint8(random.Uint32()), uint8(random.Uint32()), uint8(random.Uint32())}.String())
	}
	for _, color := range colors {
		needs := func(least float64, shade string, grounds ...string) {
			for _, ground := range grounds {
				if got := contrast(rgbOf(shade), rgbOf(ground)); got < least {
					t.Fatalf("for %q, %s on %s has a contrast of %.2f", color, shade, ground, got)
				}
			}
		}
		check := func(s Shades, grounds ...string) {
			needs(4.5, s.Text, grounds...)
			needs(3, s.Edge, grounds...)
			needs(4.5, s.OnFill, s.Fill, s.Hover)
		}
		check(Brand{Color: color}.Light(), "#ffffff", "#f5f6f9", "#eceef3")
		check(Brand{Color: color}.Dark(), "#000000", "#181c27", "#272c3a")
	}
}

func TestAReadableColorIsKept(t *testing.T) {
	if s := (Brand{Color: "#0b6b58"}).Light(); s.Text != "#0b6b58" || s.Fill != s.Text || s.Edge != s.Text {
		t.Errorf("the shades are %+v", s)
	}
}

func TestParseColor(t *testing.T) {
	for text, want := range map[string]string{"#0A7": "#00aa77", "0b6B58": "#0b6b58", "teal": "", "#": "", "#12345": "", "#fff;}": ""} {
		if got, err := ParseColor(text); got != want || (err != nil) != (want == "") {
			t.Errorf("%q is %q, %v", text, got, err)
		}
	}
}

func TestLogoType(t *testing.T) {
	const svg = `<svg xmlns="http://www.w3.org/2000/svg"`
	for content, want := range map[string]string{
		"\x89PNG\r\n\x1a\n": "image/png",
		`<?xml version="1.0" encoding="iso-8859-1"?><!-- drawn -->` + svg + `><path d="M0 0"/></svg>`: "image/svg+xml",

		svg + `><script>go()</script></svg>`:      "script in <script>",
		svg + ` onload="go()"/>`:                  "script in <svg>",
		svg + `><a href=" JavaScript:go"/></svg>`: "script in <a>",
		svg + `><path`:                            "damaged",
		`<svg/>`:                                  "without xmlns",
		`<html>` + svg + `/></html>`:              "must be a PNG",
		"":                                        "must be a PNG",
		"GIF89a" + strings.Repeat("\x00", MaxLogo): "at most 256 KiB",
	} {
		got, err := LogoType([]byte(content))
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, want) {
			t.Errorf("%.60q gives %q, want %q", content, got, want)
		}
	}
}
