package style

import (
	"strings"
	"sync/atomic"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"
)

// isDark is nil until the terminal has told its background. Printed reports do not ask.
var isDark atomic.Pointer[bool]

// SetBackground suits the theme to a dark or a light terminal.
func SetBackground(dark bool) { isDark.Store(&dark) }

// basicOnly is set for a terminal with 16 colours.
var basicOnly atomic.Bool

// SetProfile suits the theme to the colours that a terminal has.
func SetProfile(profile colorprofile.Profile) { basicOnly.Store(profile == colorprofile.ANSI) }

// shade is a colour for each background, and one that can be read on either.
// Among 16 colours the nearest may be of another hue, so basic takes their place there.
type shade struct {
	light, dark, either ansi.IndexedColor
	basic               ansi.BasicColor
}

// RGBA implements color.Color.
func (s shade) RGBA() (r, g, b, a uint32) {
	switch dark := isDark.Load(); {
	case basicOnly.Load():
		return s.basic.RGBA()
	case dark == nil:
		return s.either.RGBA()
	case *dark:
		return s.dark.RGBA()
	}
	return s.light.RGBA()
}

// Selected picks out a styled line, and keeps its colours. On an unknown background, or with few colours, it is reversed.
func Selected(line string) string {
	look := ansi.Style{}.Reverse(true)
	if isDark.Load() != nil && !basicOnly.Load() {
		look = ansi.Style{}.Bold().BackgroundColor(shade{light: 254, dark: 237})
	}
	return look.String() + strings.ReplaceAll(line, ansi.ResetStyle, ansi.ResetStyle+look.String()) + ansi.ResetStyle
}

// Fill cuts a styled line to a width, or fills it with spaces to that.
func Fill(line string, width int) string {
	if Width(line) > width {
		line = ansi.Truncate(line, width, "")
	}
	return line + strings.Repeat(" ", max(0, width-Width(line)))
}
