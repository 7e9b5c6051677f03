package probe

import (
	"context"
	"fmt"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"
)

// Query is a tool by which a model asks st about skills. It changes none of the user's files.
type Query struct {
	Name, Description string
	// Takes names the arguments that it reads besides agent and days. Needs is one that it cannot do without.
	Takes  []string
	Needs  string
	Answer func(Arguments) (string, error)
}

// Arguments are what a model gave. Those that it left out are zero.
type Arguments struct {
	Skill, Agent string
	Days         *int
	N            int
}

// longestAnswer keeps a reply within what clients pass on to a model.
const longestAnswer = 48 << 10

// ServeQueries answers on the standard streams until they close.
func ServeQueries(ctx context.Context, name, version string, queries []Query) error {
	server := mcp.NewServer(&mcp.Implementation{Name: name, Version: version}, &mcp.ServerOptions{
		Instructions: "Answers questions about the agent skills on this machine: which are used, what they cost, and why one does not fire.",
	})
	for _, q := range queries {
		server.AddTool(&mcp.Tool{
			Name: q.Name, Description: q.Description, InputSchema: q.schema(),
			Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true, OpenWorldHint: new(bool)},
		}, func(_ context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			return reply(q.ask(request.Params.Arguments))
		})
	}
	return serveStdio(ctx, server)
}

// schema leaves further properties open, as models add some.
func (q Query) schema() *jsonschema.Schema {
	all := map[string]*jsonschema.Schema{
		"agent": {Type: "string", Description: "Only this agent, by the name that a scan gives it."},
		"days":  {Type: "integer", Description: "How many days count as recent."},
		"skill": {Type: "string", Description: "The skill's name."},
		"n":     {Type: "integer", Description: "How many prompts of each kind to generate."},
	}
	schema := &jsonschema.Schema{Type: "object", Properties: map[string]*jsonschema.Schema{}}
	for _, name := range append([]string{"agent", "days"}, q.Takes...) {
		schema.Properties[name] = all[name]
	}
	if q.Needs != "" {
		schema.Required = []string{q.Needs}
	}
	return schema
}

func (q Query) ask(raw []byte) (string, error) {
	given := gjson.ParseBytes(raw)
	if q.Needs != "" && given.Get(q.Needs).String() == "" {
		return "", fmt.Errorf("%s needs the argument %q", q.Name, q.Needs)
	}
	arguments := Arguments{Skill: given.Get("skill").String(), Agent: given.Get("agent").String(), N: int(given.Get("n").Int())}
	if days := given.Get("days"); days.Type != gjson.Null {
		arguments.Days = new(int(days.Int()))
	}
	text, err := q.Answer(arguments)
	if len(text) > longestAnswer {
		kept := text[:strings.LastIndexByte(text[:longestAnswer], '\n')+1]
		text = fmt.Sprintf("%s[%d more lines are left out. Ask about one agent or skill, or for the dashboard.]", kept, strings.Count(text[len(kept):], "\n"))
	}
	return text, err
}
