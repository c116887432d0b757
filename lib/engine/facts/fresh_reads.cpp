#include "engine/facts/fresh_reads.hpp"

#include <utility>

#include "store/ci.hpp"

namespace mergebot::engine {

template <typename Map, typename Key, typename Port, typename Ask>
void FreshReads::want_in(Map& answers, const Key& key, Port& port, Ask ask) {
  // Each job fills an entry that exists already, so the threads share nothing.
  const auto added = answers.try_emplace(key);
  if (added.second) want([&port, entry = added.first, ask] { entry->second = (port.*ask)(entry->first); });
}

void FreshReads::want_reviews(int pull) {
  want_in(reviews_, pull, ports_.pulls, &forge::Pulls::reviews);
  want_in(timelines_, pull, ports_.pulls, &forge::Pulls::timeline);
}
void FreshReads::want_ci(const Sha& commit) {
  const auto added = ci_.try_emplace(commit);
  if (!added.second) return;
  want([this, entry = added.first, heard = ports_.repo.query(store::ci_report, commit)] {
    entry->second = ports_.ci.ci_expecting(entry->first, heard);
  });
}
void FreshReads::want_required_checks(const std::string& branch) {
  want_in(required_, branch, ports_.ci, &forge::CiResults::required_checks);
}
void FreshReads::want_tip(const std::string& branch) { want_in(tips_, branch, ports_.refs, &forge::Refs::branch_tip); }
void FreshReads::want_role(const std::string& login) {
  want_in(people_.roles, login, ports_.members, &forge::Members::role_of);
}
void FreshReads::want_team(const std::string& team) {
  want_in(people_.teams, team, ports_.members, &forge::Members::team_members);
}

void FreshReads::want_email(const std::string& email, const Strings& likely) {
  const auto added = people_.teams.try_emplace(email);
  if (!added.second) return;
  want([this, entry = added.first, likely] {
    if (auto login = ports_.members.login_of_email(entry->first, likely); !login.empty())
      entry->second = {std::move(login)};
  });
}

void FreshReads::read() { ports_.run_jobs(std::exchange(jobs_, {})); }

}  // namespace mergebot::engine
