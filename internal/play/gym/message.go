package gym

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"io"
)

// A message is a JSON note and some data, either of which may be empty. It is
// sent after their two lengths, as little-endian uint32.
type message struct{ note, data []byte }

const lengthsSize = 8

var errNoMessage = errors.New("the input is not a message; this command is for the Python package's environment")

func readMessage(r io.Reader) (message, error) {
	var lengths [lengthsSize]byte
	if _, err := io.ReadFull(r, lengths[:]); err != nil {
		return message{}, err
	}
	note := binary.LittleEndian.Uint32(lengths[:])
	data := binary.LittleEndian.Uint32(lengths[4:])
	if note > maxMatches || int64(data) > int64(maxMatches*episodeSize) {
		return message{}, errNoMessage
	}
	body := make([]byte, note+data)
	_, err := io.ReadFull(r, body)
	return message{body[:note], body[note:]}, err
}

// appendMessage writes a message into an empty buffer. Either part may be nil.
func appendMessage(buffer []byte, note map[string]any, appendData func([]byte) []byte) ([]byte, error) {
	buffer = append(buffer, make([]byte, lengthsSize)...)
	if note != nil {
		text, err := json.Marshal(note)
		if err != nil {
			return buffer, err
		}
		buffer = append(buffer, text...)
	}
	dataAt := len(buffer)
	if appendData != nil {
		buffer = appendData(buffer)
	}
	binary.LittleEndian.PutUint32(buffer, uint32(dataAt-lengthsSize))
	binary.LittleEndian.PutUint32(buffer[4:], uint32(len(buffer)-dataAt))
	return buffer, nil
}
