#include "core/merge/merge.hpp"

#include <array>

namespace mergebot {
namespace {

constexpr std::array<std::string_view, 7> phase_names{"waiting", "queued",    "landing", "merged",
                                                      "failed",  "cancelled", "reverted"};

}  // namespace

std::string_view name_of(Phase phase) { return phase_names.at(static_cast<std::size_t>(phase)); }

std::optional<Phase> phase_named(std::string_view name) { return enum_named<Phase>(phase_names, name); }

}  // namespace mergebot
