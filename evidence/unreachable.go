package evidence

import "slices"

// NoAnswer is the obstacle of a skill whose file or project lies on a mount that does not answer.
func NoAnswer(path string) Obstacle {
	return Obstacle{
		Cause: Unreachable, Effect: Rejected, File: path,
		Evidence: "st could not look at " + path + ": its file system did not answer within a second.",
		Fix:      "Bring the mount back, and ask again.",
	}
}

// OutOfReach returns the obstacle that kept st from looking at the skill, or nil.
func (s *Skill) OutOfReach() *Obstacle {
	if i := slices.IndexFunc(s.Obstacles, func(o Obstacle) bool { return o.Cause == Unreachable }); i >= 0 {
		return &s.Obstacles[i]
	}
	return nil
}

// markUnreachable keeps a row from being an orphan if its file, or the folder of a session that used it, did not answer.
func (c *census) markUnreachable(row *Vitals, use *UseTotals, session *Log) {
	path := use.Path
	if row.Path == "" {
		path = session.Dir // the fires of a command name no file
	}
	if row.Status == StatusOrphan && c.account.Unreachable[path] && row.OutOfReach() == nil {
		row.Obstruct(NoAnswer(path))
	}
}
