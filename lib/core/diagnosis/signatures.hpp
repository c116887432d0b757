#pragma once

#include <string>
#include <string_view>

/// Takes out of a failure's text whatever differs between two runs of the same failure.
namespace mergebot {

/// For the name of a test, or a compiler's error: removes the work directory, temporary paths, addresses and
/// random identifiers. Other numbers stay, as they tell one test case from the next.
[[nodiscard]] std::string stable_name(std::string_view text);

/// For free text: also removes times, durations, measurements, line numbers, ports, and numbers of processes and
/// shards.
[[nodiscard]] std::string stable_message(std::string_view text);

}  // namespace mergebot
