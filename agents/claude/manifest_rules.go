package claude

import (
	"net/url"
	"slices"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"
)

// test says whether a JSON value is of some kind.
type test func(gjson.Result) bool

// rule is what the client demands of a field. These rules may pass what it refuses, but never the reverse.
type rule struct {
	key, want string
	// one tests a value that is no list, and each the items of a list. Either is nil if that form is not allowed.
	one, each test
	required  bool
}

// apply returns the part of a value that breaks the rule, if one does.
func (r rule) apply(value gjson.Result) (bad gjson.Result, ok bool) {
	switch {
	case !value.Exists():
		return value, !r.required
	case !value.IsArray() || r.each == nil:
		return value, !value.IsArray() && r.one != nil && r.one(value)
	}
	for _, item := range value.ForEach {
		if !r.each(item) {
			return item, false
		}
	}
	return value, true
}

func textRule(key string) rule { return rule{key: key, want: "text", one: isText} }

func nameRule() rule {
	return rule{key: "name", want: "a name without spaces", one: isName, required: true}
}

func listRule(key, want string, t test) rule {
	return rule{key: key, want: want + ", or a list of those", one: t, each: t}
}

// manifestRules hold for plugin.json, and for a plugin's entry in a marketplace.
func manifestRules() []rule {
	const path, jsonPath = "a path that starts with ./", "a path that starts with ./ and ends in .json"
	return []rule{
		nameRule(), textRule("version"),
		{key: "defaultEnabled", want: "true or false", one: gjson.Result.IsBool},
		{key: "dependencies", want: "a list of plugins' names", each: either(isName, having("name"))},
		listRule("skills", "a folder's path that starts with ./", either(isPath(""), is("."))),
		{key: "commands", want: path + ", a list of those, or commands by name with a source or a content", one: either(isPath(""), mapOf(isCommand)), each: isPath("")},
		listRule("agents", "a file's path that starts with ./ and ends in .md", isPath(".md")),
		listRule("hooks", jsonPath+", or an object", either(isPath(".json"), gjson.Result.IsObject)),
		listRule("mcpServers", jsonPath+", or servers by name with a command, or a type and a url", either(isPath(".json"), isBundle, mapOf(isServer))),
		listRule("lspServers", jsonPath+", or servers by name with a command and an extensionToLanguage", either(isPath(".json"), mapOf(having("command", "extensionToLanguage")))),
		listRule("outputStyles", path, isPath("")), listRule("themes", path, isPath("")), listRule("workflows", path, isPath("")),
		{key: "monitors", want: jsonPath + ", or a list of objects", one: isPath(".json"), each: gjson.Result.IsObject},
		{key: "userConfig", want: "options by name (letters, digits and _), each with a known type, a title and a description", one: isOptions},
		{key: "channels", want: "a list of objects", each: gjson.Result.IsObject},
		{key: "settings", want: "an object", one: gjson.Result.IsObject},
	}
}

// labelRules are for the fields that only describe a plugin. The client ignores a bad one in plugin.json, but not in a marketplace.
func labelRules() []rule {
	return []rule{
		textRule("description"), textRule("repository"), textRule("license"),
		{key: "author", want: "an object with a name", one: isPerson},
		{key: "homepage", want: "a whole URL", one: isURL},
		{key: "keywords", want: "a list of words", each: isText},
	}
}

// entryRules hold for a plugin's entry in a marketplace. With a pluginRoot, a source may be a bare folder name.
func entryRules(pluginRoot bool) []rule {
	isSource := func(v gjson.Result) bool {
		kind := v.Get("source").Str
		return either(isPath(""), is("."))(v) || pluginRoot && isText(v) || v.IsObject() && kind != "" && (kind != "github" || having("repo")(v))
	}
	return slices.Concat(manifestRules(), labelRules(), []rule{
		{key: "source", want: `a path that starts with ./, or an object such as {"source": "github", "repo": "owner/name"}`, one: isSource, required: true},
		textRule("category"),
		{key: "tags", want: "a list of words", each: isText},
		{key: "strict", want: "true or false", one: gjson.Result.IsBool},
	})
}

