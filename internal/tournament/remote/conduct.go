package remote

import (
	"context"
	"fmt"

	"github.com/dicearena/dicearena/internal/bot/host"
	"github.com/dicearena/dicearena/internal/store/record"
)

// judge disqualifies the bots whose stored strikes, from all the workers, are
// too many. It gives every entrant that is out, for whatever reason.
func (q *Queue) judge(ctx context.Context, plan *record.Plan) (out []int, err error) {
	all, err := q.store.Conduct(ctx, plan.ID)
	for _, c := range all {
		if limit := host.StrikeLimit(plan.ScheduledMatches()[c.Bot]); !c.Out && c.Strikes > limit {
			why := record.Disqualification{Reason: c.Cause.Reason, Detail: host.TooManyStrikes(limit, c.Cause.Detail)}
			if err := q.store.Disqualify(ctx, plan.ID, c.Bot, why); err != nil {
				return nil, err
			}
			c.Out = true
		}
		if c.Out {
			out = append(out, c.Bot)
		}
	}
	return out, err
}

// finish ends a tournament whose chunks are all stored. The last of them may
// have brought a strike too many.
func (q *Queue) finish(ctx context.Context, plan *record.Plan) error {
	if _, err := q.judge(ctx, plan); err != nil {
		return err
	}
	if err := q.store.Finish(ctx, plan.ID); err != nil {
		return err
	}
	return q.store.Sweep(ctx)
}

func disqualified(plan *record.Plan, bot int, why record.Disqualification) string {
	return fmt.Sprintf("%s is disqualified (%s): %s", plan.Entrants[bot].Name, why.Reason, why.Detail)
}
