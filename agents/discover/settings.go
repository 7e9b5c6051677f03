package discover

import (
	"strconv"

	"github.com/cespare/xxhash/v2"
	"github.com/tidwall/gjson"

	"example.com/st/agents/disk"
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
	if modified.After(inventory.Configured) {
		inventory.Configured = modified
	}
	noteSettings(inventory, path, evidence.SettingsFile{Modified: modified})
	return skillfile.Decode(raw)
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
