package claude

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"example.com/st/agents/chars"
	"example.com/st/agents/edit"
	"example.com/st/agents/jsonl"
	"example.com/st/evidence/wording"
)

// valueRule is what a setting must be. The client drops a whole file for one value that breaks its rule.
type valueRule struct {
	wants string
	holds test
}

func (r valueRule) orNull() valueRule {
	return valueRule{r.wants, either(r.holds, func(v gjson.Result) bool { return v.Type == gjson.Null })}
}

func oneOf(choices ...string) valueRule {
	return valueRule{`"` + strings.Join(choices, `" or "`) + `"`, is(choices...)}
}

func objectWith(keys ...string) valueRule {
	return valueRule{"an object with " + strings.Join(keys, " and "), having(keys...)}
}

func isTextList(v gjson.Result) bool {
	return v.IsArray() && !slices.ContainsFunc(v.Array(), func(item gjson.Result) bool { return !isText(item) })
}

// valueRules has the settings that the client is strict about, by path; * stands for any member or item.
// It passes over unknown keys, and over a bad value of many others, such as theme or one permission rule.
var valueRules = sync.OnceValue(func() map[string]valueRule {
	rules := map[string]valueRule{}
	add := func(rule valueRule, paths string) {
		for path := range strings.FieldsSeq(paths) {
			rules[path] = rule
		}
	}
	flag := valueRule{"true or false", gjson.Result.IsBool}
	add(flag, `agentPushNotifEnabled alwaysThinkingEnabled autoCompactEnabled autoDreamEnabled autoMemoryEnabled autoScrollEnabled
		disableAllHooks fastMode includeCoAuthoredBy includeGitInstructions inputNeededNotifEnabled prefersReducedMotion promptSuggestionEnabled
		respectGitignore showClearContextOnPlanAccept showThinkingSummaries showTurnDuration spinnerTipsEnabled syntaxHighlightingDisabled
		terminalProgressBarEnabled terminalTitleFromRename todoFeatureEnabled verbose voiceEnabled sandbox.enabled sandbox.autoAllowBashIfSandboxed
		sandbox.allowUnsandboxedCommands sandbox.network.allowLocalBinding voice.enabled`)
	add(flag.orNull(), `allowManagedHooksOnly allowManagedMcpServersOnly allowManagedPermissionRulesOnly autoUploadSessions channelsEnabled
		disableAgentView disableArtifact disableBundledSkills disableClaudeAiConnectors disableRemoteControl disableSideloadFlags
		disableSkillShellExecution disableWorkflows enableAllProjectMcpServers enableArtifact enableWorkflows fastModePerSessionOptIn
		fileCheckpointingEnabled remoteControlAtStartup skipAutoPermissionPrompt skipDangerousModePermissionPrompt skipWebFetchPreflight
		syncClaudeAiPlugins syncClaudeAiSkills useAutoModeDuringPlan`)
	add(valueRule{"text", isText}, `$schema advisorModel agent apiKeyHelper autoMemoryDirectory awsAuthRefresh awsCredentialExport gcpAuthRefresh
		language minimumVersion model otelHeadersHelper outputStyle plansDirectory timeZone
		attribution.commit attribution.pr statusLine.command fileSuggestion.command`)
	add(valueRule{"a list of texts", isTextList}, `allowedHttpHookUrls availableModels claudeMdExcludes companyAnnouncements disabledMcpjsonServers
		enabledMcpjsonServers fallbackModel permissions.additionalDirectories spinnerVerbs.verbs worktree.symlinkDirectories worktree.sparsePaths
		sandbox.excludedCommands sandbox.network.allowedDomains sandbox.network.allowUnixSockets sandbox.filesystem.allowWrite
		sandbox.filesystem.denyWrite sandbox.filesystem.denyRead`)
	add(valueRule{"a list", gjson.Result.IsArray}, "permissions.allow permissions.ask permissions.deny sshConfigs")
	add(valueRule{"a list", gjson.Result.IsArray}.orNull(), "blockedMarketplaces strictKnownMarketplaces")
	add(valueRule{"an object", gjson.Result.IsObject}, `autoMode enabledPlugins env modelOverrides permissions pluginConfigs remote
		sandbox sandbox.network sandbox.filesystem skillOverrides voice worktree`)
	add(valueRule{"a whole number above 0", func(v gjson.Result) bool { return v.Num > 0 && v.Num == math.Trunc(v.Num) }}, "cleanupPeriodDays skillListingMaxDescChars")
	add(valueRule{"a number above 0 and at most 1", func(v gjson.Result) bool { return v.Num > 0 && v.Num <= 1 }}, "skillListingBudgetFraction")
	add(valueRule{"a number", func(v gjson.Result) bool { return v.Type == gjson.Number }}, "statusLine.padding feedbackSurveyRate")
	add(valueRule{"true, false or an object", either(gjson.Result.IsBool, gjson.Result.IsObject)}, "attribution")
	add(valueRule{"true or false", either(gjson.Result.IsBool, isTextList)}, "enabledPlugins.*")
	add(oneOf("on", "name-only", "user-invocable-only", "off"), "skillOverrides.*")
	add(oneOf("default", "manual", "acceptEdits", "plan", "auto", "dontAsk", "bypassPermissions"), "permissions.defaultMode")
	add(oneOf("disable").orNull(), "disableAutoMode disableDeepLinkRegistration")
	add(oneOf("disable"), "permissions.disableAutoMode permissions.disableBypassPermissionsMode")
	add(objectWith("type", "command"), "statusLine fileSuggestion")
	add(oneOf("command"), "statusLine.type fileSuggestion.type")
	add(objectWith("mode", "verbs"), "spinnerVerbs")
	add(oneOf("append", "replace"), "spinnerVerbs.mode")
	add(oneOf("latest", "stable", "rc"), "autoUpdatesChannel")
	add(oneOf("bash", "powershell"), "defaultShell")
	add(oneOf("default", "fullscreen"), "tui")
	add(oneOf("fresh", "head"), "worktree.baseRef")
	// A faulty hook is skipped, unless it is of an event that guards a tool.
	add(valueRule{holds: gjson.Result.Exists}, "hooks")
	for _, guard := range guardRules() {
		add(valueRule{guard.want, func(v gjson.Result) bool { _, ok := guard.apply(v); return ok }}, "hooks."+guard.key)
	}
	return rules
})

