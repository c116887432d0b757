#pragma once

#include <deque>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/clock.hpp"
#include "core/model/timeline.hpp"
#include "forge/event.hpp"
#include "forge/forge.hpp"
#include "simulation/actions.hpp"
#include "simulation/history.hpp"

namespace mergebot::simulation {

constexpr const char* bot_login = "mergebot[bot]";
constexpr const char* trunk_branch = "main";
constexpr const char* release_branch = "release";
constexpr const char* queue_prefix = "mergebot/queue/";
constexpr const char* try_prefix = "mergebot/try/";
constexpr std::string_view backport_prefix = "mergebot/cherry-pick-";
constexpr const char* blocking_label = "do not merge";

[[nodiscard]] inline bool is_base(const std::string& branch) {
  return branch == trunk_branch || branch == release_branch;
}
/// Whether the bot has made the branch only to have CI run on it.
[[nodiscard]] inline bool is_candidate(const std::string& branch) {
  return branch.starts_with(queue_prefix) || branch.starts_with(try_prefix);
}
/// carol maintains, alice and bob write, and nobody else has a role.
[[nodiscard]] Role role_held_by(const std::string& login);

struct PullState {
  Tick since = 0;
  Pull pull;
  std::vector<Review> reviews;
  std::string labelled_by;  // who last added the label that asks for a merge
  Instant labelled_at;
  bool retargeted_by_another = false;  // than its author or the bot
};

struct HostedPull {
  PullState now;
  std::vector<PullState> states;  // oldest first, ending in `now`
  int lower = 0;                  // the PR on whose branch it was opened
  std::string ref;                // the key of its branch in Hub::branches
  Strings brought;                // the commits that merging it through the hub made
  Timeline timeline;

  [[nodiscard]] const PullState& at(Tick tick) const;
};

struct Webhook {
  Tick tick = 0;  // also its id
  forge::Event event;
};

enum class Access { granted, hidden, forbidden };

/// The owner's `.github`, which sends no webhooks. One that does not exist is hidden.
struct Home {
  forge::Repository repository{2, "acme/.github", 1, trunk_branch};
  Access access = Access::hidden;
  Sha tip;
};

/// A GitHub with one repository, which remembers every state that it has been in.
class Hub {
 public:
  Hub(const Clock& clock, Random& random);

  /// Gives both bases a first commit, with these files and the workflows.
  void begin(Files files);
  void set_home(Access access, const Files& files);

  [[nodiscard]] Instant now() const;
  [[nodiscard]] HostedPull& hosted(int number);
  [[nodiscard]] const Pull& pull(int number) { return hosted(number).now.pull; }
  [[nodiscard]] const Sha& tip(const std::string& branch) const { return branches.at(branch).back(); }
  [[nodiscard]] Sha tip_if_any(const std::string& branch) const { return branches.contains(branch) ? tip(branch) : ""; }

  /// Makes a commit that no branch holds yet. An empty file is deleted.
  [[nodiscard]] Sha write(const Sha& parent, const Files& changes, const std::string& author);
  /// An empty `commit` deletes the branch. PRs follow their branches, and CI starts on their heads and on candidates.
  void move_branch(const std::string& branch, const Sha& commit, const std::string& by);

  int open_pull(const std::string& author, const std::string& base, int lower, const Sha& head, bool draft);
  void retarget(int number, const std::string& base, const std::string& by);
  void set_draft(int number, bool draft);
  void request_review(int number, const std::string& reviewer);
  void review(int number, const std::string& by, ReviewState state);
  void dismiss(int number, std::size_t review_index, const std::string& by);
  void set_label(int number, const std::string& label, bool present, const std::string& by);
  /// Opens or closes the one issue, which freezes merges.
  void set_outage(bool open);
  Comment comment(int number, const std::string& by, const std::string& body);
  void edit_comment(std::int64_t id, const std::string& body);
  // These three throw forge::Refused where GitHub would refuse.
  const Pull& open_backport(const forge::NewPull& wanted);
  void set_open(int number, bool open, const std::string& by);
  Sha merge(const forge::MergeRequest& request, const std::string& by);

  const forge::Repository repository{1, "acme/widgets", 1, trunk_branch};
  History history;
  Tick tick = 0;
  std::map<std::string, Strings> branches;  // each with all of its tips so far
  std::set<Sha> commits;                    // those that can be fetched
  std::deque<HostedPull> pulls;
  std::deque<HostedPull> backports;  // the bot's own PRs, which people leave alone
  std::vector<Comment> comments;
  std::map<std::string, Pushes> pushes;  // by branch
  std::map<Sha, Instant> first_pushed_at;
  std::vector<Webhook> webhooks;  // not yet sent
  Actions actions;
  Issue outage{.number = 99, .title = "MERGE BLOCKING", .author = "carol", .open = false, .labels = {"ci: sev"}};
  Tick outage_since = 0;
  Home home;
  std::optional<Tick> policy_broken_since;

 private:
  template <typename News>
  void announce(const std::string& by, News news);
  void note_policy(bool is_sound);
  void save_state(HostedPull& changed);
  void announce_pull(HostedPull& changed, const std::string& by, forge::PullChanged news);
  void trigger_ci(Trigger trigger, const Pull& subject);
  [[nodiscard]] Strings commits_to_merge(const Pull& merged, const forge::MergeRequest& request);

  const Clock& clock_;
  std::int64_t last_id_ = 100;
};

}  // namespace mergebot::simulation
