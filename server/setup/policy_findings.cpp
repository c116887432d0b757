#include "server/setup/policy_findings.hpp"

#include <fmt/core.h>

#include <map>

#include "policy/in_force.hpp"

namespace mergebot::server::setup {
namespace {

std::string summary_of(const policy::InForce& resolved) {
  std::map<std::string, Strings> keys_by_origin;
  for (const auto& [key, origin] : resolved.settings.origins) keys_by_origin[origin].push_back(key);
  auto text = "rules: " + resolved.rules.origin;
  for (const auto& [origin, keys] : keys_by_origin) text += fmt::format("; {}: {}", join(keys, ", "), origin);
  return text + (keys_by_origin.empty() ? "; settings: the defaults" : "; other settings: the defaults");
}

}  // namespace

std::vector<Finding> judge_policy(store::Db& db, const store::Repo& repo,
                                  const MapIgnoringCase<std::string>& channels) {
  const auto subject = "policy of " + repo.remote.name;
  const auto layers = policy::layers_of(db, repo);
  const auto resolved = policy::resolve(db, layers);
  std::vector<Finding> findings{{Health::ok, subject, summary_of(resolved)}};
  for (const auto& problem : {resolved.rules.problem, resolved.settings.problem}) {
    if (!problem.empty())
      findings.push_back({Health::failure, subject, problem, "Nothing lands until it is corrected"});
  }
  for (const auto kind : policy::document_kinds) {
    for (const auto& note : policy::notes_on(db, layers, resolved, kind))
      findings.push_back({Health::warning, subject, note});
  }
  for (const auto& [channel, kinds] : resolved.settings.settings.notify) {
    if (channels.contains(channel)) continue;
    findings.push_back({Health::warning, subject,
                        fmt::format("`notify` names the channel {}, which the service lacks", channel),
                        "Correct the name, or add it to MERGEBOT_CHANNELS"});
  }
  return findings;
}

}  // namespace mergebot::server::setup
