package registry

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"example.com/st/agents"
	"example.com/st/agents/clawtrace"
	"example.com/st/agents/discover"
	"example.com/st/agents/hooks"
	"example.com/st/agents/logfile"
	"example.com/st/agents/skillfile"
	"example.com/st/agents/workdir"
	"example.com/st/evidence"
	"example.com/st/evidence/scan"
	"example.com/st/fixtures/logtest"
)

// agentsIn are all agents with a scratch home.
func agentsIn(home string) []agents.Agent {
	return All(agents.Env{Home: home, Getenv: func(string) string { return "" }})
}

func write(tb testing.TB, home, name, text string) string {
	tb.Helper()
	path := filepath.Join(home, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		tb.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		tb.Fatal(err)
	}
	return path
}

func FuzzSkillFile(f *testing.F) {
	f.Add("---\nname: a\ndescription: Use when: asked\npaths: [a, b]\n---\nSee [more](more.md) and `x/y.sh`.\n```\ncode\n```\n")
	f.Add("\uFEFF---\r\ndescription: >\r\n  Folded.\r\nmetadata: {openclaw: {requires: {bins: [sh]}}}\r\n---\r\n<!-- st:stats:start -->\r\n<!-- st:stats:end -->")
	f.Add("---\nname: &n 'it''s\n\tdescription: \"a\\/b\nx: *n\nmetadata:\n  {\"a\": 1,}\n--- \n# Title")
	all := agentsIn(f.TempDir())
	f.Fuzz(func(t *testing.T, raw string) {
		file := skillfile.New("/skills/a/SKILL.md", raw)
		file.Document()
		for _, agent := range all {
			for _, obstacle := range agent.Load(file).Obstacles {
				if obstacle.Evidence == "" || obstacle.Fix == "" || obstacle.Line < 0 {
					t.Errorf("%s: %+v", agent.Name(), obstacle)
				}
			}
		}
	})
}

func FuzzSettings(f *testing.F) {
	files := [][2]string{
		{".claude/settings.json", `{"skillOverrides":{"a":"name-only"},"permissions":{"deny":["Skill(a *)"]},"enabledPlugins":{"p@m":true},"skillListingBudgetFraction":0.01,"skillListingMaxDescChars":9}`},
		{".claude.json", `{"skillUsage":{"a":{"usageCount":2,"lastUsedAt":1700000000000}}}`},
		{".codex/config.toml", "model_context_window = 900\n[[skills.config]]\nname = 'a'\nenabled = false\n[plugins.\"p@m\"]\nenabled = true\n"},
		{".codex/skills/a/agents/openai.yaml", "policy:\n  allow_implicit_invocation: false\n"},
		{".gemini/settings.json", "{ // mine\n\"skills\": {\"disabled\": [\"a\", \"${NAME:-b}\"]}, \"general\": {\"sessionRetention\": {\"maxAge\": \"2w\"}}}"},
		{".gemini/policies/own.toml", "[[rule]]\ntoolName = 'activate_skill'\nargsPattern = '\"a\"'\ndecision = 'deny'\npriority = 9\n"},
		{".copilot/settings.json", `{"disabledSkills":["a"],"skillDirectories":["."],"enabledPlugins":{"p@m":true},"extraKnownMarketplaces":{"m":{"source":{"source":"directory","path":"~"}}}}`},
		{".copilot/config.json", "// managed\n" + `{"installedPlugins":[{"name":"p","marketplace":"m","enabled":true}]}`},
		{".openclaw/openclaw.json", "{agents: {list: [{id: 'main', skills: ['a']}]}, $include: './openclaw.json', skills: {limits: {maxSkillsInPrompt: 1, maxSkillsPromptChars: 9}}}"},
	}
	for i, file := range files {
		f.Add(uint8(i), file[1])
	}
	home := f.TempDir()
	for _, folder := range []string{".claude", ".codex", ".gemini", ".openclaw", ".copilot"} {
		write(f, home, folder+"/skills/a/SKILL.md", "---\nname: a\ndescription: Does it.\n---\n")
	}
	f.Fuzz(func(t *testing.T, which uint8, text string) {
		path := write(t, home, files[int(which)%len(files)][0], text)
		defer os.Remove(path)
		for _, agent := range agentsIn(home) {
			if !strings.HasPrefix(path, agent.Home()) {
				continue
			}
			search := discover.NewSearch(home, &scan.AgentData{}, &skillfile.Cache{}, &workdir.ProjectResolver{})
			if inventory := agents.Discover(agent, search); len(inventory.Skills) == 0 {
				t.Errorf("%s lost sight of its skill", agent.Name())
			}
		}
	})
}

