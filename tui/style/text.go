package style

import (
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/charmbracelet/x/ansi"

	"example.com/st/evidence"
	"example.com/st/evidence/secret"
	"example.com/st/evidence/wording"
)

// Clean makes untrusted text safe for a terminal, and masks its credentials. Line breaks and tabs stay.
func Clean(text string) string { return secret.Mask(withoutControls(text)) }

func withoutControls(text string) string {
	if isPlain(text) {
		return text
	}
	return strings.Map(func(r rune) rune {
		if r != '\n' && r != '\t' && unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			return -1
		}
		return r
	}, ansi.Strip(strings.ToValidUTF8(text, "\uFFFD")))
}

// Line makes untrusted text safe for one line of a terminal.
func Line(text string) string {
	if isPlain(text) {
		return secret.Mask(text)
	}
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) && string(r) != NoBreakSpace {
			return ' '
		}
		return r
	}, Clean(text))
}

func isPlain(text string) bool {
	for i := range len(text) {
		if text[i] < ' ' || text[i] > '~' {
			return false
		}
	}
	return true
}

// Width is the number of columns that text takes.
func Width(text string) int {
	if isPlain(text) {
		return len(text)
	}
	return ansi.StringWidth(text)
}

// Number is wording.Number.
func Number[N int | int64](n N) string { return wording.Number(n) }

// Ago says how many calendar days ago t was.
func Ago(t, now time.Time) string {
	switch days := evidence.CalendarDays(t, now); {
	case t.IsZero():
		return "never"
	case days <= 0:
		return "today"
	default:
		return fmt.Sprintf("%dd ago", days)
	}
}

// Stamp is a moment in local time, to the minute.
func Stamp(t time.Time) string {
	if t.IsZero() {
		return "unknown"
	}
	return t.Local().Format("2006-01-02 15:04")
}

// Duration rounds a length of time to what a person wants of it.
func Duration(d time.Duration) string {
	switch {
	case d < time.Second:
		return fmt.Sprintf("%dms", d.Milliseconds())
	case d < time.Minute:
		return fmt.Sprintf("%.1fs", d.Seconds())
	case d < time.Hour:
		return fmt.Sprintf("%dm%02ds", int(d.Minutes()), int(d.Seconds())%60)
	default:
		return fmt.Sprintf("%dh%02dm", int(d.Hours()), int(d.Minutes())%60)
	}
}

// Spark draws counts as bars of one column each.
func Spark(counts []int) string {
	bars, most := []rune("▁▂▃▄▅▆▇█"), slices.Max(append([]int{4}, counts...))
	line := make([]rune, len(counts))
	for i, n := range counts {
		line[i] = '·'
		if n > 0 {
			line[i] = bars[(n*len(bars)-1)/most]
		}
	}
	return string(line)
}
