package discover

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/cespare/xxhash/v2"
	"github.com/fxamacker/cbor/v2"

	"example.com/st/agents/reach"
	"example.com/st/agents/skillfile"
	"example.com/st/evidence"
	"example.com/st/evidence/secret"
)

// DependentLoader is a Loader whose result depends on more than the file and its path.
type DependentLoader interface {
	// LoadInputs returns all else that Load goes by for the file at path, such as a setting or a file beside it.
	LoadInputs(path string) string
}

// FolderLoader is a Loader whose result depends on the names in some folders.
type FolderLoader interface {
	// LoadFolders returns the folders that Load lists for the file at path.
	LoadFolders(path string) []string
}

// skillCache keeps what one agent's loader made of each file, from one command to the next.
type skillCache struct {
	// file is empty if nothing is kept.
	file  string
	began time.Time
	// old was read from the file and current is what this search has met, both by path.
	old, current map[string]*cachedSkill
	changed      bool
	mu           sync.Mutex
}

// cachedSkill is the result of Load, valid for as long as the key stays the same.
type cachedSkill struct {
	_                                                struct{} `cbor:",toarray"`
	Key                                              uint64
	Name, Version, Description, Entry, Metadata      string
	EntryTokens, BodyTokens, BodyChars, MetadataLine int
	Aliases                                          []string
	Obstacles                                        []evidence.Obstacle
	// Folders are those of a FolderLoader, and FolderKey hashes their stamps.
	Folders   []string
	FolderKey uint64
}

var processStart = time.Now()

// Caches are the files of one scan, with what earlier commands made of them.
type Caches struct {
	Files *skillfile.Cache
	// opened has the cache of each agent, until a search takes it.
	opened sync.Map
}

// Preload starts to read an agent's cache, so that it is ready when the agent's search begins.
func (c *Caches) Preload(agent string) {
	open := sync.OnceValue(func() *skillCache { return openCache(c.Files, agent) })
	c.opened.Store(agent, open)
	go open()
}

// open returns an agent's cache, which need not have been preloaded. The receiver may be nil.
func (c *Caches) open(files *skillfile.Cache, agent string) *skillCache {
	if c != nil {
		preloaded, _ := c.opened.LoadAndDelete(agent)
		if open, ok := preloaded.(func() *skillCache); ok {
			return open()
		}
	}
	return openCache(files, agent)
}

// openCache reads an agent's cache. One that is damaged, or from another build of st, is empty.
func openCache(files *skillfile.Cache, agent string) *skillCache {
	c := &skillCache{began: files.Began}
	if files.Dir == "" || buildID() == "" {
		return c
	}
	c.file = filepath.Join(files.Dir, "skills-"+agent)
	raw, _ := os.ReadFile(c.file) // without it, every skill is read
	if n := len(raw) - 8; n < 0 || !bytes.Equal(raw[n:], checksum(raw[:n])) || decode(raw[:n], &c.old) != nil {
		c.old, c.changed = nil, len(raw) > 0
	}
	c.current = make(map[string]*cachedSkill, len(c.old))
	return c
}

// decode accepts paths and texts that are not UTF-8.
func decode(content []byte, into *map[string]*cachedSkill) error {
	mode, _ := cbor.DecOptions{UTF8: cbor.UTF8DecodeInvalid}.DecMode() // the options are valid
	return mode.Unmarshal(content, into)
}

// buildID identifies the running program. It is empty if its file was replaced after it started.
var buildID = sync.OnceValue(func() string {
	program, err := os.Executable()
	stamp, stampErr := skillfile.StampOf(program)
	if err != nil || stampErr != nil || stamp.Changed > processStart.UnixNano() {
		return ""
	}
	return fmt.Sprint(stamp)
})

func checksum(content []byte) []byte {
	hash := xxhash.NewWithSeed(xxhash.Sum64String(buildID()))
	_, _ = hash.Write(content) // a hash takes any text
	return hash.Sum(nil)
}

// cacheKey hashes all that a loader's result depends on.
func cacheKey(agent Loader, found skillfile.Found) uint64 {
	key := append(appendStamp(make([]byte, 0, 256), found.Stamp), found.RealPath...)
	if dependent, ok := agent.(DependentLoader); ok {
		key = append(append(key, 0), dependent.LoadInputs(found.Path)...)
	}
	return xxhash.Sum64(key)
}

// folderKey hashes the stamps of folders, which change with every name in them. It is 0 if one may still be changing.
func (c *skillCache) folderKey(folders []string) uint64 {
	key := uint64(1)
	for _, folder := range folders {
		stamp, err := skillfile.StampOf(folder)
		if err != nil || !stamp.SettledBy(c.began) {
			return 0
		}
		key = xxhash.Sum64(appendStamp(binary.AppendUvarint(make([]byte, 0, 64), key), stamp))
	}
	return key
}

