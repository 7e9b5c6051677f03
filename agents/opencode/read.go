package opencode

import (
	"cmp"
	"io/fs"
	"slices"
	"sync"
	"time"

	"example.com/st/agents/logfile"
	"example.com/st/evidence"
)

// checkpoint is the prompt of a turn. Rows change in place, but those before a turn that has an answer no longer do.
type checkpoint struct {
	ID string `cbor:"1,keyasint,omitempty"`
	// Messages and Prompts count those before it.
	Messages int `cbor:"2,keyasint,omitempty"`
	Prompts  int `cbor:"3,keyasint,omitempty"`
}

var buffers = sync.Pool{New: func() any { return new([]byte) }}

// Parser implements agents.Agent.
func (*Agent) Parser() int { return 1 }

// Read implements agents.Agent. It goes on from the session's last turn.
func (a *Agent) Read(reading *logfile.Reading) error {
	s, err := a.describe(reading)
	if err != nil {
		return err
	}
	log, earlier := reading.Log, *reading.Log
	log.Uses, log.LostUses, log.Compactions, log.Format, log.BadLines = nil, nil, nil, evidence.FormatCheck{}, 0
	stored := &stores{Reading: reading, session: s, reader: &a.databases}
	stored.buffer, _ = buffers.Get().(*[]byte)
	defer buffers.Put(stored.buffer)
	messages, err := stored.ordered()
	if err != nil {
		return err
	}
	t := &transcript{Reading: reading, home: a.env.Home}
	t.resume(&earlier, messages)
	if err := stored.each(messages[t.read:], t.message); err != nil {
		return err
	}
	log.Understood = t.prompts > 0 || log.Format.Replied || log.Format.Unrecognized == 0
	log.Cursor.NotUnderstood = !log.Understood
	log.KeepMissing(&earlier)
	reading.Advance(reading.Size)
	// Only a reading from the start counts faults again.
	if log.BadLines > 0 || log.MayHideFires() {
		t.settled = checkpoint{}
	}
	return reading.Save(&t.settled)
}

// describe finds the session of a reading, and gives the log its header.
func (a *Agent) describe(reading *logfile.Reading) (*session, error) {
	data, id := splitKey(reading.Key)
	listed, _ := a.catalogs.Load(data)
	sessions, ok := listed.(catalog)
	if !ok {
		sessions, _ = a.list(data) // a scan has reported its problems
	}
	s, log := sessions[id], reading.Log
	if s == nil {
		return nil, fs.ErrNotExist
	}
	h, err := s.describe()
	if err != nil {
		return nil, err
	}
	log.Session, log.Dir, log.Version, log.Started = sessions.top(id), cmp.Or(log.Dir, h.dir), h.version, timeOf(h.created)
	if log.Session != id {
		log.Thread = id
	}
	if log.Session != h.parent {
		log.Parent = h.parent
	}
	return s, nil
}

// resume takes over what an earlier reading found before its checkpoint, if the messages still lead up to that.
func (t *transcript) resume(earlier *evidence.Log, messages []*message) {
	var from checkpoint
	if t.Restore(&from) != nil || from.Messages >= len(messages) || messages[from.Messages].id != from.ID {
		return
	}
	start := timeOf(messages[from.Messages].created)
	t.read, t.prompts = from.Messages, from.Prompts
	t.Log.Uses = slices.DeleteFunc(slices.Clone(earlier.Uses), func(use evidence.Use) bool { return !use.Time.Before(start) })
	t.Log.Compactions = slices.DeleteFunc(slices.Clone(earlier.Compactions), func(at time.Time) bool { return !at.Before(start) })
}
