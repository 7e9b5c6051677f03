package engine

import (
	"math"
	"slices"
	"time"

	"example.com/st/agents/disk"
	"example.com/st/agents/logfile"
	"example.com/st/agents/skillfile"
	"example.com/st/evidence/health"
	"example.com/st/evidence/parallel"
	"example.com/st/evidence/triggers"
)

// Missed reads the user's prompts from the logs, and finds the turns since a time
// in which a skill was missed. It prints and stores nothing.
func (s *Scanner) Missed(health *health.Health, since time.Time) *triggers.Missed {
	return s.missedWithin(health, since, math.MaxInt64)
}

// missedWithin reads only the newest logs of each agent, up to so many bytes.
func (s *Scanner) missedWithin(health *health.Health, since time.Time, mostBytes int64) *triggers.Missed {
	missed := &triggers.Missed{Window: health.Window, Agents: health.Agents, Problems: health.Problems}
	meter := &progress{}
	defer s.start(meter)()
	bodies := readBodies(health.Skills)
	for _, data := range health.Survey.Agents {
		agent, err := s.Agent(data.Agent)
		if err != nil {
			continue
		}
		review := triggers.NewReview(data, health, bodies, since)
		room := mostBytes
		for i, log := range slices.Backward(review.Logs) {
			if log.Cursor.Size > room {
				review.Logs = slices.Delete(review.Logs, i, i+1)
				continue
			}
			room -= log.Cursor.Size
			meter.total.Add(log.Cursor.Size)
		}
		turns, errs := make([][]triggers.Turn, len(review.Logs)), make([]error, len(review.Logs))
		listings := &logfile.Listings{}
		parallel.For(len(review.Logs), func(i int) {
			log := review.Logs[i]
			transcript := review.Follow(log)
			_, errs[i] = logfile.Steps(s.inProfile(agent, log.Profile), logfile.SourceOf(log), listings, transcript.Add)
			turns[i] = transcript.Turns()
			meter.done.Add(log.Cursor.Size)
		})
		missed.Add(turns)
		for i, err := range errs {
			if skillfile.Absent(err) {
				missed.LogsGone++
			} else if err != nil {
				missed.Problems = append(missed.Problems, disk.Problem(review.Logs[i].Key, err))
			}
		}
	}
	return missed
}

// readBodies reads the skills' files again. One that cannot be read has no body; the survey says why.
func readBodies(skills []*health.SkillHealth) triggers.Bodies {
	texts, files := make([]string, len(skills)), &skillfile.Cache{}
	parallel.For(len(skills), func(i int) {
		if file, err := files.Read(skillfile.Found{Path: skills[i].Path, RealPath: skills[i].RealPath}); err == nil {
			_, texts[i], _ = file.Split()
		}
	})
	bodies := make(triggers.Bodies, len(skills))
	for i, v := range skills {
		bodies[v.Path] = texts[i]
	}
	return bodies
}
