package evidence

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"
)

// Subject is what a self-report tells of.
type Subject string

// The subjects. A report that only finishes an earlier one may have none.
const (
	OfSkill    Subject = "skill"
	OfCron     Subject = "cron"
	OfMemory   Subject = "memory"
	OfSubagent Subject = "subagent"
)

// SelfReport is what a skill, a script or ClawTrace says happened. Reports with one
// ID tell of one execution, and the later ones overrule the earlier.
type SelfReport struct {
	ID string `cbor:"1,keyasint"`
	// Time is when the report was made.
	Time    Instant `cbor:"2,keyasint"`
	Subject Subject `cbor:"3,keyasint,omitempty"`
	// Name is the skill, the job, the subagent or the memory file.
	Name   string  `cbor:"4,keyasint,omitempty"`
	Status Outcome `cbor:"5,keyasint,omitempty"`
	// Started is zero unless the reporter knows it.
	Started    Instant     `cbor:"6,keyasint,omitempty"`
	DurationMS *int64      `cbor:"7,keyasint,omitempty"`
	CostUSD    *float64    `cbor:"8,keyasint,omitempty"`
	Label      string      `cbor:"9,keyasint,omitempty"`
	Parent     string      `cbor:"10,keyasint,omitempty"`
	Tools      []ToolCount `cbor:"11,keyasint,omitempty"`
	// Text is the error, or the description of a memory change.
	Text     string `cbor:"12,keyasint,omitempty"`
	Schedule string `cbor:"13,keyasint,omitempty"`
	By       string `cbor:"14,keyasint,omitempty"`
	Added    int    `cbor:"15,keyasint,omitempty"`
	Removed  int    `cbor:"16,keyasint,omitempty"`
	// Dir is where it was made, and Project the root of that.
	Dir     string `cbor:"17,keyasint,omitempty"`
	Project string `cbor:"18,keyasint,omitempty"`
	// Caller is the agent's session or thread that ran the command, or else the agent's name, if either is known.
	Caller string `cbor:"19,keyasint,omitempty"`
	// Imported is set on a row that ClawTrace made from the transcript that Label names.
	Imported bool `cbor:"20,keyasint,omitempty"`
	// Process is the id of the `st exec` that is to finish a running report.
	Process int `cbor:"21,keyasint,omitempty"`

	// first is when the first report with the ID was made.
	first Instant
}

const (
	// MaxSaid is the most that is kept of one text in a report.
	MaxSaid = 4 << 10
	// ReportLag is how long after a turn a report may come and still describe it.
	ReportLag = time.Minute
	// maxDurationMS is ten years.
	maxDurationMS = 10 * 366 * 24 * 60 * 60 * 1000
	maxFigure     = 1 << 31
)

// First is when the first report of the execution was made.
func (r *SelfReport) First() time.Time { return r.first.Time() }

// Check says what keeps a report from being true, if anything, and cuts its texts to MaxSaid.
func (r *SelfReport) Check() error {
	for _, text := range []*string{&r.ID, &r.Name, &r.Label, &r.Parent, &r.Text, &r.Schedule, &r.By, &r.Dir, &r.Project, &r.Caller} {
		*text = Said(*text)
	}
	switch {
	case r.ID == "" || r.Time <= 0:
		return errors.New("a report needs an id and a time")
	case !slices.Contains([]Subject{"", OfSkill, OfCron, OfMemory, OfSubagent}, r.Subject) || (r.Subject == "") != (strings.TrimSpace(r.Name) == ""):
		return errors.New("the name must not be blank")
	case r.Subject != OfMemory && !slices.Contains([]Outcome{Success, Failed, Aborted, Running}, r.Status):
		return errors.New("the status must be success, failed or running")
	case r.DurationMS != nil && (*r.DurationMS < 0 || *r.DurationMS > maxDurationMS):
		return errors.New("the duration must be in milliseconds, from 0 to ten years")
	case r.CostUSD != nil && !(*r.CostUSD >= 0 && *r.CostUSD < maxFigure):
		return errors.New("the cost must be in dollars, and not negative")
	case min(r.Added, r.Removed) < 0 || max(r.Added, r.Removed) >= maxFigure:
		return errors.New("a count of lines must be from 0 to two billion")
	case slices.ContainsFunc(r.Tools, func(c ToolCount) bool {
		return c.Tool == "" || len(c.Tool) > MaxSaid || c.Count < 0 || c.Count >= maxFigure
	}):
		return errors.New("a tool needs a name, and a count from 0 to two billion")
	}
	return nil
}

// ReportFile is what st keeps of one file of ClawTrace's. It outlives the file.
type ReportFile struct {
	// Size and Modified (Unix nanoseconds) are the file's at the last read.
	Size     int64        `cbor:"1,keyasint,omitempty"`
	Modified int64        `cbor:"2,keyasint,omitempty"`
	BadLines int          `cbor:"3,keyasint,omitempty"`
	Reports  []SelfReport `cbor:"4,keyasint,omitempty"`
}

