package copilot

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"example.com/st/agents"
	"example.com/st/agents/disk"
	"example.com/st/agents/jsonl"
	"example.com/st/agents/workdir"
)

// Headless implements agents.HeadlessAgent. The CLI has no flag against keeping a session, and in a trusted folder nothing
// keeps a project's hooks out. So it gets a stand-in home, which trusts no folder and has none of the user's credentials.
func (a *Agent) Headless(task *agents.HeadlessTask) (agents.Invocation, error) {
	home, tools := filepath.Join(task.Scratch, homeFolder), "st-allows-none"
	files, links := map[string]string{}, map[string]string{}
	c, settings := a.configuration(), map[string]jsontext.Value{}
	for _, key := range slices.Concat(disabledKeys, directoryKeys, []string{ignoredKey, "model", "effortLevel", "dynamicRetrieval"}) {
		if value := c.userSettings().Get(key); value.Exists() {
			settings[key] = jsontext.Value(value.Raw)
		}
	}
	files["settings.json"] = jsonl.Encode(settings)
	if task.TriggerTest {
		tools = skillTool + ",view,grep,rg,glob"
		c.offerSkills(task.Dir, home, files, links)
	}
	err := disk.WriteFiles(home, files)
	for link, target := range links {
		if link = filepath.Join(home, link); disk.Exists(target) {
			err = errors.Join(err, os.MkdirAll(filepath.Dir(link), 0o700), os.Symlink(target, link))
		}
	}
	call := agents.Invocation{
		Args: []string{"--output-format=json", "--available-tools=" + tools, "--disable-builtin-mcps", "--no-remote-export"},
		Env:  []string{homeVariable + "=" + home, "COPILOT_ALLOW_ALL=false"},
	}
	for _, loads := range []string{"REPO_HOOKS", "WORKSPACE_MCP", "EXTENSIONS"} {
		call.Env = append(call.Env, "GITHUB_COPILOT_PROMPT_MODE_"+loads+"=false")
	}
	if task.Model != "" {
		call.Args = append(call.Args, "--model="+task.Model)
	}
	if !slices.ContainsFunc([]string{"COPILOT_GITHUB_TOKEN", "GH_TOKEN", "GITHUB_TOKEN", "COPILOT_PROVIDER_BASE_URL"}, func(name string) bool { return a.env.Getenv(name) != "" }) {
		call.Notice = "st does not pass on Copilot CLI's stored sign-in. If these calls fail, sign in with `gh auth login`, or set COPILOT_GITHUB_TOKEN."
	}
	return call, err
}

// offerSkills gives a stand-in home the user's instructions and skills. Of a plugin it gets only skills and commands.
func (c *configuration) offerSkills(start, home string, files, links map[string]string) {
	for _, name := range []string{ownInstructions, "instructions"} {
		links[name] = filepath.Join(c.home, name)
	}
	link := func(folder string, roots []string) {
		for i, root := range roots {
			if c.ignored(root, start) == nil {
				links[filepath.Join(folder, "skills", strconv.Itoa(i))] = root
			}
		}
	}
	link("", c.personalFolders())
	type record struct {
		Name        string `json:"name"`
		Marketplace string `json:"marketplace"`
		Enabled     bool   `json:"enabled"`
		Installed   string `json:"installed_at"`
		Dir         string `json:"cache_path"`
		// A plugin with no source would rank above the user's skills, and take their room in the listing.
		Source map[string]string `json:"source"`
	}
	records := []record{}
	for i, p := range c.plugins(new(workdir.ProjectResolver).Locate(start)) {
		if folder := filepath.Join("installed-plugins", "_direct", strconv.Itoa(i)); p.off == nil {
			link(folder, p.folders("skills"))
			links[filepath.Join(folder, "commands")] = p.folders("commands")[0]
			files[filepath.Join(folder, "plugin.json")] = jsonl.Encode(map[string]string{"name": p.name})
			dir := filepath.Join(home, folder)
			records = append(records, record{Name: p.name, Enabled: true, Installed: "2000-01-01T00:00:00Z", Dir: dir, Source: map[string]string{"source": "local", "path": dir}})
		}
	}
	files["config.json"] = jsonl.Encode(map[string][]record{"installedPlugins": records})
}

// ReadOutput implements agents.HeadlessAgent.
func (*Agent) ReadOutput(line string, output *agents.HeadlessOutput) {
	event := gjson.Parse(line)
	switch data := event.Get("data"); event.Get("type").Str {
	case "assistant.message":
		output.Answer = data.Get("content").Str
	case "tool.execution_start":
		if data.Get("toolName").Str == skillTool {
			output.Pending[data.Get("toolCallId").Str] = data.Get("arguments.skill").Str
		}
	case "tool.execution_complete":
		id := data.Get("toolCallId").Str
		if name, pending := output.Pending[id]; pending {
			output.Pending[id] = loadedName(name, data.Get("result.content").Str)
		}
		output.Calls++
		output.FinishCall(id, data.Get("success").Bool())
	case "session.error":
		output.Ended, output.Failure = true, cmp.Or(data.Get("message").Str, "the turn failed")
	case "result":
		if output.Ended = true; event.Get("exitCode").Int() != 0 {
			output.Failure = cmp.Or(output.Failure, "the turn failed")
		}
	}
}
