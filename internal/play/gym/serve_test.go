package gym

import (
	"bufio"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/dicearena/dicearena/internal/wire"
)

// lastReply sends messages to a new session, each after the reply to the one before.
func lastReply(t *testing.T, requests ...message) (reply message) {
	t.Helper()
	in, toGym := io.Pipe()
	fromGym, out := io.Pipe()
	served := make(chan error)
	go func() { served <- Serve(t.Context(), in, out, "v1", nil) }()
	replies := bufio.NewReader(fromGym)
	if greeting, _ := replies.ReadString('\n'); greeting != "dicearena-gym 1 v1\n" {
		t.Fatalf("the greeting is %q", greeting)
	}
	for _, request := range requests {
		lengths := []byte{byte(len(request.note)), 0, 0, 0, byte(len(request.data)), 0, 0, 0}
		_, err := toGym.Write([]byte(string(lengths) + string(request.note) + string(request.data)))
		if err == nil {
			reply, err = readMessage(replies)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	toGym.Close()
	if err := <-served; err != nil {
		t.Fatal(err)
	}
	return reply
}

func note(text string) message { return message{note: []byte(text)} }

var (
	twoSolitaires = note(`{"matches": 2, "rules": "pointy,players=1"}`)
	reset         = note(`{"seed": "1"}`)
)

func TestAStepIsAnsweredForEachMatch(t *testing.T) {
	reply := lastReply(t, twoSolitaires, reset, message{data: []byte{0, 0}})
	if want := 2 * (wire.ViewSize(1) + 3); len(reply.data) != want || len(reply.note) > 0 {
		t.Errorf("got %d bytes and the note %q, want %d and none", len(reply.data), reply.note, want)
	}
}

func TestAWrongRequestIsToldItsCause(t *testing.T) {
	for want, requests := range map[string][]message{
		"num_envs must be 1 to":     {note(`{"matches": 0}`)},
		"reward must be":            {note(`{"matches": 1, "reward": "turn"}`)},
		"did you mean":              {note(`{"matches": 1, "rules": "ace-wild"}`)},
		"matches cannot be of the":  {note(`{"matches": "two"}`)},
		"a step follows a reset":    {twoSolitaires, {data: []byte{0, 0}}},
		"for each of the 2 matches": {twoSolitaires, reset, {data: []byte{0}}},
	} {
		if got := string(lastReply(t, requests...).note); !strings.Contains(got, want) {
			t.Errorf("got %s, want %q", got, want)
		}
	}
}

func TestInputThatIsNoMessageIsAnError(t *testing.T) {
	err := Serve(t.Context(), strings.NewReader("hello there\n"), io.Discard, "v1", nil)
	if !errors.Is(err, errNoMessage) {
		t.Errorf("got the error %v", err)
	}
}
