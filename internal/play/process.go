package play

import (
	"context"
	"errors"

	"github.com/dicearena/dicearena/internal/bot/host"
	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/sdkview"
	"github.com/dicearena/dicearena/sdk"
)

// Hosted asks a bot through its host, as a tournament would.
func Hosted(bot *host.Bot) Chooser {
	return func(ctx context.Context, v sdk.View) (sdk.Hold, error) {
		var batch process.Batch
		compact := sdkview.Compact(&v)
		batch.Reset(hand.Rules(v.Rules))
		batch.Add(&compact)
		err := bot.Under(hand.Rules(v.Rules)).Ask(ctx, &batch)
		if out, ok := errors.AsType[*process.Disqualified](err); ok {
			return sdk.Hold{}, &GameFault{out.Reason, out.Detail}
		}
		if err != nil {
			return sdk.Hold{}, err
		}
		if len(batch.Faults) > 0 {
			return sdk.Hold{}, &GameFault{batch.Faults[0].Reason, batch.Detail(batch.Faults[0])}
		}
		return hand.Unmask(batch.Holds[0]), nil
	}
}
