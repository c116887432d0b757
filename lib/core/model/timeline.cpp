#include "core/model/timeline.hpp"

#include <algorithm>

namespace mergebot {

std::optional<PullEvent> last_event(const Timeline& timeline, PullEventKind kind, std::string_view subject) {
  const auto found = std::find_if(timeline.rbegin(), timeline.rend(), [&](const PullEvent& event) {
    return event.kind == kind && (subject.empty() || equals_ignoring_case(event.subject, subject));
  });
  return found == timeline.rend() ? std::nullopt : std::optional(*found);
}

}  // namespace mergebot
