#include <fmt/format.h>

#include <algorithm>

#include "process/process.hpp"
#include "sandbox/crypto.hpp"
#include "sandbox/serving.hpp"

namespace mergebot::sandbox {
namespace {

struct Push {
  std::vector<RefMove> moves;
  std::string pack;
};

std::string packet(const std::string& text) { return fmt::format("{:04x}{}", text.size() + 4, text); }

std::string password_of(const http::Request& request) {
  const auto value = http::header(request.headers, "Authorization");
  if (!lower(value).starts_with("basic ")) return {};
  const std::string pair = decode_base64(value.substr(6));
  return pair.substr(pair.find(':') + 1);
}

std::string plain_body(const http::Request& request) {
  if (http::header(request.headers, "Content-Encoding") != "gzip") return request.body;
  return process::run({.arguments = {"gzip", "-dc"}, .input = request.body}).output;
}

Push read_push(const std::string& body) {
  const auto commit_in = [](const std::string& text) { return text == Sha(40, '0') ? Sha() : text; };
  Push push;
  std::size_t at = 0;
  while (const auto size = std::stoul(body.substr(at, 4), nullptr, 16)) {
    std::string line = body.substr(at + 4, size - 4);
    at += size;
    line.resize(std::min(line.size(), line.find('\0')));
    if (line.starts_with("shallow ")) continue;
    push.moves.push_back(
        {std::string(trim(line.substr(82))), commit_in(line.substr(0, 40)), commit_in(line.substr(41, 40))});
  }
  push.pack = body.substr(at + 4);
  return push;
}

bool fork_invites_maintainers(const Repo& fork, const std::string& ref) {
  const auto& topics = fork.state().upstream->state().topics;
  return std::any_of(topics.begin(), topics.end(), [&](const auto& entry) {
    const Pull& pull = entry.second.pull;
    return entry.second.source == &fork && pull.open && pull.maintainer_can_modify &&
           (ref.empty() || ref == "refs/heads/" + pull.head_branch);
  });
}

std::optional<PushRefusal> protection_refusal(const RepoState& repo, const RefMove& move) {
  const auto found = repo.protections.find(replace_all(move.ref, "refs/heads/", ""));
  if (found == repo.protections.end()) return std::nullopt;
  std::string cause = "Changes must be made through a pull request.";
  if (!found->second.refuses_pushes) {
    if (move.before.empty() || (!move.after.empty() && repo.git.is_ancestor(move.before, move.after)))
      return std::nullopt;
    cause = move.after.empty() ? "Cannot delete this branch" : "Cannot force-push to this branch";
  }
  if (found->second.ruleset) {
    return PushRefusal{"push declined due to repository rule violations",
                       fmt::format("error: GH013: Repository rule violations found for {}.\n- {}\n", move.ref, cause)};
  }
  return PushRefusal{"protected branch hook declined",
                     fmt::format("error: GH006: Protected branch update failed for {}.\nerror: {}\n", move.ref, cause)};
}

std::optional<PushRefusal> workflow_refusal(const RepoState& repo, const RefMove& move) {
  if (repo.site.options.bot_may_change_workflows || move.after.empty()) return std::nullopt;
  const std::string changed = repo.git.run(
      {"diff", "--name-only", move.before.empty() ? "HEAD" : move.before, move.after, "--", ".github/workflows"});
  if (changed.empty()) return std::nullopt;
  return PushRefusal{
      fmt::format("refusing to allow a GitHub App to create or update workflow `{}` without `workflows` permission",
                  split_lines(changed).front())};
}

std::optional<PushRefusal> refusal_of(const Repo& repo, const RefMove& move) {
  if (repo.state().upstream && !fork_invites_maintainers(repo, move.ref)) return PushRefusal{"permission denied"};
  if (auto refusal = protection_refusal(repo.state(), move)) return refusal;
  return workflow_refusal(repo.state(), move);
}

std::optional<PushRefusal> odd_refusal(Oddities& odd, const Push& push) {
  if (odd.most_refs_a_push && push.moves.size() > *odd.most_refs_a_push) {
    return PushRefusal{"push declined due to repository rule violations",
                       fmt::format("error: GH013: Repository rule violations found.\n"
                                   "- Pushes can not update more than {} branches or tags.\n",
                                   *odd.most_refs_a_push)};
  }
  if (odd.push_refusals.empty()) return std::nullopt;
  auto next = odd.push_refusals.front();
  odd.push_refusals.pop_front();
  return next;
}

/// What receive-pack would say if GitHub's hooks declined the push, or nothing if they would not.
std::optional<std::string> declined(const Repo& repo, const Push& push) {
  const RepoState& state = repo.state();
  const bool looks_at_commits = !state.protections.empty() || !state.site.options.bot_may_change_workflows;
  if (looks_at_commits && !push.pack.empty()) state.git.run({"unpack-objects", "-q"}, push.pack);
  std::string report = packet("unpack ok\n");
  std::string explanations;
  bool refused = false;
  const auto of_all = odd_refusal(state.site.oddities, push);
  for (const auto& move : push.moves) {
    const auto refusal = of_all ? of_all : refusal_of(repo, move);
    report += packet(fmt::format("ng {} {}\n", move.ref, refusal ? refusal->reason : "atomic transaction failed"));
    if (refusal) explanations += packet("\2" + refusal->explanation);
    refused = refused || refusal;
  }
  if (!refused) return std::nullopt;
  return explanations + packet("\1" + report + "0000") + "0000";
}

std::string receive(Repo& repo, const std::string& body) {
  RepoState& state = repo.state();
  const auto lock = state.lock();
  const Push push = read_push(body);
  if (auto report = declined(repo, push)) return *report;
  std::string report = state.git.serve({"receive-pack", "--stateless-rpc", "."}, body, {});
  for (const auto& move : push.moves) {
    if (contains(report, "ok " + move.ref + "\n")) after_push(repo, move, state.site.bot_login());
  }
  return report;
}

/// The answer for a request that gets no further.
std::optional<http::Response> turn_away(const Site& site, const Repo* repo, const http::Request& request,
                                        bool pushing) {
  const std::string password = password_of(request);
  const bool open_to_all = repo != nullptr && !pushing && !repo->state().is_private;
  if (password.empty() ? !open_to_all : !site.accepts(password) || site.is_too_new(password, &Token::known_at)) {
    return http::Response{401, {{"WWW-Authenticate", "Basic realm=\"GitHub\""}}, "Invalid username or token."};
  }
  const bool ungranted = site.is_too_new(password, &Token::granted_at);
  if (!repo || (!open_to_all && !repo->state().installed) || (ungranted && repo->state().is_private))
    return http::Response{404, {{"Content-Type", "text/plain"}}, "Repository not found."};
  if (pushing && (ungranted || (repo->state().upstream && !fork_invites_maintainers(*repo, {})))) {
    return http::Response{403,
                          {{"Content-Type", "text/plain"}},
                          fmt::format("Permission to {}.git denied to {}.", repo->name(), site.bot_login())};
  }
  return std::nullopt;
}

}  // namespace

http::Response serve_git(Site& site, const http::Request& request, const http::Target& target) {
  const Strings& path = target.segments;
  const bool advertising = target.query.contains("service");
  const std::string service = advertising ? target.query.at("service") : path.empty() ? "" : path.back();
  if (path.size() < 3 || (service != "git-upload-pack" && service != "git-receive-pack")) {
    return {404, {{"Content-Type", "text/plain"}}, "The sandbox has no web pages.\n"};
  }
  const bool pushing = service == "git-receive-pack";

  std::unique_lock lock(site.mutex);
  Repo* repo = site.find(path[0] + "/" + (path[1].ends_with(".git") ? path[1].substr(0, path[1].size() - 4) : path[1]));
  if (auto refusal = turn_away(site, repo, request, pushing)) return *refusal;
  lock.unlock();

  const GitStore& git = repo->state().git;
  const std::string protocol(pushing ? "" : http::header(request.headers, "Git-Protocol"));
  http::Response response;
  response.headers["Content-Type"] =
      fmt::format("application/x-{}-{}", service, advertising ? "advertisement" : "result");
  if (advertising) {
    response.body = packet("# service=" + service + "\n") + "0000" +
                    git.serve({service.substr(4), "--stateless-rpc", "--advertise-refs", "."}, {}, protocol);
  } else if (pushing) {
    response.body = receive(*repo, plain_body(request));
  } else {
    response.body = git.serve({"upload-pack", "--stateless-rpc", "."}, plain_body(request), protocol);
  }
  return response;
}

}  // namespace mergebot::sandbox
