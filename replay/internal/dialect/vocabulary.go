package dialect

import (
	"strings"

	"github.com/toolreplay/toolreplay/replay/internal/event"
)

// vocabulary is every fixed word of the protocols: what a redacted capture may keep.
var vocabulary = map[string]bool{}

var _ = setOf(strings.Fields(`
	ping error tool_call_chunk assistant model user tool message function custom direct stream_event chat.completion.chunk response interaction
	tool_use server_tool_use mcp_tool_use mcp_tool_result web_search_tool_result web_fetch_tool_result code_execution_tool_result
	bash_code_execution_tool_result text_editor_code_execution_tool_result tool_search_tool_result advisor_tool_result
	output_text summary_text custom_tool_call apply_patch_call shell_call tool_search_call mcp_approval_request
	interaction.created interaction.status_update interaction.completed step.start step.delta step.stop arguments_delta model_output thought
	stop STOP end_turn stop_sequence COMPLETE STOP_SEQUENCE completed requires_action other OTHER interrupted success interrupt NULL_VALUE
	FINISH_REASON_UNSPECIFIED null overloaded_error api_error timeout_error rate_limit_error invalid_request_error server_error
	rate_limit_exceeded insufficient_quota CANCELLED UNAVAILABLE INTERNAL RESOURCE_EXHAUSTED DEADLINE_EXCEEDED
`)...)

var _ = setOf("added", "delta", "done", "created", "incomplete", "failed", "output_item", "annotation", "transcript",
	"searching", "interpreting", "generating", "partial_image", "compacting", "accepted", "pending")

// IsWord reports a type, role or stop reason that a protocol defines.
func IsWord(word string) bool {
	if vocabulary[word] || stopOf(word) != event.Plain {
		return true
	}
	name, isResponses := strings.CutPrefix(word, "response.")
	for part := range strings.SplitSeq(name, ".") {
		isResponses = isResponses && (vocabulary[part] || responsesCalls[part].IsCall())
	}
	return isResponses
}
