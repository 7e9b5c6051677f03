package evidence

import (
	"errors"
	"slices"
	"strings"
	"time"
)

// ReportSubject is what a self-report tells of.
type ReportSubject string

// The subjects. A report that only finishes an earlier one may have none.
const (
	OfSkill    ReportSubject = "skill"
	OfCron     ReportSubject = "cron"
	OfMemory   ReportSubject = "memory"
	OfSubagent ReportSubject = "subagent"
)

// SelfReport is what a skill, a script or ClawTrace says happened. Reports with one
// ID tell of one execution, and the later ones overrule the earlier.
type SelfReport struct {
	ID string `cbor:"1,keyasint"`
	// Time is when the report was made.
	Time    UnixMillis    `cbor:"2,keyasint"`
	Subject ReportSubject `cbor:"3,keyasint,omitempty"`
	// Name is the skill, the job, the subagent or the memory file.
	Name   string  `cbor:"4,keyasint,omitempty"`
	Status Outcome `cbor:"5,keyasint,omitempty"`
	// Started is zero unless the reporter knows it.
	Started    UnixMillis  `cbor:"6,keyasint,omitempty"`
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

	// FirstMade is when the first report with the ID was made.
	FirstMade UnixMillis `cbor:"-" json:"-"`
}

const (
	// MaxTextBytes is the most that is kept of one text in a report.
	MaxTextBytes = 4 << 10
	// ReportLag is how long after a turn a report may come and still describe it.
	ReportLag = time.Minute
	// maxDurationMS is ten years.
	maxDurationMS = 10 * 366 * 24 * 60 * 60 * 1000
	maxFigure     = 1 << 31
)

// First is when the first report of the execution was made.
func (r *SelfReport) First() time.Time { return r.FirstMade.Time() }

// Validate says what keeps a report from being true, if anything, and cuts its texts to MaxTextBytes.
func (r *SelfReport) Validate() error {
	for _, text := range []*string{&r.ID, &r.Name, &r.Label, &r.Parent, &r.Text, &r.Schedule, &r.By, &r.Dir, &r.Project, &r.Caller} {
		*text = TruncateText(*text)
	}
	switch {
	case r.ID == "" || r.Time <= 0:
		return errors.New("a report needs an id and a time")
	case !slices.Contains([]ReportSubject{"", OfSkill, OfCron, OfMemory, OfSubagent}, r.Subject) || (r.Subject == "") != (strings.TrimSpace(r.Name) == ""):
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
		return c.Tool == "" || len(c.Tool) > MaxTextBytes || c.Count < 0 || c.Count >= maxFigure
	}):
		return errors.New("a tool needs a name, and a count from 0 to two billion")
	}
	return nil
}

// AddReport keeps a report that the log shows, once however many lines repeat it.
func (l *Log) AddReport(report SelfReport) {
	if !slices.ContainsFunc(l.Reports, func(r SelfReport) bool {
		return r.ID == report.ID && r.Time == report.Time && r.Status == report.Status
	}) {
		l.Reports = append(l.Reports, report)
	}
}

// TruncateText is what is kept of a text that was said to st: valid UTF-8, of at most MaxTextBytes bytes.
func TruncateText(text string) string {
	text = strings.ToValidUTF8(text, "\uFFFD")
	return strings.ToValidUTF8(text[:min(len(text), MaxTextBytes)], "")
}
