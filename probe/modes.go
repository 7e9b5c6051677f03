package probe

import (
	"bytes"
	"slices"
	"strings"
)

// screenModes follows the modes that a child switches in the user's terminal, so that
// they can be switched back if it is killed before it has done so itself.
type screenModes struct {
	// changed has the numbers of the modes that are not as a shell expects them.
	changed []string
	// tail is the end of the last output, where a sequence may have been cut.
	tail []byte
}

const (
	modePrefix     = "\x1b[?"
	longestSetting = 48
	cursorShown    = "25"
	bracketedPaste = "2004"
	// These are off in a shell: cursor keys, mouse, focus, the other screen, paste, held output, theme and size reports.
	usuallyOff = "1 47 1000 1002 1003 1004 1006 1015 1047 1049 2004 2026 2031 2048"
)

func (m *screenModes) observe(output []byte) {
	m.tail = append(m.tail, output[:min(len(output), longestSetting)]...)
	m.scan(m.tail)
	if len(output) > longestSetting {
		m.scan(output)
		m.tail = append(m.tail[:0], output[len(output)-longestSetting:]...)
	}
	m.tail = append(m.tail[:0], m.tail[max(0, len(m.tail)-longestSetting):]...)
}

// scan may see a stretch twice: the last setting of a mode holds either way.
func (m *screenModes) scan(output []byte) {
	// A question mark is far rarer than an escape.
	for at := 0; ; {
		next := bytes.IndexByte(output[at:], '?')
		if next < 0 {
			return
		}
		at += next + 1
		if !bytes.HasSuffix(output[:at], []byte(modePrefix)) {
			continue
		}
		rest := bytes.TrimLeft(output[at:], "0123456789;")
		if len(rest) == 0 || rest[0] != 'h' && rest[0] != 'l' {
			continue
		}
		for mode := range strings.SplitSeq(string(output[at:len(output)-len(rest)]), ";") {
			m.changed = slices.DeleteFunc(m.changed, func(other string) bool { return other == mode })
			if rest[0] == 'l' && mode == cursorShown || rest[0] == 'h' && slices.Contains(strings.Fields(usuallyOff), mode) {
				m.changed = append(m.changed, mode)
			}
		}
	}
}

// undo is the output that switches the modes back.
func (m *screenModes) undo() string {
	var output strings.Builder
	for _, mode := range slices.Backward(m.changed) {
		switch mode {
		case cursorShown:
			output.WriteString(modePrefix + mode + "h")
		case bracketedPaste:
			// A program that reads pastes may also have asked for either kind of extended keys.
			output.WriteString("\x1b[<u\x1b[>4m")
			fallthrough
		default:
			output.WriteString(modePrefix + mode + "l")
		}
	}
	return output.String()
}
