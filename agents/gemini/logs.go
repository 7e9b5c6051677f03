package gemini

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"example.com/st/agents/discover"
	"example.com/st/agents/disk"
	"example.com/st/agents/logfile"
	"example.com/st/agents/reach"
	"example.com/st/evidence"
	"example.com/st/evidence/parallel"
)

// Parser implements agents.Agent.
func (*Agent) Parser() int { return 5 }

// chatsFolder lies in the folder that the CLI keeps for each project. It has a file for
// each session, and a folder for each session's subagents.
const chatsFolder = "chats"

// Logs implements agents.Agent.
func (a *Agent) Logs() ([]logfile.Source, []evidence.Problem) {
	folders, problems := a.projectFolders()
	sources, faults := make([][]logfile.Source, len(folders)), make([][]evidence.Problem, len(folders))
	parallel.For(len(folders), func(i int) {
		sources[i], faults[i] = logfile.FindFiles(filepath.Join(folders[i], chatsFolder), isChat, nil)
	})
	return slices.Concat(sources...), append(problems, slices.Concat(faults...)...)
}

func isChat(name string) bool {
	return strings.HasSuffix(name, ".jsonl") || strings.HasSuffix(name, ".json") || logfile.InOtherFormat(name)
}

// projectFolders lists the CLI's folders of projects. Under macOS's sandbox it keeps them in the cache.
func (a *Agent) projectFolders() (folders []string, problems []evidence.Problem) {
	var complaints evidence.Inventory
	for _, root := range []string{filepath.Join(a.home, "tmp"), filepath.Join(a.base, ".cache", ".gemini", "tmp")} {
		entries, err := reach.ReadDir(root)
		if err != nil {
			discover.AddProblem(&complaints, root, err)
		}
		for _, entry := range entries {
			folders = append(folders, filepath.Join(root, entry.Name()))
		}
	}
	return folders, complaints.Problems
}

// Read implements agents.Agent.
func (a *Agent) Read(reading *logfile.Reading) error {
	c := &chat{Reading: reading, home: a.env.Home}
	folder := filepath.Dir(reading.Key)
	if filepath.Base(folder) != chatsFolder {
		c.parent, folder = filepath.Base(folder), filepath.Dir(folder)
	}
	folder = filepath.Dir(folder)
	c.dir = a.startFolder(folder)

	var err error
	if strings.HasSuffix(reading.Key, ".json") {
		err = c.readDocument()
	} else {
		err = reading.Follow(&c.state, c.line)
	}
	if err != nil {
		return err
	}
	c.running.Flush(c.Visit)
	log := reading.Log
	// A header alone is a session that ended before its first prompt, unless the rest is in a form that st does not know.
	log.Understood = c.HasMessages || log.Session != "" && log.Format.Unrecognized == 0
	if log.Understood && log.Session == "" {
		c.identify(strings.TrimSuffix(filepath.Base(reading.Key), filepath.Ext(reading.Key)), false)
		c.NameWithoutHeader(log.Session)
	}
	log.Dir = cmp.Or(log.Dir, c.dir)
	if log.Dir == "" {
		log.Dir = dirByHash(log.Uses, filepath.Base(folder))
	}
	return nil
}

// startFolder returns where the sessions of a project's folder started, or nothing. No record says it.
func (a *Agent) startFolder(folder string) string {
	if known, ok := a.starts.Load(folder); ok {
		dir, _ := known.(string)
		return dir
	}
	dir, _ := disk.ReadFile(filepath.Join(folder, ".project_root"))
	if dir = strings.TrimRight(dir, "\r\n"); dir == "" {
		return a.knownFolders()[filepath.Base(folder)]
	}
	dir = filepath.Clean(dir)
	a.starts.Store(folder, dir)
	return dir
}

// readKnownFolders maps the names of projects' folders to paths. Early versions name a
// folder by the hash of the path, and write no marker into it.
func (a *Agent) readKnownFolders() map[string]string {
	known, files := map[string]string{}, &a.configuration().files
	for path := range gjson.Parse(files.Text(filepath.Join(a.home, "trustedFolders.json"))).ForEach {
		known[projectHash(path.Str)] = path.Str
	}
	for path, slug := range gjson.Get(files.Text(filepath.Join(a.home, "projects.json")), "projects").ForEach {
		known[slug.Str], known[projectHash(path.Str)] = path.Str, path.Str
	}
	return known
}

// dirByHash finds the start folder from a skill of its own that fired.
func dirByHash(uses []evidence.Use, hash string) string {
	for i := range uses {
		if dir := filepath.Join(uses[i].Path, "../../../.."); filepath.IsAbs(dir) && projectHash(dir) == hash {
			return dir
		}
	}
	return ""
}

func projectHash(dir string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(dir))) }
