// Package doctor judges whether st and the agents are set up well.
package doctor

import (
	"fmt"
	"slices"
	"strings"

	"example.com/st/evidence"
	"example.com/st/evidence/health"
	"example.com/st/evidence/wording"
)

// Result is how a check went. A warning is something that st can work without.
type Result string

// The results of a check.
const (
	OK      Result = "ok"
	Warning Result = "warning"
	Failed  Result = "failed"
)

// Check is one line of a report. One that is not ok has a fix.
type Check struct {
	// Agent is empty for a check of st itself.
	Agent  string   `json:"agent"`
	Name   string   `json:"name"`
	Result Result   `json:"result"`
	Detail string   `json:"detail"`
	Fix    string   `json:"fix"`
	Paths  []string `json:"paths"`
}

// Passed makes a check that found nothing wrong.
func Passed(name, detail string, paths ...string) Check {
	return Check{Name: name, Result: OK, Detail: detail, Paths: paths}
}

// Warn makes the check a warning.
func (c Check) Warn(detail, fix string) Check {
	c.Result, c.Detail, c.Fix = Warning, detail, fix
	return c
}

// Unless fails the check if there is an error.
func (c Check) Unless(err error, fix string) Check {
	if err != nil {
		c = c.fail(err.Error(), fix)
	}
	return c
}

func (c Check) fail(detail, fix string) Check {
	c.Result, c.Detail, c.Fix = Failed, detail, fix
	return c
}

// Report is all that `st doctor` found.
type Report struct {
	Checks []Check `json:"checks"`
}

// Count counts the checks with a result.
func (c *Report) Count(result Result) int {
	return len(slices.DeleteFunc(slices.Clone(c.Checks), func(check Check) bool { return check.Result != result }))
}

// Setup is what was seen of one agent's set-up.
type Setup struct {
	Agent, Title, Home string
	// Program is empty if it is not on PATH, and Version if it did not tell.
	Program, Version string
	// Tested is the version that st was tested with.
	Tested string
	// NeverRun is as in evidence.Traits.
	NeverRun bool
	// Registration is nil for an agent that st cannot register with, or whose settings are Unreadable.
	Registration *Registration
	Unreadable   error
	// Restrictions say what a policy takes from traced runs and headless launches.
	Restrictions []string
	// Self is the path of this st. OtherPrograms has each other registered path, and whether it still exists.
	Self          string
	OtherPrograms map[string]bool
	// Coverage is nil if the store could not be read.
	Coverage *health.Coverage
	// Agreement is nil if no listing is on record.
	Agreement *health.Agreement
	Problems  []evidence.Problem
}

// Checks judges the set-up.
func (s *Setup) Checks() []Check {
	if s.NeverRun {
		return s.withProblems(s.untested())
	}
	checks := append([]Check{s.program()}, s.newerThanTested()...)
	for _, restriction := range s.Restrictions {
		checks = append(checks, Passed("policy", "").Warn(restriction, "Only whoever set that policy can change it; st keeps to it."))
	}
	if s.Registration != nil || s.Unreadable != nil {
		checks = append(checks, s.registration())
	}
	if s.Coverage != nil {
		checks = append(checks, s.logs(), s.retention(), s.prediction())
	}
	return s.withProblems(checks)
}

// untested has the checks of an agent that was never run. Its old logs are of no known form, which no upgrade mends.
func (s *Setup) untested() []Check {
	checks := []Check{Passed("support", "st reads its skills and logs, and was not tested with "+s.Title+" itself", s.Home)}
	if s.Coverage != nil {
		logs := s.logs()
		if logs.Result == Failed {
			logs = logs.Warn(logs.Detail, "None needed: st never takes a lack of fires there for a lack of use.")
		}
		checks = append(checks, logs)
	}
	return checks
}

// withProblems adds the files that could not be used, and gives each check its agent.
func (s *Setup) withProblems(checks []Check) []Check {
	if len(s.Problems) > 0 {
		first := s.Problems[0]
		check := Passed("files", "").Warn(fmt.Sprintf("st cannot use %s: %s", first.Path, first.Message), "Fix the file or its permissions, or bring its mount back.")
		for _, problem := range s.Problems {
			check.Paths = append(check.Paths, problem.Path)
		}
		if len(s.Problems) > 1 {
			check.Detail += fmt.Sprintf(" (and %d more; --verbose lists them)", len(s.Problems)-1)
		}
		checks = append(checks, check)
	}
	for i := range checks {
		checks[i].Agent = s.Agent
	}
	return checks
}

func (s *Setup) program() Check {
	if s.Program == "" {
		return Passed("program", "", s.Home).Warn(s.Agent+" is not on PATH; its skills and logs are still read",
			fmt.Sprintf("Install %s, or put it on PATH, to trace or test with it.", s.Title))
	}
	check := Passed("program", s.Title+" "+s.Version, s.Program, s.Home)
	if s.Version == "" {
		return check.Warn(s.Program+" did not tell its version", fmt.Sprintf("Run `%s --version` to see why.", s.Agent))
	}
	return check
}

