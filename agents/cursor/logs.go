package cursor

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"example.com/st/agents/discover"
	"example.com/st/agents/logfile"
	"example.com/st/agents/reach"
	"example.com/st/evidence"
)

// Parser implements agents.Agent.
func (*Agent) Parser() int { return 1 }

// A transcript is projects/SLUG/agent-transcripts/ID/ID.jsonl, and a subagent's ID/subagents/CHILD.jsonl there.
const transcriptsFolder, subagentsFolder, extension = "agent-transcripts", "subagents", ".jsonl"

// Logs implements agents.Agent. It looks in the folders of transcripts alone: Cursor's databases hold keys.
func (a *Agent) Logs() (sources []logfile.Source, problems []evidence.Problem) {
	var complaints evidence.Inventory
	root := filepath.Join(a.home, "projects")
	workspaces, err := reach.ReadDir(root)
	if err != nil {
		discover.AddProblem(&complaints, root, err)
	}
	for _, workspace := range workspaces {
		found, failed := logfile.FindFiles(filepath.Join(root, workspace.Name(), transcriptsFolder), isTranscript, nil)
		sources, problems = append(sources, found...), append(problems, failed...)
	}
	readable := map[string]bool{}
	for _, source := range sources {
		readable[filepath.Base(source.Key)] = true
	}
	// Plain text is an older form, which says nothing new beside the present one.
	return slices.DeleteFunc(sources, func(s logfile.Source) bool {
		return filepath.Ext(s.Key) != extension && readable[stem(s.Key)+extension]
	}), append(complaints.Problems, problems...)
}

func isTranscript(name string) bool {
	return filepath.Ext(name) == extension || filepath.Ext(name) == ".txt"
}

func stem(file string) string { return strings.TrimSuffix(filepath.Base(file), filepath.Ext(file)) }

// Read implements agents.Agent.
func (a *Agent) Read(reading *logfile.Reading) error {
	if filepath.Ext(reading.Key) != extension {
		reading.Log.Cursor.NotUnderstood = reading.Size > 0
		return nil
	}
	above, _, _ := strings.Cut(reading.Key, "/"+transcriptsFolder+"/")
	t := &transcript{Reading: reading, home: a.env.Home, slug: slugOf(filepath.Base(above)), session: stem(reading.Key)}
	if dir := filepath.Dir(reading.Key); filepath.Base(dir) == subagentsFolder {
		t.thread, t.session = t.session, filepath.Base(filepath.Dir(dir))
		t.parent = filepath.Join(filepath.Dir(dir), t.session+extension)
	}
	t.dir = cmp.Or(reading.Log.Dir, a.workspace(t.slug))
	err := reading.Follow(&t.state, t.line)
	if log := reading.Log; log.Understood {
		log.Session, log.Thread, log.Dir = t.session, t.thread, t.dir
	}
	return err
}
