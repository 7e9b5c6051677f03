package app

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"example.com/st/agents"
	"example.com/st/agents/disk"
	"example.com/st/agents/edit"
	"example.com/st/agents/logfile"
	"example.com/st/agents/parallel"
	"example.com/st/agents/skillfile"
	"example.com/st/app/engine"
	"example.com/st/evidence"
	"example.com/st/evidence/patterns"
	"example.com/st/evidence/scan"
	"example.com/st/tui/style"
	"example.com/st/tui/view"
)

type acceptPatternCmd struct {
	patternArg
	Name        string `placeholder:"NAME" help:"The skill's name."`
	Description string `placeholder:"TEXT" help:"What the skill does, and when to use it."`
	Edit        bool   `help:"Open the draft in your editor first."`
	Polish      bool   `help:"Have your agent improve the wording. This is a paid call."`
	User        bool   `help:"Make it a skill of every project, though it occurs in one."`
	consent
}

func (*acceptPatternCmd) Help() string {
	return "The steps are the commands in your logs, without secrets and with placeholders for what varies.\n\n" +
		"Example:\n\n  st patterns accept 3fa85f64 --name ship-it --dry-run"
}

func (cmd *acceptPatternCmd) Run(c *console) error {
	if err := patterns.CheckName(cmp.Or(cmd.Name, "any")); err != nil {
		return engine.Usagef("--name: %w", err)
	}
	if err := patterns.CheckDescription(cmp.Or(cmd.Description, "any")); err != nil {
		return engine.Usagef("--description: %w", err)
	}
	survey, pattern, err := cmd.find(c)
	if err != nil {
		return err
	}
	a, err := c.draft(survey, pattern, cmd.User)
	if err != nil {
		return err
	}
	a.draft.Name = cmp.Or(cmd.Name, a.draft.Name)
	if _, err := a.plan(a.draft.Text()); err != nil && !cmd.Edit {
		return err // before anything is paid for
	}
	if cmd.Polish {
		if err := c.polish(a); err != nil {
			return err
		}
	}
	a.draft.Description = cmp.Or(cmd.Description, a.draft.Description)
	if !cmd.Edit {
		return cmd.write(c, a, a.draft.Text())
	}
	text, copied, err := editDraft(a.draft.Text())
	if err == nil {
		err = cmd.write(c, a, text)
	}
	if err != nil && copied != "" {
		return fmt.Errorf("%w\nYour draft is kept in %s", err, copied)
	}
	_ = os.Remove(copied) // the system clears its temporary files anyway
	return err
}

// write goes ahead off a terminal: to ask for a new file by name is consent enough.
func (cmd *acceptPatternCmd) write(c *console, a *acceptance, text string) error {
	change, err := a.plan(text)
	if err != nil {
		return err
	}
	if err := c.print(os.Stdout, func(p *style.Page) { a.preview(p, change) }); err != nil {
		return err
	}
	cmd.Yes = cmd.Yes || !interactive()
	if approved, err := cmd.approve("Write this skill?"); !approved {
		return err
	}
	if err := c.accept(a.pattern, change); err != nil {
		return err
	}
	c.sayWritten([]edit.FileChange{change})
	notef("%s lists it from its next session on; `st patterns undo %s` takes it back", a.data.Title, a.pattern.ID)
	return nil
}

// acceptance is a pattern on its way to being a skill.
type acceptance struct {
	pattern *patterns.Pattern
	draft   *patterns.Draft
	agent   agents.Agent
	data    *scan.AgentData
	// root is the folder of skills that it goes into.
	root string
	// read counts the occurrences whose commands the logs still had.
	read int
}

