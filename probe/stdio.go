package probe

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// serveStdio runs a server on the standard streams until they close. The library ends the
// session on a message that is too large or malformed, so those are refused before it sees them.
func serveStdio(ctx context.Context, server *mcp.Server) error {
	accepted, feed := io.Pipe()
	// A file takes one write at a time, so the lines of the server and the filter do not mix.
	go func() {
		filter := messageFilter{limit: MaxMessage, accepted: feed, replies: os.Stdout, notes: os.Stderr}
		feed.CloseWithError(filter.run(os.Stdin))
	}()
	return server.Run(ctx, &mcp.IOTransport{Reader: accepted, Writer: os.Stdout, MaxLineLength: -1})
}

// messageFilter passes on the lines that are messages of at most limit bytes. For any other
// line it writes a note, and an error reply if the line is a request whose id can be read.
type messageFilter struct {
	limit                    int
	accepted, replies, notes io.Writer
}

// run returns the error that ends the input, which is io.EOF if that was closed.
func (f messageFilter) run(input io.Reader) error {
	lines := bufio.NewReaderSize(input, 64<<10)
	for {
		line, top, readErr := f.readLine(lines)
		var err error
		switch line = bytes.TrimSpace(line); {
		case top != nil:
			err = f.refuse(top, fmt.Sprintf("an MCP message over %d MiB was refused; send less", f.limit>>20))
		case len(line) == 0:
		case isMessage(line):
			_, err = f.accepted.Write(append(line, '\n'))
		default:
			top = &envelope{}
			top.add(line)
			err = f.refuse(top, "an MCP message was refused, because it is not one line of valid JSON-RPC")
		}
		if err != nil {
			return err
		}
		if readErr != nil {
			return readErr
		}
	}
}

// readLine returns the next line, or only its envelope if it is over the limit.
func (f messageFilter) readLine(lines *bufio.Reader) (line []byte, top *envelope, err error) {
	var parts [][]byte
	for size := 0; ; {
		part, err := lines.ReadSlice('\n')
		part = bytes.TrimSuffix(part, []byte("\n"))
		parts = append(parts, bytes.Clone(part))
		if size += len(part); size > f.limit {
			if top == nil {
				top = &envelope{}
			}
			top.add(parts...)
			parts = nil
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return bytes.Join(parts, nil), top, err
		}
	}
}

// isMessage reports whether a line is a JSON-RPC message or a batch of them.
func isMessage(line []byte) bool {
	if !jsontext.Value(line).IsValid(lenient()) {
		return false
	}
	var batch []jsontext.Value
	if line[0] != '[' || json.Unmarshal(line, &batch, lenient()) != nil {
		batch = []jsontext.Value{line}
	}
	for _, message := range batch {
		if _, err := jsonrpc.DecodeMessage(message); err != nil {
			return false
		}
	}
	return len(batch) > 0
}

func (f messageFilter) refuse(top *envelope, reason string) error {
	fmt.Fprintln(f.notes, "st:", reason)
	id, ok := top.requestID()
	if !ok {
		return nil // clients take a reply without an id for a broken connection
	}
	reply, err := jsonrpc.EncodeMessage(&jsonrpc.Response{ID: id, Error: &jsonrpc.Error{Code: jsonrpc.CodeInvalidRequest, Message: reason}})
	if err == nil {
		_, err = f.replies.Write(append(reply, '\n'))
	}
	return err
}

// lenient accepts the JSON that the MCP library does.
func lenient() json.Options {
	return json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
}
