package engine

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"example.com/st/agents"
	"example.com/st/agents/disk"
	"example.com/st/agents/edit"
	"example.com/st/agents/logfile"
	"example.com/st/agents/skillfile"
	"example.com/st/evidence"
	"example.com/st/evidence/parallel"
	"example.com/st/evidence/patterns"
	"example.com/st/evidence/scan"
)

// Draft is a pattern on its way to being a skill.
type Draft struct {
	Pattern *patterns.Pattern
	Skill   *patterns.Draft
	// Read counts the occurrences whose commands the logs still had.
	Read  int
	agent agents.Agent
	data  *scan.AgentData
	// root is the folder of skills that it goes into.
	root string
}

// Draft reads the pattern's commands from the logs, and finds the skill a place.
func (p *Patterns) Draft(survey *scan.Survey, pattern *patterns.Pattern, forUser bool) (*Draft, error) {
	if err := pattern.CheckUndecided(); err != nil {
		return nil, err
	} else if len(pattern.Occurrences) == 0 {
		return nil, fmt.Errorf("%s no longer occurs, so there is nothing to draft from; --days looks further back", pattern.ID)
	}
	data, project := pattern.Destination(survey.Agents)
	if data == nil && len(survey.Agents) > 0 {
		data = survey.Agents[0]
	} else if data == nil {
		// Editors read the agents' shared folder too.
		data = &scan.AgentData{Inventory: evidence.Inventory{Agent: p.Agents[0].Name(), Title: "Your editor"}}
		data.Traits.Folders = []string{filepath.Join(".agents", "skills")}
	}
	agent, err := p.Agent(data.Agent)
	if err != nil {
		return nil, err
	}
	d := &Draft{Pattern: pattern, agent: agent, data: data, root: data.UserRoot(p.Env.Home)}
	if place := p.Projects.Locate(project); !forUser && place.Worktree != "" && !disk.SameDir(project, p.Env.Home) {
		if here := p.Here(); here.Project == place.Project {
			place = here
		}
		d.root = filepath.Join(place.Worktree, data.Traits.Folders[0])
	}
	samples := pattern.Samples()
	parallel.For(len(samples), func(i int) {
		log := samples[i].Log
		if reader, err := p.readerOf(log.Agent, log.Key); err == nil && log.Key != "" {
			_, _ = logfile.Steps(reader, logfile.SourceOf(log), &logfile.Listings{}, samples[i].Reader()) // the preview says how many were read
		}
	})
	d.Skill = pattern.Draft(samples, p.Env.Home)
	d.Read = len(slices.DeleteFunc(samples, func(s *patterns.Sample) bool { return !s.Read() }))
	return d, nil
}

// AgentTitle names the agent that gets the skill.
func (d *Draft) AgentTitle() string { return d.data.Title }

// Plan plans to write a text as the skill. It refuses a text that the agent would not load, and a name that is taken.
func (d *Draft) Plan(text string) (edit.FileChange, error) {
	name := skillfile.New(evidence.SkillFile, text).Frontmatter().Text("name")
	if err := patterns.CheckName(name); err != nil {
		return edit.FileChange{}, err
	}
	folder := filepath.Join(d.root, name)
	path := filepath.Join(folder, evidence.SkillFile)
	skill := d.agent.Load(skillfile.New(path, text))
	if obstacle := skill.Obstacle(evidence.Rejected); obstacle != nil {
		return edit.FileChange{}, fmt.Errorf("%s would not load this skill: %s", d.data.Title, obstacle.Evidence)
	}
	if _, err := os.Lstat(folder); !skillfile.Absent(err) {
		return edit.FileChange{}, fmt.Errorf("%s exists, and st overwrites nothing; choose another name with --name", folder)
	}
	if i := slices.IndexFunc(d.data.Skills, func(s evidence.Skill) bool {
		return s.Name == name && (s.Project == "" || slices.Contains(d.Pattern.Projects, s.Project))
	}); i >= 0 {
		return edit.FileChange{}, fmt.Errorf("%s has a skill named %s already, in %s; choose another name with --name", d.data.Title, name, d.data.Skills[i].Path)
	}
	return edit.Create(path, text), nil
}

// Accept writes the skill, and takes it back if the store cannot remember it.
func (p *Patterns) Accept(pattern *patterns.Pattern, change edit.FileChange) error {
	if err := edit.Apply(change); err != nil {
		return err
	}
	mark := pattern.Record(patterns.Accepted)
	mark.Path, mark.Version = change.Path, skillfile.New(change.Path, change.After).Version
	if err := p.keepRecord(pattern, mark); err != nil {
		return errors.Join(err, edit.Apply(edit.RemoveWithFolder(change.Path, change.After)))
	}
	return nil
}

// Polish has the user's agent improve a draft, in a paid call. From the answer it takes only the description and the body.
func (p *Patterns) Polish(d *Draft) error {
	var names []string
	if _, headless := d.agent.(agents.HeadlessAgent); headless {
		names = []string{d.agent.Name()}
	}
	replies, err := p.ask(names, "better wording", d.Skill.PolishQuestion())
	if err != nil {
		return err
	}
	file := skillfile.New(evidence.SkillFile, patterns.FileIn(replies[0].text))
	_, body, _ := file.Split()
	if err := d.Skill.Polish(file.Frontmatter().Text("description"), body); err != nil {
		p.notef("the agent's version was not taken, so this is the plain draft: %v", err)
	}
	return nil
}

// Reject keeps a pattern from being suggested again.
func (p *Patterns) Reject(pattern *patterns.Pattern) error {
	if err := pattern.CheckUndecided(); err != nil {
		return err
	}
	return p.keepRecord(pattern, pattern.Record(patterns.Rejected))
}

// PlanUndo returns the files that taking back a decision changes, and the function that does it all.
func (p *Patterns) PlanUndo(pattern *patterns.Pattern) (changes []edit.FileChange, undo func() error, err error) {
	marks, err := p.Store.PatternRecords()
	if err != nil {
		return nil, nil, err
	}
	if pattern.Status == patterns.Suggested || pattern.Status == patterns.Covered {
		return nil, nil, fmt.Errorf("%s was neither accepted nor rejected, so there is nothing to undo", pattern.ID)
	}
	if mark := marks[pattern.ID]; mark != nil && mark.Status == patterns.Accepted {
		file, err := skillfile.Read(mark.Path)
		if err != nil {
			return nil, nil, err
		} else if file.Version != mark.Version {
			return nil, nil, fmt.Errorf("%s has been edited, so st leaves it; delete it yourself, and the pattern is suggested again", mark.Path)
		}
		changes = append(changes, edit.RemoveWithFolder(mark.Path, file.Raw))
	}
	return changes, func() error {
		if err := edit.Apply(changes...); err != nil {
			return err
		}
		return p.Store.ChangePatternRecords(pattern.Undo)
	}, nil
}
