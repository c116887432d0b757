#pragma once

#include <stdexcept>
#include <string>

namespace mergebot::forge {

/// Why the forge said no. An adapter works this out from statuses and messages, so that the engine reads neither.
enum class Cause {
  other,
  not_found,    // it is gone, never was, or is hidden from the bot
  not_allowed,  // the bot lacks a right, which the message names
  unsupported,  // this forge cannot do it
  head_moved,
  base_moved,
  not_mergeable,  // which the forge also says while it is still working that out
};

/// The forge understood the request and said no. The message is for people.
class Refused : public std::runtime_error {
 public:
  Refused(Cause cause, const std::string& message) : std::runtime_error(message), cause_(cause) {}
  [[nodiscard]] Cause cause() const { return cause_; }

 private:
  Cause cause_;
};

}  // namespace mergebot::forge
