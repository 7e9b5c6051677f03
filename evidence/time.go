package evidence

import "time"

// CalendarDays counts the midnights from t to now, in now's time zone.
func CalendarDays(t, now time.Time) int {
	day := func(t time.Time) int64 {
		year, month, day := t.Date()
		return time.Date(year, month, day, 0, 0, 0, 0, time.UTC).Unix() / (24 * 60 * 60)
	}
	return int(day(now) - day(t.In(now.Location())))
}

// Window is the stretch of time that counts as recent.
type Window struct {
	Now  time.Time `json:"now"`
	Days int       `json:"days"`
	// Past is set when Now was asked for: what happened after it is left out.
	Past bool `json:"-"`
}

// Start is the first moment of the window.
func (w Window) Start() time.Time { return w.Now.Add(-time.Duration(w.Days) * 24 * time.Hour) }

// Contains reports whether t is recent.
func (w Window) Contains(t time.Time) bool { return !t.Before(w.Start()) && w.HasHappened(t) }

// HasHappened reports whether t has happened.
func (w Window) HasHappened(t time.Time) bool { return !w.Past || !t.After(w.Now) }

// DaysSince counts the whole days from t to Now.
func (w Window) DaysSince(t time.Time) int { return max(0, int(w.Now.Sub(t)/(24*time.Hour))) }

// Later returns the later of two times.
func Later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

// Earlier returns the earlier of two times. It takes the zero time as unknown.
func Earlier(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}

// Midnight is the start of the given number of calendar days that end with today.
func (w Window) Midnight(days int) time.Time {
	year, month, day := w.Now.Date()
	return StartOfDay(year, month, day-days+1, w.Now.Location())
}

// StartOfDay is the first moment of a date, also where the clocks change at midnight.
func StartOfDay(year int, month time.Month, day int, zone *time.Location) time.Time {
	at := time.Date(year, month, day, 0, 0, 0, 0, zone)
	if at.Hour() == 23 {
		_, at = at.ZoneBounds() // there was no midnight
	}
	return at
}

// UnixMillis is a time in Unix milliseconds, which is quick to store. Zero is unknown.
type UnixMillis int64

// UnixMillisOf converts a time.
func UnixMillisOf(t time.Time) UnixMillis {
	if t.IsZero() {
		return 0
	}
	return UnixMillis(t.UnixMilli())
}

// Time converts the instant.
func (i UnixMillis) Time() time.Time {
	if i == 0 {
		return time.Time{}
	}
	return time.UnixMilli(int64(i)).UTC()
}