// draft reads the pattern's commands from the logs, and finds the skill a place.
func (c *console) draft(survey *scan.Survey, pattern *patterns.Pattern, forUser bool) (*acceptance, error) {
	if err := pattern.Undecided(); err != nil {
		return nil, err
	} else if len(pattern.Occurrences) == 0 {
		return nil, fmt.Errorf("%s no longer occurs, so there is nothing to draft from; --days looks further back", pattern.ID)
	}
	data, project := pattern.Destination(survey.Agents)
	if data == nil && len(survey.Agents) > 0 {
		data = survey.Agents[0]
	} else if data == nil {
		// Cursor and Windsurf read the agents' shared folder too.
		data = &scan.AgentData{Inventory: evidence.Inventory{Agent: c.Agents[0].Name(), Title: "Your editor"}}
		data.Traits.Folders = []string{filepath.Join(".agents", "skills")}
	}
	agent, err := c.Agent(data.Agent)
	if err != nil {
		return nil, err
	}
	a := &acceptance{pattern: pattern, agent: agent, data: data, root: data.UserRoot(c.Env.Home)}
	if place := c.Projects.Locate(project); !forUser && place.Worktree != "" && !disk.SameDir(project, c.Env.Home) {
		if here := c.Here(); here.Project == place.Project {
			place = here
		}
		a.root = filepath.Join(place.Worktree, data.Traits.Folders[0])
	}
	samples := pattern.Samples()
	parallel.For(len(samples), func(i int) {
		log := samples[i].Log
		if reader, err := c.Agent(log.Agent); err == nil && log.Key != "" {
			_, _ = logfile.Steps(reader, logfile.SourceOf(log), &logfile.Listings{}, samples[i].Reader()) // the preview says how many were read
		}
	})
	a.draft = pattern.Draft(samples, c.Env.Home)
	a.read = len(slices.DeleteFunc(samples, func(s *patterns.Sample) bool { return !s.Read() }))
	return a, nil
}

// plan refuses a text that the agent would not load, and a name that is taken.
func (a *acceptance) plan(text string) (edit.FileChange, error) {
	name := skillfile.New(evidence.SkillFile, text).Frontmatter().Text("name")
	if err := patterns.CheckName(name); err != nil {
		return edit.FileChange{}, err
	}
	folder := filepath.Join(a.root, name)
	path := filepath.Join(folder, evidence.SkillFile)
	skill := a.agent.Load(skillfile.New(path, text))
	if obstacle := skill.Obstacle(evidence.Rejected); obstacle != nil {
		return edit.FileChange{}, fmt.Errorf("%s would not load this skill: %s", a.data.Title, obstacle.Evidence)
	}
	if _, err := os.Lstat(folder); !skillfile.Absent(err) {
		return edit.FileChange{}, fmt.Errorf("%s exists, and st overwrites nothing; choose another name with --name", folder)
	}
	if i := slices.IndexFunc(a.data.Skills, func(s evidence.Skill) bool {
		return s.Name == name && (s.Project == "" || slices.Contains(a.pattern.Projects, s.Project))
	}); i >= 0 {
		return edit.FileChange{}, fmt.Errorf("%s has a skill named %s already, in %s; choose another name with --name", a.data.Title, name, a.data.Skills[i].Path)
	}
	return edit.Create(path, text), nil
}

func (a *acceptance) preview(p *style.Page, change edit.FileChange) {
	preview(p, []edit.FileChange{change})
	view.DraftBasis(p, a.read)
}

// accept writes the skill, and takes it back if the store cannot remember it.
func (c *console) accept(pattern *patterns.Pattern, change edit.FileChange) error {
	if err := edit.Apply(change); err != nil {
		return err
	}
	mark := pattern.Record(patterns.Accepted)
	mark.Path, mark.Version = change.Path, skillfile.New(change.Path, change.After).Version
	if err := c.keepPatternRecord(pattern, mark); err != nil {
		return errors.Join(err, edit.Apply(edit.RemoveWithFolder(change.Path, change.After)))
	}
	return nil
}

// polish takes from the agent's answer only the description and the body.
func (c *console) polish(a *acceptance) error {
	var names []string
	if _, headless := a.agent.(agents.HeadlessAgent); headless {
		names = []string{a.agent.Name()}
	}
	replies, err := c.ask(names, "better wording", a.draft.PolishQuestion())
	if err != nil {
		return err
	}
	file := skillfile.New(evidence.SkillFile, patterns.FileIn(replies[0].text))
	_, body, _ := file.Split()
	if err := a.draft.Polish(file.Frontmatter().Text("description"), body); err != nil {
		notef("the agent's version was not taken, so this is the plain draft: %v", err)
	}
	return nil
}

// editDraft has the user edit a copy of the text, and returns the result and the copy's path.
func editDraft(text string) (edited, path string, err error) {
	file, err := os.CreateTemp("", "SKILL-*.md")
	if err != nil {
		return "", "", err
	}
	_, err = file.WriteString(text)
	if err = errors.Join(err, file.Close()); err != nil {
		return "", "", err
	}
	session := editor(file.Name())
	session.Stdin, session.Stdout, session.Stderr = os.Stdin, os.Stdout, os.Stderr
	if err := session.Run(); err != nil {
		return "", file.Name(), fmt.Errorf("the editor failed, so nothing was written; check $VISUAL and $EDITOR: %w", err)
	}
	saved, err := skillfile.Read(file.Name())
	if err != nil {
		return "", file.Name(), err
	}
	return saved.Text, file.Name(), nil
}
