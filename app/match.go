package app

import (
	"strings"

	"example.com/st/agents/parallel"
	"example.com/st/agents/skillfile"
	"example.com/st/evidence/health"
	"example.com/st/evidence/triggers"
	"example.com/st/tui/style"
	"example.com/st/tui/view"
)

type matchCmd struct {
	Prompt []string `arg:"" help:"What you would ask the agent."`
	Limit  int      `default:"10" placeholder:"N" help:"Print the best N skills, or all for 0 (default ${default}). JSON has all."`
	scope
	output
}

func (*matchCmd) Help() string {
	return "It compares words, offline, and calls no model.\n\nExample:\n\n  st match \"draft the notes for this release\""
}

func (cmd *matchCmd) Run(c *console) error {
	prompt := strings.Join(cmd.Prompt, " ")
	if strings.TrimSpace(prompt) == "" {
		return usagef("the prompt is empty; give the words that you would say to the agent")
	}
	health, err := c.health(cmd.scope)
	if err != nil {
		return err
	}
	ranking := triggers.RankInstalled(health, readBodies(health.Skills), prompt)
	return c.report(cmd.output, ranking, func(p *style.Page) { view.Ranking(p, health, ranking, prompt, cmd.Limit) })
}

// readBodies reads the skills' files again. One that cannot be read has no body; the survey says why.
func readBodies(skills []*health.SkillHealth) triggers.Bodies {
	texts, files := make([]string, len(skills)), &skillfile.Cache{}
	parallel.For(len(skills), func(i int) {
		if file, err := files.Read(skillfile.Found{Path: skills[i].Path, RealPath: skills[i].RealPath}); err == nil {
			_, texts[i], _ = file.Split()
		}
	})
	bodies := make(triggers.Bodies, len(skills))
	for i, v := range skills {
		bodies[v.Path] = texts[i]
	}
	return bodies
}
