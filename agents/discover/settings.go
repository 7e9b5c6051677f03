package discover

import (
	"errors"
	"strconv"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"
	"github.com/tidwall/gjson"

	"example.com/st/agents/disk"
	"example.com/st/agents/edit"
	"example.com/st/agents/layers"
	"example.com/st/agents/skillfile"
	"example.com/st/evidence"
)

// ReadSettings returns the text of a file that shapes the agent's listing, and notes
// in the inventory when it changed or why it is unusable. A missing file is empty.
func ReadSettings(inventory *evidence.Inventory, path string) string {
	raw, _ := readRaw(inventory, path)
	return skillfile.Decode(raw)
}

func readRaw(inventory *evidence.Inventory, path string) (raw string, found bool) {
	raw, modified, err := skillfile.ReadRegular(path, disk.MaxFileBytes)
	if planned, ok := inventory.Planned[path]; ok {
		NoteSettings(inventory, path, time.Now())
		return planned, planned != ""
	} else if err != nil {
		AddProblem(inventory, path, err)
		return "", false
	}
	NoteSettings(inventory, path, modified)
	return raw, true
}

// NoteSettings notes in the inventory when a file that shapes the agent's listing changed.
func NoteSettings(inventory *evidence.Inventory, path string, modified time.Time) {
	if modified.After(inventory.Configured) {
		inventory.Configured = modified
	}
	noteSettings(inventory, path, evidence.SettingsFile{Modified: modified})
}

// DigestSettings says what in a settings file bears on skills: the values at some gjson paths of its
// plain JSON. A change to the rest then leaves the evidence on record current.
func DigestSettings(inventory *evidence.Inventory, path, text string, keys ...string) {
	hash := xxhash.New()
	for _, key := range keys {
		if value := gjson.Get(text, key+"|@ugly").Raw; value != "" && value != "[]" && value != "{}" {
			_, _ = hash.WriteString(key + value) // a hash takes any text
		}
	}
	noteSettings(inventory, path, evidence.SettingsFile{Modified: inventory.Settings[path].Modified, Digest: strconv.FormatUint(hash.Sum64(), 16)})
}

func noteSettings(inventory *evidence.Inventory, path string, file evidence.SettingsFile) {
	if inventory.Settings == nil {
		inventory.Settings = map[string]evidence.SettingsFile{}
	}
	inventory.Settings[path] = file
}

// AddProblem records that a file could not be used, unless it merely does not exist.
func AddProblem(inventory *evidence.Inventory, path string, err error) {
	if !skillfile.Absent(err) {
		inventory.Problems = append(inventory.Problems, disk.Problem(path, err))
	}
}

// JSONFiles reads an agent's JSON files, each once, and notes in an inventory those that it cannot use.
type JSONFiles struct {
	Inventory *evidence.Inventory
	Format    edit.Format
	// Invalid words the problem of a file that is not in the format.
	Invalid func(error) error
	// Keys are the paths that DigestSettings gets for a layer.
	Keys []string
	// Exact is set if the agent refuses an empty file, and one with a byte order mark.
	Exact bool
	// Faults says, for each file that was read and is not in the format, what is wrong with it.
	Faults map[string]error

	texts map[string]string
}

// Text returns a file as plain JSON, or nothing if it is missing or invalid.
func (f *JSONFiles) Text(path string) string {
	text, known := f.texts[path]
	if known {
		return text
	}
	if f.texts == nil {
		f.texts, f.Faults = map[string]string{}, map[string]error{}
	}
	raw, found := readRaw(f.Inventory, path)
	var err error
	switch text = skillfile.Decode(raw); {
	case f.Exact && text != raw:
		err = errors.New("it starts with a byte order mark")
	case strings.TrimSpace(text) != "":
		text, err = f.Format.Standard(text)
	case f.Exact && found:
		err = errors.New("it is empty")
	}
	if err != nil {
		text, f.Faults[path] = "", f.Invalid(err)
		AddProblem(f.Inventory, path, f.Faults[path])
	}
	f.texts[path] = text
	return text
}

// Read fills in a layer of settings from its file.
func (f *JSONFiles) Read(l layers.Layer) *layers.Layer {
	if l.Text = f.Text(l.Path); f.Inventory.Settings[l.Path].Digest == "" {
		DigestSettings(f.Inventory, l.Path, l.Text, f.Keys...)
	}
	return &l
}