func FuzzHook(f *testing.F) {
	f.Add(`{"hook_event_name":"PostToolUse","session_id":"s","cwd":"/p","tool_name":"Bash","tool_input":{"command":"cat a/SKILL.md"},"tool_response":{"stdout":"x"}}`)
	f.Add(`{"hook_event_name":"AfterTool","session_id":"s","tool_name":"activate_skill","tool_input":{"name":"a"}}`)
	f.Add(`{"hook_event_name":"PostToolUse","turn_id":"t","tool_name":"apply_patch","tool_input":{"command":"*** Update File: a\n+b"}}`)
	f.Add(`{"conversation_id":"c","cursor_version":"2","workspace_roots":["/p"],"hook_event_name":"afterShellExecution","command":"git push"}`)
	home := f.TempDir()
	all := agentsIn(home)
	f.Fuzz(func(t *testing.T, input string) {
		for _, editor := range Editors(all, logtest.Env(home)) {
			editor.ReadEditorHook(input, home)
		}
		for _, agent := range all {
			tracer, traces := agent.(agents.Tracer)
			if !traces {
				continue
			}
			if hook, ok := tracer.ReadHook(input); ok {
				for _, event := range hooks.Events(&hook, time.Now()) {
					if event.Kind == "" {
						t.Errorf("%s: %+v", agent.Name(), event)
					}
				}
			}
		}
	})
}

// Reading for steps skips no line, so it must find the same uses as a scan.
func FuzzOpenClawLogs(f *testing.F) {
	f.Add(`{"type":"session","id":"s","timestamp":"2027-01-01T00:00:00Z","cwd":"/w"}
{"type":"message","id":"a","message":{"role":"user","content":"[cron:j x] /skill a"}}
{"type":"message","id":"b","message":{"role":"assistant","usage":{"input":1},"content":[{"type":"toolCall","id":"c","name":"read","arguments":{"path":"skills/a/SKILL.md"}},{"type":"toolCall","id":"d","name":"sessions_spawn"}]}}
{"type":"message","id":"c","message":{"role":"toolResult","toolCallId":"c","content":[{"type":"text","text":"---\nname: a\n---\n"}]}}
{"type":"message","id":"d","message":{"role":"toolResult","toolCallId":"d","details":{"childSessionKey":"agent:main:subagent:k"}}}
{"type":"compaction","id":"e"}
`, `{"agent:main:main":{"sessionId":"s","skillsSnapshot":{"skills":[{"name":"a"}],"prompt":"<available_skills><skill><name>a</name><location>~/a/SKILL.md</location></skill></available_skills>"}}}`)
	home := f.TempDir()
	f.Fuzz(func(t *testing.T, transcript, index string) {
		write(t, home, ".openclaw/agents/main/sessions/s.jsonl", transcript)
		write(t, home, ".openclaw/agents/main/sessions/sessions.json", index)
		for _, agent := range agentsIn(home) {
			sources, _ := agent.Logs()
			for _, source := range sources {
				var uses []int
				for _, visit := range []func(evidence.Step){nil, func(evidence.Step) {}} {
					reading := &logfile.Reading{Source: source, Log: &evidence.Log{}, Listings: &logfile.Listings{}, Visit: visit, ValidateAll: true}
					if err := reading.Read(agent, &workdir.ProjectResolver{}); err != nil {
						t.Fatal(err)
					}
					uses = append(uses, len(reading.Log.Uses))
				}
				if uses[0] != uses[1] {
					t.Errorf("a scan finds %d uses, and a reading for steps %d", uses[0], uses[1])
				}
			}
		}
	})
}

func FuzzClawTrace(f *testing.F) {
	f.Add(`{"id":"t","skillName":"a","startTime":"2027-01-01T00:00:00Z","durationMs":4,"cost":0.5,"status":"failed","toolCalls":[{"tool":"x","count":2}],"subAgents":[{"agentName":"b","startTime":1700000000000,"status":"success"}]}
{"_type":"cron","jobName":"j","cronExpr":"0 8 * * *","startTime":"2027-01-01T00:00:00Z","status":"running"}
{"time":"2027-01-01T00:00:00Z","agent":"a","file":"MEMORY.md","linesAdded":3}`)
	home := f.TempDir()
	f.Fuzz(func(t *testing.T, text string) {
		file, err := clawtrace.Read(logfile.Source{Key: write(t, home, "memory/traces/day.jsonl", text)}, &workdir.ProjectResolver{})
		if err != nil {
			t.Fatal(err)
		}
		for _, report := range file.Reports {
			if report.ID == "" || report.DurationMS != nil && *report.DurationMS < 0 || report.CostUSD != nil && !(*report.CostUSD >= 0 && *report.CostUSD < 1e300) {
				t.Errorf("%+v", report)
			}
		}
	})
}
