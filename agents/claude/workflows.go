package claude

import (
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/titanous/json5"

	"example.com/st/agents/discover"
	"example.com/st/agents/disk"
	"example.com/st/agents/layers"
	"example.com/st/agents/skillfile"
	"example.com/st/evidence"
)

const workflowSuffix = ".js"

func isWorkflow(skill *evidence.Skill) bool { return filepath.Ext(skill.Path) == workflowSuffix }

// addWorkflows adds the scripts that the client lists and calls as it does skills. Here a project's beats the user's.
func (d *discovery) addWorkflows() {
	add := func(root evidence.Root) {
		if d.inventory.HasRoot(root.Path) {
			return
		}
		if workflows := d.loadWorkflows(root); len(workflows) > 0 {
			d.inventory.Roots = append(d.inventory.Roots, root)
			refuseReserved(workflows)
			for i := range workflows {
				if d.beyondTrust(root.Dir) {
					workflows[i].AddObstacle(untrusted("A workflow above the start folder", workflows[i].Path, root.Dir))
				}
			}
		}
	}
	first := len(d.inventory.Skills)
	d.eachProjectRoot("workflows", evidence.SourceWorkflow, add)
	add(evidence.Root{Path: filepath.Join(d.home, "workflows"), Source: evidence.SourceWorkflow})
	// They settle their names among themselves first, so one that is skipped later has still displaced the others.
	d.shadow(d.inventory.Skills[first:], nil)
}

// pluginWorkflows returns those at the paths in a plugin's manifest, or else those in its usual folder.
func (d *discovery) pluginWorkflows(p *plugin) (workflows []evidence.Skill) {
	paths := words(p.manifest.fields["workflows"])
	if paths == nil {
		paths = []string{"workflows"}
	}
	for _, path := range paths {
		if path = filepath.Join(p.dir, path); p.dir != "" && evidence.Within(path, p.dir) {
			for _, skill := range d.loadWorkflows(evidence.Root{Path: path, Source: evidence.SourcePlugin}) {
				for i, o := range skill.Obstacles {
					if o.Effect == evidence.Rejected {
						skill.Obstacles[i] = p.forUser(o)
					}
				}
				skill.Description = visible(skill.Description)
				p.adopt(&skill)
				workflows = append(workflows, skill)
			}
		}
	}
	return workflows
}

// loadWorkflows adds the script at the root, or those directly in it.
func (d *discovery) loadWorkflows(root evidence.Root) []evidence.Skill {
	var found []skillfile.Found
	if filepath.Ext(root.Path) == workflowSuffix && disk.Exists(root.Path) {
		found = append(found, skillfile.Found{Path: root.Path})
	}
	// The client takes them in the order of the file system, and but for a plugin's keeps the last of a name.
	for _, name := range namesIn(root.Path) {
		if path := filepath.Join(root.Path, name); filepath.Ext(name) == workflowSuffix && !disk.IsDir(path) {
			found = append(found, skillfile.Found{Path: path})
		}
	}
	if root.Source != evidence.SourcePlugin {
		slices.Reverse(found)
	}
	if len(found) == 0 {
		return nil
	}
	workflows := d.search.Add(&d.inventory, d, root, found)
	discover.AddToAll(workflows, d.workflowsOff(d.settingsAt(d.search.Here())))
	return workflows
}

// workflowsOff says why the client has no workflows, if so.
func (d *discovery) workflowsOff(s layers.Stack) *evidence.Obstacle {
	const variable, fix = "CLAUDE_CODE_DISABLE_WORKFLOWS", "Remove that entry."
	o := evidence.Obstacle{Cause: evidence.Gated, Effect: evidence.Disabled, Evidence: variable + " is set, which turns workflows off.", Fix: "Unset it."}
	if set := s.Get("disableWorkflows"); set.Bool() {
		o = set.Obstacle(o.Cause, o.Effect, "disableWorkflows turns workflows off", fix)
	} else if set = s.Get("enableWorkflows"); set.Off() {
		o = set.Obstacle(o.Cause, o.Effect, "enableWorkflows is false", fix)
	} else if !d.variableIsOn(s, variable) {
		return nil
	}
	return &o
}

var (
	// metaStart matches a script up to the object that describes it. Only comments may come first.
	metaStart = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:#!.*|\s|//.*|/\*(?s:.*?)\*/)*export\s+const\s+meta\s*=\s*`)
	})
	// textOrComment matches each of these in a script, so that a backquote within one is not taken to start another.
	textOrComment = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`//.*|/\*(?s:.*?)\*/|'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|` + "`(?:\\\\.|[^`\\\\])*`")
	})
)

// loadWorkflow reads a script's meta, which must be plain data. That is JSON5, but for texts in backquotes.
func loadWorkflow(skill evidence.Skill, script string) evidence.Skill {
	var meta struct{ Name, Description, WhenToUse string }
	start := metaStart().FindString(script)
	data := textOrComment().ReplaceAllStringFunc(script[len(start):], func(token string) string {
		if token[0] != '`' {
			return token
		}
		return strconv.Quote(strings.ReplaceAll(token[1:len(token)-1], "\\`", "`"))
	})
	err := json5.NewDecoder(strings.NewReader(data)).Decode(&meta)
	if start == "" || err != nil || meta.Name == "" || meta.Description == "" {
		skill.AddObstacle(evidence.Obstacle{
			Cause: evidence.WrongLayout, Effect: evidence.Rejected, File: skill.Path, Untested: start != "" && err != nil,
			Evidence: "The script does not start with a meta of plain values that has a name and a description, so Claude Code skips it.",
			Fix:      "Start it with `export const meta = { name: '...', description: '...' }`, with no variable, call or + in the object.",
		})
		return skill
	}
	skill.Name, skill.Description = meta.Name, meta.Description
	if meta.WhenToUse != "" {
		skill.Description += " - " + meta.WhenToUse
	}
	// A call does not load the script, only a note that repeats the description and says how to run it.
	const noteTokens = 55
	skill.BodyTokens = tokens(skill.Description) + noteTokens
	setEntry(&skill, maxDescription)
	return skill
}
