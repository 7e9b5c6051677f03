// Package clawtrace reads the files that ClawTrace keeps in a project, so that
// the project keeps its history. It never writes them.
package clawtrace

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"
	"github.com/tidwall/gjson"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"example.com/st/agents/disk"
	"example.com/st/agents/jsonl"
	"example.com/st/agents/logfile"
	"example.com/st/agents/skillfile"
	"example.com/st/agents/workdir"
	"example.com/st/evidence"
	"example.com/st/evidence/activity"
	"example.com/st/evidence/secret"
)

// Files lists the trace and memory files of the project at root.
func Files(root string) (sources []logfile.Source, problems []evidence.Problem) {
	if !filepath.IsAbs(root) || !disk.IsDir(filepath.Join(root, "memory")) {
		return nil, nil
	}
	for _, folder := range []string{"traces", "memory-changes"} {
		found, faults := logfile.FindFiles(filepath.Join(root, "memory", folder),
			func(name string) bool { return strings.HasSuffix(name, ".jsonl") }, func(string) bool { return true })
		sources, problems = append(sources, found...), append(problems, faults...)
	}
	return sources, problems
}

// Read reads one of the Files whole, because ClawTrace updates a record by rewriting its file.
func Read(source logfile.Source, projects *workdir.ProjectResolver) (*activity.ReportFile, error) {
	file, err := os.Open(source.Key)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	root := filepath.Dir(filepath.Dir(filepath.Dir(source.Key)))
	r := reader{ReportFile: activity.ReportFile{Size: source.Size, Modified: source.Modified}, root: root, project: projects.Locate(root).Project}
	_, err = jsonl.Scan(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), nil, func(line string, err error) {
		if err != nil || !jsonl.Plausible(line) || !jsonl.Valid(line) || !r.line(gjson.Parse(strings.Clone(line))) {
			r.BadLines++
		}
	})
	return &r.ReportFile, err
}

type reader struct {
	activity.ReportFile
	root, project string
}

// line reports whether the record is one of ClawTrace's three kinds.
func (r *reader) line(record gjson.Result) bool {
	id := cmp.Or(record.Get("id").String(), strconv.FormatUint(xxhash.Sum64String(record.Raw), 16))
	report := execution(record, id)
	switch {
	case record.Get("_type").Str == "cron":
		report.Subject, report.Name, report.Schedule = evidence.OfCron, record.Get("jobName").Str, record.Get("cronExpr").Str
	case record.Get("skillName").Exists():
		report.Subject, report.Name, report.Label = evidence.OfSkill, record.Get("skillName").Str, record.Get("sessionLabel").Str
		report.Parent, report.Imported = record.Get("parentId").String(), strings.HasPrefix(id, "import-")
	default:
		report = evidence.SelfReport{
			ID: id, Time: evidence.UnixMillisOf(jsonl.Time(record.Get("time"))), Subject: evidence.OfMemory,
			Name: record.Get("file").Str, By: record.Get("agent").Str, Text: secret.Mask(record.Get("description").Str),
			Added: int(record.Get("linesAdded").Int()), Removed: int(record.Get("linesRemoved").Int()),
		}
	}
	return r.add(report) && r.subagents(record.Get("subAgents"), id, 2)
}

func (r *reader) add(report evidence.SelfReport) bool {
	report.Dir, report.Project = r.root, r.project
	valid := report.Validate() == nil
	if valid {
		r.Reports = append(r.Reports, report)
	}
	return valid
}

// subagents makes a report of each node, since they have no ids of their own.
func (r *reader) subagents(list gjson.Result, parent string, depth int) bool {
	valid := true
	for i, node := range list.Array() {
		if depth > activity.MaxTraceDepth {
			return false
		}
		report := execution(node, strconv.FormatUint(xxhash.Sum64String(fmt.Sprint(parent, "/", i)), 16))
		report.Subject, report.Name, report.Parent = evidence.OfSubagent, node.Get("agentName").Str, parent
		valid = r.add(report) && r.subagents(node.Get("children"), report.ID, depth+1) && valid
	}
	return valid
}

// execution reads the fields that traces, cron runs and sub-agents share.
func execution(record gjson.Result, id string) evidence.SelfReport {
	started := evidence.UnixMillisOf(jsonl.Time(record.Get("startTime")))
	report := evidence.SelfReport{
		ID: id, Started: started, Time: max(started, evidence.UnixMillisOf(jsonl.Time(record.Get("endTime")))),
		Status: evidence.Outcome(record.Get("status").Str), Text: secret.Mask(record.Get("error").Str),
	}
	if duration := record.Get("durationMs"); duration.Type == gjson.Number {
		report.DurationMS = new(duration.Int())
	}
	if cost := record.Get("cost"); cost.Type == gjson.Number {
		report.CostUSD = new(cost.Num)
	}
	for _, call := range record.Get("toolCalls").Array() {
		if tool := call.Get("tool").Str; tool != "" {
			report.Tools = evidence.CountTool(report.Tools, tool, int(call.Get("count").Int()))
		}
	}
	return report
}

// configFile is where `clawtrace init` notes which skills to wrap.
const configFile = ".clawtrace.json"

// Wrapped returns the skills chosen in the project at root. It reports false if nobody has chosen.
func Wrapped(root string) (names []string, chosen bool, err error) {
	path := filepath.Join(root, configFile)
	text, err := disk.ReadFile(path)
	if skillfile.Absent(err) {
		return nil, false, nil
	} else if err != nil {
		return nil, false, err
	}
	if !jsonl.Valid(text) {
		return nil, false, errors.New(path + " is not valid JSON; fix it, or name the skills")
	}
	list := gjson.Get(text, "wrappedSkills")
	for _, name := range list.Array() {
		names = append(names, name.Str)
	}
	return names, list.IsArray() && gjson.Get(text, "initialized").Type != gjson.False, nil
}

// SkillFolders are the folders of the project at root in which ClawTrace looks for skills.
func SkillFolders(root string) []string {
	return []string{filepath.Join(root, "skills"), filepath.Join(root, "src", "skills"), filepath.Join(root, "skill"), filepath.Join(root, "src", "skill")}
}
