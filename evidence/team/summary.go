package team

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"time"

	"example.com/st/evidence"
)

// TrendWeeks is how far back a skill's trend goes.
const TrendWeeks = 8

// maxLine and maxSkills bound what one file can cost. Each agent's row of a skill counts, and so does each series.
const maxLine, maxSkills = 64 << 10, 20_000

// Summary is what one file says of a window.
type Summary struct {
	File string
	// Person and Name are as in its first row, and Pushed is that row's day.
	Person, Name string
	Pushed       Day
	series       []*series
}

// series is the rows of one installation for one scope.
type series struct {
	token string
	scope Scope
	// through is the last day that the rows cover, and allSessions what they hold. They decide between two copies.
	through     Day
	allSessions int
	// first is the day of the oldest session, and sessions counts those in the window.
	first    Day
	sessions int
	tallies  map[string]*tally
	states   []state
}

// tally sums up one skill's rows.
type tally struct {
	fires, recent, before, byUser, failed, engaged, engagedByModel, listed, nameOnly int
	weeks                                                                            [TrendWeeks]int32
	firstListed, lastFired                                                           Day
}

// state is a row of the kind KindSkill.
type state struct {
	skill, agent, version string
	cause                 evidence.Cause
	changed, lastUsed     Day
	loads, needed, unsure bool
}

// summarizer reads one file.
type summarizer struct {
	*Summary
	from, today Day
	past        bool
	bySeries    map[string]*series
	// recent has the sessions of each day in the window.
	recent map[agentDay]int
	skills int
}

type agentDay struct {
	series, agent string
	day           Day
}

// Summarize reads a file, which is untrusted. It is taken whole or not at all.
func Summarize(file string, content io.Reader, window evidence.Window) (*Summary, error) {
	s := &summarizer{Summary: &Summary{File: file}, from: DayOf(window.Start()), today: DayOf(window.Now), past: window.Past, bySeries: map[string]*series{}, recent: map[agentDay]int{}}
	lines, p := bufio.NewReaderSize(content, maxLine), newParser()
	var head, row Row
	for n := 1; ; n++ {
		line, err := lines.ReadSlice('\n')
		switch {
		case errors.Is(err, bufio.ErrBufferFull):
			return nil, fmt.Errorf("line %d is over %d KiB", n, maxLine>>10)
		case err != nil && !errors.Is(err, io.EOF):
			return nil, err
		case n == 1:
			if err := s.start(p.parse(line, &head), &head, window); err != nil {
				return nil, err
			}
		case len(line) == 0 && n-2 != head.Rows:
			return nil, fmt.Errorf("it has %d rows where it promises %d; it may still be syncing", n-2, head.Rows)
		case len(line) == 0:
			return s.Summary, nil
		default:
			if err = p.parse(line, &row); err == nil {
				err = s.add(&row)
			}
			if err != nil {
				return nil, fmt.Errorf("line %d is damaged: %w", n, err)
			}
		}
	}
}

func (s *summarizer) start(parseErr error, head *Row, window evidence.Window) error {
	switch {
	case head.Format > Format:
		return fmt.Errorf("a newer st wrote it, in format %d; upgrade st", head.Format)
	case parseErr != nil || head.Kind != KindFile || head.Format != Format || head.Person == "" || head.Day == 0:
		return errors.New("it does not start as a team file does")
	case !window.Past && head.Day.Time().After(window.Now.Add(24*time.Hour)):
		return fmt.Errorf("it is dated %s, which is still to come", head.Day)
	}
	s.Person, s.Name, s.Pushed = head.Person, head.Name, head.Day
	return nil
}

func (s *summarizer) add(r *Row) error {
	from := s.bySeries[r.Series]
	switch {
	case r.Kind == KindFile || !r.Kind.known():
		return nil // a later st may add kinds
	case s.skills > maxSkills:
		return fmt.Errorf("there are over %d skills", maxSkills)
	case max(r.Day, r.LastDay, r.LastUsed) > s.Pushed:
		return errors.New("it is dated after the file")
	case r.Kind == KindSeries && from == nil && r.Series != "" && (r.Project == "") != (r.Plugin == ""):
		from = &series{token: r.Series, scope: Scope{r.Project, r.Plugin}, through: r.Day, allSessions: r.Sessions, tallies: map[string]*tally{}}
		s.bySeries[r.Series], s.series, s.skills = from, append(s.series, from), s.skills+1
	case r.Kind == KindSeries || from == nil:
		return errors.New("its series is missing or given twice")
	case r.Agent == "" || r.Skill == "" && r.Kind != KindSessions || r.Day == 0 && r.Kind != KindSkill || r.LastDay != 0 && r.LastDay < r.Day:
		return errors.New("it lacks its agent, skill or day")
	case r.Kind == KindSkill:
		if s.past && r.LastUsed > s.today {
			r.LastUsed = 0
		}
		loads := r.Effect != evidence.Rejected && r.Effect != evidence.Shadowed && r.Effect != evidence.Disabled
		from.states, s.skills = append(from.states, state{r.Skill, r.Agent, r.Version, r.Cause, r.Changed, r.LastUsed, loads, r.Needed, r.Unsure}), s.skills+1
	case r.Day > s.today:
	case r.Kind == KindSessions:
		if from.first = earlier(from.first, r.Day); r.Day >= s.from {
			from.sessions += r.Sessions
			s.recent[agentDay{r.Series, r.Agent, r.Day}] += r.Sessions
		}
	case r.Kind == KindListed:
		s.addListed(s.tally(from, r.Skill), r)
	default:
		s.addUse(s.tally(from, r.Skill), r)
	}
	return nil
}

func (s *summarizer) tally(from *series, skill string) *tally {
	t := from.tallies[skill]
	if t == nil {
		t = &tally{}
		from.tallies[skill], s.skills = t, s.skills+1
	}
	return t
}

func (s *summarizer) addListed(t *tally, r *Row) {
	t.firstListed = earlier(t.firstListed, r.Day)
	last := cmp.Or(r.LastDay, r.Day)
	if r.Day >= s.from && last <= s.today {
		t.listed, t.nameOnly = t.listed+r.Sessions, t.nameOnly+r.NameOnly
		return
	}
	// A row of several days stands for every session of each.
	for day := max(r.Day, s.from); day <= min(last, s.today); day++ {
		sessions := s.recent[agentDay{r.Series, r.Agent, day}]
		if t.listed += sessions; r.NameOnly > 0 {
			t.nameOnly += sessions
		}
	}
}

func (s *summarizer) addUse(t *tally, r *Row) {
	if t.fires += r.Fires; r.Fires > 0 {
		t.lastFired = max(t.lastFired, r.Day)
	}
	if week := (s.today - r.Day) / 7; week < TrendWeeks {
		t.weeks[TrendWeeks-1-week] = min(t.weeks[TrendWeeks-1-week]+int32(r.Fires), maxCount)
	}
	if r.Day >= s.from {
		t.recent, t.byUser, t.failed = t.recent+r.Fires, t.byUser+r.ByUser, t.failed+r.FailedCalls
		t.engaged, t.engagedByModel = t.engaged+r.Engaged, t.engagedByModel+r.EngagedByModel
	} else if s.from-r.Day <= s.today-s.from+1 {
		t.before += r.Fires
	}
}
