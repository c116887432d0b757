#pragma once

#include <string>

#include "simulation/oracle.hpp"
#include "simulation/random.hpp"

namespace mergebot::simulation {

/// The people around the repository, and its CI. About half of what they do brings a PR nearer to landing, so that
/// short runs get far; the rest is done at random.
class Crowd {
 public:
  Crowd(Hub& hub, Oracle& oracle, Random& random, Journal& journal);

  void act();
  /// Ends every run that is going. False if none was.
  bool finish_all_ci();

 private:
  void open_pull();
  void help_along(int number);
  void meddle_with(int number);
  void have_second_thoughts(int number);
  void command_at_random(int number);

  void push_to(int number);
  void retarget(int number);
  void review(int number, const std::string& by, ReviewState state);
  void dismiss(int number);
  void toggle_label(int number);
  void toggle_open(int number);
  void press_merge_button(int number);
  void push_hotfix();
  void rerun_ci(int number);
  void finish_job(HostedRun& hosted_run);
  void finish_run(HostedRun& hosted_run);
  void finish_run_of(int number);
  void command(int number, const std::string& by, Verb verb, const std::string& words);

  [[nodiscard]] std::string anybody();
  [[nodiscard]] std::string reviewer_for(int number);
  [[nodiscard]] Files next_change(int number);

  Hub& hub_;
  Oracle& oracle_;
  Random& random_;
  Journal& journal_;
  int most_pulls_;
  int edits_ = 0;
  int just_asked_on_ = 0;  // the PR, if the last act was a merge command
};

}  // namespace mergebot::simulation
