package brand

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// Shades are the brand's colour, made readable on a light or a dark page. Each is #rrggbb.
type Shades struct {
	// Text is for links and other words.
	Text string
	// Fill is the colour itself, for a button, and Hover is for that button under the pointer.
	Fill, Hover string
	// OnFill is for words on Fill and on Hover.
	OnFill string
	// Edge is for a button's outline, a tick box or a bar.
	Edge string
}

const defaultColor = "#2f54d0"

// The contrasts that WCAG 2.2 asks for at level AA.
const textContrast, shapeContrast = 4.5, 3

var (
	black, white = rgb{}, rgb{255, 255, 255}

	darkestLightGround = rgb{0xec, 0xee, 0xf3}
	lightestDarkGround = rgb{0x27, 0x2c, 0x3a}
)

// Light returns the shades for any ground from white to #eceef3.
func (b Brand) Light() Shades { return b.shades(darkestLightGround, black) }

// Dark returns the shades for any ground from black to #272c3a.
func (b Brand) Dark() Shades { return b.shades(lightestDarkGround, white) }

func (b Brand) shades(ground, opposite rgb) Shades {
	color := rgbOf(cmp.Or(b.Color, defaultColor))
	// Every colour that is too light for white words is light enough for black ones.
	words, away := white, black
	if contrast(color, white) < textContrast {
		words, away = black, white
	}
	return Shades{
		Text: color.standingOut(ground, opposite, textContrast).String(),
		Edge: color.standingOut(ground, opposite, shapeContrast).String(),
		Fill: color.String(), Hover: color.mixed(away, 12).String(), OnFill: words.String(),
	}
}

type rgb [3]uint8

func rgbOf(color string) rgb {
	n, _ := strconv.ParseUint(strings.TrimPrefix(color, "#"), 16, 24) // ParseColor has checked it.
	return rgb{uint8(n >> 16), uint8(n >> 8), uint8(n)}
}

func (c rgb) String() string { return fmt.Sprintf("#%02x%02x%02x", c[0], c[1], c[2]) }

// standingOut mixes in as little black or white as gives the contrast, which keeps the hue.
func (c rgb) standingOut(ground, opposite rgb, least float64) rgb {
	for percent := range 100 {
		if shade := c.mixed(opposite, percent); contrast(shade, ground) >= least {
			return shade
		}
	}
	return opposite
}

func (c rgb) mixed(with rgb, percent int) (mix rgb) {
	for i := range mix {
		mix[i] = uint8((int(c[i])*(100-percent) + int(with[i])*percent) / 100)
	}
	return mix
}

func contrast(a, b rgb) float64 {
	x, y := a.luminance()+0.05, b.luminance()+0.05
	return max(x, y) / min(x, y)
}

func (c rgb) luminance() (sum float64) {
	for i, weight := range [3]float64{0.2126, 0.7152, 0.0722} {
		if level := float64(c[i]) / 255; level <= 0.04045 {
			sum += weight * level / 12.92
		} else {
			sum += weight * math.Pow((level+0.055)/1.055, 2.4)
		}
	}
	return sum
}
