package logfile

import (
	"cmp"
	"slices"
	"time"

	"example.com/st/evidence"
)

// earlierReading is what was on record of a log that is being read again from its start.
type earlierReading struct {
	evidence.Log
	// end is the time of the last reply or use that it saw.
	end time.Time
	// overruled is set when the file is as it was and the parser is better.
	overruled bool
	// headerLost is set when the new reading has found no first line, and matched once matchEarlier has run.
	headerLost, matched bool
}

// Restart forgets the cursor and the facts, because the log is not the one that they
// came from. Facts that the new reading does not find again are kept.
func (r *Reading) Restart() {
	old := &earlierReading{Log: *r.Log, end: r.Log.Format.Last}
	if r.earlier != nil && r.earlier.overruled {
		r.earlier.Uses = nil
	}
	if r.earlier != nil {
		old.KeepMissing(&r.earlier.Log)
	}
	for _, use := range slices.Concat(old.LostUses, old.Uses) {
		old.end = evidence.Later(old.end, use.Time)
	}
	r.earlier = old
	*r.Log = evidence.Log{Agent: old.Agent, Key: old.Key}
}

// NameWithoutHeader gives a log that has lost its first line the session that it had before, or else the given one.
func (r *Reading) NameWithoutHeader(session string) {
	log := r.Log
	log.Session = session
	if old := r.earlier; old != nil && old.Session != "" {
		old.headerLost = true
		log.Session, log.Thread, log.Parent, log.Label, log.Dir = old.Session, old.Thread, old.Parent, old.Label, cmp.Or(old.Dir, log.Dir)
	}
}

// WasThreadOtherThan reports whether an earlier reading took the log for that of another subagent.
func (r *Reading) WasThreadOtherThan(thread string) bool {
	return r.earlier != nil && !r.earlier.Main() && r.earlier.Thread != thread
}

// CatchUp notes that the reading has come to a message of that time, which has not been counted yet.
func (r *Reading) CatchUp(at time.Time) {
	if old := r.earlier; old != nil && !old.matched && at.After(old.end) {
		r.matchEarlier()
	}
}

// matchEarlier keeps a log that has lost lines from counting anything twice. A reader may then give a fire
// another id, take a repeated read for the first, or credit messages to the wrong skill, so where the two
// readings differ about the past, the earlier one stands. It runs once, when the new reading has caught up.
func (r *Reading) matchEarlier() {
	old, log := r.earlier, r.Log
	old.matched = true
	if log.Session != "" && log.Session != old.Session && old.Session != old.Key && old.Main() {
		return // another session has taken the file's place
	}
	known := slices.Concat(old.LostUses, old.Uses)
	stands := func(j int) bool { return j < len(old.LostUses) || !old.overruled }
	counted := map[evidence.MessageID]bool{}
	for j := range known {
		for _, message := range known[j].Messages {
			counted[message.ID] = counted[message.ID] || stands(j)
		}
	}
	for i, j := range pairUses(log.Uses, known, old.end) {
		switch use := &log.Uses[i]; {
		case j < 0 && old.headerLost && !use.Time.After(old.end):
			// It is in a subagent's copy of its parent's history, which only the header marks as one.
			use.Messages, use.Tools = nil, nil
		case j < 0:
			use.Messages = slices.DeleteFunc(use.Messages, func(m evidence.Message) bool { return counted[m.ID] })
		case stands(j) && !continues(use, &known[j], old.end):
			*use = known[j]
			use.Messages, use.Tools = slices.Clone(use.Messages), slices.Clone(use.Tools)
			// Among the lost uses it is safe from a better parser, which cannot see it whole either.
			log.LostUses = append(log.LostUses, known[j])
		}
	}
}

// pairUses returns for each fresh use the index of the known one that it stands for, or -1. That is the one with
// its id and time, or else the nearest use of its skill that no other stands for, by preference an earlier one.
func pairUses(fresh, known []evidence.Use, end time.Time) []int {
	type identity struct {
		id   string
		kind evidence.UseKind
		time int64
	}
	identify := func(use *evidence.Use) identity { return identity{use.ID, use.Kind, use.Time.UnixMilli()} }
	unpaired := make(map[identity]int, len(known))
	for j := range slices.Backward(known) {
		unpaired[identify(&known[j])] = j
	}
	pairs := slices.Repeat([]int{-1}, len(fresh))
	for i := range fresh {
		if j, ok := unpaired[identify(&fresh[i])]; ok {
			pairs[i] = j
			delete(unpaired, identify(&fresh[i]))
		}
	}
	for i := range fresh {
		use, best := &fresh[i], &pairs[i]
		if *best >= 0 || use.Time.After(end) {
			continue
		}
		distance := func(j int) uint64 { return uint64(use.Time.Sub(known[j].Time)) } // a later one wraps round to a large number
		for _, j := range unpaired {
			sameSkill := known[j].Name == use.Name || use.Path != "" && known[j].Path == use.Path
			if sameSkill && known[j].Kind == use.Kind && (*best < 0 || cmp.Or(cmp.Compare(distance(j), distance(*best)), j-*best) < 0) {
				*best = j
			}
		}
		if *best >= 0 {
			delete(unpaired, identify(&known[*best]))
		}
	}
	return pairs
}

// continues reports whether a use is a known one again, with more messages only if that was still at work at the end of its reading.
func continues(use, known *evidence.Use, end time.Time) bool {
	messages := use.Messages
	if !known.End.Before(end) {
		messages = messages[:min(len(messages), len(known.Messages))]
	}
	return use.ID == known.ID && use.Name == known.Name && slices.EqualFunc(messages, known.Messages, func(a, b evidence.Message) bool { return a.ID == b.ID })
}

// keepEarlier adds what only the earlier reading found.
func (r *Reading) keepEarlier() {
	if !r.earlier.matched {
		r.matchEarlier()
	}
	if r.earlier.overruled {
		r.earlier.Uses = nil
	}
	r.Log.KeepMissing(&r.earlier.Log)
}
