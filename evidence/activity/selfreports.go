package activity

import (
	"cmp"
	"slices"
	"strings"

	"example.com/st/evidence"
	"example.com/st/evidence/scan"
)

// ReportFile is what st keeps of one file of ClawTrace's. It outlives the file.
type ReportFile struct {
	// Size and Modified (Unix nanoseconds) are the file's at the last read.
	Size     int64                 `cbor:"1,keyasint,omitempty"`
	Modified int64                 `cbor:"2,keyasint,omitempty"`
	BadLines int                   `cbor:"3,keyasint,omitempty"`
	Reports  []evidence.SelfReport `cbor:"4,keyasint,omitempty"`
}

// KeepMissing keeps the reports that an earlier reading, if any, held and this one lacks.
func (f *ReportFile) KeepMissing(old *ReportFile) {
	if old == nil {
		return
	}
	f.Reports = evidence.MergeByKey(f.Reports, old.Reports, func(r evidence.SelfReport) string { return r.ID })
}

// SelfReports joins stored reports with those in the survey's logs, and returns one
// for each execution in the survey's scope, in the order in which they began.
func SelfReports(s *scan.Survey, stored []evidence.SelfReport) []*evidence.SelfReport {
	all := make([]*evidence.SelfReport, 0, len(stored))
	for i := range stored {
		if s.Scope.Origin.Has(stored[i].Dir) {
			all = append(all, new(stored[i]))
		}
	}
	logged := map[string]bool{}
	for _, data := range s.Agents {
		all = append(all, markedReports(data.Logs)...)
		if slices.ContainsFunc(stored, func(r evidence.SelfReport) bool { return r.Imported }) {
			for _, log := range data.Logs {
				logged[log.Session], logged[log.Thread] = true, true
			}
		}
	}
	// An end can come within the millisecond of its start.
	ended := func(r *evidence.SelfReport) int {
		if r.Status == evidence.Running {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(all, func(a, b *evidence.SelfReport) int {
		return cmp.Or(cmp.Compare(a.Time, b.Time), ended(a)-ended(b), strings.Compare(evidence.OriginOf(a.Dir), evidence.OriginOf(b.Dir)))
	})

	var folded []*evidence.SelfReport
	byID := make(map[string]*evidence.SelfReport, len(all))
	for _, report := range all {
		// ClawTrace's import counts every mention of a skill; the transcript itself knows better.
		transcript, _, _ := strings.Cut(report.Label, "-topic-")
		if !s.Window.HasHappened(report.Time.Time()) || report.Imported && transcript != "" && logged[transcript] {
			continue
		}
		if known := byID[report.ID]; known != nil {
			update(known, report)
			continue
		}
		report.FirstMade = report.Time
		byID[report.ID], folded = report, append(folded, report)
	}
	moves := s.Moves.For("")
	for _, report := range folded {
		report.Dir, report.Project = moves.Apply(report.Dir), moves.Apply(report.Project)
		settleTimes(report)
	}
	return slices.DeleteFunc(folded, func(r *evidence.SelfReport) bool {
		return s.ProjectOnly && r.Project != s.Project && !evidence.Within(r.Dir, s.Project)
	})
}

// markedReports returns copies of the reports in logs, each with the first log that shows it as its caller.
func markedReports(logs []*evidence.Log) (reports []*evidence.SelfReport) {
	var marked []*evidence.Log
	for _, log := range logs {
		if len(log.Reports) > 0 {
			marked = append(marked, log)
		}
	}
	slices.SortFunc(marked, evidence.OriginalFirst)
	for _, log := range marked {
		for _, report := range log.Reports {
			// A marker from before the session is only text that the model read.
			if !report.Time.Time().Before(log.Started.Add(-evidence.ReportLag)) {
				report.Caller = cmp.Or(report.Caller, log.Thread, log.Session)
				reports = append(reports, &report)
			}
		}
	}
	return reports
}

func update(r *evidence.SelfReport, next *evidence.SelfReport) {
	if r.Status == evidence.Running {
		r.Started = cmp.Or(r.Started, r.FirstMade)
	}
	if r.Name == "" {
		r.Subject, r.Name = next.Subject, next.Name
	}
	r.Time, r.Status, r.Started = next.Time, cmp.Or(next.Status, r.Status), cmp.Or(r.Started, next.Started)
	r.DurationMS, r.CostUSD = cmp.Or(next.DurationMS, r.DurationMS), cmp.Or(next.CostUSD, r.CostUSD)
	r.Label, r.Parent, r.Caller = cmp.Or(next.Label, r.Label), cmp.Or(next.Parent, r.Parent), cmp.Or(r.Caller, next.Caller)
	r.Text, r.Schedule = cmp.Or(next.Text, r.Text), cmp.Or(next.Schedule, r.Schedule)
	for _, count := range next.Tools {
		r.Tools = append(slices.DeleteFunc(slices.Clone(r.Tools), func(c evidence.ToolCount) bool { return c.Tool == count.Tool }), count)
	}
}

// settleTimes works out the start from the duration, or the duration from the start.
func settleTimes(r *evidence.SelfReport) {
	switch {
	case r.Started == 0 && r.DurationMS != nil && r.Status != evidence.Running:
		r.Started = r.FirstMade - evidence.UnixMillis(*r.DurationMS)
	case r.Started == 0:
		r.Started = r.FirstMade
	case r.DurationMS == nil && r.Status != evidence.Running && (r.Time > r.Started || r.Time != r.FirstMade):
		r.DurationMS = new(int64(r.Time - r.Started))
	}
}
