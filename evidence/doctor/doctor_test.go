package doctor

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"example.com/st/evidence"
	"example.com/st/evidence/health"
)

func TestSetupChecks(t *testing.T) {
	block := func(b Blocker) func(*Setup) {
		b.Evidence, b.Fix = "It is blocked.", "Unblock it."
		return func(s *Setup) { s.Registration.Blockers = []Blocker{b} }
	}
	otherHook := func(exists bool) func(*Setup) {
		return func(s *Setup) { s.Registration.Hook, s.OtherPrograms = "/old/st", map[string]bool{"/old/st": exists} }
	}
	for _, test := range []struct {
		name  string
		setup func(*Setup)
		// faults are the checks that are not ok, and says is part of some check's detail.
		faults, says string
	}{
		{"sound", func(*Setup) {}, "", "the hook saves their facts first"},
		{"not on PATH", func(s *Setup) { s.Program = "" }, "program warning", "alpha is not on PATH"},
		{"no version", func(s *Setup) { s.Version = "" }, "program warning", "did not tell its version"},
		{"newer than tested", func(s *Setup) { s.Tested = "0.10" }, "version warning", "1.0 is newer than 0.10"},
		{"newer in its logs", func(s *Setup) { s.Version, s.Tested, s.Coverage.Version = "", "1.9", "1.10" }, "program warning, version warning", "1.10 is newer"},
		{"as tested", func(s *Setup) { s.Tested = "1.0" }, "", "no listing is on record"},
		{"predicted well", func(s *Setup) { s.Agreement = &health.Agreement{Agreed: 3} }, "", "on 3 of 3 skills"},
		{"predicted badly", func(s *Setup) { s.Agreement = &health.Agreement{Agreed: 3, Missing: []string{"a"}} }, "prediction warning", "not listed: a"},
		{"a policy", func(s *Setup) { s.Restrictions = []string{"No flags."} }, "policy warning", "No flags."},
		{"per-tool hook", func(s *Setup) { s.Registration.Tools = true }, "", "per-tool hook"},
		{"not registered", func(s *Setup) { s.Registration = &Registration{} }, "registration warning, retention warning", "no hook saves them"},
		{"cannot be registered", func(s *Setup) { s.Registration = nil }, "retention warning", "no hook saves them"},
		{"no hook", func(s *Setup) { s.Registration.Hook = "" }, "registration failed, retention warning", "no hook saves them"},
		{"no server", func(s *Setup) { s.Registration.Server = "" }, "registration failed, retention warning", "may not be saving them"},
		{"unreadable settings", func(s *Setup) { s.Registration, s.Unreadable = nil, errors.New("bad JSON") }, "registration failed, retention warning", "may not be saving them"},
		{"another st", otherHook(true), "registration warning", "it starts /old/st, and this st is /bin/st"},
		{"an st that is gone", otherHook(false), "registration failed, retention warning", "which is gone"},
		{"blocked", block(Blocker{}), "registration failed, retention warning", "It is blocked."},
		{"blocked in some sessions", block(Blocker{Local: true}), "registration warning", "It is blocked."},
		{"blocked by a policy", block(Blocker{Imposed: true}), "registration warning, retention warning", "no hook may save them"},
		{"logs are kept", func(s *Setup) { s.Registration, s.Coverage.RetentionDays = nil, 0 }, "", "it keeps the logs"},
		{"no logs", func(s *Setup) { s.Coverage.Logs = 0 }, "", "none yet"},
		{"damaged lines", func(s *Setup) { s.Coverage.BadLines = 2 }, "", "damaged lines skipped: 2"},
		{"a log not understood", func(s *Setup) { s.Coverage.NotUnderstood = []string{"/log"} }, "logs failed", "1 of 3"},
		{"no store", func(s *Setup) { s.Coverage = nil }, "", "Alpha 1.0"},
		{"unusable files", func(s *Setup) { s.Problems = []evidence.Problem{{Path: "/a", Message: "denied"}, {Path: "/b"}} }, "files warning", "/a: denied (and 1 more"},
	} {
		s := &Setup{
			Agent: "alpha", Title: "Alpha", Program: "/bin/alpha", Version: "1.0", Self: "/bin/st",
			Registration: &Registration{Server: "/bin/st", Hook: "/bin/st"}, Coverage: &health.Coverage{Logs: 3, RetentionDays: 30},
		}
		test.setup(s)
		checks := s.Checks()
		var faults []string
		for _, c := range checks {
			if c.Result != OK {
				faults = append(faults, c.Name+" "+string(c.Result))
			}
			if c.Agent != "alpha" || (c.Result == OK) != (c.Fix == "") {
				t.Errorf("%s: %+v must name its agent, and have a fix unless it is ok", test.name, c)
			}
		}
		if strings.Join(faults, ", ") != test.faults || !slices.ContainsFunc(checks, func(c Check) bool { return strings.Contains(c.Detail, test.says) }) {
			t.Errorf("%s: got %+v, want the faults %q and the words %q", test.name, checks, test.faults, test.says)
		}
	}
}

func TestMachineChecks(t *testing.T) {
	var report Report
	for _, test := range []struct {
		check Check
		want  Result
	}{
		{CheckWatches(50, 100), OK}, {CheckWatches(51, 100), Warning}, {CheckWatches(101, 100), Failed},
		{CheckAgents([]*Setup{{Title: "Alpha"}}, nil), OK}, {CheckAgents(nil, nil), Warning},
		{CheckShareOnly(nil, nil), OK}, {CheckShareOnly([]string{"Beta"}, nil), OK},
		{Passed("a", "").Unless(nil, "Fix."), OK}, {Passed("a", "").Unless(errors.New("no"), "Fix."), Failed},
	} {
		if report.Checks = append(report.Checks, test.check); test.check.Result != test.want {
			t.Errorf("%+v: want %s", test.check, test.want)
		}
	}
	if n := report.Count(Failed); n != 2 {
		t.Errorf("%d checks failed, want 2", n)
	}
}
