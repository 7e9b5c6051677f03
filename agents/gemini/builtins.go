package gemini

import (
	"strings"

	"example.com/st/evidence"
)

// builtIns has the commands that the CLI has whatever its settings. They keep their names, and a skill's command is numbered.
func builtIns() evidence.BuiltIns {
	return evidence.BuiltIns{
		Commands: strings.Fields(`about auth bug chat clear commands compress copy directory docs editor extensions footer help ide init mcp
			memory model policies privacy quit resume rewind settings setup-github shortcuts skills stats tasks terminal-setup theme tools vim`),
		Skills: builtinNames(), Suffix: "1",
	}
}

// bodySyntax has what the CLI replaces in the skills of an extension.
func bodySyntax() evidence.BodySyntax {
	return evidence.BodySyntax{Placeholders: []evidence.Placeholder{
		{Text: "${extensionPath}", Folder: true, PluginOnly: true}, {Text: "${workspacePath}", PluginOnly: true},
	}}
}
