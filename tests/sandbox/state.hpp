#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "core/model/timeline.hpp"
#include "sandbox/apps.hpp"
#include "sandbox/github.hpp"
#include "sandbox/oddities.hpp"

/// What the sandbox remembers. Only its own files include this.
namespace mergebot::sandbox {

constexpr int hourly_allowance = 5000;
constexpr const char* actions_app = "github-actions";

struct TopicChange {
  std::string action;
  std::string by;
  std::string label;
  std::string former_base;
  Sha former_sha;  // of the base that was left, or of the head before a push
  std::string reviewer;
};

/// An issue or a PR. An issue uses only the fields of `pull` that the two share.
struct Topic {
  Pull pull;
  bool is_pull = false;
  Repo* source = nullptr;  // where a PR's branch is
  std::vector<Review> reviews;
  std::vector<std::pair<Instant, TopicChange>> happened;
};

struct StoredCheck {
  CheckRun check;
  std::int64_t run = 0;  // 0 unless it is an Actions job
  int attempt = 0;
  std::string log;
  std::string title;
  std::string summary;
  std::string text;
  Strings annotations;
  bool left_in_progress = false;
};

struct StoredRun {
  WorkflowRun run;
  bool more_to_come = false;
  std::string run_name;
  bool indexed = true;
};

struct Suite {
  std::int64_t id = 0;
  Sha head;
  std::string app;
  Instant created_at;
};

struct StoredArtifact {
  std::int64_t run = 0;
  std::string name;
  std::string zip;
  bool expired = false;
};

struct Download {
  std::string content;
  Instant expires_at;
};

struct Token {
  std::int64_t installation = 0;
  Instant expires_at;
  Instant known_at;
  Instant granted_at;
};

struct SignInCode {
  std::string login;
  std::string callback;
};

struct Site {
  Site(const Clock& time, std::filesystem::path root, const Options& chosen)
      : clock(time), directory(std::move(root)), options(chosen) {}

  const Clock& clock;
  std::filesystem::path directory;
  Options options;
  std::string web_url;
  std::string api_url;
  std::string storage_url;
  Webhooks webhooks;
  Traffic traffic;

  std::recursive_mutex mutex;  // guards what follows, and every RepoState
  std::vector<std::unique_ptr<Repo>> repos;
  MapIgnoringCase<Strings> teams;
  MapIgnoringCase<std::string> profile_names;
  AppRecord app;
  Oddities oddities;
  std::map<std::string, Token> tokens;
  std::map<std::string, SignInCode> sign_in_codes;
  std::map<std::string, std::string> user_tokens;  // Authorization header to login
  std::map<std::string, Download> downloads;
  bool rate_limiting = true;
  int allowance = hourly_allowance;
  Instant allowance_resets_at;
  std::int64_t last_id = 5'000'000'000;  // past 32 bits, as GitHub's are

  std::int64_t next_id() { return ++last_id; }
  /// GitHub's times are whole seconds.
  [[nodiscard]] Instant now() const { return std::chrono::floor<std::chrono::seconds>(clock.now()); }
  [[nodiscard]] std::string bot_login() const { return app.slug + (options.bot_is_app ? "[bot]" : ""); }
  /// By its present name or, failing that, a former one.
  [[nodiscard]] Repo* find(const std::string& name) const;
  /// Whether the bot may use `token` now.
  [[nodiscard]] bool accepts(const std::string& token) const;
  [[nodiscard]] bool is_too_new(const std::string& token, Instant Token::*until) const {
    const auto found = tokens.find(token);
    return found != tokens.end() && clock.now() < found->second.*until;
  }
};

struct RepoState {
  Site& site;
  std::int64_t id;
  std::string name;
  Repo* upstream;
  GitStore git;
  Strings former_names;
  std::string default_branch = "main";
  bool is_private = false;
  bool installed = true;
  MapIgnoringCase<Role> roles;
  std::set<std::string, LessIgnoringCase> labels;
  std::map<std::string, Protection> protections;
  std::map<int, Topic> topics;
  std::map<std::int64_t, Comment> comments;
  std::map<std::int64_t, Strings> reactions;
  std::map<std::int64_t, StoredRun> runs;
  std::map<std::int64_t, StoredCheck> checks;
  std::vector<CommitStatus> statuses;
  std::vector<Suite> suites;
  std::set<std::string> disabled_workflows;
  std::map<std::int64_t, StoredArtifact> artifacts;
  std::map<std::string, Pushes> pushes;  // by full ref

  [[nodiscard]] std::unique_lock<std::recursive_mutex> lock() const { return std::unique_lock(site.mutex); }
  [[nodiscard]] std::string owner() const { return name.substr(0, name.find('/')); }
  [[nodiscard]] std::string url() const { return site.web_url + "/" + name; }
  [[nodiscard]] std::int64_t installation() const { return account_id(owner()) + 1; }
  [[nodiscard]] Sha tip(const std::string& branch) const { return git.ref("refs/heads/" + branch); }
  /// These throw a 404.
  [[nodiscard]] Topic& topic(int number);
  [[nodiscard]] Topic& pull_topic(int number);
  /// The suite of `app` on that commit, made if need be.
  std::int64_t suite_for(const Sha& head, const std::string& app);
};

template <typename Map>
auto& found_in(Map& map, const typename Map::key_type& key) {
  const auto found = map.find(key);
  if (found == map.end()) throw Rejected(404, "Not Found");
  return found->second;
}

struct RefMove {
  std::string ref;
  Sha before;  // empty if the ref is new
  Sha after;   // empty if it is deleted
};

/// All that follows from a push: its event, new heads for PRs, PRs that count as merged, and closing keywords.
void after_push(Repo& repo, const RefMove& move, const std::string& by);

}  // namespace mergebot::sandbox
