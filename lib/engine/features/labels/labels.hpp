#pragma once

#include "engine/facts/ports.hpp"
#include "engine/repo/replies.hpp"

namespace mergebot::engine {

[[nodiscard]] Duties<FactPorts> label_duties();

Step run_label(const FactPorts& ports, const Invocation& invocation, const LabelCommand& command);

void tell_labels(const Transaction& tx, const Heard& news);
void tell_labels(const Transaction& tx, const PullFound& news);
void tell_labels(const Transaction& tx, const LandingConfirmed& news);
void tell_labels(const Transaction& tx, const PolicyChanged& news);
/// The bot's own labels vet no commit for CI tags. Those that it adds on a writer's word count as that writer's.
void tell_labels(const Transaction& tx, const LabelsVouched& news);

}  // namespace mergebot::engine
