#pragma once

#include <deque>
#include <functional>
#include <string>

#include "simulation/ci_play.hpp"
#include "simulation/oracle.hpp"
#include "simulation/random.hpp"

namespace mergebot::simulation {

/// The people around the repository. About half of what they do brings a PR nearer to landing, so that
/// short runs get far; the rest is done at random.
class Crowd {
 public:
  Crowd(Hub& hub, Oracle& oracle, Random& random, Journal& journal);

  void act();
  /// Ends every run that is going. False if none was.
  bool finish_all_ci() { return ci_.finish_all(); }

 private:
  void open_pull();
  void help_along(int number);
  void meddle_with(int number);
  void have_second_thoughts(int number);
  void ask_for_merge(int number);
  void toggle_auto_label(int number, const std::string& by);
  void toggle_backport_label(int number);
  void toggle_outage();
  void hurry(int number);
  void slip_into(int number);
  void command_at_random(int number);

  void push_to(int number, const std::string& by);
  void update_branch(int number);
  void toggle_draft(int number);
  void request_review(int number);
  void start_ci_afresh(int number);
  void retarget(int number);
  void review(int number, const std::string& by, ReviewState state);
  void dismiss(int number);
  void toggle_label(int number);
  void toggle_open(int number);
  void press_merge_button(int number);
  void push_hotfix();
  void command(int number, const std::string& by, Verb verb, const std::string& words);

  [[nodiscard]] std::string anybody();
  [[nodiscard]] std::string reviewer_for(int number);
  [[nodiscard]] Files next_change(int number, const std::string& by);
  [[nodiscard]] Sha write_for(int number, int lower, const Sha& parent, const std::string& by);
  [[nodiscard]] bool has_landed(int number) const;

  Hub& hub_;
  Oracle& oracle_;
  Random& random_;
  Journal& journal_;
  CiPlay ci_{hub_, random_, journal_};
  int most_pulls_;
  std::deque<std::function<void()>> sequels_;  // the next acts, where the last one calls for some
  int edits_ = 0;
  int just_asked_on_ = 0;  // the PR, if the last act was a merge command
};

}  // namespace mergebot::simulation