func (s *Setup) registration() Check {
	check, install := Passed("registration", "MCP server and stop hook"), fmt.Sprintf("Run `st install --agent %s`.", s.Agent)
	if s.Unreadable != nil {
		return check.Unless(s.Unreadable, "Fix the file, and run `st doctor` again.")
	}
	r := s.Registration
	check.Paths = r.Files
	if block := s.imposed(); block != nil {
		return check.Warn(block.Evidence, block.Fix)
	}
	switch {
	case r.Server == "" && r.Hook == "":
		return check.Warn("not registered", install)
	case r.Server == "":
		return check.fail("the hook is registered, but the MCP server is not", install)
	case r.Hook == "":
		return check.fail("the MCP server is registered, but the hook is not", install)
	case r.Tools:
		check.Detail = "MCP server, stop hook and per-tool hook"
	}
	for _, path := range []string{r.Server, r.Hook} {
		if exists, other := s.OtherPrograms[path]; other && !exists {
			return check.fail("it starts "+path+", which is gone", install)
		} else if other {
			check = check.Warn(fmt.Sprintf("it starts %s, and this st is %s", path, s.Self), install)
		}
	}
	for _, block := range r.Blockers {
		if !block.Local {
			return check.fail(block.Evidence, block.Fix)
		}
		check = check.Warn(block.Evidence, block.Fix)
	}
	return check
}

// imposed returns the block that a policy puts on the hook, or nil.
func (s *Setup) imposed() *Blocker {
	if s.Registration != nil {
		if i := slices.IndexFunc(s.Registration.Blockers, func(b Blocker) bool { return b.Imposed }); i >= 0 {
			return &s.Registration.Blockers[i]
		}
	}
	return nil
}

func (s *Setup) logs() Check {
	c := *s.Coverage
	c.Logs -= c.LogsImported
	check := Passed("logs", fmt.Sprintf("%d on record, all understood", c.Logs), c.NotUnderstood...)
	switch {
	case len(c.NotUnderstood) > 0:
		return check.fail(fmt.Sprintf("%d of %d are in a format that st does not understand, so fires may be missing", len(c.NotUnderstood), c.Logs),
			"Upgrade st, which then reads them again. If this is the newest, report it with the agent's version.")
	case c.BadLines > 0:
		check.Detail += fmt.Sprintf(" (damaged lines skipped: %d)", c.BadLines)
	case c.Logs == 0:
		check.Detail = "none yet"
	}
	return check
}

func (s *Setup) retention() Check {
	days := s.Coverage.RetentionDays
	if days == 0 {
		return Passed("retention", "it keeps the logs of its sessions")
	}
	deletes := "it deletes logs after " + wording.Count(days, "day")
	if s.imposed() != nil {
		return Passed("retention", "").Warn(deletes+", and no hook may save them", "Run `st scan` more often than that.")
	}
	const fix = "Register st's hook as described above, or run `st scan` more often than that."
	if r := s.Registration; r == nil && s.Unreadable == nil || r != nil && r.Hook == "" {
		return Passed("retention", "").Warn(deletes+", and no hook saves them", fix)
	} else if s.registration().Result == Failed {
		return Passed("retention", "").Warn(deletes+", and the hook may not be saving them", fix)
	}
	return Passed("retention", deletes+", and the hook saves their facts first")
}

// CheckWatches judges whether the probe has room for the folders that it would watch.
// Editors and the agent itself draw on the same limit.
func CheckWatches(folders, limit int) Check {
	check := Passed("watch limits", fmt.Sprintf("the skills here need about %d of %d inotify watches", folders, limit))
	fix := fmt.Sprintf("Run `sudo sysctl fs.inotify.max_user_watches=%d`.", max(524288, 4*folders))
	switch {
	case folders > limit:
		return check.fail(check.Detail, fix)
	case folders > limit/2:
		return check.Warn(check.Detail, fix)
	}
	return check
}

// CheckAgents names the agents that were found, among the folders that were looked for.
func CheckAgents(setups []*Setup, searched []string) Check {
	var titles []string
	for _, setup := range setups {
		titles = append(titles, setup.Title)
	}
	check := Passed("agents", strings.Join(titles, ", "), searched...)
	if len(setups) == 0 {
		return check.Warn("none found", "Start an agent once, or set the variable that names its folder; --verbose shows where st looked.")
	}
	return check
}

// CheckShareOnly names the further agents that were found, with which st only shares skills.
func CheckShareOnly(titles, searched []string) Check {
	if len(titles) == 0 {
		return Passed("other agents", "none found", searched...)
	}
	return Passed("other agents", strings.Join(titles, ", ")+" (for `st share`; st reads no logs of these)", searched...)
}
