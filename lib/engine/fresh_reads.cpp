#include "engine/fresh_reads.hpp"

#include <utility>

#include "base/side_by_side.hpp"

namespace mergebot::engine {

template <typename Map, typename Key, typename Ask>
void FreshReads::want_in(Map& answers, const Key& key, Ask ask) {
  // Each job fills an entry that exists already, so the threads share nothing.
  const auto added = answers.try_emplace(key);
  if (added.second) want([this, entry = added.first, ask] { entry->second = (project_.*ask)(entry->first); });
}

void FreshReads::want_reviews(int pull) { want_in(reviews_, pull, &forge::Project::reviews); }
void FreshReads::want_ci(const Sha& commit) { want_in(ci_, commit, &forge::Project::ci); }
void FreshReads::want_tip(const std::string& branch) { want_in(tips_, branch, &forge::Project::branch_tip); }
void FreshReads::want_role(const std::string& login) { want_in(people_.roles, login, &forge::Project::role_of); }
void FreshReads::want_team(const std::string& team) { want_in(people_.teams, team, &forge::Project::team_members); }

void FreshReads::read() { side_by_side(std::exchange(jobs_, {})); }

}  // namespace mergebot::engine