// badValue is a setting that breaks its rule. It holds nothing of the value, which may be a secret.
type badValue struct {
	key, wants string
	line       int
}

func (e *badValue) Error() string {
	return fmt.Sprintf("line %d: %s must be %s", e.line, e.key, e.wants)
}

// firstBadValue checks the members of a value, whose rules start with pattern and whose keys with name.
func firstBadValue(text string, parent gjson.Result, pattern, name string) *badValue {
	if parent.Type != gjson.JSON {
		return nil
	}
	for key, value := range parent.ForEach {
		path := pattern + key.Str
		if _, named := valueRules()[path]; !named {
			path = pattern + "*"
		}
		rule, known := valueRules()[path]
		if !known {
			continue
		}
		if !rule.holds(value) {
			return &badValue{wording.OneLine(name + key.String()), rule.wants, chars.LineAt(text, value.Index)}
		}
		if bad := firstBadValue(text, value, path+".", name+key.String()+"."); bad != nil {
			return bad
		}
	}
	return nil
}

// checkSettings returns why the client would drop a settings file, if it would.
func checkSettings(text string) error {
	if _, err := edit.JSON.Standard(text); err != nil {
		if plain := forgiving(text); jsonl.Valid(plain) {
			at := 0
			for at < len(text) && text[at] == plain[at] {
				at++
			}
			err = fmt.Errorf("line %d: a trailing comma or a comment", chars.LineAt(text, at))
		}
		return fmt.Errorf("it is not valid JSON (%w)", err)
	}
	text = withoutRepeats(text)
	if !gjson.Parse(text).IsObject() {
		return errors.New("it does not hold an object of settings")
	}
	if bad := firstBadValue(text, gjson.Parse(text), "", ""); bad != nil {
		return fmt.Errorf("it has an invalid value (%w)", bad)
	}
	return nil
}

var trailingComma = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`,(\s*[}\]])`) })

// forgiving blanks out comments and trailing commas.
func forgiving(text string) string {
	text, _ = edit.JSONC.Standard(text) // whatever else is wrong, the comments go
	return trailingComma().ReplaceAllString(text, " $1")
}

// withoutRepeats hides all but the last of each top-level key, which is the one that the client takes.
func withoutRepeats(text string) string {
	last := map[string]gjson.Result{}
	for key := range gjson.Parse(text).ForEach {
		if earlier, repeated := last[key.Str]; repeated && key.Str != "" {
			text = withoutKey(text, earlier)
		}
		last[key.Str] = key
	}
	return text
}

// withoutKey blanks a key's name, and so leaves every offset as it was.
func withoutKey(text string, key gjson.Result) string {
	return text[:key.Index+1] + strings.Repeat(" ", len(key.Raw)-2) + text[key.Index+len(key.Raw)-1:]
}

// withoutBadSkillSettings is for an administrator's file, of which the client drops only the faulty keys.
// A faulty restriction counts as set, so only the settings of the listing go.
func withoutBadSkillSettings(text string) string {
	for key, value := range gjson.Parse(text).ForEach {
		alone := "{" + key.Raw + ":" + value.Raw + "}"
		if strings.HasPrefix(key.Str, "skill") && firstBadValue(alone, gjson.Parse(alone), "", "") != nil {
			text = withoutKey(text, key)
		}
	}
	return text
}
