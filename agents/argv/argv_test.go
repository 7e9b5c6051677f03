package argv

import (
	"fmt"
	"strings"
	"testing"
)

func TestParse(t *testing.T) {
	listed := Syntax{Value: "-m --model", Optional: "-r", List: "--dirs"}
	tests := []struct {
		syntax     Syntax
		args, want string
	}{
		{listed, "-p hi", "[hi] [-p]"},
		{listed, "-m -p hi", "[hi] [-m=-p]"},
		{listed, "--model=a=b hi", "[hi] [--model=a=b]"},
		{listed, "-pmx -m=y -m", "[] [-p -m=x -m=y -m]"},
		{listed, "-r -p -r id hi", "[hi] [-r -p -r=id]"},
		{listed, "--dirs a b -p hi", "[hi] [--dirs=a --dirs=b -p]"},
		{listed, "exec - -- -p", "[exec -] []"},
		{Syntax{Bare: "-p", Value: Others}, "-p hi -m -p", "[hi] [-p -m=-p]"},
		{Syntax{Bare: "-p", Optional: Others}, "-m -p hi -r id", "[hi] [-m -p -r=id]"},
	}
	for _, test := range tests {
		line := test.syntax.Parse(strings.Fields(test.args))
		if got := fmt.Sprint(line.Words, line.Repeat("-p -m --model -r --dirs")); got != test.want {
			t.Errorf("%s: got %s, want %s", test.args, got, test.want)
		}
	}
}

func TestLineKnowsPositionsAndLastValues(t *testing.T) {
	line := Syntax{Value: "-m --model"}.Parse(strings.Fields("--model a resume -m b -p"))
	if line.AfterFirstWord != 3 || line.Flags[1].End != 5 || line.Last("-m --model") != "b" || line.Last("-p") != "" || !line.Is(0, "fork resume") || line.Has("-x") {
		t.Errorf("%+v", line)
	}
}
