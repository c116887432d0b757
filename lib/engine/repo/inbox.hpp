#pragma once

#include <cstdint>
#include <string>

#include "engine/repo/transaction.hpp"
#include "store/commands.hpp"

/// Commands on their way in. app/commands.cpp runs them.
namespace mergebot::engine {

template <>
struct Codec<Command> {
  static std::string text(const Command& command) { return store::encode_command(command); }
  static Command value(const std::string& text) { return store::decode_command(text); }
};

/// Parses a comment or review into a task for each of its commands. It asks the forge nothing.
struct ReadRemark {
  static constexpr Kind kind{.name = "remark", .lane = {"inbox"}, .ordered = true, .thread = "remarks"};
  int number = 0;
  std::int64_t remark = 0;
  void fields(auto& each) { each("remark", remark); }
};

struct RunCommand {
  static constexpr Kind kind{.name = "command", .lane = pull_lane, .ordered = true};
  int number = 0;
  std::int64_t remark = 0;
  std::string line;
  Command command;

  void fields(auto& each) {
    each("remark", remark);
    each("line", line);
    each("command", command);
  }
  /// The lines of one comment keep their order, whatever fails.
  [[nodiscard]] std::string thread() const { return std::to_string(remark); }
};

/// In a lane of its own, so that nothing delays it.
struct RunCancel : RunCommand {
  static constexpr Kind kind{.name = "cancel", .lane = {"cancel"}, .ordered = true};
};

/// Whether a `cancel` of this PR may have been received that has not run yet.
[[nodiscard]] inline bool cancel_may_be_waiting(const Transaction& tx, int pull) {
  return tx.pending<ReadRemark>(pull) || tx.pending<RunCancel>(pull);
}

}  // namespace mergebot::engine
