package store

import (
	"fmt"
	"time"

	"example.com/st/evidence"
)

const (
	reportSpool Spool[evidence.SelfReport] = "spool/reports"
	// reports is keyed by time first, so that the recent ones can be read alone.
	reports Table[evidence.SelfReport] = "reports"
	// reportFiles is keyed by path.
	reportFiles Table[evidence.ReportFile] = "report-files"
)

// SpoolReport keeps a self-report without opening the archive.
func (s *Store) SpoolReport(report evidence.SelfReport) error { return reportSpool.Append(s, report) }

// DrainReports moves the spooled self-reports into the archive.
func (s *Store) DrainReports() error {
	return reportSpool.Drain(s, func(tx *Tx, spooled []evidence.SelfReport) error {
		for i := range spooled {
			report := &spooled[i]
			if err := reports.Put(tx, timeKey(report.Time)+string(report.Status)+"/"+report.ID, report); err != nil {
				return err
			}
		}
		return nil
	})
}

// Reports returns the archive's self-reports since a time, which may be zero.
func (s *Store) Reports(since time.Time) (all []evidence.SelfReport, err error) {
	err = s.View(func(tx *Tx) error {
		return reports.from(tx, timeKey(max(0, evidence.InstantOf(since))), "", func(_ string, report *evidence.SelfReport) { all = append(all, *report) })
	})
	return all, err
}

func timeKey(at evidence.Instant) string { return fmt.Sprintf("%012x/", at) }

// ReportFiles returns what the archive has of ClawTrace's files, by path.
func (s *Store) ReportFiles() (map[string]*evidence.ReportFile, error) {
	files := map[string]*evidence.ReportFile{}
	return files, s.View(func(tx *Tx) error {
		return reportFiles.Each(tx, "", func(path string, file *evidence.ReportFile) { files[path] = file })
	})
}

// KeepReportFiles replaces what the archive has of the given files, leaving out what is forgotten.
func (s *Store) KeepReportFiles(files map[string]*evidence.ReportFile) error {
	return s.Update(func(tx *Tx) error {
		forgotten, err := horizonsIn(tx)
		if err != nil {
			return err
		}
		for path, file := range files {
			file.Reports = forgotten.ScrubReports(file.Reports)
			if err := reportFiles.Put(tx, path, file); err != nil {
				return err
			}
		}
		return nil
	})
}

// displaced has the block of ClawTrace's that `st inject` replaced in a file, by the file's real path.
const displaced Table[string] = "displaced"

// Displaced returns the blocks that `st inject` replaced, by the file's real path.
func (s *Store) Displaced() (map[string]string, error) {
	blocks := map[string]string{}
	return blocks, s.View(func(tx *Tx) error {
		return displaced.Each(tx, "", func(path string, block *string) { blocks[path] = *block })
	})
}

// KeepDisplaced notes replaced blocks. An empty one is forgotten.
func (s *Store) KeepDisplaced(blocks map[string]string) error {
	if len(blocks) == 0 {
		return nil
	}
	return s.Update(func(tx *Tx) (err error) {
		for path, block := range blocks {
			if block == "" {
				err = displaced.Delete(tx, path)
			} else {
				err = displaced.Put(tx, path, &block)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}
