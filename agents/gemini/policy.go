package gemini

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"

	"github.com/pelletier/go-toml/v2"

	"example.com/st/agents/discover"
	"example.com/st/evidence"
)

// rule is one of the user's policy rules.
type rule struct {
	// ToolName is a name or a list of names.
	ToolName                                 any
	Decision, ArgsPattern, McpName, Subagent string
	Priority                                 int
	Modes                                    []string
	Interactive                              *bool

	file string
	args *regexp.Regexp
}

// policy is the user's rules for the skill tool, the strongest first.
type policy []rule

func (a *Agent) policyFiles() (paths []string) {
	dir := filepath.Join(a.home, "policies")
	entries, _ := os.ReadDir(dir) // most users have none
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) == ".toml" {
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	return paths
}

// coversSkills reports whether a rule holds for the main thread's calls of the skill tool.
func (r *rule) coversSkills() bool {
	names, _ := r.ToolName.([]any)
	named := r.ToolName == activateTool || r.ToolName == "*" || slices.Contains(names, activateTool)
	return named && r.McpName == "" && r.Subagent == ""
}

func (c *configuration) skillRules() (all policy) {
	for _, path := range c.policyFiles() {
		var file struct{ Rule []rule }
		// The CLI skips a file or a pattern that it cannot parse.
		if toml.Unmarshal([]byte(discover.ReadSettings(c.inventory, path)), &file) != nil {
			continue
		}
		for _, r := range file.Rule {
			if !r.coversSkills() {
				continue
			}
			var err error
			if r.args, err = regexp.Compile(r.ArgsPattern); err == nil {
				r.file = path
				all = append(all, r)
			}
		}
	}
	slices.SortStableFunc(all, func(a, b rule) int { return cmp.Compare(b.Priority, a.Priority) })
	return all
}

// apply marks a skill whose calls are denied in every kind of session.
func (p policy) apply(skill *evidence.Skill) {
	for _, r := range p {
		if !skill.Loads() || !r.args.MatchString(`{"name":`+strconv.Quote(skill.Name)+`}`) {
			continue
		}
		if r.Decision != "deny" {
			return
		}
		if len(r.Modes) == 0 && r.Interactive == nil {
			skill.AddObstacle(evidence.Obstacle{
				Cause: evidence.TurnedOff, Effect: evidence.Refused, File: r.file,
				Evidence: "A policy rule denies " + activateTool + " for it, though the skill is still listed and paid for.",
				Fix:      "Remove the rule, or allow the tool in a rule of higher priority.",
			})
			return
		}
	}
}
