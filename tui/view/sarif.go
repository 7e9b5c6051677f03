package view

import (
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"example.com/st/evidence/finding"
	"example.com/st/evidence/lint"
)

// SARIFLog is a lint in SARIF 2.1.0, to be encoded as JSON.
type SARIFLog struct {
	Schema  string      `json:"$schema"`
	Version string      `json:"version"`
	Runs    [1]sarifRun `json:"runs"`
}

type sarifRun struct {
	Tool struct {
		Driver struct {
			Name  string      `json:"name"`
			Rules []sarifRule `json:"rules"`
		} `json:"driver"`
	} `json:"tool"`
	ColumnKind string        `json:"columnKind"`
	Results    []sarifResult `json:"results"`
}

type sarifRule struct {
	ID string `json:"id"`
}

type sarifResult struct {
	RuleID  string `json:"ruleId"`
	Level   string `json:"level"`
	Message struct {
		Text string `json:"text"`
	} `json:"message"`
	Locations [1]struct {
		Physical struct {
			Artifact struct {
				URI string `json:"uri"`
			} `json:"artifactLocation"`
			Region struct {
				Line   int `json:"startLine"`
				Column int `json:"startColumn"`
			} `json:"region"`
		} `json:"physicalLocation"`
	} `json:"locations"`
}

// SARIF has a result for each fault, with paths from top. Notes are left out unless asked for.
func SARIF(lint *lint.Report, top string, notes bool) *SARIFLog {
	log := &SARIFLog{Schema: "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json", Version: "2.1.0"}
	run, relative := &log.Runs[0], relativeTo(top)
	driver := &run.Tool.Driver
	driver.Name, run.ColumnKind = "st", "unicodeCodePoints"
	// In a message, square brackets make a link, and braces a placeholder.
	plain := strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "{", "{{", "}", "}}")
	for _, fault := range shownFaults(lint, notes) {
		f := fault[0]
		result := sarifResult{RuleID: f.Rule, Level: string(f.Severity)}
		if f.Severity == finding.Info {
			result.Level = "note"
		}
		address := url.URL{Path: relative.Replace(f.File)}
		if filepath.IsAbs(address.Path) {
			address.Scheme = "file"
		}
		at := &result.Locations[0].Physical
		at.Artifact.URI, at.Region.Line, at.Region.Column = address.String(), f.Line, f.Column
		result.Message.Text = plain.Replace(faultText(fault, relative))
		if run.Results = append(run.Results, result); !slices.Contains(driver.Rules, sarifRule{f.Rule}) {
			driver.Rules = append(driver.Rules, sarifRule{f.Rule})
		}
	}
	return log
}
