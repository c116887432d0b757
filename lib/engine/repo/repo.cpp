#include "engine/repo/repo.hpp"

#include <fmt/core.h>

#include <memory>
#include <string>
#include <utility>

namespace mergebot::engine {

Repo::Repo(Records& records, Bot& bot, store::Repo stored, std::shared_ptr<const Policy> policy, std::string delivery)
    : store::Repo(std::move(stored)),
      records_(records),
      bot_(bot),
      policy_(std::move(policy)),
      delivery_(std::move(delivery)) {
  // Asked now, so that no transaction has to wait for the forge.
  static_cast<void>(bot_.identity());
}

std::string Repo::pull_url(int number) const { return fmt::format("{}/{}/{}", url(), bot_.site().pull_path, number); }

std::string Repo::page_link(int number) const {
  const auto& site = bot_.public_url();
  return site.empty() ? "" : fmt::format("\n\n[Live status]({}/repos/{}/pulls/{})", site, remote.name, number);
}

}  // namespace mergebot::engine
