package store

import (
	"fmt"
	"maps"
	"time"

	"example.com/st/evidence"
	"example.com/st/evidence/activity"
)

const (
	reportSpool spool[evidence.SelfReport] = "spool/reports"
	// reports is keyed by time first, so that the recent ones can be read alone.
	reports table[evidence.SelfReport] = "reports"
	// reportFiles is keyed by path.
	reportFiles table[activity.ReportFile] = "report-files"
)

// SpoolReport keeps a self-report without opening the archive.
func (s *Store) SpoolReport(report evidence.SelfReport) error { return reportSpool.add(s, report) }

// DrainReports moves the spooled self-reports into the archive.
func (s *Store) DrainReports() error {
	return reportSpool.drain(s, func(tx *transaction, spooled []evidence.SelfReport) {
		for _, report := range spooled {
			reports.put(tx, reportKey(&report), &report)
		}
	})
}

// Reports returns the archive's self-reports since a time, which may be zero.
func (s *Store) Reports(since time.Time) (all []evidence.SelfReport, err error) {
	err = s.view(func(tx *transaction) {
		for _, report := range reports.from(tx, timeKey(max(0, evidence.UnixMillisOf(since))), "") {
			all = append(all, *report)
		}
	})
	return all, err
}

func reportKey(report *evidence.SelfReport) string {
	return timeKey(report.Time) + string(report.Status) + "/" + report.ID
}

func timeKey(at evidence.UnixMillis) string { return fmt.Sprintf("%012x/", at) }

// ReportFiles returns what the archive has of ClawTrace's files, by path.
func (s *Store) ReportFiles() (files map[string]*activity.ReportFile, err error) {
	err = s.view(func(tx *transaction) { files = maps.Collect(reportFiles.each(tx, "")) })
	return files, err
}

// KeepReportFiles replaces what the archive has of the given files, leaving out what is forgotten.
func (s *Store) KeepReportFiles(files map[string]*activity.ReportFile) error {
	return s.update(func(tx *transaction) {
		rules := forgetRulesIn(tx)
		for _, file := range files {
			file.Reports = rules.ScrubReports(file.Reports)
		}
		reportFiles.putAll(tx, files)
	})
}
