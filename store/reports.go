package store

import (
	"fmt"

	"example.com/st/evidence"
)

const (
	reportSpool Spool[evidence.SelfReport] = "spool/reports"
	// reports is keyed by time first, so that new ones go to the end.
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
			if err := reports.Put(tx, fmt.Sprintf("%012x/%s/%s", report.Time, report.Status, report.ID), report); err != nil {
				return err
			}
		}
		return nil
	})
}

// Reports returns the archive's self-reports, and what it has of ClawTrace's files by path.
func (s *Store) Reports() (own []evidence.SelfReport, files map[string]*evidence.ReportFile, err error) {
	files = map[string]*evidence.ReportFile{}
	err = s.View(func(tx *Tx) error {
		if err := reports.Each(tx, "", func(_ string, report *evidence.SelfReport) { own = append(own, *report) }); err != nil {
			return err
		}
		return reportFiles.Each(tx, "", func(path string, file *evidence.ReportFile) { files[path] = file })
	})
	return own, files, err
}

// KeepReportFiles replaces what the archive has of the given files.
func (s *Store) KeepReportFiles(files map[string]*evidence.ReportFile) error {
	return s.Update(func(tx *Tx) error {
		for path, file := range files {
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
