package app

import (
	"fmt"
	"os"

	"github.com/alecthomas/kong"

	"example.com/st/app/completion"
	"example.com/st/evidence/scan"
)

type completionCmd struct {
	Shell string `arg:"" enum:"bash,zsh,fish" help:"One of ${enum}."`
}

func (*completionCmd) Help() string {
	return "Add the line for your shell to its start-up file:\n\n" +
		"  eval \"$(st completion bash)\"    # ~/.bashrc\n" +
		"  eval \"$(st completion zsh)\"     # ~/.zshrc, after compinit\n" +
		"  st completion fish | source     # ~/.config/fish/config.fish"
}

func (cmd *completionCmd) Run() error {
	script, err := completion.Script(cmd.Shell)
	if err == nil {
		_, err = os.Stdout.Write(script)
	}
	return err
}

// completeCmd is what the scripts call.
type completeCmd struct {
	Words []string `arg:"" optional:""`
}

func (cmd *completeCmd) Run(c *console, command *kong.Context) error {
	values := completion.Values{"skill": c.skillNames, "expect": c.skillNames, "expect-not": c.skillNames, "agent": c.AgentNames, "from": c.Sharing.HostNames, "share --to": c.Sharing.HostNames}
	values["topic"] = func() []string { return helpTopics(command.Model.Node, cmd.Words[1:len(cmd.Words)-1]) }
	candidates, err := completion.Candidates(command.Kong, values, cmd.Words)
	for _, candidate := range candidates {
		fmt.Println(candidate)
	}
	return err
}

// skillNames reads no log, so that a key press never waits for a scan.
func (c *console) skillNames() (names []string) {
	c.Scanner.ShowProgress = nil
	survey, err := c.Scanner.Survey(scan.Scope{StoredOnly: true})
	if err != nil {
		return nil
	}
	for _, data := range survey.Agents {
		for i := range data.Skills {
			names = append(names, data.Skills[i].Name)
		}
	}
	return names
}
