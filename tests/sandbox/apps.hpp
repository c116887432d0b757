#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/text.hpp"
#include "sandbox/github.hpp"

namespace mergebot::sandbox {

constexpr const char* manifest_webhook_secret = "sandbox-webhook-secret";

struct AppGrants {
  std::map<std::string, std::string> permissions;
  Strings events;
};

/// What GitHub reports about the App. Nothing is enforced.
struct AppRecord {
  std::string slug = bot_handle;
  AppGrants asked;
  AppGrants accepted;                            // by every installation
  std::vector<int> delivery_statuses;            // newest first
  std::map<std::string, std::string> manifests;  // by their codes, until they are converted
};

/// Of the App that is installed on `repo`. Use it only while no request is being served.
[[nodiscard]] AppRecord& app_record(Repo& repo);

/// As an admin does on GitHub. The webhook names the repository, and little else of it.
void install_app(Repo& repo, const std::string& by);

}  // namespace mergebot::sandbox
