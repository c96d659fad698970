package sdk

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"testing"

	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/game/view"
	"github.com/dicearena/dicearena/internal/wire"
)

// randomViews gives views whose seeds count from 0, as a batch too.
func randomViews(players, count int) (views []view.View, batch []byte) {
	random := rand.New(rand.NewPCG(1, 2))
	size := wire.ViewSize(players)
	batch = make([]byte, wire.HeaderSize+count*size)
	for i := range count {
		v := view.View{Seed: uint64(i), Round: uint16(1 + random.IntN(900)), Seat: uint8(i * players / count), RollsLeft: uint8(1 + random.IntN(2))}
		for seat := range players {
			v.Seats[seat] = view.Seat{Score: uint16(random.IntN(500)), Hand: uint8(random.IntN(hand.Count))}
			if seat <= int(v.Seat) {
				v.Seats[seat].Rolls = uint8(1 + random.IntN(3))
			}
		}
		views = append(views, v)
		wire.Pack(batch[wire.HeaderSize+i*size:][:size], &v)
	}
	wire.PutHeader(batch, size)
	return views, batch
}

// answer plays one batch.
func answer(bot Bot, players int, batch []byte, answers io.Writer) error {
	rules, _ := ParseRules(fmt.Sprint("pointy,players=", players))
	return newPlayer(bot, rules, struct {
		io.Reader
		io.Writer
	}{bytes.NewReader(batch), answers}).play()
}

func TestAPlayerShowsEachViewAndAnswersInOrder(t *testing.T) {
	const count = 3*groupSize + 5
	panics := func(i int) bool { return i%11 == 0 || i == groupSize-1 || i == count-1 }
	for players := 1; players <= hand.MaxPlayers; players++ {
		views, batch := randomViews(players, count)
		var sent bytes.Buffer
		err := answer(func(v View) Hold {
			want := views[v.Seed]
			got := view.View{Seed: v.Seed, Round: uint16(v.Round), Seat: uint8(v.Seat), RollsLeft: uint8(v.RollsLeft)}
			for _, s := range append(v.Rivals, Rival{Seat: v.Seat, Score: v.Score, RollsUsed: v.RollsUsed, Dice: v.Dice}) {
				got.Seats[s.Seat] = view.Seat{Score: uint16(s.Score), Rolls: uint8(s.RollsUsed), Hand: want.Seats[s.Seat].Hand}
				if (s.Dice == hand.Faces[want.Seats[s.Seat].Hand]) != (s.RollsUsed > 0) || s.RollsUsed == 0 && s.Dice != (Dice{}) {
					t.Errorf("seat %d has the dice %v in %+v", s.Seat, s.Dice, want)
				}
			}
			if got != want {
				t.Errorf("got %+v, want %+v", got, want)
			}
			if panics(int(v.Seed)) {
				panic(v.Seed)
			}
			return hand.Unmask(uint8(v.Seed))
		}, players, batch, &sent)
		var want []byte
		for i := range count {
			if panics(i) {
				want = wire.AppendPanic(want, fmt.Sprint(i))
			} else {
				want = append(want, byte(i)&hand.Stand)
			}
		}
		want = append(want, wire.End)
		if !errors.Is(err, io.EOF) || !bytes.Equal(sent.Bytes(), want) {
			t.Errorf("%d players: %v\n got %x\nwant %x", players, err, sent.Bytes(), want)
		}
	}
}
