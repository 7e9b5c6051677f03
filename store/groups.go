package store

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"example.com/st/evidence"
)

// group is a value of sessions that is being read or changed.
type group struct {
	logs []*evidence.Log
	// stored are the keys under which the logs are stored now.
	stored []groupKey
	// added has the logs that are new or have changed, by key.
	added map[string]bool
	// joined is the group that this one has become part of.
	joined *group
}

func (g *group) whole() *group {
	for g.joined != nil {
		g = g.joined
	}
	return g
}

// groups adds logs to one agent's groups, in memory until they are saved.
type groups struct {
	tx    *transaction
	agent string
	all   []*group
	// byKey has the groups that have been loaded, and byLink those that added logs have led to.
	byKey  map[groupKey]*group
	byLink map[string]*group
	// forgotten are the added logs of which only the cursor is kept.
	forgotten []*evidence.Log
}

func newGroups(tx *transaction, agent string) *groups {
	return &groups{tx: tx, agent: agent, byKey: map[groupKey]*group{}, byLink: map[string]*group{}}
}

func (gs *groups) fullKey(key groupKey) string { return gs.agent + "/" + string(key) }

// load returns the group that is stored under a key, or nil.
func (gs *groups) load(key groupKey) *group {
	if gs.byKey[key] == nil && key != "" {
		if logs := decodeGroup(gs.agent, sessions.raw(gs.tx, gs.fullKey(key))); len(logs) > 0 {
			gs.byKey[key] = &group{logs: logs, stored: []groupKey{key}, added: map[string]bool{}}
			gs.all = append(gs.all, gs.byKey[key])
		}
	}
	if g := gs.byKey[key]; g != nil {
		return g.whole()
	}
	return nil
}

func decodeGroup(agent string, raw []byte) []*evidence.Log {
	logs := sessions.decode(raw)
	if logs == nil {
		return nil
	}
	for _, log := range *logs {
		log.Agent = agent
	}
	return *logs
}

func (gs *groups) holding(key string) *group {
	return gs.load(cursors.value(gs.tx, hashKey(gs.agent, key)).Group)
}

func (g *group) index(key string) int {
	return slices.IndexFunc(g.logs, func(log *evidence.Log) bool { return log.Key == key })
}

// find returns the log that is on record under a key, or nil.
func (gs *groups) find(key string) *evidence.Log {
	if g := gs.holding(key); g != nil && g.index(key) >= 0 {
		return g.logs[g.index(key)]
	}
	return nil
}

func (gs *groups) addAll(batch []Read) {
	rules := forgetRulesIn(gs.tx)
	for _, read := range batch {
		rules.Scrub(read.Log)
		gs.add(read)
	}
}

// add puts a log in the place of its earlier reading, and joins the groups that it links.
func (gs *groups) add(read Read) {
	log := read.Log
	g, own := gs.holding(log.Key), log.GroupKeys()
	for _, link := range own {
		other := gs.byLink[link]
		if other == nil {
			other = gs.load(links.value(gs.tx, hashKey(gs.agent, link)))
		}
		g = join(g, other)
	}
	if g == nil {
		g = &group{added: map[string]bool{}}
		gs.all = append(gs.all, g)
	}
	for _, link := range own {
		gs.byLink[link] = g
	}
	if i := g.index(log.Key); i >= 0 {
		if known := g.logs[i]; known.Cursor.Parser > log.Cursor.Parser {
			log = known // an older parser never overrules a newer one
		} else if !known.Cursor.Same(read.From) {
			log = evidence.MergeLogs(log, known)
		}
		g.logs = slices.Delete(g.logs, i, i+1)
	}
	g.added[log.Key] = true
	if log.Forgotten() {
		gs.forgotten = append(gs.forgotten, log)
	} else {
		g.logs = append(g.logs, log)
	}
}

// join makes one group of two, either of which may be nil.
func join(a, b *group) *group {
	if b != nil {
		b = b.whole()
	}
	if a == nil || b == nil || a == b {
		return cmp.Or(a, b)
	}
	if len(b.logs) > len(a.logs) {
		a, b = b, a
	}
	a.logs, a.stored, b.joined = append(a.logs, b.logs...), append(a.stored, b.stored...), a
	maps.Copy(a.added, b.added)
	return a
}

// changed returns the groups that logs were added to.
func (gs *groups) changed() []*group {
	return slices.DeleteFunc(slices.Clone(gs.all), func(g *group) bool { return g.joined != nil || len(g.added) == 0 })
}

func (gs *groups) keyOf(g *group) groupKey {
	mark, id := plain, hashKey(gs.agent, g.logs[0].Key)
	if evidence.NeedsFullLogs(g.logs) {
		mark = needsFullLogs
	}
	if len(g.stored) > 0 {
		id = string(g.stored[0][spanSize+len(mark):])
	}
	return groupKey(spanOf(g.logs).key() + mark + id)
}

// save writes the changed groups, with their cursors and links.
func (gs *groups) save() {
	values, read, linked := map[string]*[]*evidence.Log{}, map[string]*cursor{}, map[string]*groupKey{}
	note := func(log *evidence.Log, key groupKey) {
		read[hashKey(gs.agent, log.Key)] = &cursor{Size: log.Cursor.Size, Modified: log.Cursor.Modified, Parser: log.Cursor.Parser, Group: key}
	}
	for _, log := range gs.forgotten {
		note(log, "")
	}
	for _, g := range gs.changed() {
		for _, old := range g.stored {
			values[gs.fullKey(old)] = nil
		}
		if len(g.logs) == 0 {
			continue
		}
		slices.SortFunc(g.logs, func(a, b *evidence.Log) int { return strings.Compare(a.Key, b.Key) })
		key := gs.keyOf(g)
		values[gs.fullKey(key)] = &g.logs
		moved := !slices.Equal(g.stored, []groupKey{key})
		for _, log := range g.logs {
			if moved || g.added[log.Key] {
				note(log, key)
				for _, link := range log.GroupKeys() {
					if hash := hashKey(gs.agent, link); moved || links.value(gs.tx, hash) != key {
						linked[hash] = &key
					}
				}
			}
		}
	}
	sessions.putAll(gs.tx, values)
	cursors.putAll(gs.tx, read)
	links.putAll(gs.tx, linked)
	revised := map[string]bool{}
	for key := range values {
		revised[spanKey(key)] = true
	}
	for _, key := range slices.Sorted(maps.Keys(revised)) {
		revise(gs.tx, key)
	}
}

// spanKey cuts a key of sessions down to the agent and the span.
func spanKey(key string) string { return key[:strings.IndexByte(key, '/')+1+spanSize] }

// changeLogs lets change alter every log on record, and stores those for which it returns true.
func changeLogs(tx *transaction, change func(log *evidence.Log) bool) {
	byAgent := map[string]*groups{}
	for key, raw := range sessions.scan(tx, "", "") {
		agent, stored, _ := strings.Cut(string(key), "/")
		if byAgent[agent] == nil {
			byAgent[agent] = newGroups(tx, agent)
		}
		gs := byAgent[agent]
		g := &group{logs: decodeGroup(agent, raw), stored: []groupKey{groupKey(stored)}, added: map[string]bool{}}
		g.logs = slices.DeleteFunc(g.logs, func(log *evidence.Log) bool {
			if change(log) {
				g.added[log.Key] = true
			}
			if log.Forgotten() {
				gs.forgotten = append(gs.forgotten, log)
			}
			return log.Forgotten()
		})
		if len(g.added) > 0 {
			gs.all = append(gs.all, g)
		}
	}
	for _, gs := range byAgent {
		gs.save()
	}
}
