package match

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"math/bits"
	"slices"

	"github.com/dicearena/dicearena/internal/game/hand"
)

// Stored replays hold only the holds, so nothing in this file may ever change
// what it computes.

// A Draw is one AES block: half makes a turn's dice, and half its views' seeds.
type Draw struct{ Dice, Seed uint64 }

// DrawSize is the length of a draw as [Dice.Draws] writes it.
const DrawSize = aes.BlockSize

// ReadDraw reads the draw at the start of a buffer.
func ReadDraw(block []byte) Draw {
	return Draw{binary.LittleEndian.Uint64(block), binary.LittleEndian.Uint64(block[8:DrawSize])}
}

// Put is the inverse of [ReadDraw].
func (d Draw) Put(block []byte) {
	binary.LittleEndian.PutUint64(block, d.Dice)
	binary.LittleEndian.PutUint64(block[8:], d.Seed)
}

// Dice are the keyed dice of one table, for one goroutine.
type Dice struct {
	cipher  cipher.Block
	players int
	block   [DrawSize]byte
}

// NewDice keys a table's dice. The order of the names does not matter.
func NewDice(seed string, rules hand.Rules, names []string) *Dice {
	var text []byte
	for _, part := range append([]string{"dicearena dice 1", seed, rules.String()}, slices.Sorted(slices.Values(names))...) {
		text = append(binary.AppendUvarint(text, uint64(len(part))), part...)
	}
	key := sha256.Sum256(text)
	block, err := aes.NewCipher(key[:16])
	if err != nil {
		panic(err) // the key has a valid length
	}
	return &Dice{cipher: block, players: rules.Players()}
}

// NewSeed gives 128 random bits as text.
func NewSeed() string {
	var bits [16]byte
	rand.Read(bits[:])
	return hex.EncodeToString(bits[:])
}

// counter puts the set last, so that a run of sets is a run of counter mode.
func (d *Dice) counter(set int64, round uint16, seat uint8) []byte {
	binary.BigEndian.PutUint64(d.block[:], uint64(round)<<8|uint64(seat))
	binary.BigEndian.PutUint64(d.block[8:], uint64(set))
	return d.block[:]
}

// Draw gives a turn's draw, which every match of the set shares.
func (d *Dice) Draw(set int64, round uint16, seat uint8) Draw {
	block := d.counter(set, round, seat)
	d.cipher.Encrypt(block, block)
	return ReadDraw(block)
}

// Draws fills a buffer with one turn's draws for the sets from first on.
func (d *Dice) Draws(blocks []byte, first int64, round uint16, seat uint8) {
	clear(blocks)
	cipher.NewCTR(d.cipher, d.counter(first, round, seat)).XORKeyStream(blocks, blocks)
}

// Order gives a set's order around the table, as indexes into the sorted
// names. In rotation r, seat s has the bot at place (s + r) mod players.
func (d *Dice) Order(set int64) [hand.MaxPlayers]uint8 {
	order := [hand.MaxPlayers]uint8{0, 1, 2, 3, 4, 5, 6, 7}
	if d.players < 3 {
		return order
	}
	digits := d.Draw(set, 0, 0).Dice // no turn has round 0
	for i := d.players - 1; i > 0; i-- {
		var j uint64
		j, digits = bits.Mul64(digits, uint64(i+1))
		order[i], order[j] = order[j], order[i]
	}
	return order
}

// A view's seed has 53 bits, so that every language reads it exactly.
const seedShift = 64 - 53

func nextSeed(seed uint64) uint64 { return ((seed ^ seed>>27) + 1) * 0x9e3779b97f4a7c15 >> seedShift }

// A span is the part of rolls that can follow a keep.
// It has the first index in its low half, and the count in its high half.
type span uint32

const holdCount = hand.Stand + 1

var (
	rolls [1 << 15]uint8        // each keep's hand.Keep.AppendRolls, end to end
	spans [256 * holdCount]span // by hand and hold
)

func init() {
	var byKeep [hand.KeepCount]span
	all := rolls[:0]
	for keep := range hand.Keep(hand.KeepCount) {
		first := len(all)
		all = keep.AppendRolls(all)
		byKeep[keep] = span(first | (len(all)-first)<<16)
	}
	for h := range hand.Count {
		for hold, keep := range &hand.Kept[h] {
			spans[h*holdCount+hold] = byKeep[keep]
		}
	}
}

// roll gives the hand that follows a hold.
//
// It reads dice as a fraction in base 6. Each roll takes five digits and uses
// as many as it needs, from the first, so that bots which hold differently in
// a set's matches still share most of their luck.
func roll(h, hold uint8, dice uint64) uint8 {
	from := uint64(spans[uint(h)*holdCount+uint(hold%holdCount)])
	way, _ := bits.Mul64(dice, from>>16)
	return rolls[(from+way)%uint64(len(rolls))]
}

// fiveDigits moves dice on to the next roll.
const fiveDigits = 6 * 6 * 6 * 6 * 6
