package openclaw

import "fmt"

type pluginFile struct{ name, text string }

// pluginFiles makes a plugin of one module of code.
func pluginFiles(id, code string) []pluginFile {
	return []pluginFile{
		{"package.json", fmt.Sprintf(`{"name": %q, "version": "1.0.0", "type": "module", "openclaw": {"extensions": ["./index.js"]}}`+"\n", id)},
		{"openclaw.plugin.json", fmt.Sprintf(`{"id": %q, "activation": {"onStartup": true}, "configSchema": {"type": "object"}}`+"\n", id)},
		{"index.js", code},
	}
}
