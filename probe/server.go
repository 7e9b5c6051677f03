package probe

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"example.com/st/evidence"
	"example.com/st/evidence/runs"
)

// MaxMessage is the largest message that a hook or the server takes.
const MaxMessage = 64 << 20

// Server is the MCP server through which a traced model gives its own account. In a
// mode that does not instruct, it has no tools and no instructions, and so costs no context.
type Server struct {
	Name, Version string
	Mode          evidence.Mode
	// Quiet keeps the instructions out of the handshake.
	Quiet  bool
	Record func(runs.Event) error
	// RejectsEmpty reports whether a client, by the name that it gives, takes a server that offers nothing for a broken one.
	RejectsEmpty func(client string) bool
}

// Serve answers on the standard streams until they close.
func (s *Server) Serve(ctx context.Context) error {
	options := &mcp.ServerOptions{Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}}}
	if !s.Quiet {
		options.Instructions = Instructions(s.Mode)
	}
	server := mcp.NewServer(&mcp.Implementation{Name: s.Name, Version: s.Version}, options)
	for _, tool := range toolsOf(s.Mode) {
		s.addTool(server, tool)
	}
	if s.Mode.Instructs() {
		server.AddReceivingMiddleware(s.noteConnection)
	} else {
		server.AddReceivingMiddleware(offerPrompt(s.RejectsEmpty))
	}
	return serveStdio(ctx, server)
}

func (s *Server) addTool(server *mcp.Server, tool tracingTool) {
	server.AddTool(&mcp.Tool{
		Name: tool.name, Description: tool.description, InputSchema: jsontext.Value(tool.schema()),
		// Without these a client hides the tool behind a search, and refuses it while planning.
		Meta:        mcp.Meta{"anthropic/alwaysLoad": true},
		Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true, OpenWorldHint: new(bool)},
	}, func(_ context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		event, err := tool.read(readFields(string(request.Params.Arguments)))
		event.ID = callID(request.Params.Meta)
		if err != nil {
			event.Kind, event.Tool, event.Text, event.Outcome = runs.EventRefused, tool.name, err.Error(), evidence.Failed
		}
		if s.Record(event) != nil {
			err = errors.New("st could not record this; carry on without it")
		}
		return reply("Recorded.", err)
	})
}

// callID is the id that a call has in the agent's log, if the client sends it.
func callID(meta mcp.Meta) string {
	for key, value := range meta {
		if id, ok := value.(string); ok && strings.HasSuffix(key, "/toolUseId") {
			return evidence.TruncateText(id)
		}
	}
	return ""
}

func (s *Server) noteConnection(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		if list, ok := request.(*mcp.ListToolsRequest); ok {
			event := runs.Event{Time: time.Now(), Source: runs.FromRun, Kind: runs.EventConnected}
			if client := list.ClientInfo(); client != nil {
				event.Text = evidence.TruncateText(client.Version)
			}
			_ = s.Record(event) // a call will report the failure
		}
		return next(ctx, method, request)
	}
}

// reply gives a tool's text to the model, or its error, which is no error of the protocol.
func reply(text string, err error) (*mcp.CallToolResult, error) {
	result := &mcp.CallToolResult{}
	if err != nil {
		result.SetError(err)
	} else {
		result.Content = []mcp.Content{&mcp.TextContent{Text: text}}
	}
	return result, nil
}
