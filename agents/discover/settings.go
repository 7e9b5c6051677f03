package discover

import (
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
	raw, modified, err := skillfile.ReadRegular(path, disk.MaxFileBytes)
	if err != nil {
		AddProblem(inventory, path, err)
		return ""
	}
	NoteSettings(inventory, path, modified)
	return skillfile.Decode(raw)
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

	texts map[string]string
}

// Text returns a file as plain JSON, or nothing if it is missing or invalid.
func (f *JSONFiles) Text(path string) string {
	text, known := f.texts[path]
	if known {
		return text
	}
	if text = ReadSettings(f.Inventory, path); strings.TrimSpace(text) != "" {
		var err error
		if text, err = f.Format.Standard(text); err != nil {
			text = ""
			AddProblem(f.Inventory, path, f.Invalid(err))
		}
	}
	if f.texts == nil {
		f.texts = map[string]string{}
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
