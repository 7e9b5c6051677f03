package app

import (
	"bufio"
	"bytes"
	"cmp"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/term"

	"example.com/st/evidence/secret"
	"example.com/st/tui/style"
	"example.com/st/tui/view"
)

// output is the flag of every command that reports.
type output struct {
	JSON bool `help:"Print JSON."`
}

// report prints a result on stdout: as JSON, or as draw lays it out.
func (c *console) report(o output, result any, draw func(*style.Page)) error {
	if !o.JSON {
		return c.print(os.Stdout, draw)
	}
	out := bufio.NewWriterSize(os.Stdout, 64<<10)
	return cmp.Or(writeJSON(out, result), out.Flush())
}

// print draws a page that fits the stream: styled and as wide as a terminal, plain in a pipe.
func (c *console) print(to *os.File, draw func(*style.Page)) error {
	page := &style.Page{Home: c.Env.Home}
	page.Width, _, _ = term.GetSize(int(to.Fd()))
	// The theme does with any palette, so the environment tells enough.
	profile := colorprofile.Env(os.Environ())
	if c.Env.Getenv("NO_COLOR") != "" {
		profile = colorprofile.NoTTY
	}
	style.SetProfile(profile)
	draw(page)
	if !isTerminal(to) {
		_, err := io.WriteString(to, ansi.Strip(page.String()))
		return err
	}
	_, err := io.WriteString(&colorprofile.Writer{Forward: to, Profile: profile}, page.String())
	return err
}

// showProgress shows a long scan's progress on a terminal, until the returned function is called.
func showProgress(read func() (done, total int64)) (stop func()) {
	if !isTerminal(os.Stderr) {
		return func() {}
	}
	return view.Progress(os.Stderr, read)
}

// shortPath writes the home as ~.
func (c *console) shortPath(path string) string { return (&style.Page{Home: c.Env.Home}).Path(path) }

// note tells the user something that is no part of the result.
func note(text string) { fmt.Fprintln(os.Stderr, "st: "+style.Clean(text)) }

func notef(format string, args ...any) { note(fmt.Sprintf(format, args...)) }

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// interactive reports whether st may open the TUI or ask a question.
func interactive() bool { return isTerminal(os.Stdin) && isTerminal(os.Stdout) }

// maxIndented is the depth of call tree past which JSON is written on one line.
const maxIndented = 20

func encodeJSON(result any) (string, error) {
	var text strings.Builder
	err := writeJSON(&text, result)
	return text.String(), err
}

// writeJSON writes an empty list as [] and an unknown time as null, and masks the credentials in every text.
func writeJSON(to io.Writer, result any) error {
	// Indentation grows with the square of a tree's depth.
	layout := jsontext.WithIndent("  ")
	if tree, ok := result.(interface{ Depth() int }); ok && tree.Depth() > maxIndented {
		layout = jsontext.Multiline(false)
	}
	times := json.MarshalToFunc(func(encoder *jsontext.Encoder, t time.Time) error {
		if t.IsZero() {
			return encoder.WriteToken(jsontext.Null)
		}
		return encoder.WriteToken(jsontext.String(t.UTC().Format("2006-01-02T15:04:05.999Z07:00")))
	})
	texts := json.MarshalToFunc(func(encoder *jsontext.Encoder, text string) error {
		return encoder.WriteToken(jsontext.String(secret.Mask(text)))
	})
	// Two keys of a map may be the same once they are masked.
	encoder := jsontext.NewEncoder(controlEscaper{to}, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true), layout)
	return json.MarshalEncode(encoder, result, json.WithMarshalers(json.JoinMarshalers(times, texts)), json.Deterministic(true))
}

// controlEscaper escapes the control characters that JSON allows in a string and a terminal
// obeys. An encoder writes whole tokens, so no character comes in two parts.
type controlEscaper struct{ to io.Writer }

func (e controlEscaper) Write(text []byte) (int, error) {
	// In UTF-8 each of them starts with one of these bytes.
	if !slices.ContainsFunc([]byte{0x7f, 0xc2, 0xd8, 0xe2}, func(first byte) bool { return bytes.IndexByte(text, first) >= 0 }) {
		return e.to.Write(text)
	}
	escaped := make([]byte, 0, len(text))
	for _, r := range string(text) {
		if r >= 0x7f && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			escaped = fmt.Appendf(escaped, `\u%04x`, r)
		} else {
			escaped = utf8.AppendRune(escaped, r)
		}
	}
	_, err := e.to.Write(escaped)
	return len(text), err
}
