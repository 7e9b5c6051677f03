package openclaw

import (
	"strings"

	"example.com/st/evidence"
)

// builtIns has the chat commands. They keep their names, and a skill's command is numbered.
func builtIns() evidence.BuiltIns {
	return evidence.BuiltIns{
		Commands: strings.Fields(`acp activation agents allowlist approve bash btw commands compact config context dashboard debug diagnostics
			elevated exec fast goal help learn login loop mcp model models name new openclaw plugins queue reasoning reset restart send session
			skill status steer stop subagents tasks think tools trace tts update usage verbose whoami`),
		Suffix: "_2", Untested: true,
	}
}

// bodySyntax has what OpenClaw's manual tells authors to write. The model reads the file itself, and fills it in.
func bodySyntax() evidence.BodySyntax {
	return evidence.BodySyntax{Placeholders: []evidence.Placeholder{{Text: "{baseDir}", Folder: true}}}
}
