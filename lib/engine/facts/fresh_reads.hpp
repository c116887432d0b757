#pragma once

#include <functional>
#include <map>
#include <optional>
#include <vector>

#include "engine/facts/ports.hpp"

namespace mergebot::engine {

/// The answers of the forge behind one verdict. Whatever is wanted is read side by side by the next read(), and once
/// only, so wanting something on a good guess saves a round trip and a wrong guess does no harm.
class FreshReads {
 public:
  explicit FreshReads(const FactPorts& ports) : ports_(ports) {}

  /// With the timeline that they are weighed against.
  void want_reviews(int pull);
  void want_ci(const Sha& commit);
  void want_required_checks(const std::string& branch);
  void want_tip(const std::string& branch);
  void want_role(const std::string& login);
  void want_team(const std::string& team);
  /// Its owner goes among the teams, as a team of one.
  void want_email(const std::string& email, const Strings& likely);
  void want(std::function<void()> job) { jobs_.push_back(std::move(job)); }

  void read();

  [[nodiscard]] const std::vector<Review>& reviews(int pull) const { return reviews_.at(pull); }
  [[nodiscard]] const Timeline& timeline(int pull) const { return timelines_.at(pull); }
  [[nodiscard]] const CiReport& ci(const Sha& commit) const { return ci_.at(commit); }
  [[nodiscard]] const std::vector<RequiredCheck>& required_checks(const std::string& branch) const {
    return required_.at(branch);
  }
  [[nodiscard]] const std::optional<Sha>& tip(const std::string& branch) const { return tips_.at(branch); }
  [[nodiscard]] const People& people() const { return people_; }

 private:
  template <typename Map, typename Key, typename Port, typename Ask>
  void want_in(Map& answers, const Key& key, Port& port, Ask ask);

  const FactPorts& ports_;
  std::vector<std::function<void()>> jobs_;
  std::map<int, std::vector<Review>> reviews_;
  std::map<int, Timeline> timelines_;
  std::map<Sha, CiReport> ci_;
  std::map<std::string, std::vector<RequiredCheck>> required_;
  std::map<std::string, std::optional<Sha>> tips_;
  People people_;
};

}  // namespace mergebot::engine
