#pragma once

#include <optional>
#include <string>
#include <variant>

#include "base/text.hpp"
#include "core/model/merge_mode.hpp"
#include "core/model/priority.hpp"

namespace mergebot {

struct MergeCommand {
  MergeMode mode = MergeMode::plain;
  std::string reason;  // of a forced merge
  bool rebase = false;
  std::optional<std::string> rebase_onto;
  bool when_ready = false;
  std::optional<Priority> priority;
};

struct RevertCommand {
  std::string message;
  std::string classification;
};

struct RebaseCommand {
  bool stable = false;
  std::optional<std::string> branch;
};

struct LabelCommand {
  Strings names;  // the words as typed
};

struct CherryPickCommand {
  std::string onto;
  std::string classification;
  std::optional<std::string> fixes;
};

struct CancelCommand {};
struct StatusCommand {};
struct DrciCommand {};
struct RetryCommand {};
struct TryCommand {};

struct HelpCommand {
  std::string topic;  // a command's name, or empty for all of them
};

/// A line addressed to the bot that does not parse.
struct ParseError {
  std::string message;     // plain text, which may quote the line
  std::string usage;       // without the handle
  std::string suggestion;  // the line that was probably meant, without the handle; may be empty
};

using Command = std::variant<MergeCommand, RevertCommand, RebaseCommand, LabelCommand, CherryPickCommand, CancelCommand,
                             StatusCommand, DrciCommand, RetryCommand, TryCommand, HelpCommand, ParseError>;

}  // namespace mergebot
