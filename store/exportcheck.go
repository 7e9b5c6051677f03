package store

import (
	"errors"
	"reflect"
	"slices"
	"strings"
	"time"

	"example.com/st/evidence"
)

const (
	// maxItems bounds the items of a record's lists, as a byte can decode to a large struct. Each struct counts as structItems more.
	maxItems    = 4 << 20
	structItems = 8
	// maxFigure is beyond any true count or cost, and leaves room for sums.
	maxFigure = 1 << 40
	// lastYear is the last that a stored time can have.
	lastYear = 9999
	// maxNameBytes keeps a name that becomes part of a key within the store's limit.
	maxNameBytes = 8 << 10
)

var errTooLarge = errors.New("it holds more than an export may")

// decodeRecord also returns a measure of the memory that the record takes.
func decodeRecord(raw []byte) (r *record, size int, err error) {
	items, err := countItems(raw)
	if err != nil {
		return nil, 0, err
	}
	if r = new(record); decoding().Unmarshal(raw, r) != nil {
		return nil, 0, errors.New("a record cannot be decoded")
	}
	return r, len(raw) + 2*items, r.check()
}

// countItems goes through the heads of the CBOR items, and so tells what decoding them would take.
func countItems(raw []byte) (int, error) {
	const bytes, text, array, object, null, indefinite = 2, 3, 4, 5, 0xf6, 31
	var items uint64
	for at := 0; at < len(raw); {
		head := raw[at]
		major, n := head>>5, uint64(head&0x1f)
		if at++; n == indefinite {
			return 0, errTooLarge
		} else if n >= 24 {
			end := min(at+1<<(n-24), len(raw))
			for n = 0; at < end; at++ {
				n = n<<8 | uint64(raw[at])
			}
		}
		n = min(n, uint64(len(raw)))
		switch {
		case major == bytes || major == text:
			at += int(n)
		case major == array:
			items += n
		case major == object || head == null || head == null+1:
			items += structItems
		}
	}
	if len(raw) > maxRecordBytes || items > maxItems {
		return 0, errTooLarge
	}
	return int(items), nil
}

// check refuses what st cannot have written, and a report could not show.
func (r *record) check() error {
	ofAgent := len(r.Logs)+len(r.Jobs)+len(r.Executions)+len(r.MemoryChanges) > 0
	if !evidence.IsOrigin(r.Origin) || ofAgent && !isID(r.Agent) || r.Run != nil && !isID(r.Run.Header.ID) {
		return errors.New("an origin, agent or run has an impossible name")
	}
	var names []string
	for i := range r.Logs {
		names = append(names, r.Logs[i].Log.Key)
	}
	for _, job := range r.Jobs {
		names = append(names, job.ID)
	}
	for _, run := range r.Executions {
		names = append(names, run.Job, run.ID)
	}
	for _, change := range r.MemoryChanges {
		names = append(names, change.Path)
	}
	for _, report := range r.Reports {
		names = append(names, report.ID)
	}
	if slices.ContainsFunc(names, func(name string) bool { return len(name) > maxNameBytes }) {
		return errTooLarge
	}
	for _, listing := range r.Listings {
		if slices.ContainsFunc(listing.Entries, func(i uint32) bool { return int(i) >= len(r.Entries) }) {
			return errors.New("a listing names an entry that is not there")
		}
	}
	if !plausible(reflect.ValueOf(r)) {
		return errors.New("a figure, time or status is impossible")
	}
	return nil
}

func isID(text string) bool { return text != "" && isWord(text) && !strings.Contains(text, "/") }

func isWord(text string) bool {
	return len(text) <= 64 && strings.Trim(text, "abcdefghijklmnopqrstuvwxyz0123456789_-/") == ""
}

// plausible checks every field by its type, so that it covers those that are added later too.
func plausible(v reflect.Value) bool {
	switch v.Kind() {
	case reflect.Pointer:
		return v.IsNil() || plausible(v.Elem())
	case reflect.Slice:
		for i := range v.Len() {
			if !plausible(v.Index(i)) {
				return false
			}
		}
	case reflect.Struct:
		return plausibleStruct(v)
	case reflect.String:
		// A text of a type of its own is one of st's words, which views print as they are.
		return v.Type() == reflect.TypeFor[string]() || isWord(v.String())
	case reflect.Float64:
		return v.Float() >= 0 && v.Float() < maxFigure
	case reflect.Int:
		return v.Int() > -maxFigure && v.Int() < maxFigure
	case reflect.Int64:
		return v.Type() != reflect.TypeFor[evidence.UnixMillis]() || plausibleTime(time.UnixMilli(v.Int()).UTC())
	}
	return true
}

// plausibleStruct needs a value that has an address.
func plausibleStruct(v reflect.Value) bool {
	switch value := v.Addr().Interface().(type) {
	case *time.Time:
		return plausibleTime(*value) && plausibleTime(value.UTC())
	case *evidence.Tokens:
		counts := []int64{value.Input, value.Output, value.CacheRead, value.CacheWrite}
		return slices.Min(counts) >= 0 && slices.Max(counts) < maxFigure && plausible(reflect.ValueOf(value.CostUSD))
	}
	for i := range v.NumField() {
		if field := v.Field(i); field.CanInterface() && !plausible(field) {
			return false
		}
	}
	return true
}

func plausibleTime(t time.Time) bool { return t.Year() >= 0 && t.Year() <= lastYear }
