package style

import (
	"strings"
	"sync/atomic"

	"github.com/charmbracelet/x/ansi"
)

// isDark is nil until the terminal has told its background. Printed reports do not ask.
var isDark atomic.Pointer[bool]

// SetBackground suits the theme to a dark or a light terminal.
func SetBackground(dark bool) { isDark.Store(&dark) }

// shade is a colour for each background, and one that can be read on either.
type shade struct{ light, dark, either ansi.IndexedColor }

// RGBA implements color.Color.
func (s shade) RGBA() (r, g, b, a uint32) {
	switch dark := isDark.Load(); {
	case dark == nil:
		return s.either.RGBA()
	case *dark:
		return s.dark.RGBA()
	}
	return s.light.RGBA()
}

// Selected picks out a styled line, and keeps its colours. On an unknown background it is reversed.
func Selected(line string) string {
	look := ansi.Style{}.Reverse(true)
	if isDark.Load() != nil {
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
