package probe

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	promptName        = "st-scan"
	promptDescription = "Ask which of your skills are unused or broken"
	promptText        = "Run `st scan`, and tell me which of my skills are unused or broken."
)

// offerPrompt gives one prompt to the clients that reject an empty server. Unlike a tool or a
// resource, a prompt adds nothing to the model's requests until the user picks it. Other clients
// are not told that the server has prompts.
func offerPrompt(rejectsEmpty func(client string) bool) mcp.Middleware {
	return func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
			if client := clientOf(request); client == nil || !rejectsEmpty(client.Name) {
				return next(ctx, method, request)
			}
			if get, ok := request.(*mcp.GetPromptRequest); ok && get.Params != nil && get.Params.Name == promptName {
				return &mcp.GetPromptResult{Messages: []*mcp.PromptMessage{{Role: "user", Content: &mcp.TextContent{Text: promptText}}}}, nil
			}
			result, err := next(ctx, method, request)
			if err != nil {
				return result, err
			}
			switch result := result.(type) {
			case *mcp.InitializeResult:
				result.Capabilities.Prompts = &mcp.PromptCapabilities{}
			case *mcp.DiscoverResult:
				result.Capabilities.Prompts = &mcp.PromptCapabilities{}
			case *mcp.ListPromptsResult:
				result.Prompts = []*mcp.Prompt{{Name: promptName, Description: promptDescription}}
			}
			return result, nil
		}
	}
}

// clientOf returns who sent a request, or nil if it has not said.
func clientOf(request mcp.Request) *mcp.Implementation {
	if params, ok := request.GetParams().(*mcp.InitializeParams); ok && params != nil {
		return params.ClientInfo
	}
	if request, ok := request.(interface{ ClientInfo() *mcp.Implementation }); ok {
		return request.ClientInfo()
	}
	return nil
}
