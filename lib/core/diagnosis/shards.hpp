#pragma once

#include <string>
#include <string_view>

namespace mergebot {

/// The name that all shards of a job share: "pull / test (cpu, #, #)" for "pull / test (cpu, 1, 2)". Only values of
/// the closing matrix that count something are replaced ("3", "3/8", "shard 3 of 8"). A version ("3.12") or a name
/// with a digit in it ("x86", "gcc-12") stands for another job.
[[nodiscard]] std::string without_shard(std::string_view check_name);

/// The name that a check has both on a branch and on a PR. Woodpecker and Jenkins put the trigger into it.
[[nodiscard]] std::string without_trigger(std::string_view check_name);

}  // namespace mergebot
