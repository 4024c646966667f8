package dialect

import (
	"strings"

	"github.com/toolreplay/toolreplay/replay/internal/event"
)

// stops holds every provider's stop reasons in one table, since gateways pass
// one provider's word through another's format. Any other word is a plain stop.
var stops = map[string]event.Stop{}

func init() {
	for stop, reasons := range map[event.Stop]string{
		event.ToolUse: "tool_use tool_calls function_call tool_call requires_action",
		event.Limit: "max_tokens length max_output_tokens model_length model_context_window_exceeded server_timeout continuation requires_continuation " +
			"max_messages reasoning_deadline_exceeded incomplete timeout insufficient_system_resource budget_exceeded",
		event.Filter: "content_filter content_filtered guardrail_intervened safety recitation language blocklist " +
			"prohibited_content spii model_armor escalation pup_limited_disabled sensitive image_safety image_prohibited_content image_recitation",
		event.Refusal: "refusal",
		event.Paused:  "pause_turn steered",
		event.Aborted: "abort cancelled",
		event.Failed: "error failed network_error schema_enforcement_failed malformed_function_call unexpected_tool_call too_many_tool_calls " +
			"missing_thought_signature malformed_response malformed_tool_use malformed_model_output",
	} {
		for reason := range strings.FieldsSeq(reasons) {
			stops[reason] = stop
		}
	}
}

func stopOf(reason string) event.Stop {
	return stops[strings.ReplaceAll(strings.ToLower(reason), "-", "_")]
}

// addStop adds a stop reason, or returns nil if there is none.
func addStop(b *event.Batch, reason value) *event.Event {
	word := reason.Str()
	if word == "" || word == "null" || word == "FINISH_REASON_UNSPECIFIED" {
		return nil
	}
	e := b.Add(event.StopReason)
	e.Word, e.Stop = word, stopOf(word)
	return e
}
