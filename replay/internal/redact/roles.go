package redact

import "strings"

// role is what a field of the protocols holds. Any other field is opaque: its
// key and everything in it are masked.
type role uint8

const (
	opaque    role = iota
	structure      // the key stays; strings and numbers under it are masked
	word           // stays if it is a word of the protocol
	count          // a number that stays
	toolName
	prose // a fragment of a block
	input // a fragment or the whole of a call's input
	path
	dropped
)

var roles = map[string]role{}

func init() {
	for as, fields := range map[role]string{
		structure: `id model message content_block choices tool_calls toolCalls function function_call custom usage error created
			signature caller stop_details incomplete incomplete_details response item item_id call_id output part obfuscation
			candidates parts functionCall partialArgs partial_args stringValue string_value numberValue number_value boolValue bool_value
			willContinue will_continue thought thoughtSignature usageMetadata promptFeedback prompt_feedback responseId response_id modelVersion
			finishMessage interaction step messageStart contentBlockStart contentBlockDelta contentBlockStop messageStop metadata metrics
			start toolUse toolUseId reasoningContent p done created_at toolCallId tool_call_id messageId message_id runId run_id outcome
			request_id provider errorText invalid tool_call_chunks reasoning_details response_metadata providerExecuted timestamp snapshot aborted session_id parent_tool_use_id logprobs system_fingerprint stop_sequence
			internalServerException modelStreamErrorException validationException throttlingException serviceUnavailableException modelTimeoutException`,
		word: `type object role event_type status code reason stop_reason finish_reason native_finish_reason finishReason stopReason
			done_reason blockReason block_reason inputEncoding nullValue null_value`,
		count: `index output_index content_index summary_index contentBlockIndex sequence_number
			output_tokens completion_tokens outputTokens eval_count`,
		toolName: `name toolName toolCallName tool_call_name`,
		prose:    `delta text content thinking reasoning reasoning_content refusal tool_plan toolPlan inputTextDelta partial_json`,
		input:    `input arguments args`,
		path:     `jsonPath json_path`,
		dropped:  `tools`,
	} {
		for field := range strings.FieldsSeq(fields) {
			roles[field] = as
		}
	}
}
