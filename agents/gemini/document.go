package gemini

import (
	"errors"
	"io"
	"io/fs"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"example.com/st/agents/jsonl"
	"example.com/st/agents/reach"
)

// readDocument reads a log of version 0.38 or older: one object, rewritten whole at
// every change. It holds one message in memory at a time.
func (c *chat) readDocument() error {
	file, err := reach.Open(c.Key)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	if c.Log.Cursor.Parser != 0 {
		c.Restart()
	}
	c.Log.Cursor.NotUnderstood = c.Size > 0
	stream := &io.LimitedReader{R: transform.NewReader(file, unicode.BOMOverride(transform.Nop)), N: jsonl.MaxLine}
	d := document{c, stream, jsontext.NewDecoder(stream, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))}
	err = d.read()
	c.Advance(c.Size)
	if _, unreadable := errors.AsType[*fs.PathError](err); unreadable {
		return err
	}
	if err != nil && c.Size > 0 {
		c.BadLine() // damaged or half written: the messages before the fault stand
	}
	return nil
}

type document struct {
	*chat
	// stream gives each message the limit of a line.
	stream  *io.LimitedReader
	decoder *jsontext.Decoder
}

func (d document) read() error {
	if token, err := d.decoder.ReadToken(); err != nil || token.Kind() != '{' {
		return err
	}
	var session, started, kind string
	hasMessages := false
	defer func() { d.header(session, started, kind) }()
	texts := map[string]*string{"sessionId": &session, "startTime": &started, "kind": &kind}
	for d.decoder.PeekKind() != '}' {
		token, err := d.decoder.ReadToken()
		if err != nil {
			return err
		}
		switch key, next := token.String(), d.decoder.PeekKind(); {
		case key == "messages" && next == '[':
			d.header(session, started, kind)
			hasMessages, err = true, d.messages()
		case texts[key] != nil && next == '"':
			token, err = d.decoder.ReadToken()
			*texts[key] = token.String()
		default:
			err = d.decoder.SkipValue()
		}
		if err != nil {
			return err
		}
	}
	if !hasMessages {
		d.Unrecognized("")
	}
	return nil
}

func (d document) messages() error {
	if _, err := d.decoder.ReadToken(); err != nil {
		return err
	}
	for d.decoder.PeekKind() != ']' {
		d.stream.N = jsonl.MaxLine
		message, err := d.decoder.ReadValue()
		if err != nil {
			return err
		}
		text := string(message)
		d.line(text)
		d.Markers(text)
	}
	_, err := d.decoder.ReadToken()
	return err
}