func appendStamp(key []byte, stamp skillfile.Stamp) []byte {
	for _, number := range [...]int64{stamp.Size, stamp.Modified, stamp.Changed, int64(stamp.Inode)} {
		key = binary.AppendVarint(key, number)
	}
	return strconv.AppendBool(key, stamp.Linked)
}

// load returns what the agent makes of a file, which it reads only if the cache has no valid entry.
func (c *skillCache) load(agent Loader, files *skillfile.Cache, found skillfile.Found) (evidence.Skill, error) {
	var key uint64
	if c.file != "" && reach.Check(found.Path) == nil {
		if found.Stamp == (skillfile.Stamp{}) {
			found.Stamp, _ = skillfile.StampOf(found.Path) // reading reports the error
			found.RealPath = skillfile.RealPath(found.Path)
		}
		key = cacheKey(agent, found)
	}
	if known := c.old[found.Path]; known != nil && known.Key == key && known.FolderKey == c.folderKey(known.Folders) {
		c.keep(found.Path, known)
		return known.skill(found), nil
	}
	file, err := files.Read(found)
	if err != nil {
		return evidence.Skill{}, err
	}
	skill := agent.Load(file)
	var folders []string
	if lister, ok := agent.(FolderLoader); ok && key != 0 {
		folders = lister.LoadFolders(found.Path)
	}
	if folderKey := c.folderKey(folders); key != 0 && folderKey != 0 && found.Stamp.SettledBy(c.began) && mayBeKept(file, &skill) && cacheKey(agent, found) == key {
		c.keep(found.Path, &cachedSkill{
			Key: key, Name: skill.Name, Version: skill.Version, Description: skill.Description, Entry: skill.Entry, Metadata: skill.Metadata,
			EntryTokens: skill.EntryTokens, BodyTokens: skill.BodyTokens, BodyChars: skill.BodyChars, MetadataLine: skill.MetadataLine,
			Aliases: slices.Clone(skill.Aliases), Obstacles: slices.Clone(skill.Obstacles), Folders: folders, FolderKey: folderKey,
		})
	}
	return skill, nil
}

// mayBeKept rules out a skill with a credential in what would be kept, and one that an agent may describe with a line of its body.
func mayBeKept(file *skillfile.File, skill *evidence.Skill) bool {
	texts := append([]string{skill.Name, skill.Description, skill.Metadata}, skill.Aliases...)
	for _, o := range skill.Obstacles {
		texts = append(texts, o.Evidence)
	}
	return !skill.Undescribed && strings.TrimSpace(file.Frontmatter().Text("description")) != "" && !slices.ContainsFunc(texts, secret.Holds)
}

// mask masks the credentials in a description. One that is in the cache is known to have none.
func (c *skillCache) mask(skill *evidence.Skill) {
	if known := c.current[skill.Path]; known == nil || known.Description != skill.Description {
		skill.Description = secret.Mask(skill.Description)
	}
}

func (k *cachedSkill) skill(found skillfile.Found) evidence.Skill {
	return evidence.Skill{
		Name: k.Name, Path: found.Path, RealPath: found.RealPath, Version: k.Version, Modified: time.Unix(0, found.Stamp.Modified),
		Description: k.Description, Entry: k.Entry, EntryTokens: k.EntryTokens, BodyTokens: k.BodyTokens, BodyChars: k.BodyChars,
		Metadata: k.Metadata, MetadataLine: k.MetadataLine, Aliases: slices.Clone(k.Aliases), Obstacles: slices.Clone(k.Obstacles),
	}
}

func (c *skillCache) keep(path string, skill *cachedSkill) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.current[path], c.changed = skill, c.changed || c.old[path] != skill
}

// save writes the cache if it changed. A search of all projects drops the entries that it did not meet.
// Nothing is synced or reported: the checksum finds a torn file, and a lost one only costs time.
func (c *skillCache) save(complete bool) {
	if !complete && c.old != nil {
		maps.Copy(c.old, c.current)
		c.current = c.old
	}
	if !c.changed && len(c.current) == len(c.old) || os.MkdirAll(filepath.Dir(c.file), 0o700) != nil {
		return
	}
	content, _ := cbor.Marshal(c.current) // it holds only texts and numbers
	if temp, err := os.CreateTemp(filepath.Dir(c.file), "new-"); err == nil {
		_, err = temp.Write(append(content, checksum(content)...))
		if errors.Join(err, temp.Close()) != nil || os.Rename(temp.Name(), c.file) != nil {
			_ = os.Remove(temp.Name())
		}
	}
}
