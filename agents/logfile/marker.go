package logfile

import (
	"encoding/base64"
	"strings"

	"github.com/fxamacker/cbor/v2"

	"example.com/st/evidence"
)

// markerStart opens a self-report in a command's output. JSON leaves every character of a
// marker as it is, and the caret is so rare in logs that a search for it runs at memory speed.
const markerStart = "^st-report:"

// maxMarker bounds a marker. Every text in a report is at most 4 KiB.
const maxMarker = 64 << 10

// Marker writes a report as one word. Printed by a command that an agent runs, it
// reaches the agent's log, which is the only way out of a read-only sandbox.
func Marker(report evidence.SelfReport) (string, error) {
	raw, err := cbor.Marshal(report)
	return markerStart + base64.RawURLEncoding.EncodeToString(raw) + ".", err
}

// Markers keeps the reports in a piece of the log. It is called for every line of a file;
// a reader that gets its records in another way calls it for each of them.
func (r *Reading) Markers(text string) {
	for {
		i := strings.IndexByte(text, markerStart[0])
		if i < 0 {
			return
		}
		rest, marked := strings.CutPrefix(text[i:], markerStart)
		if !marked {
			text = text[i+1:]
			continue
		}
		text = rest
		end := strings.IndexAny(text[:min(len(text), maxMarker)], ".^")
		raw, err := base64.RawURLEncoding.DecodeString(text[:max(0, end)])
		var report evidence.SelfReport
		if err == nil && cbor.Unmarshal(raw, &report) == nil && report.Validate() == nil {
			r.Log.AddReport(report)
		}
	}
}
