#pragma once

#include <string>

#include "core/model/effect.hpp"
#include "core/model/settings.hpp"

/// A notice is an entry of the audit log, sent to the channels that `notify` names for its kind.
namespace mergebot {

/// Whether any settings could ask for it.
[[nodiscard]] bool is_newsworthy(const Audit& entry);
[[nodiscard]] Strings channels_for(const Audit& entry, const Settings& settings);

struct NoticeSubject {
  std::string repository;
  int pull = 0;  // 0 if it concerns none
  std::string title;
  std::string url;
};

/// In Slack's format. Nothing in it mentions anybody, there or in the chat servers that copy that format.
[[nodiscard]] std::string notice_text(const Audit& entry, const NoticeSubject& subject);

}  // namespace mergebot
