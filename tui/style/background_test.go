package style

import (
	"image/color"
	"math"
	"testing"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/colorprofile"
)

// luminance is as WCAG defines it.
func luminance(c color.Color) float64 {
	linear := func(v uint32) float64 { return math.Pow((float64(v)/0xffff+0.055)/1.055, 2.4) }
	r, g, b, _ := c.RGBA()
	return 0.2126*linear(r) + 0.7152*linear(g) + 0.0722*linear(b)
}

func TestTheThemesOwnColoursCanBeRead(t *testing.T) {
	defer isDark.Store(nil)
	for _, c := range []struct {
		dark  *bool
		paper color.Color
		least float64
	}{{nil, color.Black, 4}, {nil, color.White, 4}, {new(true), color.Black, 7}, {new(false), color.White, 5}} {
		isDark.Store(c.dark)
		for name, look := range map[string]lipgloss.Style{"warn": Warn, "idle": Idle, "accent": Accent} {
			ink, paper := luminance(look.GetForeground())+0.05, luminance(c.paper)+0.05
			if contrast := max(ink/paper, paper/ink); contrast < c.least {
				t.Errorf("%s has a contrast of %.1f on %v", name, contrast, c.paper)
			}
		}
	}
}

func TestAWarningIsYellowAmongSixteenColours(t *testing.T) {
	defer SetProfile(colorprofile.TrueColor)
	if SetProfile(colorprofile.ANSI); colorprofile.ANSI.Convert(Warn.GetForeground()) != lipgloss.Yellow {
		t.Errorf("got %v", colorprofile.ANSI.Convert(Warn.GetForeground()))
	}
}
