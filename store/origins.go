package store

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"example.com/st/evidence"
	"example.com/st/evidence/archive"
	"example.com/st/evidence/schedule"
)

// Origins sums up what is on record from each installation: this one, and then the others, the most recent first.
func (s *Store) Origins() ([]*archive.Origin, error) {
	own, err := s.origin()
	if err != nil {
		return nil, err
	}
	all := map[string]*archive.Origin{own: {Origin: own, Local: true}}
	note := func(origin string, first, last time.Time) *archive.Origin {
		if origin = cmp.Or(origin, own); all[origin] == nil {
			all[origin] = &archive.Origin{Origin: origin}
		}
		o := all[origin]
		o.First, o.Last = evidence.Earlier(o.First, first), evidence.Later(o.Last, last)
		return o
	}
	next := func() error { return nil }
	err = cmp.Or(
		eachPage(s, sessions, func(_ *transaction, key string, logs *[]*evidence.Log) {
			agent, _, _ := strings.Cut(key, "/")
			evidence.LinkThreads(*logs)
			counted := map[[2]string]bool{}
			for _, log := range *logs {
				first, last, _ := evidence.TimeRange([]*evidence.Log{log})
				o := note(log.Origin, first, last)
				if o.Home = (evidence.Transfer{Origin: o.Origin}).Name(log.Home); !slices.Contains(o.Agents, agent) {
					o.Agents = append(o.Agents, agent)
				}
				if session := [2]string{o.Origin, log.Session}; log.Main() && log.Session != "" && !counted[session] {
					counted[session] = true
					o.Sessions++
				}
			}
		}, next),
		eachPage(s, runHeaders, func(_ *transaction, _ string, run *evidence.Run) {
			note(evidence.OriginOf(run.Dir), run.Started, run.Started).Runs++
		}, next),
		eachPage(s, reports, func(_ *transaction, _ string, report *evidence.SelfReport) {
			note(evidence.OriginOf(report.Dir), report.Time.Time(), report.Time.Time())
		}, next),
		eachPage(s, jobs, func(_ *transaction, _ string, job *schedule.Job) {
			note(evidence.OriginOf(job.ID), job.Latest.Time(), job.Latest.Time())
		}, next),
		eachPage(s, memoryChanges, func(_ *transaction, _ string, change *evidence.MemoryChange) {
			note(evidence.OriginOf(change.Path), change.Time(), change.Time())
		}, next),
	)
	local := all[own]
	delete(all, own)
	return append([]*archive.Origin{local}, slices.SortedFunc(maps.Values(all), func(a, b *archive.Origin) int {
		return cmp.Or(b.Last.Compare(a.Last), strings.Compare(a.Origin, b.Origin))
	})...), err
}