// Inherit keeps the reports that an earlier reading, if any, held and this one lacks.
func (f *ReportFile) Inherit(old *ReportFile) {
	if old == nil {
		return
	}
	f.Reports = inherit(f.Reports, old.Reports, func(r SelfReport) string { return r.ID })
}

// AddReport keeps a report that the log shows, once however many lines repeat it.
func (l *Log) AddReport(report SelfReport) {
	if !slices.ContainsFunc(l.Reports, func(r SelfReport) bool {
		return r.ID == report.ID && r.Time == report.Time && r.Status == report.Status
	}) {
		l.Reports = append(l.Reports, report)
	}
}

// SelfReports joins stored reports with those in the survey's logs, and returns one
// for each execution in the survey's scope, in the order in which they began.
func (s *Survey) SelfReports(stored []SelfReport) []*SelfReport {
	all := make([]*SelfReport, len(stored))
	for i := range stored {
		all[i] = new(stored[i])
	}
	logged := map[string]bool{}
	for _, account := range s.Agents {
		all = append(all, markedReports(account.Logs)...)
		if slices.ContainsFunc(stored, func(r SelfReport) bool { return r.Imported }) {
			for _, log := range account.Logs {
				logged[log.Session], logged[log.Thread] = true, true
			}
		}
	}
	// An end can come within the millisecond of its start.
	ended := func(r *SelfReport) int {
		if r.Status == Running {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(all, func(a, b *SelfReport) int { return cmp.Or(cmp.Compare(a.Time, b.Time), ended(a)-ended(b)) })

	var folded []*SelfReport
	byID := make(map[string]*SelfReport, len(all))
	for _, report := range all {
		// ClawTrace's import counts every mention of a skill; the transcript itself knows better.
		transcript, _, _ := strings.Cut(report.Label, "-topic-")
		if !s.Window.Knows(report.Time.Time()) || report.Imported && transcript != "" && logged[transcript] {
			continue
		}
		if known := byID[report.ID]; known != nil {
			known.update(report)
			continue
		}
		report.first = report.Time
		byID[report.ID], folded = report, append(folded, report)
	}
	moves := s.Moves.For("")
	for _, report := range folded {
		report.Dir, report.Project = moves.Apply(report.Dir), moves.Apply(report.Project)
		report.settleTimes()
	}
	return slices.DeleteFunc(folded, func(r *SelfReport) bool {
		return s.Only && r.Project != s.Project && !Within(r.Dir, s.Project)
	})
}

// markedReports returns copies of the reports in logs, each with the first log that shows it as its caller.
func markedReports(logs []*Log) (reports []*SelfReport) {
	var marked []*Log
	for _, log := range logs {
		if len(log.Reports) > 0 {
			marked = append(marked, log)
		}
	}
	slices.SortFunc(marked, OriginalFirst)
	for _, log := range marked {
		for _, report := range log.Reports {
			// A marker from before the session is only text that the model read.
			if !report.Time.Time().Before(log.Started.Add(-ReportLag)) {
				report.Caller = cmp.Or(report.Caller, log.Thread, log.Session)
				reports = append(reports, &report)
			}
		}
	}
	return reports
}

func (r *SelfReport) update(next *SelfReport) {
	if r.Status == Running {
		r.Started = cmp.Or(r.Started, r.first)
	}
	if r.Name == "" {
		r.Subject, r.Name = next.Subject, next.Name
	}
	r.Time, r.Status, r.Started = next.Time, cmp.Or(next.Status, r.Status), cmp.Or(r.Started, next.Started)
	r.DurationMS, r.CostUSD = cmp.Or(next.DurationMS, r.DurationMS), cmp.Or(next.CostUSD, r.CostUSD)
	r.Label, r.Parent, r.Caller = cmp.Or(next.Label, r.Label), cmp.Or(next.Parent, r.Parent), cmp.Or(r.Caller, next.Caller)
	r.Text, r.Schedule = cmp.Or(next.Text, r.Text), cmp.Or(next.Schedule, r.Schedule)
	for _, count := range next.Tools {
		r.Tools = append(slices.DeleteFunc(slices.Clone(r.Tools), func(c ToolCount) bool { return c.Tool == count.Tool }), count)
	}
}

// settleTimes works out the start from the duration, or the duration from the start.
func (r *SelfReport) settleTimes() {
	switch {
	case r.Started == 0 && r.DurationMS != nil && r.Status != Running:
		r.Started = r.first - Instant(*r.DurationMS)
	case r.Started == 0:
		r.Started = r.first
	case r.DurationMS == nil && r.Status != Running && (r.Time > r.Started || r.Time != r.first):
		r.DurationMS = new(int64(r.Time - r.Started))
	}
}
