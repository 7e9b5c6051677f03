package app

import (
	"strings"

	"example.com/st/agents/registry"
)

// Commands that are easy to confuse have one paragraph in common, which says when to use which.
const (
	historyOrDetail = "Use st history to see when and where skills were used, a row for each time. " +
		"Use st detail to see how well one skill worked: its success rate, errors and tools."
	showOrSession = "Use st show to check which skills a run or a session used, and on what evidence. " +
		"Use st session to see what called what, with the time and tokens of each."
	matchOrFind = "Use st match to see which of your installed skills a prompt might fire. " +
		"Use st find to look for a skill that does a job, including ones that you could install."
	scanOrDormancy = "Use st scan to see all skills, and st dormancy to see only the unused ones."
	runOrWatch     = "Use st run if you start the agent in a terminal, and st watch if an editor starts it."
	whyOrLint      = "Use st why for one skill that does not fire, st prescribe for advice on all installed skills, " +
		"and st lint to check skill files as you write them, or in CI."
	recordOrExec   = "Use st exec to have st time a command and note its result. Use st record to give those yourself."
	shareOrPublish = "Use st share for your other agents on this machine, and st publish for other people."
	teamOrExport   = "Use st export to take your history to your own machines, and st team to share only counts with other people."
)

const coversAll = "It covers all history, unless --days is given."

func paragraphs(each ...string) string { return strings.Join(each, "\n\n") }

// examples is the last part of a command's help. AGENT stands for an agent's name.
func examples(lines ...string) string {
	title := "Example:"
	if len(lines) > 1 {
		title = "Examples:"
	}
	text := paragraphs(title, "  "+strings.Join(lines, "\n  "))
	if !strings.Contains(text, "AGENT") {
		return text // the commands that agents wait for need not build the registry
	}
	names, _ := registry.Names()
	return strings.ReplaceAll(text, "AGENT", names[0])
}
