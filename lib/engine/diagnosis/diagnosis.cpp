#include "engine/diagnosis/diagnosis.hpp"

namespace mergebot::engine {

Feature diagnosis_feature() { return {}; }

void run_drci(Context& context, const Invocation& invocation, const DrciCommand& /*command*/) {
  refuse(context, invocation, "This release cannot run `drci` yet, so nothing was done.");
}

void run_retry(Context& context, const Invocation& invocation, const RetryCommand& /*command*/) {
  refuse(context, invocation, "This release cannot run `retry` yet, so nothing was done.");
}

}  // namespace mergebot::engine
