// Package shareonly knows the agents whose logs st does not read: where they take skills from, and
// what their hooks report.
// What it says of them comes from their documentation and source, and not from runs.
package shareonly

import (
	"cmp"
	"path/filepath"

	"example.com/st/agents"
	"example.com/st/agents/discover"
	"example.com/st/agents/logfile"
	"example.com/st/agents/skillfile"
	"example.com/st/evidence"
	"example.com/st/evidence/sharing"
)

// Agent is one of them.
type Agent struct {
	name, title, home string
	userHome          string
	// user and project are the folders whose skills folder it reads, its own first. Those of a project are relative.
	user, project []string
	caveat        string
	readWith      []string
}

// All returns each as set up in env, present or not.
func All(env agents.Env) []agents.Host {
	in := func(folder string) string { return filepath.Join(env.Home, folder) }
	windsurf, continueHome := in(".codeium/windsurf"), env.Path("CONTINUE_GLOBAL_DIR", ".continue")
	return []agents.Host{
		&Agent{
			name: "windsurf", title: "Windsurf", home: windsurf, userHome: env.Home,
			user: []string{windsurf, in(".agents")}, project: []string{".windsurf", ".agents"},
		},
		&Agent{
			name: "continue", title: "Continue", home: continueHome,
			user: []string{continueHome}, project: []string{".continue", ".claude"},
			caveat: "Continue's command line follows links; its editor extension has been reported to pass over them.",
		},
		&Agent{name: "aider", title: "Aider", home: in(".aider"), readWith: []string{"aider", "--read"}},
	}
}

// Name implements agents.Agent.
func (a *Agent) Name() string { return a.name }

// Title implements agents.Agent.
func (a *Agent) Title() string { return a.title }

// Home implements agents.Agent.
func (a *Agent) Home() string { return a.home }

// Hosting implements agents.Host.
func (a *Agent) Hosting(dir string) sharing.Hosting {
	if a.readWith != nil {
		return sharing.Hosting{ReadWith: a.readWith, Instead: a.title + " has no skills folder. Give it the file when you start it."}
	}
	base := a.home
	if dir != "" {
		base = filepath.Join(dir, a.project[0])
	}
	return sharing.Hosting{Folder: filepath.Join(base, "skills"), Caveat: a.caveat}
}

// Load implements agents.Agent. Each one that knows skills requires a name and a description.
func (a *Agent) Load(file *skillfile.File) evidence.Skill {
	skill, front := file.Skill(a.name), file.Frontmatter()
	skill.Name, skill.Description = cmp.Or(front.Text("name"), skill.Name), front.Text("description")
	o := evidence.Obstacle{Cause: evidence.BadFrontmatter, Effect: evidence.Rejected, File: file.Path, Fix: "Add it to the frontmatter."}
	switch {
	case a.readWith != nil:
		return skill
	case file.UTF16():
		o.Evidence, o.Fix = a.title+" needs a UTF-8 file.", "Save it as UTF-8."
	case front.Fault != nil:
		o.Cause, o.Evidence, o.Fix = evidence.InvalidYAML, a.title+" needs frontmatter that is valid YAML.", "Put the value in double quotes."
	case skill.Description == "":
		o.Cause, o.Evidence = evidence.BadDescription, a.title+" requires a description."
	case front.Text("name") == "":
		o.Evidence = a.title + " requires a name."
	default:
		return skill
	}
	skill.AddObstacle(o)
	return skill
}

// Discover implements agents.Agent, for the user and the current project.
func (a *Agent) Discover(search *discover.Search) evidence.Inventory {
	var inventory evidence.Inventory
	layout, here := skillfile.Layout{Depth: 1}, search.Here()
	for _, base := range a.user {
		search.Collect(&inventory, a, evidence.Root{Path: filepath.Join(base, "skills"), Source: evidence.SourceUser}, layout)
	}
	for _, dir := range here.Ancestors() {
		for _, base := range a.project {
			root := evidence.Root{Path: filepath.Join(dir, base, "skills"), Source: evidence.SourceProject, Project: here.Project, Dir: dir}
			// In the home, these are the user's folders of other agents.
			if !evidence.Within(a.home, dir) {
				search.Collect(&inventory, a, root, layout)
			}
		}
	}
	return inventory
}

// Logs implements agents.Agent.
func (*Agent) Logs() ([]logfile.Source, []evidence.Problem) { return nil, nil }

// Read implements agents.Agent.
func (*Agent) Read(*logfile.Reading) error { return nil }

// Parser implements agents.Agent.
func (*Agent) Parser() int { return 0 }

// ProfileOf implements agents.Profiled. With no log to read, st knows one home only.
func (*Agent) ProfileOf(string) string { return "" }

// InProfile implements agents.Profiled.
func (a *Agent) InProfile(string) agents.Agent { return a }

// ProfileVariable implements agents.Profiled.
func (*Agent) ProfileVariable() (name, value string) { return "", "" }