func marketRules() []rule {
	return []rule{
		nameRule(), textRule("description"), textRule("version"),
		{key: "owner", want: "an object with a name", one: isPerson, required: true},
		{key: "plugins", want: "a list", each: gjson.Result.Exists, required: true},
		{key: "metadata", want: "an object", one: gjson.Result.IsObject},
	}
}

// guardEvents are those whose hooks can deny a tool. The client would rather drop a plugin than run it without them.
func guardEvents() []string { return []string{"PreToolUse", "PermissionRequest"} }

// guardRules hold for the object that has hooks by event.
func guardRules() (rules []rule) {
	isHandler := func(v gjson.Result) bool {
		needs := map[string]string{"command": "command", "prompt": "prompt", "agent": "prompt", "http": "url"}[v.Get("type").Str]
		return having("type")(v) && (needs == "" || isText(v.Get(needs))) && v.Get("timeout").Type != gjson.String
	}
	isGroup := func(v gjson.Result) bool {
		_, ok := rule{each: isHandler, required: true}.apply(v.Get("hooks"))
		return ok && v.Get("matcher").Type != gjson.JSON
	}
	for _, event := range guardEvents() {
		rules = append(rules, rule{
			key: event, want: `a list such as [{"matcher": "Bash", "hooks": [{"type": "command", "command": "..."}]}]`,
			one: func(v gjson.Result) bool { return v.Type == gjson.Null }, each: isGroup,
		})
	}
	return rules
}

func either(tests ...test) test {
	return func(v gjson.Result) bool { return slices.ContainsFunc(tests, func(t test) bool { return t(v) }) }
}

func is(words ...string) test {
	return func(v gjson.Result) bool { return slices.Contains(words, v.Str) }
}

func having(keys ...string) test {
	return func(v gjson.Result) bool {
		return v.IsObject() && !slices.ContainsFunc(keys, func(key string) bool { return !v.Get(key).Exists() })
	}
}

func mapOf(t test) test {
	return func(v gjson.Result) bool {
		return v.IsObject() && !slices.ContainsFunc(v.Get("@values").Array(), func(item gjson.Result) bool { return !t(item) })
	}
}

func isPath(ending string) test {
	return func(v gjson.Result) bool { return strings.HasPrefix(v.Str, "./") && strings.HasSuffix(v.Str, ending) }
}

func isText(v gjson.Result) bool { return v.Type == gjson.String }

func isName(v gjson.Result) bool {
	return v.Str != "" && !strings.ContainsFunc(v.Str, func(r rune) bool { return r == ' ' || unicode.IsControl(r) })
}

func isPerson(v gjson.Result) bool { return v.IsObject() && v.Get("name").Str != "" }

func isURL(v gjson.Result) bool {
	address, err := url.Parse(strings.TrimSpace(v.Str))
	return err != nil || address.IsAbs() // the client's parser takes more than Go's
}

func isBundle(v gjson.Result) bool {
	return strings.HasSuffix(v.Str, ".mcpb") || strings.HasSuffix(v.Str, ".dxt")
}

func isCommand(v gjson.Result) bool {
	return v.IsObject() && (v.Get("source").Str == "") != (v.Get("content").Str == "")
}

func isServer(v gjson.Result) bool {
	if is("", "stdio")(v.Get("type")) {
		return having("command")(v) && !isText(v.Get("args"))
	}
	return !is("http", "sse")(v.Get("type")) || having("url")(v)
}

func isOptions(v gjson.Result) bool {
	isOption := func(option gjson.Result) bool {
		return having("title", "description")(option) && is("string", "number", "boolean", "directory", "file")(option.Get("type"))
	}
	return mapOf(isOption)(v) && !strings.ContainsAny(strings.Trim(v.Get("@keys|@ugly").Raw, "[]"), "-. ")
}
