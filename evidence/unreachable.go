package evidence

import "slices"

// UnreachableObstacle is the obstacle of a skill whose file or project lies on a mount that does not answer.
func UnreachableObstacle(path string) Obstacle {
	return Obstacle{
		Cause: Unreachable, Effect: Rejected, File: path,
		Evidence: "st could not look at " + path + ": its file system did not answer within a second.",
		Fix:      "Bring the mount back, and ask again.",
	}
}

// UnreachableObstacle returns the obstacle that kept st from looking at the skill, or nil.
func (s *Skill) UnreachableObstacle() *Obstacle {
	if i := slices.IndexFunc(s.Obstacles, func(o Obstacle) bool { return o.Cause == Unreachable }); i >= 0 {
		return &s.Obstacles[i]
	}
	return nil
}
